"""The messages of the practice WebSocket. See docs/contributor/practice-page.md."""

import json
import math
import struct
from dataclasses import dataclass
from enum import IntEnum
from typing import Any
from uuid import UUID

from tutor.analysis.results import Phase
from tutor.practice.attempts.judging import Logged, News
from tutor.practice.attempts.refusals import Refusal

HEADER = struct.Struct(">Bd")  # a binary message's kind, and its capture time in seconds
PONG = json.dumps({"type": "pong"})


class Kind(IntEnum):
    GLANCE = 1
    PICTURE = 2
    PIECE = 3
    SOUND = 4


@dataclass(frozen=True)
class Begin:
    key: UUID
    reference_id: UUID
    run_id: UUID | None
    is_live: bool
    session_id: UUID | None = None
    question_id: UUID | None = None


@dataclass(frozen=True)
class End:
    pass


@dataclass(frozen=True)
class Ping:
    """The page asks for a sign of life, since a browser shows it none of the socket's own."""


@dataclass(frozen=True)
class Part:
    """A preview picture, a picture or some sound of a live take, or a piece of a file."""

    kind: Kind
    time: float
    data: bytes


def parse(message: str | bytes) -> Begin | End | Ping | Part:
    try:
        return _part(message) if isinstance(message, bytes) else _command(json.loads(message))
    except (ValueError, RecursionError, struct.error):
        raise Refusal("bad_message") from None


def _part(message: bytes) -> Part:
    kind, time = HEADER.unpack_from(message)
    if not math.isfinite(time) or time < 0 or len(message) == HEADER.size:
        raise ValueError
    return Part(Kind(kind), time, message[HEADER.size :])


def _command(fields: object) -> Begin | End | Ping:
    match fields:
        case {"type": "begin", "key": str(key), "reference": str(reference), **rest}:
            run_id, *more_ids = (_id(rest.get(name)) for name in ("run", "session", "question"))
            return Begin(UUID(key), UUID(reference), run_id, rest.get("live") is True, *more_ids)
        case {"type": "end"}:
            return End()
        case {"type": "ping"}:
            return Ping()
    raise ValueError


def _id(given: object) -> UUID | None:
    return UUID(str(given)) if given else None


def framing(found: dict[str, Any]) -> str:
    return json.dumps({"type": "framing", **found})


def news(key: UUID, item: News) -> str:
    """The message that tells the page of one step in judging the take with this key."""
    fields: dict[str, Any]
    match item:
        case Phase():
            fields = {"type": "phase", "key": str(key), "phase": item}
        case Logged(attempt):
            fields = {
                "type": "verdict",
                "key": str(key),
                "attempt": str(attempt.pk),
                "result": attempt.result,
                "outcome": attempt.outcome,
                "sound": attempt.sound,
                "problem": attempt.problem,
                "origin": item.origin,
                "voice": attempt.voice,
                **({"said": item.said} if item.said else {}),
            }
    return json.dumps(fields)


def refusal(code: str) -> str:
    return json.dumps({"type": "refusal", "code": code})
