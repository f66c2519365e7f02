"""Our own format. Its markdown-it rules leave tokens, even for problems, and `standalone` and `inline` make the nodes."""
