"""Statements to words, and words to a listing."""
