"""`liptutor fetch-models`, against a hub of its own on this machine."""

import hashlib
import os
import socket
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest

from lipmodel.models import pretrained
from tests.school import class_of
from tests.security.visitor import Visitor, wait_until
from tests.server import serve
from tutor.analysis import speech_model

MODEL = bytes(range(256)) * 1024
PROGRAM = f"""
import sys
from lipmodel.models import pretrained
from tutor import cli
pretrained.HUB = sys.argv.pop(1)
pretrained.STALL_S = 1
sha256 = "{hashlib.sha256(MODEL).hexdigest()}"
pretrained.NEEDED = [pretrained.File("small.safetensors", "model", sha256, {len(MODEL)})]
cli.main()
"""


@pytest.fixture
def hub():
    hub = SimpleNamespace(asked=[], status=200, body=MODEL, may_finish=threading.Event())
    hub.may_finish.set()

    class Handler(BaseHTTPRequestHandler):
        def do_HEAD(self):
            hub.asked.append(self.command)
            self.send_response(hub.status)
            self.send_header("Content-Length", str(len(MODEL)))
            self.end_headers()

        def do_GET(self):
            self.do_HEAD()
            with suppress(ConnectionError):
                self.wfile.write(hub.body[:-1])
                hub.may_finish.wait()
                self.wfile.write(hub.body[-1:])

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        hub.url = f"http://127.0.0.1:{server.server_port}"
        yield hub
        hub.may_finish.set()
        server.shutdown()


@pytest.fixture
def start(hub, tmp_path):
    env = {k: v for k, v in os.environ.items() if k != "DJANGO_SETTINGS_MODULE"} | {
        "LIPTUTOR_MODELS": str(tmp_path / "models"),
        "LIPTUTOR_DATA": str(tmp_path / "data"),
        "no_proxy": "*",
    }
    return lambda *arguments: subprocess.Popen(
        [sys.executable, "-c", PROGRAM, hub.url, "fetch-models", *arguments],
        env=env,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )


def finish(process):
    printed = process.communicate(timeout=120)[0]
    assert "Traceback" not in printed
    return process.returncode, printed


def kept(tmp_path):
    files = (tmp_path / "models").glob("*")
    return {file.name: file.read_bytes() for file in files if file.suffix != ".lock"}


WHOLE = {"small.safetensors": MODEL}


def test_it_downloads_once_and_mends_a_damaged_copy(hub, start, tmp_path):
    assert finish(start())[0] == 0 and kept(tmp_path) == WHOLE
    assert not (tmp_path / "data").exists()
    hub.asked.clear()
    code, printed = finish(start())
    assert code == 0 and "already" in printed and hub.asked == []
    (tmp_path / "models/small.safetensors").write_bytes(MODEL[::-1])
    assert finish(start())[0] == 0 and kept(tmp_path) == WHOLE


def test_two_at_once_download_it_once(hub, start, tmp_path):
    with ThreadPoolExecutor() as threads:
        assert [code for code, _ in threads.map(finish, [start(), start()])] == [0, 0]
    assert hub.asked.count("GET") == 1 and kept(tmp_path) == WHOLE


@pytest.mark.parametrize(
    ("fault", "told"),
    [
        ({"body": MODEL[::-1]}, "checksum"),
        ({"body": MODEL[:999]}, "cut off"),
        ({"status": 403}, "403"),
    ],
)
def test_a_bad_download_is_explained_and_not_kept(hub, start, tmp_path, fault, told):
    vars(hub).update(fault)
    code, printed = finish(start())
    assert code == 1 and told in printed and "fetch-models FOLDER" in printed
    assert kept(tmp_path) == {}


def test_an_interrupted_download_leaves_nothing(hub, start, tmp_path):
    hub.may_finish.clear()
    process = start()
    wait_until(lambda: any(kept(tmp_path).values()))
    process.terminate()
    assert finish(process)[0] == 1 and kept(tmp_path) == {}

    process = start()
    wait_until(lambda: any(kept(tmp_path).values()))
    process.kill()
    finish(process)
    assert "small.safetensors" not in kept(tmp_path)
    hub.may_finish.set()
    assert finish(start())[0] == 0 and kept(tmp_path) == WHOLE


def test_a_download_that_stalls_part_way_is_given_up(hub, start, tmp_path):
    hub.may_finish.clear()
    code, printed = finish(start("--wait", "3"))
    assert code == 1 and "stalled for 3 s" in printed and kept(tmp_path) == {}


def test_a_network_that_never_answers_is_given_up(hub, start):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        hub.url = f"http://127.0.0.1:{silent.getsockname()[1]}"
        code, printed = finish(start("--wait", "1"))
    assert code == 1 and "cannot be reached" in printed


def test_a_folder_needs_no_network_and_any_file_name_will_do(hub, start, tmp_path):
    stick = tmp_path / "stick"
    assert "There is no folder" in finish(start(stick))[1]
    stick.mkdir()
    (stick / "model.safetensors").write_bytes(MODEL[::-1])
    assert "no whole copy" in finish(start(stick))[1] and kept(tmp_path) == {}
    (stick / "model (1)").write_bytes(MODEL)
    assert finish(start(stick))[0] == 0 and kept(tmp_path) == WHOLE
    assert hub.asked == []


def test_a_folder_with_one_of_two_files_gives_that_one_and_names_the_other(tmp_path, monkeypatch):
    files = [
        pretrained.File(name, f"hub/{name}", hashlib.sha256(name.encode()).hexdigest(), len(name))
        for name in ("model", "voice")
    ]
    monkeypatch.setattr(pretrained, "NEEDED", files)
    monkeypatch.setenv("LIPTUTOR_MODELS", str(tmp_path / "models"))
    (tmp_path / "saved").write_bytes(b"voice")
    with pytest.raises(speech_model.NotFetched) as caught:
        speech_model.fetch(tmp_path, 1)
    assert "hub/model" in str(caught.value) and "hub/voice" not in str(caught.value)
    assert kept(tmp_path) == {"voice": b"voice"}


def test_without_the_model_the_app_runs_and_says_what_is_missing(tmp_path, footage):
    video = footage("a.mp4").read_bytes()
    with serve(tmp_path / "data", MODELS=tmp_path / "none") as server:
        assert "liptutor fetch-models" in server.printed
        assert "typed words are silent" in server.printed
        visitor = Visitor(server)
        visitor.join()
        visitor.post("/practise/microphone/", {"counts": "sound"})
        assert "liptutor fetch-models" in visitor.get("/practise/").text
        verdict = visitor.attempt(visitor.teach(video), video)
        assert (verdict["outcome"], verdict["sound"]) == ("match", "not_checked")


def test_an_instructor_is_told_only_while_it_is_missing(client, instructor, monkeypatch, tmp_path):
    school_class = class_of(instructor)
    school_class.counts = "sound"
    school_class.save()
    client.force_login(instructor)
    pages = ["/classes/", f"/classes/{school_class.pk}/", f"/classes/{school_class.pk}/settings/"]
    assert not any("fetch-models" in client.get(page).text for page in pages)
    monkeypatch.setenv("LIPTUTOR_MODELS", str(tmp_path))
    assert all("fetch-models" in client.get(page).text for page in pages)
