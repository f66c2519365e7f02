"""What a reader can see in a matplotlib figure, and nothing else. Load it only once matplotlib is loaded."""
