"""The project as it was at a git revision, in a temporary folder."""
