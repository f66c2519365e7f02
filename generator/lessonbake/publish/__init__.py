"""Files to disk."""
