"""Rules about variables, pointers and memory access."""
