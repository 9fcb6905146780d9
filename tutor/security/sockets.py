"""Watches an open WebSocket, and closes it when access is withdrawn or messages flood in."""

import asyncio
from contextlib import suppress
from time import monotonic
from typing import Any

from channels.middleware import BaseMiddleware

from tutor.accounts.sockets import current_user
from tutor.practice.live import protocol

RECHECK_SECONDS = 3.0
# A take that is sent again after a break comes all at once, so the burst holds two of the longest.
BURST, MESSAGES_A_SECOND = 4000, 200
COMMAND_COST = 20  # a text message leads to queries


class Watched(BaseMiddleware):
    async def __call__(self, scope: dict[str, Any], receive: Any, send: Any) -> None:
        socket = _Socket(receive, send)
        watching = asyncio.create_task(socket.watch(scope))
        try:
            await self.inner(scope, socket.receive, socket.send)
        finally:
            watching.cancel()


class _Socket:
    def __init__(self, receive: Any, send: Any) -> None:
        self._receive, self._send = receive, send
        self._is_open = self._is_over = False
        self._allowance, self._counted_at = float(BURST), monotonic()

    async def receive(self) -> Any:
        while (message := await self._receive())["type"] == "websocket.receive":
            if not self._affords(COMMAND_COST if message.get("text") else 1):
                await self._close("too_fast")
            if not self._is_over:
                break
        return message

    async def send(self, message: dict[str, Any]) -> None:
        if not self._is_over:
            self._is_over = message["type"] == "websocket.close"
            self._is_open = not self._is_over
            await self._send(message)

    async def watch(self, scope: dict[str, Any]) -> None:
        code = "server_error"  # a socket that cannot be checked does not stay open
        with suppress(Exception):
            await asyncio.sleep(RECHECK_SECONDS)
            while not self._is_open or await current_user(scope):
                await asyncio.sleep(RECHECK_SECONDS)
            code = "signed_out"
        await self._close(code)

    def _affords(self, cost: int) -> bool:
        earned = (monotonic() - self._counted_at) * MESSAGES_A_SECOND
        self._allowance, self._counted_at = min(self._allowance + earned, BURST) - cost, monotonic()
        return self._allowance >= 0

    async def _close(self, code: str) -> None:
        if self._is_open:
            self._is_open, self._is_over = False, True
            with suppress(OSError):  # the browser has gone already
                await self._send({"type": "websocket.send", "text": protocol.refusal(code)})
                await self._send({"type": "websocket.close", "code": 1008})
