"""`liptutor` an hour after first-release/ was written, so that nothing has expired since.

The server's own processes import this module too, and so share its date.
"""

from datetime import UTC, datetime

from django.utils import timezone

from tutor import cli

_SHIFT = datetime(2026, 11, 20, 10, tzinfo=UTC) - datetime.now(UTC)
timezone.now = lambda: datetime.now(UTC) + _SHIFT

if __name__ == "__main__":
    cli.main()
