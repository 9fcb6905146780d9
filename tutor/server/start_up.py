"""Lets any number of processes start at once on one database."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.core.management import CommandError
from django.db import connection

LOCK = int.from_bytes(b"liptutor")


@contextmanager
def one_at_a_time(lock: int = LOCK) -> Iterator[None]:
    """By default, the lock for migrating and loading the starters. It dies with its process."""
    if connection.vendor != "postgresql":
        yield
        return
    import psycopg  # an optional dependency

    try:
        # Outside the pool, which would retry a wrong password for minutes without saying why.
        holder = psycopg.connect(**connection.get_connection_params(), autocommit=True)
    except psycopg.OperationalError as error:
        raise CommandError(f"Cannot use the database in LIPTUTOR_DATABASE_URL: {error}") from None
    with holder:
        holder.execute("SELECT pg_advisory_lock(%s)", [lock])
        yield
