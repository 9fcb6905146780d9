"""Rebuilds the listener: its encoder's changes, and its SVMs."""
