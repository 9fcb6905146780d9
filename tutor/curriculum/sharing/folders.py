"""A lesson from a folder of videos that are named by their words."""

import io
from functools import partial
from pathlib import Path

from django.conf import settings
from django.utils.translation import gettext as _

from tutor.accounts.text import one_line
from tutor.bank import words as bank
from tutor.curriculum import authoring, naming
from tutor.curriculum.sharing import manifest
from tutor.curriculum.sharing.contents import Contents, Opener
from tutor.curriculum.sharing.manifest import BadLesson, Manifest, ReferenceEntry, WordEntry
from tutor.media import kinds


def read(folder: Path, *, title: str, speaker: str, language: str) -> tuple[Contents, list[Path]]:
    """The lesson, and the files that are no part of it. A folder inside names its speaker."""
    paths = [
        path
        for path in sorted(folder.rglob("*"))
        if path.is_file() and not any(p.startswith(".") for p in path.relative_to(folder).parts)
    ]
    words: dict[str, WordEntry] = {}
    files: dict[str, Opener] = {}
    for path in _videos(paths):
        if text := naming.word_of(path.name):
            if path.stat().st_size > settings.MAX_UPLOAD_BYTES:
                raise BadLesson(_("%s is over the size limit for a video.") % path)
            who = speaker if path.parent == folder else one_line(path.parent.name)[:150] or speaker
            word = words.setdefault(text.casefold(), WordEntry(text))
            word.references.append(ReferenceEntry(who, video=str(path)))
            files[str(path)] = partial(io.FileIO, path)
    for path in paths:
        shown = words.get(naming.word_of(path.name).casefold())
        if shown and not shown.picture and str(path) not in files and _is_picture(path):
            shown.picture = str(path)
            files[str(path)] = partial(io.FileIO, path)
    if not words:
        raise BadLesson(_("There are no videos in %s.") % folder)
    if len(words) > authoring.MOST_WORDS:
        raise BadLesson(_("A lesson holds at most %d words.") % authoring.MOST_WORDS)
    listed = sorted(words.values(), key=lambda word: bank.numbers_first(word.text))
    described = Manifest(manifest.FORMAT, manifest.VERSION, title, listed, language)
    return Contents(described, files), [path for path in paths if str(path) not in files]


def _is_picture(path: Path) -> bool:
    return path.suffix.lower() in kinds.PICTURE_SUFFIXES


def _videos(paths: list[Path]) -> list[Path]:
    """A GIF that moves is a video, unless its word has a real one. Then it is the picture."""
    videos = [path for path in paths if path.suffix.lower() in kinds.VIDEO_SUFFIXES]
    filmed = {naming.word_of(path.name).casefold() for path in videos if not _is_picture(path)}

    def is_a_take(gif: Path) -> bool:
        with gif.open("rb") as file:
            return naming.word_of(gif.name).casefold() not in filmed and kinds.is_animated_gif(file)

    return [path for path in videos if not _is_picture(path) or is_a_take(path)]
