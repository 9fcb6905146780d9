"""Refuses WebSockets opened by any page but our own."""

from typing import Any

from channels.middleware import BaseMiddleware
from channels.security.websocket import WebsocketDenier
from django.conf import settings
from django.http.request import split_domain_port, validate_host


class SameOriginOnly(BaseMiddleware):
    """Stricter than Channels' validator, which lets in other ports of an allowed host."""

    async def __call__(self, scope: dict[str, Any], receive: Any, send: Any) -> None:
        headers = dict(scope["headers"])
        host = headers.get(b"host", b"").decode("latin-1")
        origin = headers.get(b"origin", b"").decode("latin-1")
        ours = origin in (f"http://{host}", f"https://{host}") and validate_host(
            split_domain_port(host)[0], settings.ALLOWED_HOSTS
        )
        application = self.inner if ours else WebsocketDenier.as_asgi()
        await application(scope, receive, send)
