"""What a site needs so that readers can run its programs."""
