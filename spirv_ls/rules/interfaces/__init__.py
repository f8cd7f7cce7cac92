"""Rules about entry points, their execution modes, interfaces and built-ins."""
