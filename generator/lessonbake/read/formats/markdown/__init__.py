"""Our own format. Its markdown-it rules leave tokens, even for slips, and `standalone` and `inline` make the nodes."""
