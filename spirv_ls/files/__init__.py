"""Reading sources and project settings, and writing binaries, for the command line and the server."""
