"""What lessons add to CommonMark, as markdown-it rules. A rule reports a slip by leaving a token for it."""
