"""`liptutor demo`: Lip Tutor with a sample class, in a data folder of its own."""

import os
import secrets
import subprocess
import sys
from argparse import SUPPRESS, ArgumentParser
from contextlib import suppress
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError, call_command
from django.db import transaction

from tutor.accounts.models import User
from tutor.analysis import api
from tutor.curriculum import starters
from tutor.curriculum.models import Lesson
from tutor.management import sample_class

MARKER = "sample-data"


class Command(BaseCommand):
    help = "Fill a separate data folder with a sample class, and serve it."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--folder", type=Path, help="default: the data folder's name plus -demo"
        )
        parser.add_argument("--port", type=int, default=8001, help="0 picks a free port")
        parser.add_argument("--no-serve", action="store_true", help="only fill the folder")
        parser.add_argument("--inside", action="store_true", help=SUPPRESS)

    def handle(self, *args: Any, folder: Path | None, port: int, **options: Any) -> None:
        if not options["inside"]:
            folder = folder or Path(f"{settings.DATA_DIR}-demo")
            self.start_in(_claim(folder), [f"--port={port}"] + ["--no-serve"] * options["no_serve"])
        elif (settings.DATA_DIR / MARKER).exists():
            try:
                self.fill()
                if not options["no_serve"]:
                    call_command("serve", port=port)
            finally:
                api.stop()

    def start_in(self, folder: Path, arguments: list[str]) -> None:
        """Settings are read once, so that takes a new process. It gets none of the school's."""
        kept = ("LIPTUTOR_MODELS", "LIPTUTOR_TIME_ZONE", "LIPTUTOR_WORKERS")
        env = {k: v for k, v in os.environ.items() if k in kept or not k.startswith("LIPTUTOR_")}
        env["LIPTUTOR_DATA"] = str(folder)
        command = [sys.executable, "-m", "django", "demo", "--inside", *arguments]
        if os.name == "posix":
            os.execve(sys.executable, command, env)  # so that a signal to this process stops it
        with suppress(KeyboardInterrupt):
            sys.exit(subprocess.call(command, env=env))

    def fill(self) -> None:
        call_command("migrate", verbosity=0)
        starters.load()
        with transaction.atomic():
            instructor = User.objects.filter(username=sample_class.USERNAME).first()
            instructor = instructor or sample_class.create(Lesson.objects.starters().active()[0])
            password = secrets.token_hex(5)
            instructor.set_password(password)
            instructor.save()
        self.stdout.write(f"The sample class is in {settings.DATA_DIR}. All of it is made up.")
        self.stdout.write(f"Sign in as {instructor.username} with the password {password}")


def _claim(folder: Path) -> Path:
    """Mark a new or empty folder as sample data. Any other is left alone."""
    folder = folder.expanduser().resolve()
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        if any(folder.iterdir()) and not (folder / MARKER).exists():
            raise CommandError(f"{folder} holds other files. Choose an empty folder with --folder.")
        (folder / MARKER).touch()
    except OSError as error:
        raise CommandError(f"Cannot use {folder} ({error.strerror}). Try --folder.") from error
    return folder
