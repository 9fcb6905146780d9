import http.client
import io
import json
import subprocess
import sys
import uuid
import zipfile
from pathlib import Path

import pytest
from django.urls import reverse
from PIL import Image
from websockets.exceptions import ConnectionClosed

from tests.security.visitor import is_idle, rows, wait_until
from tutor.security import bodies

MB = 2**20


def reply_to_headers(visitor, path, size, signed_in=True):
    """No body is ever sent, so a server that waits for it never replies."""
    connection = http.client.HTTPConnection(visitor.server.url.removeprefix("http://"), timeout=60)
    cookie = f"sessionid={visitor.http.cookies['sessionid'] if signed_in else ''}"
    connection.request("POST", path, headers={"Content-Length": str(size), "Cookie": cookie})
    with connection.getresponse() as reply:
        return reply.status, json.load(reply)["error"]


def test_too_much_is_refused_before_it_is_sent(visitor):
    upload = visitor.new_lesson() + "videos/"
    status, message = reply_to_headers(visitor, upload, 10**12)
    assert status == 413 and "limit of 4 MB" in message
    assert reply_to_headers(visitor, "/sign-in/", 2 * MB)[0] == 413
    assert reply_to_headers(visitor, upload, 3 * MB, signed_in=False)[0] == 403
    asked = [
        visitor.http.options(visitor.server.url + upload, headers={"Upload-Length": str(size)})
        for size in (3 * MB, 6 * MB)
    ]
    assert [reply.status_code for reply in asked] == [204, 413]


def test_a_body_of_no_stated_length_is_cut_off_at_the_limit(visitor):
    upload = visitor.new_lesson() + "videos/"
    assert visitor.post(upload, content=iter([bytes(MB)] * 8)).status_code == 413


def test_a_large_upload_within_the_limit_is_taken(visitor):
    assert visitor.upload(visitor.new_lesson(), bytes(4 * MB)).status_code == 201


def test_an_oversized_message_closes_the_socket(visitor):
    with visitor.socket() as socket, pytest.raises(ConnectionClosed) as closed:
        socket.send(b"\3" + bytes(MB))
        socket.recv(60)
    assert closed.value.rcvd is None or closed.value.rcvd.code == 1009


def test_a_playlist_cannot_open_another_file(visitor, footage):
    target = footage("a.mp4")
    playlists = [
        f"ffconcat version 1.0\nfile '{target}'\n",
        f"#EXTM3U\n#EXT-X-TARGETDURATION:3\n#EXTINF:3,\nfile://{target}\n#EXT-X-ENDLIST\n",
    ]
    for playlist in playlists:
        added = visitor.upload(visitor.new_lesson(), playlist.encode()).json()["reference"]
        wait_until(lambda: is_idle(visitor.server.data))
        query = "SELECT problem FROM curriculum_reference WHERE id = ?"
        assert rows(visitor.server.data, query, added.replace("-", "")) == [("not_a_video",)]


# Reads one file with 150 MB to spare and ten seconds of the processor, and prints the refusal.
CAPPED = """
import resource, sys, django, psutil
import bs4  # loaded on first use, which is not what the cap is for
django.setup()
from django.core.exceptions import ValidationError
from tutor.accounts.class_lists import sources, tables
from tutor.curriculum import pictures
from tutor.curriculum.sharing import archives
read = {
    "roster": lambda file: sources.from_file(file.read()),
    "lesson": lambda file: archives.read(file, owner=None),
    "picture": pictures.shrunk,
}
me = psutil.Process()
resource.setrlimit(resource.RLIMIT_AS, [me.memory_info().vms + 150 * 2**20] * 2)
resource.setrlimit(resource.RLIMIT_CPU, [int(sum(me.cpu_times()[:2])) + 10] * 2)
for path in sys.argv[1:]:
    try:
        read[path.split(".")[-1]](open(path, "rb"))
        print("accepted")
    except (tables.BadList, archives.BadLesson, ValidationError) as refusal:
        print(refusal)
"""


def bomb(name, **others):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        with archive.open(name, "w") as member:
            member.writelines([b" " * MB] * 200)
        for other, text in others.items():
            archive.writestr(other, text)
    return packed.getvalue()


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's resource limits")
def test_bombs_are_refused_under_a_cap_on_memory_and_time(tmp_path, monkeypatch):
    monkeypatch.setenv("LIPTUTOR_DATA", str(tmp_path))
    monkeypatch.setenv("DJANGO_SETTINGS_MODULE", "tutor.settings")
    word = {"text": "a", "references": [{"speaker": "T", "video": "big"}] * 11}
    manifest = json.dumps(
        {"format": "lip-tutor-lesson", "version": 1, "title": "T", "words": [word]}
    )
    picture = io.BytesIO()
    Image.new("1", (9000, 9000)).save(picture, "PNG")
    files = {
        "book.roster": (bomb("[Content_Types].xml"), "too large"),
        "rows.roster": (b"a\n" * 1_000_000, "more than 5000 rows"),
        "manifest.lesson": (bomb("lesson.json"), "over the limit"),
        "videos.lesson": (bomb("big", **{"lesson.json": manifest}), "over the limit"),
        "huge.picture": (picture.getvalue(), "too large"),
    }
    for name, (content, _) in files.items():
        (tmp_path / name).write_bytes(content)
    command = [sys.executable, "-c", CAPPED, *(str(tmp_path / name) for name in files)]
    done = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    for (_, cause), refusal in zip(files.values(), done.stdout.splitlines(), strict=True):
        assert cause in refusal


@pytest.mark.parametrize(
    ("name", "megabytes"),
    [
        ("accounts:read_roster", 2),
        ("curriculum:upload", 1000),
        ("curriculum:word", 1000),
        ("practice:review", 100),
        ("practice:word", 0),
    ],
)
def test_a_view_takes_the_files_that_it_declares(name, megabytes):
    assert bodies.file_limit(reverse(name, args=[uuid.uuid4()])) == megabytes * 2**20
