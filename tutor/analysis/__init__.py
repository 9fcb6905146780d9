"""The app's one bridge to lipmodel. `api` is the only door to the worker processes."""

from tutor.analysis.results import Briefing, Clip, Judged, Unusable

__all__ = ["Briefing", "Clip", "Judged", "Unusable"]
