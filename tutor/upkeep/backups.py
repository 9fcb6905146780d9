"""The whole installation as one zip file, made while it is in use."""

import json
import os
import shutil
import sqlite3
import zipfile
import zlib
from contextlib import closing, suppress
from datetime import timedelta
from pathlib import Path

from django.conf import settings
from django.core.files.storage import FileSystemStorage, storages
from django.core.management import call_command
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.utils import timezone
from django.utils.translation import gettext as _

from tutor.media import files
from tutor.privacy import set_aside
from tutor.upkeep import carrying_over, leftovers, server_locks

FORMAT, VERSION = "lip-tutor-backup", 1
MANIFEST, DATABASE = "backup.json", "tutor.sqlite3"
KEYS = ["secret-key", "https/authority.pem"]  # so that printed cards and tablets' trust still hold
# Lists the backups that this data went on from. The first release had none.
LINEAGE, RESTORED = "lineage", "restored"
REPLACED = [DATABASE, f"{DATABASE}-wal", f"{DATABASE}-shm", "media", "secret-key", "https", LINEAGE]
DATED_NAME = "lip-tutor-%Y-%m-%d-%H%M%S.backup"
MOST_SNAPSHOTS = 20


class BackupError(Exception):
    """Its message says what to do."""


def write(target: Path) -> list[str]:
    """Returns the files that the database names but that were gone already."""
    _require_default_set_up()
    if not Path(settings.DATA_DIR, DATABASE).exists():
        raise BackupError(_("There is nothing to back up in %s.") % settings.DATA_DIR)
    if target.exists() and not _is_backup(target):
        raise BackupError(_("%s exists and is not a backup. Choose another name.") % target)
    draft = target.with_name(target.name + ".partial")
    try:
        draft.unlink(missing_ok=True)
        draft.touch(mode=0o600)
        Path(settings.DATA_DIR, LINEAGE).touch(mode=0o600)
        with files.scratch_folder() as scratch, draft.open("wb") as stream:
            with zipfile.ZipFile(stream, "w", strict_timestamps=False) as archive:
                missing = _fill(archive, scratch / DATABASE)
            stream.flush()
            os.fsync(stream.fileno())
        _add_to_lineage(Path(settings.DATA_DIR), _fingerprint(draft))
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
    return missing


def prune(folder: Path) -> None:
    """Dated backups last as long as videos do."""
    oldest = (timezone.now() - timedelta(days=settings.VIDEO_RETENTION_DAYS)).strftime(DATED_NAME)
    for file in folder.glob("lip-tutor-????-??-??-??????.backup"):
        if file.name < oldest and _is_backup(file):
            file.unlink()


def restore(source: Path) -> tuple[Path | None, list[str]]:
    """Nothing changes until the backup has been read, and follows the decisions made since.

    Returns where the old data went, and what there is to say of those decisions.
    """
    _require_default_set_up()
    data = Path(settings.DATA_DIR)
    with server_locks.start_up_lock():
        if server_locks.any_running():
            raise BackupError(_("Lip Tutor is running. Stop it, then restore."))
        with files.scratch_folder() as staged:
            _unpack(source, staged)
            connection.close()
            notes = _carry_over(data, staged, _fingerprint(source))
            _add_to_lineage(staged, _fingerprint(source), RESTORED)
            _keep_authority(data, staged)
            aside = _set_aside(data)
            for name in reversed(REPLACED):  # the database last, so that a half-done one is empty
                if (staged / name).exists():
                    shutil.move(staged / name, data / name)
    return aside, notes


def _carry_over(data: Path, staged: Path, fingerprint: str) -> list[str]:
    if not (data / DATABASE).exists():
        return [str(carrying_over.UNKNOWN)]
    with suppress(Exception):  # whatever is then unreadable is reported
        call_command("migrate", verbosity=0)  # it may be a release behind
    connection.close()
    lineage = (data / LINEAGE).read_text().split() if (data / LINEAGE).exists() else []
    options = ["--later"] if fingerprint in lineage else []
    # No list names a backup by the first release. It is this data's, unless this was restored too.
    if not ((staged / LINEAGE).exists() or RESTORED in lineage or set_aside.folders()):
        options = ["--later", "--first-release"]
    done = set_aside.carry_over(staged, *options)
    if done.returncode:
        raise BackupError(_("Later decisions could not be carried over:\n%s") % done.stderr)
    notes = done.stdout.splitlines() or [_("No decision made since the backup needed repeating.")]
    if not options and carrying_over.UNKNOWN not in notes:
        notes.append(
            _(
                "This backup was not made from the data that it replaces, so only erasures, "
                "consent and cards were compared."
            )
        )
    return notes


