"""The app's one bridge to lipmodel. Its work runs in worker processes that never load Django."""

from functools import cache

from django.conf import settings

from tutor.analysis.pool.workers import Pool
from tutor.analysis.results import Clip, Evidence, Judged, Unusable

__all__ = ["Clip", "Evidence", "Judged", "Unusable", "background_pool", "live_pool"]


@cache
def live_pool() -> Pool:
    """The web process's workers, for attempts that someone is waiting on."""
    return Pool(settings.ANALYSIS_WORKERS)


@cache
def background_pool() -> Pool:
    """A worker for uploads and conversions, so that they never hold up an attempt."""
    return Pool(1, in_background=True)
