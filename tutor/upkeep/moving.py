"""Copies a SQLite installation's rows and files into the configured database and storage."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path

from django.apps import apps
from django.core.files import File
from django.core.files.storage import default_storage
from django.core.management import call_command
from django.core.management.color import no_style
from django.db import DEFAULT_DB_ALIAS, connection, connections, models, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.utils import ConnectionHandler

from tutor.accounts.models import User
from tutor.upkeep import leftovers, server_locks

SOURCE = "source"
ROWS_AN_INSERT = 500

Table = type[models.Model]


class CannotMove(Exception):
    pass


def move(folder: Path) -> tuple[int, int, list[str]]:
    """The rows and files copied, and the files that were named but were already missing.

    The rows arrive in one transaction, after the files. `folder` is left as it was.
    """
    if server_locks.any_running(folder):
        raise CannotMove("A server is using that folder. Stop it first.")
    tables = apps.get_models(include_auto_created=True)
    with _opened(folder / "tutor.sqlite3"), transaction.atomic():
        if User.objects.exists():
            raise CannotMove("The new database has accounts already. Use an empty one.")
        copied, missing = 0, []
        for name in _file_names():
            if (path := folder / "media" / name).is_file():
                _copy_file(path, name)
                copied += 1
            else:
                missing.append(name)
        # Without accounts, all that it can hold is what a first start makes.
        call_command("flush", interactive=False, inhibit_post_migrate=True, verbosity=0)
        rows = sum(_copy_rows(table) for table in tables)
        with connection.cursor() as cursor:
            for statement in connection.ops.sequence_reset_sql(no_style(), tables):
                cursor.execute(statement)
    return rows, copied, missing


@contextmanager
def _opened(database: Path) -> Iterator[None]:
    """Makes it the alias SOURCE. Its write lock keeps the rows still until the copy is done."""
    config = {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": database,
        "OPTIONS": {"transaction_mode": "IMMEDIATE", "timeout": 30},
    }
    handler = ConnectionHandler({DEFAULT_DB_ALIAS: {}, SOURCE: config})
    source = connections[SOURCE] = handler[SOURCE]
    try:
        migrations = MigrationExecutor(source)
        if migrations.migration_plan(migrations.loader.graph.leaf_nodes()):
            raise CannotMove(
                "That folder is from an older version. Start `liptutor serve` on it once, "
                "without LIPTUTOR_DATABASE_URL, then stop it and try again."
            )
        with transaction.atomic(SOURCE):
            yield
    finally:
        source.close()
        del connections[SOURCE]


def _file_names() -> Iterator[str]:
    for table, field in leftovers.file_fields():
        names = table._base_manager.using(SOURCE).values_list(field.name, flat=True)
        yield from filter(None, names.iterator())


def _copy_file(path: Path, name: str) -> None:
    """A second run skips what the first one finished."""
    size = path.stat().st_size
    if default_storage.exists(name):
        if default_storage.size(name) == size:
            return
        default_storage.delete(name)
    with path.open("rb") as stream:
        stored = default_storage.save(name, File(stream))
    if stored != name or default_storage.size(name) != size:
        raise CannotMove(f"The file {name} did not arrive whole.")


def _copy_rows(table: Table) -> int:
    """As plain INSERTs: `bulk_create` would restamp dates, and `dumpdata` would round them."""
    fields, quote = table._meta.concrete_fields, connection.ops.quote_name
    columns = ", ".join(quote(str(field.column)) for field in fields)
    places = ", ".join(["%s"] * len(fields))
    insert = f"INSERT INTO {quote(table._meta.db_table)} ({columns}) VALUES ({places})"
    source = table._base_manager.using(SOURCE).order_by()
    rows = (
        [f.get_db_prep_save(value, connection) for f, value in zip(fields, row, strict=True)]
        for row in source.values_list(*(field.attname for field in fields)).iterator(ROWS_AN_INSERT)
    )
    with connection.cursor() as cursor:
        while batch := list(islice(rows, ROWS_AN_INSERT)):
            cursor.executemany(insert, batch)
    count = table._base_manager.count()
    if count != source.count():
        raise CannotMove(f"The rows of {table._meta.db_table} did not all arrive.")
    return count
