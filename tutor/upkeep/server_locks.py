"""Which servers are using the data folder. Each holds a lock that a kill releases."""

import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.conf import settings
from filelock import FileLock, Timeout


@contextmanager
def running() -> Iterator[None]:
    """Mark this process as a server of the data folder."""
    with start_up_lock():
        lock = FileLock(_folder() / f"{uuid.uuid4().hex}.lock")
        lock.acquire()
    try:
        yield
    finally:
        lock.release()


def start_up_lock() -> FileLock:
    """While this is held, no server starts."""
    return FileLock(Path(settings.DATA_DIR, "starting.lock"))


def any_running(data: Path | None = None) -> bool:
    """Whether a server is running. Hold the start-up lock, or one may start meanwhile."""
    for file in _folder(data).glob("*.lock"):
        try:
            with FileLock(file, blocking=False):
                pass
        except Timeout:
            return True
        file.unlink(missing_ok=True)
    return False


def _folder(data: Path | None = None) -> Path:
    folder = Path(data or settings.DATA_DIR, "running")
    folder.mkdir(mode=0o700, exist_ok=True)
    return folder
