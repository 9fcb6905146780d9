"""The data that a restore replaced. It is kept for a while, and follows later decisions."""

import logging
import os
import shutil
import subprocess
import sys
import tempfile
from datetime import datetime, timedelta
from pathlib import Path

from django.conf import settings
from django.db import connection
from django.utils import timezone
from filelock import FileLock

logger = logging.getLogger("tutor.audit")

NAME = "before-restore"
DATABASE = "tutor.sqlite3"
PASSED_ON = ("LIPTUTOR_TIME_ZONE", "LIPTUTOR_VIDEO_DAYS")


def folders(data: Path | None = None) -> list[Path]:
    """Each is a whole data folder, named for the day of its restore."""
    return sorted(Path(data or settings.DATA_DIR, NAME).glob("????-??-??-*"))


def new_folder() -> Path:
    parent = Path(settings.DATA_DIR, NAME)
    parent.mkdir(mode=0o700, exist_ok=True)
    return Path(tempfile.mkdtemp(prefix=f"{timezone.now():%Y-%m-%d}-", dir=parent))


def follow_decisions() -> None:
    """Erase and delete in each what has just been erased or deleted here, or else delete it all."""
    for folder in folders():
        if not _follows(folder):
            shutil.rmtree(folder, ignore_errors=True)
            logger.warning("Deleted %s, which could not follow a privacy decision", folder)


def holds_any(names: list[str]) -> bool:
    """Whether any of these stored files still has a copy here."""
    return any((folder / "media" / name).exists() for folder in folders() for name in names)


def tidy(now: datetime) -> None:
    """Delete the folders whose time is up, and the expired videos in the others."""
    last = f"{now - timedelta(days=settings.VIDEO_RETENTION_DAYS):%Y-%m-%d}"
    for folder in folders():
        if folder.name[: len(last)] <= last:
            shutil.rmtree(folder, ignore_errors=True)
        else:
            _follows(folder)


def carry_over(into: Path, *options: str) -> subprocess.CompletedProcess[str]:
    """Apply this data folder's decisions to another: see upkeep/carrying_over.py.

    Settings are read once, so that takes a new process. It gets none of the school's services.
    """
    env = {k: v for k, v in os.environ.items() if k in PASSED_ON or not k.startswith("LIPTUTOR_")}
    env |= {"LIPTUTOR_DATA": str(into), "DJANGO_SETTINGS_MODULE": "tutor.settings"}
    source = Path(settings.DATA_DIR, DATABASE)
    command = [sys.executable, "-m", "django", "carry-over", str(source), *options]
    return subprocess.run(command, env=env, capture_output=True, text=True, check=False)


def _follows(folder: Path) -> bool:
    with FileLock(Path(settings.DATA_DIR, f"{NAME}.lock")):
        if connection.vendor != "sqlite" or not (folder / DATABASE).exists():
            return False
        return carry_over(folder, "--set-aside").returncode == 0
