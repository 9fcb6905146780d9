"""The practice WebSocket: pictures and files come in; advice and verdicts go out."""

import asyncio
import logging
from collections.abc import Coroutine
from contextlib import ExitStack, aclosing, suppress
from typing import Any

from channels.consumer import get_handler_name
from channels.db import database_sync_to_async
from channels.generic.websocket import AsyncWebsocketConsumer

from tutor.accounts.sockets import current_user
from tutor.analysis import Unusable, api
from tutor.media import files, space
from tutor.practice.attempts import judging, log, submissions
from tutor.practice.attempts.refusals import Refusal
from tutor.practice.attempts.submissions import Submission
from tutor.practice.live import protocol
from tutor.practice.live.incoming import Abandoned, IncomingFile
from tutor.practice.live.live_take import IncomingPictures
from tutor.practice.live.protocol import Begin, End, Kind, Part, Ping

IncomingTake = IncomingPictures | IncomingFile

logger = logging.getLogger(__name__)


class PracticeConsumer(AsyncWebsocketConsumer):
    take: IncomingTake | None = None
    following: asyncio.Task[None] | None = None
    glancing: asyncio.Task[None] | None = None
    closed = False

    async def dispatch(self, message: dict[str, Any]) -> None:
        """Skip Channels' check of database connections, which makes pictures wait for queries."""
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
                self.take.arrival.complete()
            case Ping():
                await self.tell(protocol.PONG)

    async def glance(self, jpeg: bytes) -> None:
        try:
            found = await api.glance(jpeg)
        except Unusable:
            found = {"advice": None, "face": None, "others": []}
        await self.tell(protocol.framing(found))

    async def begin(self, message: Begin) -> None:
        await self.leave_take()
        learner = await current_user(self.scope)
        if learner is None:
            raise Refusal("signed_out")
        submission = await database_sync_to_async(submissions.accept)(
            learner,
            key=message.key,
            reference_id=message.reference_id,
            run_id=message.run_id,
            session_id=message.session_id,
        )
        if message.question_id:
            at_pair = database_sync_to_async(submissions.at_pair)
            submission = await at_pair(submission, message.question_id)
        if earlier := await database_sync_to_async(log.find)(submission):
            await self.tell(
                protocol.news(submission.key, await judging.logged(submission, earlier))
            )
            return
        scratch = ExitStack()
        folder = scratch.enter_context(files.scratch_folder())
        self.take = take = (
            IncomingPictures(folder, keeps_sound=submission.allowed.microphone)
            if message.is_live
            else IncomingFile(folder)
        )
        self.following = asyncio.create_task(self.guard(self.follow(submission, take, scratch)))

    async def follow(self, submission: Submission, take: IncomingTake, scratch: ExitStack) -> None:
        """Pass on the news of a take, while `receive` goes on adding its parts."""
        with scratch, suppress(Abandoned):
            try:
                async with aclosing(judging.judge_and_log(submission, take)) as news:
                    async for item in news:
                        await self.tell(protocol.news(submission.key, item))
            finally:
                self.take = None

    async def leave_take(self) -> None:
        if self.take:
            self.take.arrival.abandon()
        if self.following:
            await self.following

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
