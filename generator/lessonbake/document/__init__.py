"""A page as a tree, which every format is read into and every writer walks."""
