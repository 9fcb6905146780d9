"""lesson.json, the description inside a lesson file. See docs/contributor/lesson-file.md."""

from typing import Annotated, Any

import msgspec
from django.utils.translation import gettext as _
from msgspec import Meta, Struct

from tutor.accounts.text import one_line
from tutor.analysis import phonetics
from tutor.bank import emoji
from tutor.curriculum.authoring import MOST_WORDS
from tutor.curriculum.models.activities import Activity, only_saying
from tutor.curriculum.naming import LONGEST_WORD

NAME = "lesson.json"
FORMAT, VERSION = "lip-tutor-lesson", 2
# Plain values that an export, an import and a copy all carry. Each has its model field's name.
WORD_FIELDS = ("text", "tip", "given_sounds", "given_emoji")
LESSON_FIELDS = ("language", "activities")
LANGUAGE = r"^([A-Za-z]{2,3}(-[A-Za-z0-9]{1,8})*)?\Z"

Name = Annotated[str, Meta(max_length=150)]
Seconds = Annotated[float, Meta(ge=0, le=3600)]


class BadLesson(Exception):
    """Its message says why the lesson cannot be read."""


class ReferenceEntry(Struct, omit_defaults=True):
    speaker: Name
    video: str = ""
    track: str = ""
    takes: Annotated[list[tuple[Seconds, Seconds]], Meta(max_length=1000)] = []

    def __post_init__(self) -> None:
        self.speaker = _filled(self.speaker, "speaker")
        if bool(self.video) == bool(self.track):
            raise ValueError("Expected either `video` or `track`")
        if any(end <= start for start, end in self.takes):
            raise ValueError("Expected each take to end after it starts")


class WordEntry(Struct, omit_defaults=True):
    text: Annotated[str, Meta(max_length=LONGEST_WORD)]
    tip: Annotated[str, Meta(max_length=300)] = ""
    picture: str = ""
    sign_clip: str = ""
    references: Annotated[list[ReferenceEntry], Meta(max_length=100)] = []
    given_sounds: Annotated[str, Meta(max_length=phonetics.LONGEST_GIVEN)] = ""
    given_emoji: Annotated[str, Meta(max_length=emoji.LONGEST, pattern=emoji.PATTERN)] | None = None

    def __post_init__(self) -> None:
        self.text, self.tip = _filled(self.text, "text"), one_line(self.tip)
        self.given_sounds = one_line(self.given_sounds)
        phonetics.spoken(self.text, self.given_sounds)


class Header(Struct):
    format: str
    version: Annotated[int, Meta(ge=1)]


class Manifest(Header):
    title: Name
    words: Annotated[list[WordEntry], Meta(max_length=MOST_WORDS)]
    language: Annotated[str, Meta(max_length=35, pattern=LANGUAGE)] = ""
    activities: Annotated[list[str], Meta(max_length=20)] = []
    pairs: Annotated[list[tuple[str, str]], Meta(max_length=4 * MOST_WORDS)] = []
    sound_signs: dict[str, str] = {}  # a file's name for each sound's symbol

    def __post_init__(self) -> None:
        if not set(self.sound_signs) <= set(phonetics.SYMBOLS):
            raise ValueError("Expected ARPAbet symbols in `sound_signs`")
        self.title = _filled(self.title, "title")
        if len({word.text for word in self.words}) < len(self.words):
            raise ValueError("Expected each word once")
        known = [kind for kind in Activity.values if kind in self.activities]
        self.activities = known or only_saying()
        self.pairs = [(one_line(one), one_line(other)) for one, other in self.pairs]
        texts = {word.text for word in self.words}
        if any(len(set(pair) & texts) < 2 for pair in self.pairs):
            raise ValueError("Expected each of `pairs` to be two of the lesson's words")

    @property
    def files(self) -> list[str]:
        names = [name for word in self.words for name in (word.picture, word.sign_clip)]
        names += [entry.video or entry.track for word in self.words for entry in word.references]
        return [name for name in (*names, *self.sound_signs.values()) if name]


def values(source: object, names: tuple[str, ...]) -> dict[str, Any]:
    """Of a model's row or of an entry, to make either from."""
    return {name: getattr(source, name) for name in names}


def parse(data: bytes) -> Manifest:
    try:
        text = data.decode("utf-8-sig")
        header = msgspec.json.decode(text, type=Header)
        if header.format != FORMAT:
            raise BadLesson(_("This is not a Lip Tutor lesson file."))
        if header.version > VERSION:
            raise BadLesson(_("This lesson comes from a newer Lip Tutor. Update yours to open it."))
        return msgspec.json.decode(text, type=Manifest)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise BadLesson(_("This lesson file is damaged: %s") % error) from None


def _filled(text: str, field: str) -> str:
    if not (tidy := one_line(text)):
        raise ValueError(f"Expected some text in `{field}`")
    return tidy
