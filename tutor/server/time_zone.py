"""The zone in which the school's days begin and end."""

import difflib
import time
import zoneinfo

from django.core.exceptions import ImproperlyConfigured

EXAMPLE = "Europe/London"


def choose(given: str) -> str:
    """The zone's name: `given`, or else this machine's."""
    if not given:
        return _this_machines()
    if not _exists(given):
        raise ImproperlyConfigured(
            f'LIPTUTOR_TIME_ZONE is "{given}", which is no time zone. {_suggestion(given)}'
        )
    return given


def _this_machines() -> str:
    import tzlocal  # a process that is given its zone never needs it

    try:
        name = tzlocal.get_localzone_name()
    except (LookupError, OSError, ValueError):
        name = ""
    if name and _exists(name):
        return name
    if time.timezone == time.altzone == 0:  # as in most containers
        return "UTC"
    raise ImproperlyConfigured(
        f"This machine's time zone has no name. Set LIPTUTOR_TIME_ZONE to one such as {EXAMPLE}."
    )


def _exists(name: str) -> bool:
    try:
        zoneinfo.ZoneInfo(name)
    except (LookupError, OSError, ValueError):
        return False
    return True


def _suggestion(mistyped: str) -> str:
    zones = sorted(zoneinfo.available_timezones())
    known = {part.lower(): zone for zone in zones for part in (zone, zone.rpartition("/")[2])}
    for near in difflib.get_close_matches(mistyped.lower(), known, n=1, cutoff=0.8):
        return f"Did you mean {known[near]}?"
    return f"Use a name such as {EXAMPLE}."
