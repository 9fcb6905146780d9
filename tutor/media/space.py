"""Knows a full disk, before a write and after one has failed."""

import errno
import shutil

from django.conf import settings
from django.utils.translation import gettext_lazy as _

FULL = _("The server's disk is full, so this was not saved. Tell whoever looks after the server.")
# Videos leave this much free, so that people can still sign in, practise and delete things.
RESERVE_BYTES = 32 * 2**20
_NUMBERS = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
_WORDS = ("disk is full", "No space left on device")
# What SQLite says when it cannot make its shared memory, or a new file.
_SQLITE_WORDS = ("disk I/O error", "unable to open database file")


def has_room(size: int) -> bool:
    return shutil.disk_usage(settings.DATA_DIR).free >= size + RESERVE_BYTES


def require(size: int) -> None:
    if not has_room(size):
        raise OSError(errno.ENOSPC, "No space left on device")


def ran_out(error: BaseException | None) -> bool:
    """Whether `error`, or anything that led to it, came of a full disk."""
    while error is not None:
        if getattr(error, "errno", None) in _NUMBERS or any(w in str(error) for w in _WORDS):
            return True
        if any(words in str(error) for words in _SQLITE_WORDS) and not has_room(0):
            return True
        error = error.__cause__ or error.__context__
    return False
