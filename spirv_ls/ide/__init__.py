"""Editor features, as functions from a module and a position to plain data. Knows no protocol."""
