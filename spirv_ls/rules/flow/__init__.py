"""Rules about functions, blocks and control flow."""
