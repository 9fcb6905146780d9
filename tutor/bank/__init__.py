"""The word bank: English words that a young child knows, each with a picture."""
