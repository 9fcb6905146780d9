"""Right attempts with the accidents of a real room."""
