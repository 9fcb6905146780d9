"""The folder that holds everything an installation stores."""

import secrets
import shutil
from contextlib import suppress
from pathlib import Path

from django.core.exceptions import ImproperlyConfigured
from filelock import FileLock

# Space held back so that the server can start on a full disk, and people can delete things.
SPARE_FILE = "spare-space"
SPARE_BYTES = 8 * 2**20  # a guess; a start writes well under 1 MB, unless it migrates


def prepare(folder: Path) -> str:
    """Create the folder and its secret key if they are missing, and return the key."""
    secret = folder / "secret-key"
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        if _free_bytes(folder) < SPARE_BYTES // 2:
            (folder / SPARE_FILE).unlink(missing_ok=True)
        (folder / "tmp").mkdir(mode=0o700, exist_ok=True)
        with FileLock(folder / "secret-key.lock"):
            secret.touch(mode=0o600)
            if not secret.read_text().strip():
                secret.write_text(secrets.token_urlsafe(64))
            return secret.read_text().strip()
    except OSError as error:
        raise ImproperlyConfigured(
            f"Cannot use {folder} as the data folder ({error.strerror}). "
            "Set LIPTUTOR_DATA to a folder that you can write to."
        ) from error


def hold_spare_space(folder: Path) -> None:
    spare = folder / SPARE_FILE
    if not spare.exists() and _free_bytes(folder) > 8 * SPARE_BYTES:
        with suppress(OSError):
            spare.write_bytes(secrets.token_bytes(SPARE_BYTES))  # a disk could compress zeros away


def _free_bytes(folder: Path) -> int:
    return shutil.disk_usage(folder).free
