"""What several areas ask and say. Nothing here registers a rule of its own."""
