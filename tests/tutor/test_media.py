import os
import zipfile
from datetime import timedelta
from pathlib import Path

import pytest
from asgiref.sync import async_to_sync
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.utils import timezone

from tests.settings import SERVICES
from tutor.analysis.jobs import packed
from tutor.media import responses
from tutor.practice import tasks


@async_to_sync
async def body(response):
    return b"".join([chunk async for chunk in response]) if response.streaming else b""


@pytest.mark.parametrize(
    ("header", "status", "content"),
    [
        ("", 200, b"0123456789"),
        ("bytes=x", 200, b"0123456789"),
        ("bytes=0-1", 206, b"01"),
        ("bytes=7-", 206, b"789"),
        ("bytes=8-99", 206, b"89"),
        ("bytes=-2", 206, b"89"),
        ("bytes=10-", 416, b""),
    ],
)
def test_ranges(rf, reference, header, status, content):
    response = responses.send(rf.get("/", headers={"Range": header}), reference.video)
    assert (response.status_code, body(response)) == (status, content)


@pytest.mark.skipif(bool(SERVICES) or os.name != "posix", reason="for local files on POSIX")
def test_a_stored_file_and_its_folder_are_flushed_to_the_disk(monkeypatch):
    flushed = set()
    monkeypatch.setattr(os, "fsync", lambda descriptor: flushed.add(os.fstat(descriptor).st_ino))
    name = default_storage.save("attempt/flushed", ContentFile(b"video"))
    path = Path(default_storage.path(name))
    assert {path.stat().st_ino, path.parent.stat().st_ino} <= flushed
    default_storage.delete(name)


def test_a_packed_take_holds_nothing_from_the_wait_or_from_afterwards(tmp_path):
    timed = [(0.0, b"wait"), (1.0, b"first"), (2.0, b"last"), (3.0, b"afterwards")]
    packed.write(tmp_path / "take", timed, timed, (1.0, 2.0))
    with zipfile.ZipFile(tmp_path / "take") as archive:
        held = [archive.read(name) for name in archive.namelist() if name != "take.json"]
    assert held == [b"first", b"last"] * 2


def test_only_expired_videos_are_deleted(make_attempt):
    old, new = (
        make_attempt(
            video=ContentFile(b"video", name="video.mp4"),
            video_expires_at=timezone.now() + timedelta(days=days),
        ).video
        for days in (-1, 1)
    )
    tasks.delete_expired_videos.call_local()
    assert not old.storage.exists(old.name)
    assert new.storage.exists(new.name)
