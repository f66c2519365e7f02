"""What each page last published, and how its figures now differ from that."""
