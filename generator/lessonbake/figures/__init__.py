"""Pages and Results to figures: the value of each quote, the verdict on each claim, and what each block shows."""
