"""Copies a SQLite installation's rows and files into the configured database and storage."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path

from django.apps import apps
from django.conf import settings
from django.core.files import File
from django.core.files.storage import FileSystemStorage, default_storage, storages
from django.core.management import call_command
from django.core.management.color import no_style
from django.db import connection, models, transaction
from django.db.migrations.executor import MigrationExecutor

from tutor.accounts.models import User
from tutor.practice.models import Attempt
from tutor.privacy import set_aside
from tutor.upkeep import leftovers, other_database, server_locks
from tutor.upkeep.other_database import SOURCE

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


def remove_videos(folder: Path) -> int:
    """Learners' videos leave the old folder after a move, since nothing would expire them there.

    One that the database names goes only if its copy is the same, byte for byte. Returns how many.
    """
    is_local = isinstance(storages["default"], FileSystemStorage)
    if is_local and (folder / "media").resolve() == Path(settings.MEDIA_ROOT).resolve():
        return 0  # they are still in use where they are
    named = {name for pair in Attempt.objects.values_list("upload", "video") for name in pair}
    videos = [
        path
        for data in [folder, *set_aside.folders(folder)]
        for path in data.glob("media/attempt/*")
    ]
    for path in videos:
        name = f"attempt/{path.name}"
        if name in named and path == folder / "media" / name and _differs(path, name):
            raise CannotMove(f"The copy of {name} differs, so videos remain in {folder}.")
        path.unlink()
    return len(videos)


def _differs(path: Path, name: str) -> bool:
    with default_storage.open(name) as copy:
        return bool(copy.read() != path.read_bytes())


@contextmanager
def _opened(database: Path) -> Iterator[None]:
    """Makes it the alias SOURCE. Its write lock keeps the rows still until the copy is done."""
    with other_database.opened(database) as source:
        migrations = MigrationExecutor(source)
        if migrations.migration_plan(migrations.loader.graph.leaf_nodes()):
            raise CannotMove(
                "That folder is from an older version. Start `liptutor serve` on it once, "
                "without LIPTUTOR_DATABASE_URL, then stop it and try again."
            )
        with transaction.atomic(SOURCE):
            yield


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
