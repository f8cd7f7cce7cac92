"""Text to statements, incrementally, and statements to instructions. Knows nothing of what ids mean."""
