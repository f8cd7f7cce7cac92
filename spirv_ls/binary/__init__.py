"""Statements to words."""
