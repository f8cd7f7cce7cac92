"""A handler for each request. It converts positions, and leaves the work to `ide`."""
