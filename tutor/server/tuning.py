"""What the web process sets for itself, so that a verdict is not held up by pages."""

import gc
import sys
from typing import Any

from django.core.signals import request_finished
from django.db import connection

# A verdict passes between threads several times, and each time may wait this long for a thread that
# is rendering a page. Python's default is 0.005; this value is a guess.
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
    """Close a request's connection: its thread ends with the request, so nothing can reuse it."""
    connection.close()
