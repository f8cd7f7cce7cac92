"""Rules about the extended instruction sets."""
