"""The sounds of English words."""
