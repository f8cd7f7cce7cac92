"""Completion and snippets."""
