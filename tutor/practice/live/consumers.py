"""The practice WebSocket: pictures and files come in; advice and verdicts go out."""

import asyncio
import logging
from collections.abc import Coroutine
from contextlib import ExitStack, suppress
from typing import Any

from channels.consumer import get_handler_name
from channels.db import database_sync_to_async
from channels.generic.websocket import AsyncWebsocketConsumer

from tutor import analysis
from tutor.accounts.sockets import current_user
from tutor.analysis.jobs import live
from tutor.media import files, space
from tutor.practice.attempts import log
from tutor.practice.live import incoming, judging, protocol
from tutor.practice.live.incoming import IncomingFile, IncomingPictures, IncomingTake
from tutor.practice.live.protocol import Begin, End, Kind, Part, Refusal
from tutor.practice.models import Attempt

logger = logging.getLogger(__name__)


class PracticeConsumer(AsyncWebsocketConsumer):
    take: IncomingTake | None = None
    settling: asyncio.Task[None] | None = None
    glancing: asyncio.Task[None] | None = None
    closed = False

    async def dispatch(self, message: dict[str, Any]) -> None:
        """Channels would first visit the database's thread, so pictures would wait for queries."""
        await getattr(self, get_handler_name(message))(message)

    async def connect(self) -> None:
        if self.scope["user"].is_authenticated:
            await self.accept()
        else:
            await self.close()

    async def disconnect(self, code: int) -> None:
        self.closed = True
        await self.leave_take()
        if self.glancing:
            await self.glancing

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        if not self.closed:
            await self.guard(self.handle(text_data or bytes_data or b""))

    async def handle(self, raw: str | bytes) -> None:
        # Parts go on arriving for a while after their take has ended. They are dropped.
        match message := protocol.parse(raw):
            case Begin():
                await self.begin(message)
            case Part(kind=Kind.GLANCE):
                if self.glancing is None or self.glancing.done():
                    self.glancing = asyncio.create_task(self.guard(self.glance(message.data)))
            case Part() if self.take:
                await self.take.add(message)
            case End() if self.take:
                self.take.end()

    async def glance(self, jpeg: bytes) -> None:
        try:
            with analysis.live_pool().lease() as worker:
                found = await incoming.call(worker, live.glance, jpeg)
        except analysis.Unusable:
            found = {"advice": None, "face": None}
        await self.tell(protocol.framing(found))

    async def begin(self, message: Begin) -> None:
        await self.leave_take()
        learner = await current_user(self.scope)
        if learner is None:
            raise Refusal("signed_out")
        draft = await database_sync_to_async(judging.draft_attempt)(learner, message)
        if earlier := await database_sync_to_async(log.find)(draft):
            await self.tell(protocol.verdict(earlier))
            return
        keeps_sound = await database_sync_to_async(learner.may_use_microphone)()
        scratch = ExitStack()
        folder = scratch.enter_context(files.scratch_folder())
        self.take = IncomingPictures(folder) if message.is_live else IncomingFile(folder)
        self.take.keeps_sound = keeps_sound
        self.settling = asyncio.create_task(self.guard(self.settle(draft, self.take, scratch)))

    async def settle(self, draft: Attempt, take: IncomingTake, scratch: ExitStack) -> None:
        with scratch, suppress(incoming.Abandoned):
            try:
                await judging.settle(draft, take, self.tell)
            finally:
                self.take = None

    async def leave_take(self) -> None:
        if self.take:
            self.take.abandon()
        if self.settling:
            await self.settling

    async def guard(self, work: Coroutine[Any, Any, None]) -> None:
        try:
            await work
        except Refusal as refusal:
            await self.refuse(refusal.code)
        except Exception as error:
            logger.exception("Could not judge a take")
            await self.refuse("disk_full" if space.ran_out(error) else "server_error")

    async def tell(self, message: str) -> None:
        if not self.closed:
            with suppress(OSError):  # the browser has just gone, and will ask again
                await self.send(message)

    async def refuse(self, code: str) -> None:
        if self.closed:
            return
        await self.tell(protocol.refusal(code))
        self.closed = True
        with suppress(OSError):
            await self.close()
