"""Files to site/."""
