"""Lips for a word that nobody has filmed, made from its sounds."""
