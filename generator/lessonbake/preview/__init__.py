"""A live preview on loopback: watch the project, and keep open pages up to date."""
