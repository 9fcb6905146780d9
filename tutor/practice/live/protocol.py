"""The messages of the practice WebSocket. See docs/instructor/practice.md."""

import json
import math
import struct
from dataclasses import dataclass
from enum import IntEnum
from typing import Any
from uuid import UUID

from django.utils.translation import gettext_lazy as _

from tutor.analysis import problems
from tutor.media import space
from tutor.practice.models import Attempt

REFUSALS = {
    "bad_message": _("That did not arrive properly. Please try again."),
    "signed_out": _("You are signed out. Please sign in again."),
    "unknown_word": _("This word is not ready to practise."),
    "over_limit": problems.ADVICE["over_limit"],
    "stalled": _("The connection is too slow. Please try again."),
    "too_fast": _("Too much was sent at once. Wait a moment, then try again."),
    "no_consent": _("Recording is turned off, because consent was withdrawn."),
    "disk_full": space.FULL,
    "server_error": problems.OUR_FAULT,
}
HEADER = struct.Struct(">Bd")  # a binary message's kind, and its capture time in seconds


class Kind(IntEnum):
    GLANCE = 1
    PICTURE = 2
    PIECE = 3
    SOUND = 4


class Refusal(Exception):
    """A take that is turned away and not logged. `code` is a key of REFUSALS."""

    def __init__(self, code: str) -> None:
        super().__init__(code)
        self.code = code


@dataclass(frozen=True)
class Begin:
    key: UUID
    reference_id: UUID
    run_id: UUID | None
    is_live: bool


@dataclass(frozen=True)
class End:
    pass


@dataclass(frozen=True)
class Part:
    """A preview picture, a picture or some sound of a live take, or a piece of a file."""

    kind: Kind
    time: float
    data: bytes


def parse(message: str | bytes) -> Begin | End | Part:
    try:
        return _part(message) if isinstance(message, bytes) else _command(json.loads(message))
    except (ValueError, RecursionError, struct.error):
        raise Refusal("bad_message") from None


def _part(message: bytes) -> Part:
    kind, time = HEADER.unpack_from(message)
    if not math.isfinite(time) or time < 0 or len(message) == HEADER.size:
        raise ValueError
    return Part(Kind(kind), time, message[HEADER.size :])


def _command(fields: object) -> Begin | End:
    match fields:
        case {"type": "begin", "key": str(key), "reference": str(reference), **rest}:
            run_id = UUID(str(rest["run"])) if rest.get("run") else None
            return Begin(UUID(key), UUID(reference), run_id, rest.get("live") is True)
        case {"type": "end"}:
            return End()
    raise ValueError


def framing(found: dict[str, Any]) -> str:
    return json.dumps({"type": "framing", **found})


def phase(key: UUID, name: str) -> str:
    return json.dumps({"type": "phase", "key": str(key), "phase": name})


def verdict(attempt: Attempt, origin: float | None = None, *, listening: bool = False) -> str:
    """`origin` is the capture time at which a live take's track starts.

    With `listening`, a message about the voice follows.
    """
    return json.dumps(
        {
            "type": "verdict",
            "key": str(attempt.key),
            "attempt": str(attempt.pk),
            "outcome": attempt.outcome,
            "problem": attempt.problem,
            "origin": origin,
            "listening": listening,
            "voice": attempt.voice,
        }
    )


def voice(attempt: Attempt) -> str:
    return json.dumps({"type": "voice", "attempt": str(attempt.pk), "voice": attempt.voice})


def refusal(code: str) -> str:
    return json.dumps({"type": "refusal", "code": code})
