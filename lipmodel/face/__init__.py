"""Finds the face in each frame, and measures its mouth."""
