"""Pages and Results to baked pages: each quote's value, each claim's verdict, and what each block shows."""
