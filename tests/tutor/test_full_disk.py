"""A real server on a small disk of its own, which is then filled to the last byte."""

import os
import subprocess
import sys
from pathlib import Path

import httpx
import pytest

from tests.server import serve


@pytest.fixture
def small_disk(tmp_path):
    """The command that runs a program beside the disk. Only such programs see it, at `tmp_path`."""
    mount = 'mount -t tmpfs -o size=150m none "$0" && echo mounted && cat'
    if sys.platform != "linux":
        pytest.skip("needs Linux's mount namespaces")
    command = ["unshare", "--map-root-user", "--mount", "sh", "-c", mount, tmp_path]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        if not holder.stdout.readline():
            pytest.skip("this machine allows no mount namespaces")
        enter = f"nsenter --target {holder.pid} --user --mount --preserve-credentials"
        yield [*enter.split(), f"--wd={Path(__file__).parents[2]}"]


def test_a_full_disk_lets_the_server_start_once_and_is_then_named(small_disk, tmp_path):
    data, manage = tmp_path / "data", [*small_disk, sys.executable, "-m", "manage"]

    def fill():
        subprocess.run([*small_disk, "sh", "-c", 'cat /dev/zero >> "$0"', tmp_path / "filler"])

    with serve(data, command=manage):
        pass
    subprocess.run([*small_disk, "sh", "-c", 'rm -f "$0"/jobs.sqlite3*', data], check=True)
    fill()
    with serve(data, command=manage) as server:
        assert httpx.get(server.first_link, trust_env=False).status_code == 200

    subprocess.run([*small_disk, "sh", "-c", 'rm -f "$0"/jobs.sqlite3*', data], check=True)
    fill()
    env = os.environ | {"LIPTUTOR_DATA": str(data)}
    ended = subprocess.run(
        [*manage, "serve", "--port", "0"], env=env, capture_output=True, text=True, timeout=300
    )
    [line] = ended.stderr.splitlines()
    assert ended.returncode == 1 and "is full" in line and str(data) in line
