"""What a program's result depends on, besides its job."""
