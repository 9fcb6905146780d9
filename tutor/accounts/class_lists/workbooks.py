"""The sheets of an xlsx, xls or ods file.

calamine reads them in a process of its own. It sets memory aside for the whole rectangle between a
sheet's farthest cells, up to gigabytes, so one stray cell could end the server.
"""

import io
import json
import re
import subprocess
import sys
import time
import zipfile
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from pathlib import Path

import psutil
from django.utils.translation import gettext as _

from tutor.accounts.class_lists import tables
from tutor.accounts.class_lists.tables import BadList, Sheet
from tutor.accounts.text import one_line

ZIP, OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
MOST_MEMORY, MOST_SECONDS = 200 * 2**20, 30  # guesses


def sheets(data: bytes) -> list[Sheet]:
    if data.startswith(ZIP) and _unpacked_bytes(data) > tables.MOST_UNPACKED_BYTES:
        raise _too_large()
    found = json.loads(_read_apart(data))
    if found == "locked":
        raise BadList(_("This workbook has a password. Save a copy without one."))
    if found == "rows":
        raise tables.too_long()
    if found == "sheets":
        raise _too_large()
    return [Sheet(one_line(name), tables.tidy(rows)) for name, rows in found]


def _unpacked_bytes(data: bytes) -> int:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as packed:
            return sum(member.file_size for member in packed.infolist())
    except (zipfile.BadZipFile, NotImplementedError, ValueError):
        raise tables.unreadable() from None


def _read_apart(data: bytes) -> bytes:
    program = Path(__file__).with_name("workbook_process.py")
    limits = tables.MOST_SHEETS, tables.MOST_ROWS, tables.MOST_COLUMNS, 4 * tables.LONGEST_NAME
    command = [sys.executable, "-P", str(program), *map(str, limits)]
    pipe, give_up = subprocess.PIPE, time.monotonic() + MOST_SECONDS
    with (
        subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=pipe) as process,
        ThreadPoolExecutor(1) as thread,
    ):
        reply = thread.submit(process.communicate, data)
        while not wait([reply], timeout=0.02).done:
            with suppress(psutil.NoSuchProcess):
                started = psutil.Process(process.pid)
                # On Windows, a virtual environment's python.exe starts the real one.
                both = [started, *(started.children() if psutil.WINDOWS else [])]
                memory = sum(each.memory_info().rss for each in both)
                if memory > MOST_MEMORY or time.monotonic() > give_up:
                    process.kill()
                    raise _too_large()
        printed, complaint = reply.result()
    if process.returncode:
        raise _too_large() if re.search(rb"(?i)memory|limit", complaint) else tables.unreadable()
    return printed


def _too_large() -> BadList:
    return BadList(_("This workbook is too large. Copy the names to a new one, or paste them."))
