"""Finds when the mouth is speaking, and cuts that into utterances."""
