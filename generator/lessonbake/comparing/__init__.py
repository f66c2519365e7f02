"""Two renderings of a site, as one page of what differs."""
