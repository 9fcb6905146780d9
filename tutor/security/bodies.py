"""Refuses a request that is too large before reading it. Django would store it all first."""

import json
from typing import Any

from asgiref.sync import sync_to_async
from channels.middleware import BaseMiddleware
from django.conf import settings
from django.http import parse_cookie
from django.template.loader import render_to_string
from django.urls import Resolver404, resolve
from django.utils.module_loading import import_string
from django.utils.translation import gettext as _

from tutor.accounts.sockets import current_user
from tutor.media import space, uploads

FORM_BYTES = 2**20  # any other request, and the fields that go with a file
FIELDS_BYTES = 2**14  # a request this small may use the last of the disk
COPIES = 3  # of an upload that are on the disk at once: the request, its file, and the stored one


class Refused(Exception):
    def __init__(self, status: int, message: str) -> None:
        self.status, self.message = status, message


def file_limit(path: str) -> int:
    """How many bytes of files this address takes."""
    try:
        return uploads.limit_of(resolve(path).func)
    except Resolver404:
        return 0


class BodyLimit(BaseMiddleware):
    """A browser reads no reply until it has sent everything, so a script may ask first: an
    OPTIONS request with an Upload-Length header gets the refusal that the upload would get.
    """

    async def __call__(self, scope: dict[str, Any], receive: Any, send: Any) -> None:
        headers = {name: value.decode("latin-1") for name, value in scope["headers"]}
        asks = scope["method"] == "OPTIONS" and b"upload-length" in headers
        stated = headers.get(b"upload-length" if asks else b"content-length", "")
        size = int(stated[:20]) if stated.isdecimal() else 0
        received, allowed, replied = 0, FORM_BYTES, False

        async def counted() -> Any:
            nonlocal received, allowed
            message = await receive()
            received += len(message.get("body", b""))
            if received > allowed:  # it stated no length
                allowed = await _admit(scope["path"], headers, received)
            return message

        async def noted(message: dict[str, Any]) -> None:
            nonlocal replied
            replied = True
            await send(message)

        try:
            if size > allowed:
                allowed = await _admit(scope["path"], headers, size)
            if size > FIELDS_BYTES and not space.has_room(COPIES * size):
                raise Refused(507, str(space.FULL))
            if asks:
                await _reply(send, 204, "text/plain", "")
            else:
                await self.inner(scope, counted, noted)
        except Refused as refusal:
            await _refuse(send, headers, refusal)
        except OSError as error:
            if replied or not space.ran_out(error):
                raise
            await _refuse(send, headers, Refused(507, str(space.FULL)))


async def _admit(path: str, headers: dict[bytes, str], size: int) -> int:
    """The most that this request may hold, if `size` is within it."""
    limit = file_limit(path)
    if size > limit + FORM_BYTES:
        megabytes = max(limit, FORM_BYTES) // 2**20
        raise Refused(413, _("This is over the limit of %d MB. Send a smaller file.") % megabytes)
    key = parse_cookie(headers.get(b"cookie", "")).get(settings.SESSION_COOKIE_NAME)
    session = import_string(f"{settings.SESSION_ENGINE}.SessionStore")(key)
    user = await current_user({"session": session})
    if user is None:
        raise Refused(403, _("You are signed out. Please sign in again."))
    if not (user.writes_lessons or user.reviews_attempts):
        raise Refused(403, _("You may not send files here."))
    return limit + FORM_BYTES


async def _refuse(send: Any, headers: dict[bytes, str], refusal: Refused) -> None:
    if "text/html" in headers.get(b"accept", ""):
        page = await sync_to_async(render_to_string)("refused.html", {"reason": refusal.message})
        await _reply(send, refusal.status, "text/html; charset=utf-8", page)
    else:
        reason = json.dumps({"error": refusal.message})
        await _reply(send, refusal.status, "application/json", reason)


async def _reply(send: Any, status: int, kind: str, text: str) -> None:
    headers = [
        (b"content-type", kind.encode()),
        (b"content-security-policy", b"default-src 'self'; frame-ancestors 'none'"),
        (b"x-content-type-options", b"nosniff"),
    ]
    await send({"type": "http.response.start", "status": status, "headers": headers})
    await send({"type": "http.response.body", "body": text.encode()})
