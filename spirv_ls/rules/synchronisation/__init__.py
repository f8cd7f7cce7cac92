"""Rules about atomics, scopes and memory semantics."""
