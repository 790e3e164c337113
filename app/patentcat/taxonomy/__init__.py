"""CPC and IPC symbols, their trees, and the distances between trees."""
