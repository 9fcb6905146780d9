"""Turns a lip track into the numbers by which utterances are compared."""
