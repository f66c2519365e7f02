"""The stages in order, as every command uses them: read, plan, run, gather and render."""
