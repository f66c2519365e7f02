"""The student calls, by topic. Each checks its arguments, then acts on the current simulation."""
