"""The source code that a module was compiled from, as its debug information gives it."""
