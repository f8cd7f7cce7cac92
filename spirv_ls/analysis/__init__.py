"""The id index, the incremental engine and the questions that rules ask. Knows no rule."""
