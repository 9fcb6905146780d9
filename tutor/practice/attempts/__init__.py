"""Judging, storing and logging an attempt, and showing it afterwards."""
