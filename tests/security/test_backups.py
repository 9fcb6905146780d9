import json
import sqlite3
import threading
import zipfile
from contextlib import closing
from types import SimpleNamespace

import pytest
from django.core.management import CommandError, call_command

from tests.security.visitor import Visitor, has_no_job_left, is_idle, liptutor, rows, wait_until
from tests.server import serve
from tutor.upkeep import backups


def everything(data):
    with closing(sqlite3.connect(data / "tutor.sqlite3")) as database:
        dump = sorted(line for line in database.iterdump() if line.startswith("INSERT"))
    files = [data / "secret-key", *data.glob("media/*/*")]
    return dump, {file.relative_to(data): file.read_bytes() for file in files}


@pytest.fixture(scope="module")
def reference(visitor, video):
    reference = visitor.teach(video)
    assert visitor.attempt(reference, video)["type"] == "verdict"
    wait_until(
        lambda: rows(visitor.server.data, "SELECT 1 FROM practice_attempt WHERE video != ''")
    )
    return reference


@pytest.fixture
def backup(visitor, reference, tmp_path):
    wait_until(lambda: has_no_job_left(visitor.server.data))
    assert liptutor(visitor.server.data, "backup", tmp_path / "saved").returncode == 0
    return tmp_path / "saved"


def test_a_restore_gives_back_the_same_data_and_sets_the_old_aside(visitor, backup, tmp_path):
    data = tmp_path / "new"
    (data / "media").mkdir(parents=True)
    (data / "media" / "older").write_text("older")
    assert liptutor(data, "restore", backup).returncode == 0
    assert everything(data) == everything(visitor.server.data)
    assert [file.read_text() for file in data.glob("before-restore/*/media/*")] == ["older"]
    assert backup.stat().st_mode & 0o077 == 0
    assert "is running" in liptutor(visitor.server.data, "restore", backup).stderr


def test_a_damaged_or_newer_backup_changes_nothing(backup, tmp_path):
    data, damaged, newer = tmp_path / "new", tmp_path / "damaged", tmp_path / "newer"
    liptutor(data, "restore", backup)
    before = everything(data)
    content = bytearray(backup.read_bytes())
    content[2000] ^= 1
    damaged.write_bytes(content)
    with zipfile.ZipFile(newer, "w") as archive:
        manifest = {"format": backups.FORMAT, "version": 2, "files": [backups.DATABASE]}
        archive.writestr(backups.MANIFEST, json.dumps(manifest))
    assert "damaged" in liptutor(data, "restore", damaged).stderr
    assert "newer Lip Tutor" in liptutor(data, "restore", newer).stderr
    assert "is not a backup" in liptutor(data, "backup", data / "secret-key").stderr
    assert everything(data) == before


def test_a_folder_keeps_only_recent_backups(visitor, backup, tmp_path):
    expired = backup.rename(tmp_path / "lip-tutor-2020-01-01-000000.backup")
    (tmp_path / "notes.txt").touch()
    liptutor(visitor.server.data, "backup", tmp_path)
    assert not expired.exists() and len(list(tmp_path.iterdir())) == 2


def test_a_backup_made_during_practice_is_whole(visitor, reference, video, tmp_path):
    stopping, attempts = threading.Event(), []

    def practise():
        while not stopping.is_set():
            attempts.append(visitor.attempt(reference, video)["attempt"])

    practising = threading.Thread(target=practise)
    practising.start()
    try:
        earlier = list(wait_until(lambda: attempts[:-1]))
        done = liptutor(visitor.server.data, "backup", tmp_path / "saved")
    finally:
        stopping.set()
        practising.join()
    assert (done.returncode, done.stderr) == (0, "")
    liptutor(tmp_path / "new", "restore", tmp_path / "saved")
    with serve(tmp_path / "new") as server:
        wait_until(lambda: is_idle(server.data))
        returning = Visitor(server)
        returning.http.cookies = visitor.http.cookies
        assert {returning.get(f"/attempts/{pk}/video/").status_code for pk in earlier} == {200}


@pytest.mark.parametrize("command", ["backup", "restore"])
@pytest.mark.parametrize(
    ("vendor", "storage"), [("postgresql", "FileSystem"), ("sqlite", "InMemory")]
)
def test_another_set_up_is_told_what_to_use(
    settings, tmp_path, monkeypatch, command, vendor, storage
):
    monkeypatch.setattr(backups, "connection", SimpleNamespace(vendor=vendor))
    default = {"BACKEND": f"django.core.files.storage.{storage}Storage"}
    settings.STORAGES = settings.STORAGES | {"default": default}
    with pytest.raises(CommandError, match=r"for SQLite and local files.*pg_dump"):
        call_command(command, tmp_path / "saved")
    assert not list(tmp_path.iterdir())


def test_a_file_that_a_job_swaps_in_mid_backup_is_not_missed(settings, tmp_path, monkeypatch):
    settings.DATA_DIR = settings.MEDIA_ROOT = tmp_path
    (tmp_path / "copy.mp4").touch(), (tmp_path / "snapshot").touch()
    snapshots = iter([["media/upload"], ["media/copy.mp4"]])
    monkeypatch.setattr(backups, "_take_snapshot", lambda _: next(snapshots))
    with zipfile.ZipFile(tmp_path / "saved", "w") as archive:
        assert backups._fill(archive, tmp_path / "snapshot") == []
        assert "media/copy.mp4" in archive.namelist()
