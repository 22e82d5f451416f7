"""One module for each engine that the rig can start and query."""
