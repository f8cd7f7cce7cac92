"""Rules about decorations and explicit layout."""
