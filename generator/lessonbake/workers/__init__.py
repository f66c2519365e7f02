"""Job to Result: each program in a process of its own, forked from a warm worker, on every core."""
