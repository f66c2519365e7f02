"""Pages and their figures to the files of the site, in memory."""
