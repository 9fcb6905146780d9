"""The functions that run inside a worker. They never load Django."""
