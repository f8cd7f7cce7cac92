"""How rules are registered, and the ways in which they state types and report."""
