"""A lone learner who uses a real server over HTTP and the WebSocket, with no browser."""

import json
import os
import re
import sqlite3
import struct
import subprocess
import sys
import time
import uuid
from contextlib import closing
from pathlib import Path

import httpx
from websockets.sync.client import connect

from tutor.analysis import speech_model

PASSWORD = "purple-walrus-42"
PATIENCE = 300


class Visitor:
    def __init__(self, server, tls=None):
        self.server, self.tls = server, tls
        self.http = httpx.Client(verify=tls or True, timeout=PATIENCE, trust_env=False)

    def get(self, path, **options):
        return self.http.get(self.server.url + path, **options)

    def post(self, path, fields=None, **options):
        headers = {"X-CSRFToken": self.http.cookies["csrftoken"], "Origin": self.server.url}
        headers |= options.pop("headers", {})
        return self.http.post(self.server.url + path, data=fields, headers=headers, **options)

    def join(self):
        path = self.server.first_link.removeprefix(self.server.url)
        self.get(path)
        names = {"name": "Ana", "username": "ana", "use": "lone_learner"}
        reply = self.post(path, names | {"password1": PASSWORD, "password2": PASSWORD})
        assert reply.status_code == 302, reply.text
        return reply

    def new_lesson(self, title="Family"):
        return self.post("/lessons/", {"title": title}).headers["Location"]

    def upload(self, lesson, video, text="mama", key=None):
        fields = {"text": text, "speaker_name": "Tess", "key": str(key or uuid.uuid4())}
        return self.post(lesson + "videos/", fields, files={"video": ("take.mp4", video)})

    def teach(self, video):
        """The id of a reference that is ready to practise."""
        reference = self.upload(self.new_lesson(), video).json()["reference"]
        wait_until(lambda: is_idle(self.server.data))
        return reference

    def socket(self):
        cookie = {"Cookie": f"sessionid={self.http.cookies['sessionid']}"}
        address = re.sub("^http", "ws", self.server.url) + "/ws/practice/"
        options = {"ssl": self.tls, "proxy": None, "open_timeout": PATIENCE, "ping_interval": None}
        return connect(address, origin=self.server.url, additional_headers=cookie, **options)

    def attempt(self, reference, video, key=None):
        """The verdict or the refusal."""
        begin = {"type": "begin", "key": str(key or uuid.uuid4()), "reference": reference}
        with self.socket() as socket:
            socket.send(json.dumps(begin))
            for first in range(0, len(video), 2**18):
                socket.send(struct.pack(">Bd", 3, 0) + video[first : first + 2**18])
            socket.send('{"type": "end"}')
            while (reply := json.loads(socket.recv(PATIENCE))).get("phase") == "queued":
                pass
            return reply


def rows(data, query, *values):
    with closing(sqlite3.connect(data / "tutor.sqlite3", timeout=60)) as database:
        return database.execute(query, values).fetchall()


def is_idle(data):
    return not rows(
        data,
        "SELECT 1 FROM curriculum_reference WHERE status = 'pending' "
        "UNION SELECT 1 FROM practice_attempt WHERE upload != '' "
        "UNION SELECT 1 FROM curriculum_lesson WHERE unchecked_since IS NOT NULL",
    )


def has_no_job_left(data):
    """Not even those that work ahead of need, of which the synthetic voices come last."""
    silent = (
        "SELECT word_id FROM curriculum_reference WHERE is_imagined "
        "EXCEPT SELECT word_id FROM curriculum_reference WHERE synthetic_voice != ''"
    )
    unheard = (
        "SELECT take.id FROM curriculum_take take JOIN curriculum_reference reference "
        "ON reference.id = reference_id WHERE video != '' "
        "EXCEPT SELECT take_id FROM curriculum_takespeech"
    )
    return (
        is_idle(data)
        and rows(data, "SELECT 1 FROM curriculum_reference WHERE is_imagined")
        and not (speech_model.voice_is_here() and rows(data, silent))
        and not (speech_model.is_here() and rows(data, unheard))
    )


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not (found := condition()):
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(0.1)
    return found


def liptutor(data, *arguments):
    return subprocess.run(
        [sys.executable, "-m", "manage", *map(str, arguments)],
        cwd=Path(__file__).parents[2],
        env=os.environ | {"LIPTUTOR_DATA": str(data)},
        capture_output=True,
        text=True,
    )
