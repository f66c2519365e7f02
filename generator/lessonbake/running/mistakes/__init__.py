"""A beginner's mistakes: what to do about each, and which part of the line to mark."""
