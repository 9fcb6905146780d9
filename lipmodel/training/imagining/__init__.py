"""Fits what imagines a word's lips, and what judges an attempt against them."""
