"""The `liptutor` command: Django's management commands with this app's settings."""

import io
import os
import sys

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line, load_command_class

from tutor.media import space


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        # On Windows, a log file or a pipe could otherwise not take every name, nor the QR code.
        sys.stdout.reconfigure(encoding="utf-8")
    if sys.argv[1:2] == ["fetch-models"]:  # which needs no settings, and must make no data folder
        load_command_class("tutor", "fetch-models").run_from_argv(["liptutor", *sys.argv[1:]])
        return
    os.environ["DJANGO_SETTINGS_MODULE"] = "tutor.settings"
    try:
        # Django would hide a settings error behind "Unknown command".
        import tutor.settings  # noqa: F401

        execute_from_command_line(["liptutor", *sys.argv[1:]])
    except ImproperlyConfigured as error:
        sys.exit(f"liptutor: {error}")
    except Exception as error:
        if not space.ran_out(error):
            raise
        sys.exit(f"liptutor: A disk is full. Free some space for {settings.DATA_DIR}. ({error})")
