"""Coverage-guided fuzzing of the parsers: scripts/bench fuzz TARGET [libFuzzer's options].

It needs atheris: `.venv/bin/uv pip install atheris`. Anything but a tidy result or a refusal with a
message stops it, and the input is saved.
"""

import io
import json
import os
import sys
import tempfile
import zipfile
from contextlib import suppress
from pathlib import Path
from typing import Any
from unittest import mock

import atheris
import django
import openpyxl

FOLDER = tempfile.TemporaryDirectory()
os.environ |= {"LIPTUTOR_DATA": FOLDER.name, "DJANGO_SETTINGS_MODULE": "tutor.settings"}

with atheris.instrument_imports(include=["tutor"]):
    django.setup()
    from tutor.accounts.class_lists import reading, sources, tables
    from tutor.curriculum.sharing import archives, contents, manifest
    from tutor.practice.attempts.refusals import Refusal
    from tutor.practice.live import protocol

ID = "0" * 32
REFERENCE = {"speaker": "Tess", "video": "v", "takes": [[0.5, 1]]}
WORDS = [{"text": "mama", "tip": "Lips", "picture": "v", "references": [REFERENCE]}]
LESSON = {"format": manifest.FORMAT, "version": 1, "title": "T", "language": "en", "words": WORDS}


def message(data: bytes) -> None:
    for raw in (data, data.decode(errors="replace")):
        with suppress(Refusal):
            assert isinstance(protocol.parse(raw), protocol.Begin | protocol.End | protocol.Part)


def roster(data: bytes) -> None:
    for take in (sources.from_file, lambda raw: sources.from_text(raw.decode(errors="replace"))):
        with suppress(tables.BadList, reading.WhichEncoding):
            names = reading.read(take(data), reading.Choices()).names
            assert all(0 < len(name.encode().decode()) <= 150 for name in names)


def lesson(data: bytes) -> None:
    """As a whole file, and as its description, which a checksum would otherwise shield."""
    for packed in (data, _packed(data)):
        with suppress(manifest.BadLesson), mock.patch.object(contents, "store", _read_through):
            archives.read(io.BytesIO(packed), owner=mock.Mock())


def _read_through(found: contents.Contents, **_: Any) -> None:
    assert all(word.text.encode() for word in found.manifest.words)
    for open_member in found.files.values():
        with open_member() as member:
            member.read()


def _packed(description: bytes) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr(manifest.NAME, description)
        archive.writestr("v", b"video" * 9, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def _workbook() -> bytes:
    book, buffer = openpyxl.Workbook(), io.BytesIO()
    book.worksheets[0].append(["Name"])
    book.worksheets[0].append(["Ana"])
    book.save(buffer)
    return buffer.getvalue()


def main() -> None:
    begin = {"type": "begin", "key": ID, "reference": ID, "run": ID, "live": True}
    described = json.dumps(LESSON).encode()
    targets = {
        "message": (message, [json.dumps(begin).encode(), protocol.HEADER.pack(2, 0.5) + b"jpeg"]),
        "roster": (
            roster,
            [b"First name;Last name\nAna;Lee\n", "Name\nZoë".encode("utf-16"), _workbook()],
        ),
        "lesson": (lesson, [described, _packed(described)]),
    }
    if len(sys.argv) < 2 or sys.argv[1] not in targets:
        sys.exit(f"Name a target: {', '.join(targets)}")
    target, seeds = targets[sys.argv[1]]
    corpus = Path(FOLDER.name, "corpus")
    corpus.mkdir()
    for number, seed in enumerate(seeds):
        (corpus / str(number)).write_bytes(seed)
    atheris.Setup([sys.argv[0], "-max_total_time=60", *sys.argv[2:], str(corpus)], target)
    atheris.Fuzz()


if __name__ == "__main__":
    main()
