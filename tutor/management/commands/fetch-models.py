"""`liptutor fetch-models`: the only command that connects to anything outside the school."""

import signal
import sys
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError

from tutor.analysis import speech_model


class Command(BaseCommand):
    help = "Download the speech model and the synthetic voice, or copy them from a folder."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("folder", nargs="?", type=Path, help="copy from here, with no network")
        parser.add_argument(
            "--wait",
            type=int,
            default=speech_model.PATIENCE_SECONDS,
            metavar="SECONDS",
            help="give up if the network has not answered by then (default: %(default)s)",
        )

    def handle(self, *args: Any, folder: Path | None, wait: int, **options: Any) -> None:
        if not 1 <= wait <= 3600:
            raise CommandError("--wait must be from 1 to 3600 seconds.")
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        if megabytes := speech_model.missing_megabytes():
            self.stdout.write(f"Fetching {megabytes} MB.")
            self.stdout.flush()
        try:
            is_new = speech_model.fetch(folder, wait)
        except speech_model.NotFetched as error:
            sys.exit(f"liptutor: {error}")
        except KeyboardInterrupt:
            sys.exit("liptutor: Stopped. No unfinished file was kept.")
        state = "now" if is_new else "already"
        self.stdout.write(f"The speech model and the voice are {state} in {speech_model.folder()}")
