"""Help with writing: completion, snippets, signature help and rename."""
