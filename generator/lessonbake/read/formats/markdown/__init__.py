"""Our own format. Its markdown-it rules leave tokens, of which `standalone` and `inline` make the nodes."""
