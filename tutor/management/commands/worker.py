"""`liptutor worker`: background jobs alone, beside `liptutor serve --no-worker`."""

from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, call_command
from django.db import connection

from tutor import tasks
from tutor.analysis import api
from tutor.server import background, data_folder, health, start_up
from tutor.upkeep import leftovers, server_locks


class Command(BaseCommand):
    help = "Run background jobs: uploads, replays and deletion of old videos."

    def handle(self, *args: Any, **options: Any) -> None:
        leftovers.clear_scratch_at_start()
        data_folder.hold_spare_space(settings.DATA_DIR)
        with start_up.one_at_a_time():
            health.require()
            call_command("migrate", verbosity=0)
        tasks.resume()
        connection.close()
        self.stdout.write("The worker is running (Ctrl+C stops it)")
        self.stdout.flush()
        try:
            with server_locks.running():
                background.run_jobs()
        finally:
            api.stop()
