"""What helps in reading a module: hover, hints, the source map, the outline and the graph."""
