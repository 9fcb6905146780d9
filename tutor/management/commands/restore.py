"""`liptutor restore`."""

from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError
from django.utils.translation import gettext as _

from tutor.upkeep import backups


class Command(BaseCommand):
    help = "Put back what `liptutor backup` saved. Lip Tutor must be stopped."
    requires_system_checks = []  # they would open the database that is about to be replaced

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        try:
            aside, notes = backups.restore(file)
        except (backups.BackupError, OSError) as error:
            raise CommandError(_("It was not restored. %s") % error) from error
        self.stdout.write(_("Restored into %s.") % settings.DATA_DIR)
        for line in notes:
            self.stdout.write(f"  {line}")
        if aside:
            note = _("What was there is kept for %(days)d days in %(folder)s.")
            self.stdout.write(note % {"days": settings.VIDEO_RETENTION_DAYS, "folder": aside})
