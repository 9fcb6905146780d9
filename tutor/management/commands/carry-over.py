"""`liptutor carry-over`, which `restore` and the server run on a second data folder."""

from argparse import SUPPRESS, ArgumentParser
from contextlib import suppress
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, call_command
from django.utils import timezone

from tutor.practice.attempts import retention
from tutor.upkeep import carrying_over, leftovers, other_database


class Command(BaseCommand):
    help = "Apply the privacy decisions in another database. `restore` runs this for you."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("source", type=Path, help="its tutor.sqlite3")
        parser.add_argument("--later", action="store_true", help=SUPPRESS)
        parser.add_argument("--first-release", action="store_true", help=SUPPRESS)
        parser.add_argument("--set-aside", action="store_true", help=SUPPRESS)

    def handle(self, *args: Any, source: Path, set_aside: bool, **options: Any) -> None:
        call_command("migrate", verbosity=0)
        with other_database.opened(source):
            if set_aside:
                self.follow()
            elif not self.restore(later=options["later"], first_release=options["first_release"]):
                self.stdout.write(str(carrying_over.UNKNOWN))

    def restore(self, *, later: bool, first_release: bool) -> bool:
        """Whether the source could tell of every decision."""
        steps, is_whole = list(carrying_over.DATED), False
        with suppress(carrying_over.Unreadable):
            is_whole = carrying_over.is_related()
        if is_whole and first_release:
            steps.insert(0, carrying_over.unrecorded_erasures)
        if is_whole and later:
            steps += carrying_over.LATER
        for step in [*steps, carrying_over.videos]:
            try:
                for line in step():
                    self.stdout.write(line)
            except carrying_over.Unreadable:  # the other steps read other tables
                is_whole = False
        return is_whole

    def follow(self) -> None:
        for step in carrying_over.FOR_SET_ASIDE:
            list(step())
        # No job runs in this folder, so a video that waits to lose its sound goes whole.
        retention.delete_videos(retention.with_video().filter(keeps_sound=False, video=""))
        retention.delete_due()
        leftovers.sweep(timezone.now())