def _keep_authority(data: Path, staged: Path) -> None:
    """Devices trust the one in use, unless this is a new server that has only made its own."""
    keys = [folder / "secret-key" for folder in (data, staged)]
    is_same_server = all(map(Path.exists, keys)) and keys[0].read_bytes() == keys[1].read_bytes()
    if (data / "https").exists() and (is_same_server or not (staged / "https").exists()):
        shutil.copytree(data / "https", staged / "https", dirs_exist_ok=True)


def _fingerprint(backup: Path) -> str:
    with zipfile.ZipFile(backup) as archive:
        database = archive.getinfo(DATABASE)
    return f"{database.CRC:08x}-{database.file_size}"


def _add_to_lineage(folder: Path, *entries: str) -> None:
    with (folder / LINEAGE).open("a") as file:
        file.writelines(f"{entry}\n" for entry in entries)


def _require_default_set_up() -> None:
    if connection.vendor != "sqlite" or not isinstance(storages["default"], FileSystemStorage):
        raise BackupError(
            _(
                "This command is for SQLite and local files. Back up PostgreSQL with pg_dump, then "
                "the files with your storage's own tools, and keep the secret key."
            )
        )


def _fill(archive: zipfile.ZipFile, snapshot: Path) -> list[str]:
    """A job may swap a file after the snapshot names it. Then a later snapshot is taken."""
    data, copied, missing = Path(settings.DATA_DIR), set[str](), set[str]()
    for _snapshots in range(MOST_SNAPSHOTS):
        named = _take_snapshot(snapshot)
        for name in [name for name in named if name not in copied]:
            with suppress(FileNotFoundError):
                archive.write(Path(settings.MEDIA_ROOT, name.removeprefix("media/")), name)
                copied.add(name)
        before, missing = missing, set(named) - copied
        if missing <= before:
            break
    else:
        raise BackupError(_("Files are changing faster than they can be copied. Try again."))
    keys = [name for name in [*KEYS, LINEAGE] if (data / name).exists()]
    for name in keys:
        archive.write(data / name, name)
    archive.write(snapshot, DATABASE, zipfile.ZIP_DEFLATED, compresslevel=1)
    listed = [DATABASE, *keys, *sorted(set(named) - missing)]
    archive.writestr(MANIFEST, json.dumps({"format": FORMAT, "version": VERSION, "files": listed}))
    return sorted(missing)


def _take_snapshot(snapshot: Path) -> list[str]:
    """Returns the files that it names. Uploads come first, since they are soon replaced."""
    snapshot.unlink(missing_ok=True)
    with closing(sqlite3.connect(Path(settings.DATA_DIR, DATABASE), timeout=30)) as live:
        live.execute("VACUUM INTO ?", [str(snapshot)])  # one transaction, and no deleted rows
    names = []
    with closing(sqlite3.connect(snapshot)) as copy:
        for model, field in sorted(
            leftovers.file_fields(), key=lambda f: "upload" not in f[1].name
        ):
            table = model._meta.db_table
            # The database may be from before an update that added this column.
            if field.column in [row[1] for row in copy.execute(f"PRAGMA table_info({table})")]:
                found = copy.execute(f"SELECT {field.column} FROM {table}")
                names += [f"media/{name}" for (name,) in found if name]
    return list(dict.fromkeys(names))


def _is_backup(file: Path) -> bool:
    with suppress(zipfile.BadZipFile), zipfile.ZipFile(file) as archive:
        return MANIFEST in archive.namelist()
    return False


def _unpack(source: Path, folder: Path) -> None:
    newer = BackupError(_("This backup comes from a newer Lip Tutor. Update yours to restore it."))
    try:
        with zipfile.ZipFile(source) as archive:
            manifest = json.loads(archive.read(MANIFEST))
            if manifest["format"] != FORMAT or DATABASE not in manifest["files"]:
                raise ValueError
            if manifest["version"] > VERSION:
                raise newer
            for name in manifest["files"]:
                Path(archive.extract(name, folder)).chmod(0o600)  # extract stays inside `folder`
        with closing(sqlite3.connect(folder / DATABASE)) as database:
            applied = set(database.execute("SELECT app, name FROM django_migrations"))
    except (
        zipfile.BadZipFile,
        zlib.error,
        sqlite3.DatabaseError,
        EOFError,
        KeyError,
        TypeError,
        ValueError,
    ):
        raise BackupError(_("This is not a Lip Tutor backup, or it is damaged.")) from None
    if applied - set(MigrationLoader(None).disk_migrations):
        raise newer


def _set_aside(data: Path) -> Path | None:
    if not any((data / name).exists() for name in (DATABASE, "media", "https")):
        return None
    aside = set_aside.new_folder()
    for name in REPLACED:
        if (data / name).exists():
            shutil.move(data / name, aside / name)
    return aside
