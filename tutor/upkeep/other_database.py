"""Opens a second SQLite database, for `QuerySet.using`."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.utils import ConnectionHandler

SOURCE = "source"


@contextmanager
def opened(database: Path) -> Iterator[BaseDatabaseWrapper]:
    """Makes it the alias SOURCE."""
    config = {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": database,
        "OPTIONS": {"transaction_mode": "IMMEDIATE", "timeout": 30},
    }
    handler = ConnectionHandler({DEFAULT_DB_ALIAS: {}, SOURCE: config})
    source = connections[SOURCE] = handler[SOURCE]
    try:
        yield source
    finally:
        source.close()
        del connections[SOURCE]
