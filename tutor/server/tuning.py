"""What the web process sets for itself, so that a verdict is not held up by pages."""

import gc
import sys
from typing import Any

from django.core.signals import request_finished
from django.db import connection

# A verdict passes between threads several times. Each time it may wait this long for a page.
SWITCH_SECONDS = 0.001


def apply() -> None:
    """Call it once the application is loaded."""
    sys.setswitchinterval(SWITCH_SECONDS)
    gc.freeze()
    if connection.vendor == "sqlite":
        # The sockets' thread keeps its connection. Opening one reads the whole schema, and
        # closing the last one writes the log back to the database.
        connection.settings_dict["CONN_MAX_AGE"] = None
        request_finished.connect(_close)
    connection.close()


def _close(**signal: Any) -> None:
    """Each request has a thread of its own, which ends with it."""
    connection.close()
