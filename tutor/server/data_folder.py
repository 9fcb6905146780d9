"""The folder that holds everything an installation stores."""

import secrets
from pathlib import Path

from django.core.exceptions import ImproperlyConfigured
from filelock import FileLock


def prepare(folder: Path) -> str:
    """Create the folder and its secret key if they are missing, and return the key."""
    secret = folder / "secret-key"
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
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
