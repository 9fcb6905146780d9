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
    texts = _texts([path for path in paths if _is_video(path) or _is_picture(path)])
    words: dict[str, WordEntry] = {}
    files: dict[str, Opener] = {}
    for path in _videos(texts):
        if path.stat().st_size > settings.MAX_UPLOAD_BYTES:
            raise BadLesson(_("%s is over the size limit for a video.") % path)
        who = speaker if path.parent == folder else one_line(path.parent.name)[:150] or speaker
        word = words.setdefault(naming.folded(texts[path]), WordEntry(texts[path]))
        word.references.append(ReferenceEntry(who, video=str(path)))
        files[str(path)] = partial(io.FileIO, path)
    for path, text in texts.items():
        shown = words.get(naming.folded(text))
        if shown and not shown.picture and str(path) not in files and _is_picture(path):
            shown.picture = str(path)
            files[str(path)] = partial(io.FileIO, path)
    if not words:
        raise BadLesson(_("There are no videos in %s that are named by their words.") % folder)
    if len(words) > authoring.MOST_WORDS:
        raise BadLesson(_("A lesson holds at most %d words.") % authoring.MOST_WORDS)
    listed = sorted(words.values(), key=lambda word: bank.numbers_first(word.text))
    described = Manifest(manifest.FORMAT, manifest.VERSION, title, listed, language)
    left_out = [path for path in paths if str(path) not in files]
    return Contents(described, files, is_named_by_files=True), left_out


def _is_picture(path: Path) -> bool:
    return path.suffix.lower() in kinds.PICTURE_SUFFIXES


def _is_video(path: Path) -> bool:
    return path.suffix.lower() in kinds.VIDEO_SUFFIXES


def _texts(paths: list[Path]) -> dict[Path, str]:
    """No one is there to ask, so an unclear name is a word of its own. A camera's name is none."""
    found = naming.match([path.name for path in paths], [])
    texts = [match.word if match.is_clear else match.as_named for match in found]
    return {path: text for path, text in zip(paths, texts, strict=True) if text}


def _videos(texts: dict[Path, str]) -> list[Path]:
    """A GIF that moves is a video, unless its word has a real one. Then it is the picture."""
    videos = [path for path in texts if _is_video(path)]
    filmed = {texts[path] for path in videos if not _is_picture(path)}

    def is_a_take(gif: Path) -> bool:
        with gif.open("rb") as file:
            return texts[gif] not in filmed and kinds.is_animated_gif(file)

    return [path for path in videos if not _is_picture(path) or is_a_take(path)]
