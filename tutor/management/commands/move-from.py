"""`liptutor move-from FOLDER`: bring a one-machine installation to PostgreSQL and S3."""

from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError, call_command
from django.db import DatabaseError, connection

from tutor.server import health, start_up
from tutor.upkeep import moving


class Command(BaseCommand):
    help = "Copy a stopped SQLite installation into the configured database and storage."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("folder", type=Path, help="its data folder; learners' videos leave it")

    def handle(self, *args: Any, folder: Path, **options: Any) -> None:
        key = folder / "secret-key"
        if connection.vendor != "postgresql":
            raise CommandError("Set LIPTUTOR_DATABASE_URL to the database to move to.")
        if not (key.is_file() and (folder / "tutor.sqlite3").is_file()):
            raise CommandError(f"{folder} is not a Lip Tutor data folder.")
        if key.read_text().strip() != settings.SECRET_KEY:
            raise CommandError(
                f"Set LIPTUTOR_SECRET_KEY to the text of {key}, or printed sign-in cards "
                "would stop working."
            )
        try:
            with start_up.one_at_a_time():
                health.require()
                call_command("migrate", verbosity=0)
                rows, files, missing = moving.move(folder)
        except (moving.CannotMove, DatabaseError, OSError) as error:
            raise CommandError(f"Nothing was moved. {error}") from error
        for name in missing:
            self.stderr.write(f"Was already missing from the folder: {name}")
        self.stdout.write(f"Copied {rows} rows and {files} files.")
        try:
            videos = moving.remove_videos(folder)
        except (moving.CannotMove, OSError) as error:
            raise CommandError(
                f"The move is done, but delete {folder} yourself. {error}"
            ) from error
        self.stdout.write(
            f"Removed {videos} learners' videos from {folder}, where they would never expire. "
            f"Its database is now a backup: delete it within {settings.VIDEO_RETENTION_DAYS} days."
        )
