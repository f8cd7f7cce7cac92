"""Algorithms on control-flow graphs whose blocks are numbered. They know nothing of text or binaries."""
