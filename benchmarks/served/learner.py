"""Does on the wire what the practice page does, in real time."""

import asyncio
import json
import struct
import time
import uuid
from dataclasses import dataclass, field
from typing import Any

import httpx
from websockets.asyncio.client import ClientConnection, connect

from benchmarks.served.school import Word
from benchmarks.served.words import SOUND_PIECE_S, Spoken

GLANCE, PICTURE, PIECE, SOUND = 1, 2, 3, 4
GLANCE_EVERY_S = 2.0
SILENCE_S = 30  # after which the page takes its socket for dead
PIECE_BYTES = 2048
VIDEO_PIECE_BYTES = 2**18


def client(url: str, session: str, **options: Any) -> httpx.AsyncClient:
    token = "b" * 32
    return httpx.AsyncClient(
        base_url=url,
        cookies={"sessionid": session, "csrftoken": token},
        headers={"X-CSRFToken": token},
        trust_env=False,
        verify=False,  # it is plain HTTP on loopback, and loading certificates is slow
        timeout=120,
        limits=httpx.Limits(keepalive_expiry=1),
        **options,
    )


@dataclass
class Turn:
    """One attempt. Times are `time.perf_counter()`; `filmed` is its first picture's."""

    spoken: Spoken
    pressed: float
    filmed: float = 0.0
    answered: float = 0.0
    was_told_to_wait: bool = False
    sent_bytes: int = 0
    sent_seconds: float = 0.0
    verdict: dict[str, Any] = field(default_factory=dict)


class Learner:
    def __init__(self, url: str, session: str, sound: bytes = b"") -> None:
        self.pages = client(url, session)
        self.turns: list[Turn] = []
        self.sent_bytes = self.received_bytes = 0
        self._url, self._session, self._sound = url, session, sound
        self._socket: ClientConnection | None = None

    async def open(self, word: Word) -> None:
        """A new page: its HTML, the example to watch, and a new socket."""
        if self._socket:
            await self._socket.close()
        await self._get(f"/practise/{word.id}/")
        for part in ("mouth", "video"):
            await self._get(f"/references/{word.reference}/{part}/")
        self._socket = await connect(
            self._url.replace("http", "ws") + "/ws/practice/",
            origin=self._url,  # type: ignore[arg-type]
            additional_headers={"Cookie": f"sessionid={self._session}"},
            compression=None,
            proxy=None,
            open_timeout=120,
            ping_interval=None,
            max_queue=None,
        )

    async def watch(self, spoken: Spoken, until: float) -> None:
        while (left := until - time.perf_counter()) > 0:
            await self._send(GLANCE, 0, spoken.glance)
            await asyncio.sleep(min(left, GLANCE_EVERY_S))

    async def say(self, spoken: Spoken, word: Word) -> Turn:
        assert self._socket
        turn, filming = Turn(spoken, time.perf_counter()), None
        self.turns.append(turn)
        begin = {"type": "begin", "key": str(uuid.uuid4()), "reference": word.reference}
        await self._socket.send(json.dumps(begin | {"live": True}))
        try:
            while (message := await self._receive())["type"] != "verdict":
                phase = message.get("phase")
                turn.was_told_to_wait |= phase == "queued"
                if phase == "open":
                    filming = asyncio.create_task(self._film(turn))
                elif phase == "ended" and filming:
                    filming.cancel()
            turn.answered, turn.verdict = time.perf_counter(), message
        finally:
            if filming:
                filming.cancel()
        return turn

    async def send_video(self, video: bytes, word: Word) -> None:
        """An attempt from a file. It returns with the verdict."""
        assert self._socket
        begin = {"type": "begin", "key": str(uuid.uuid4()), "reference": word.reference}
        await self._socket.send(json.dumps(begin))
        for at in range(0, len(video), VIDEO_PIECE_BYTES):
            await self._send(PIECE, 0, video[at : at + VIDEO_PIECE_BYTES])
        await self._socket.send('{"type": "end"}')
        while (message := await self._receive())["type"] != "verdict":
            pass
        assert not message["problem"], message

    async def compare(self, turn: Turn) -> None:
        if not turn.verdict["problem"]:
            await self._get(f"/progress/{turn.verdict['attempt']}/result/")
            await self._get(f"/attempts/{turn.verdict['attempt']}/replay/")

    async def leave(self) -> None:
        if self._socket:
            await self._socket.close()
        await self.pages.aclose()

    async def _film(self, turn: Turn) -> None:
        """Capture times follow the schedule, so any lateness here counts against the server."""
        assert self._socket
        turn.filmed, before, pieces = time.perf_counter(), self.sent_bytes, 0
        for at, jpeg in turn.spoken.pictures:
            await asyncio.sleep(turn.filmed + at - time.perf_counter())
            await self._send(PICTURE, at, jpeg)
            if self._sound and (pieces + 1) * SOUND_PIECE_S <= at:
                piece = self._sound[pieces * PIECE_BYTES : (pieces + 1) * PIECE_BYTES]
                await self._send(SOUND, pieces * SOUND_PIECE_S, piece)
                pieces += 1
            turn.sent_bytes, turn.sent_seconds = self.sent_bytes - before, at
        await self._socket.send('{"type": "end"}')

    async def _send(self, kind: int, at: float, data: bytes) -> None:
        assert self._socket
        message = struct.pack(">Bd", kind, at) + data
        self.sent_bytes += len(message)
        await self._socket.send(message)

    async def _receive(self) -> dict[str, Any]:
        assert self._socket
        message: dict[str, Any] = json.loads(await asyncio.wait_for(self._socket.recv(), SILENCE_S))
        if message["type"] == "refusal":
            raise ConnectionError(f"refused: {message['code']}")
        return message

    async def _get(self, path: str) -> None:
        self.received_bytes += len((await self.pages.get(path)).raise_for_status().content)
