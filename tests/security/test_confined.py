"""The server with no network, and on a disk that fills. Each runs in a namespace of its own."""

import shutil
import ssl
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest

from tests.security.visitor import Visitor, has_no_job_left, is_idle, liptutor, rows, wait_until
from tests.server import serve


def confined(namespace, set_up, job, *arguments):
    """Run `job`, a function of this module, after the shell command `set_up`."""
    inside = ["unshare", namespace, "sh", "-ec"]
    if not shutil.which("unshare") or subprocess.call([*inside, set_up]):
        pytest.skip(f"needs root, and `unshare {namespace}` with `{set_up.split()[0]}`")
    command = [sys.executable, "-m", "tests.security.test_confined", job.__name__, *arguments]
    return subprocess.run(
        [*inside, f'{set_up}; exec "$@"', "sh", *command],
        cwd=Path(__file__).parents[2],
        capture_output=True,
        text=True,
    )


def failed_sends():
    """The kernel's count of packets that had no route, or that asked a missing resolver."""
    lines = [line.split() for line in Path("/proc/net/snmp").read_text().splitlines()]
    counts = {
        names[0] + name: value
        for names, values in zip(lines[::2], lines[1::2], strict=True)
        for name, value in zip(names, values, strict=True)
    }
    with suppress(FileNotFoundError):
        counts |= dict(line.split() for line in Path("/proc/net/snmp6").read_text().splitlines())
    return {
        name: int(counts.get(name, 0))
        for name in ("Ip:OutNoRoutes", "Udp:NoPorts", "Ip6OutNoRoutes")
    }


def offline(data, video):
    with serve(data, options=["--https"]) as server:
        assert server.url.startswith("https://192.168.7.2:")
        visitor = Visitor(server, ssl.create_default_context(cafile=data / "https/authority.pem"))
        visitor.join()
        visitor.post("/practise/microphone/", {"counts": "voice"})
        assert rows(data, "SELECT counts FROM accounts_user") == [("voice",)]
        attempt = visitor.attempt(visitor.teach(video.read_bytes()), video.read_bytes())
        wait_until(lambda: rows(data, "SELECT 1 FROM practice_attempt WHERE video != ''"))
        for page in ("/progress/", f"/attempts/{attempt['attempt']}/replay/"):
            assert visitor.get(page).status_code == 200
    assert not any(failed_sends().values()), failed_sends()


def test_the_main_job_needs_no_network_and_tries_none(tmp_path, footage):
    loopback_only = "ip link set lo up && ip address add 192.168.7.2/32 dev lo"
    done = confined("--net", loopback_only, offline, tmp_path, footage("a.mp4"))
    assert done.returncode == 0, done.stderr


def filling(disk, file):
    assert disk.is_mount()
    data, video, ballast = disk / "data", file.read_bytes(), disk / "ballast"
    with serve(data) as server:
        visitor = Visitor(server)
        visitor.join()
        reference, lesson = visitor.teach(video), visitor.new_lesson()
        first = visitor.attempt(reference, video)["attempt"]
        wait_until(lambda: rows(data, "SELECT 1 FROM practice_attempt WHERE video != ''"))
        wait_until(lambda: has_no_job_left(data))

        with suppress(OSError):  # a job may take some of the space meanwhile
            ballast.write_bytes(bytes(shutil.disk_usage(disk).free))
        for content in (video[:999], video, video + bytes(3 * 2**20)):
            refused = visitor.upload(lesson, content)
            assert refused.status_code == 507 and "disk is full" in refused.json()["error"]
        assert visitor.attempt(reference, video[: 2**17])["code"] == "disk_full"
        assert "No backup was made" in liptutor(data, "backup", disk / "saved").stderr
        assert visitor.get(f"/attempts/{first}/video/").status_code == 200

        ballast.unlink()
        assert visitor.attempt(reference, video)["type"] == "verdict"
        assert visitor.upload(lesson, video).status_code == 201
        wait_until(lambda: is_idle(data))
    assert rows(data, "PRAGMA integrity_check") == [("ok",)]
    assert rows(data, "SELECT count(*) FROM practice_attempt") == [(2,)]
    assert (
        rows(data, "SELECT status FROM curriculum_reference WHERE video != ''") == [("ready",)] * 2
    )
    files = [file for file in data.glob("media/reference/*") if file.stat().st_size]
    assert sum(file.suffix != ".wav" for file in files) == 2  # the others are synthetic voices
    assert not list(disk.glob("saved*"))


def test_a_full_disk_gets_a_clear_message_and_damages_nothing(tmp_path, footage):
    mount = f"mount -t tmpfs -o size=64m tmpfs {tmp_path}"
    done = confined("--mount", mount, filling, tmp_path, footage("a.mp4"))
    assert done.returncode == 0, done.stderr


if __name__ == "__main__":
    globals()[sys.argv[1]](*map(Path, sys.argv[2:]))
