"""Symbols, folding ranges and selection ranges."""
