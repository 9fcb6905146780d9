"""The worker processes, and how calls reach them."""
