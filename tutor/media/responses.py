"""Sends a stored file, whole or by range. Safari plays video only from ranges."""

import re
from collections.abc import AsyncIterator, Callable
from contextlib import AbstractContextManager
from pathlib import Path
from typing import IO

from asgiref.sync import sync_to_async
from django.db import connection
from django.db.models.fields.files import FieldFile
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase, StreamingHttpResponse

from tutor.media.files import PLAYABLE_TYPES

CHUNK_BYTES = 256 * 1024
ONE_RANGE = re.compile(r"bytes=([0-9]{0,18})-([0-9]{0,18})")


def send(request: HttpRequest, file: FieldFile) -> HttpResponseBase:
    """Reply with `file`. The caller has checked that this person may see it."""
    if not file.name or not file.storage.exists(file.name):
        raise Http404
    kind = PLAYABLE_TYPES.get(Path(file.name).suffix, "application/octet-stream")
    return _ranged(
        request, file.size, kind, lambda part: StreamingHttpResponse(_chunks(file, part))
    )


def send_bytes(request: HttpRequest, data: bytes, kind: str) -> HttpResponseBase:
    """The same for what is not stored."""
    return _ranged(
        request, len(data), kind, lambda part: HttpResponse(data[part.start : part.stop])
    )


def _ranged(
    request: HttpRequest, size: int, kind: str, reply: Callable[[range], HttpResponseBase]
) -> HttpResponseBase:
    wanted = _wanted(request.headers.get("Range", ""), size)
    if wanted is not None and not wanted:
        return HttpResponse(status=416, headers={"Content-Range": f"bytes */{size}"})
    part = wanted or range(size)
    response = reply(part)
    response["Content-Type"] = kind
    response["Accept-Ranges"] = "bytes"
    response["Content-Length"] = str(len(part))
    response["Cache-Control"] = "private, no-store"  # school computers are shared
    if wanted:
        response.status_code = 206
        response["Content-Range"] = f"bytes {part.start}-{part.stop - 1}/{size}"
    return response


def _wanted(header: str, size: int) -> range | None:
    """The bytes asked for (RFC 9110, 14.1.2), or None for a header that may be ignored."""
    match = ONE_RANGE.fullmatch(header)
    if match is None or not any(match.groups()):
        return None
    first, last = match.groups()
    if not first:
        return range(max(size - int(last), 0), size)
    return range(int(first), min(int(last) + 1, size) if last else size)


async def _chunks(file: FieldFile, part: range) -> AsyncIterator[bytes]:
    # Asynchronous, because under ASGI Django reads a plain iterator into memory whole.
    if not part:
        return
    with await sync_to_async(_open)(file, part) as stream:
        for offset in part[::CHUNK_BYTES]:
            yield await sync_to_async(stream.read)(min(CHUNK_BYTES, part.stop - offset))


def _open(file: FieldFile, part: range) -> AbstractContextManager[IO[bytes]]:
    if not connection.in_atomic_block:
        connection.close()  # a paused video would keep it from the pool
    if open_range := getattr(file.storage, "open_range", None):
        return open_range(file.name, part)
    stream = file.open("rb")
    stream.seek(part.start)
    return stream
