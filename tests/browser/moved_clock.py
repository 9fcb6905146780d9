"""`liptutor` with a clock that a test can move. The server's own processes import this too."""

import os
from datetime import UTC, datetime, timedelta
from pathlib import Path

from django.utils import timezone

from tutor import cli

_SHIFT = Path(os.environ["LIPTUTOR_DATA"]).with_name("seconds-ahead")
timezone.now = lambda: datetime.now(UTC) + timedelta(seconds=float(_SHIFT.read_text()))

if __name__ == "__main__":
    cli.main()
