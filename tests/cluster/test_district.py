"""Several machines on real PostgreSQL, Redis and S3."""

import json
import shutil
import time
import uuid
from contextlib import ExitStack

import httpx
import psycopg
import pytest
from filelock import FileLock
from websockets.sync.client import connect

from tests import faces
from tests.browser import practice_school
from tests.cluster.processes import printed, run, started
from tests.security.test_restored_decisions import act, holds
from tests.services import free_ports, redis_server, s3_client
from tests.tutor.test_socket import jpeg, part
from tutor.practice.live.protocol import Kind

SIGN_IN_TESS = """
from django.test import Client
client = Client()
client.force_login(User.objects.get(username="tess"))
print(client.session.session_key)
"""


@pytest.fixture
def old_school(tmp_path, footage, district):
    """A SQLite installation whose uploads still wait, and the settings to move it with."""
    data = tmp_path / "old"
    sessions = practice_school._in_the_app(data, "found", footage("a.mp4"), footage("b.mp4"))
    return data, sessions, district | {"SECRET_KEY": (data / "secret-key").read_text()}


def first_row(settings, query):
    with psycopg.connect(settings["DATABASE_URL"], autocommit=True) as database:
        for _ in range(3000):
            if row := database.execute(query).fetchone():
                return row
            time.sleep(0.1)
    raise AssertionError(f"Nothing came of: {query}")


def ready_reference(settings, text):
    return first_row(
        settings,
        "SELECT r.id::text, lesson_id::text FROM curriculum_reference r "
        f"JOIN curriculum_word w ON w.id = word_id WHERE text = '{text}' AND status = 'ready'",
    )


def say(url, session, reference, key):
    frames = faces.still(1) + faces.talking("a") + faces.still(1)
    address, cookie = url.replace("http", "ws") + "/ws/practice/", f"sessionid={session}"
    with connect(address, origin=url, additional_headers={"Cookie": cookie}, proxy=None) as socket:
        socket.send(json.dumps({"type": "begin", "key": key, "reference": reference, "live": True}))
        for index, frame in enumerate(frames):
            socket.send(part(Kind.PICTURE, index / faces.FPS, jpeg(frame)))
        while (reply := json.loads(socket.recv(300)))["type"] not in ("verdict", "refusal"):
            pass
    return reply


def browser(url, session):
    token = "t" * 32
    cookies, headers = {"sessionid": session, "csrftoken": token}, {"X-CSRFToken": token}
    return httpx.Client(
        base_url=url, cookies=cookies, headers=headers, trust_env=False, timeout=300
    )


def test_two_web_processes_and_two_workers_share_no_disk(tmp_path, old_school, footage):
    old, [(_, ana), *_], settings = old_school
    tess = run(old, "shell", "-c", SIGN_IN_TESS).stdout.split()[-1]
    assert run(tmp_path / "mover", "move-from", old, **settings).returncode == 0
    old.rename(tmp_path / "gone")
    machines = [tmp_path / name for name in ("web1", "web2", "worker1", "worker2")]
    with ExitStack() as stack:
        commands = [("serve", "--no-worker", "--port=0")] * 2 + [("worker",)] * 2
        processes = [
            stack.enter_context(started(data, *command, **settings))
            for data, command in zip(machines, commands, strict=True)
        ]
        one, two = (printed(web, r"running at (\S+)/")[1] for web in processes[:2])
        for worker in processes[2:]:
            printed(worker, "worker is running")
        for url in (one, two):
            health = httpx.get(url + "/health/", trust_env=False, timeout=60)
            assert health.json() == {"database": "ok", "queue": "ok", "files": "ok"}

        # Uploads that waited through the move are finished, and a take counts once anywhere.
        (mama, lesson), key = ready_reference(settings, "mama"), str(uuid.uuid4())
        verdict = say(one, ana, mama, key)
        assert verdict["outcome"] == "match"
        assert say(two, ana, mama, key)["attempt"] == verdict["attempt"]
        first_row(settings, "SELECT 1 FROM practice_attempt WHERE video <> '' AND upload = ''")
        assert first_row(settings, "SELECT count(*) FROM practice_attempt") == (1,)
        with browser(two, ana) as page:
            video = f"/attempts/{verdict['attempt']}/video/"
            piece = page.get(video, headers={"Range": "bytes=4-7"})
            assert (piece.status_code, piece.content) == (206, b"ftyp")

        # One worker is enough to carry on.
        ready_reference(settings, "who")
        processes[2].kill()
        processes[2].wait()
        with browser(two, tess) as page:
            upload = {"video": ("papa.mp4", footage("a.mp4").read_bytes())}
            sent = page.post(f"/lessons/{lesson}/videos/", data={"speaker_name": "T"}, files=upload)
            assert sent.status_code == 201
        with browser(one, ana) as page:
            papa, _ = ready_reference(settings, "papa")
            assert page.get(f"/references/{papa}/video/").content[4:8] == b"ftyp"
    for data in machines:
        assert not (data / "media").exists() and not list(data.glob("*.sqlite3"))


def test_practice_and_uploads_go_on_while_redis_is_down(tmp_path, old_school, footage):
    old, [(_, ana), *_], settings = old_school
    tess = run(old, "shell", "-c", SIGN_IN_TESS).stdout.split()[-1]
    assert run(tmp_path / "mover", "move-from", old, **settings).returncode == 0
    with ExitStack() as stack:
        with redis_server(tmp_path, free_ports(1)[0]) as own_redis:
            web = stack.enter_context(
                started(tmp_path / "web", "serve", "--port=0", **settings | own_redis)
            )
            url = printed(web, r"running at (\S+)/")[1]
            mama, lesson = ready_reference(settings, "mama")
        with browser(url, ana) as page:
            example = page.get(f"/references/{mama}/mouth/")
        with browser(url, tess) as page:
            upload = {"video": ("papa.mp4", footage("a.mp4").read_bytes())}
            sent = page.post(f"/lessons/{lesson}/videos/", data={"speaker_name": "T"}, files=upload)
        assert (example.status_code, sent.status_code) == (200, 201)
        assert say(url, ana, mama, str(uuid.uuid4()))["outcome"] == "match"
    with started(tmp_path / "worker", "worker", **settings):
        ready_reference(settings, "papa")
        first_row(settings, "SELECT 1 FROM practice_attempt WHERE video <> '' AND upload = ''")


def test_a_move_keeps_every_row_and_file_and_never_overwrites(tmp_path, old_school):
    old, _, settings = old_school
    new = tmp_path / "new"

    def rows(data, **settings):
        dumped = json.loads(run(data, "dumpdata", **settings).stdout)
        return sorted(json.dumps(row, sort_keys=True) for row in dumped)

    before = rows(old)
    other_key = run(new, "move-from", old, **settings | {"SECRET_KEY": "k" * 50})
    assert other_key.returncode == 1 and "sign-in cards" in other_key.stderr
    (old / "running").mkdir(exist_ok=True)
    with FileLock(old / "running" / "server.lock"):
        assert "Stop it first" in run(new, "move-from", old, **settings).stderr
    moved = run(new, "move-from", old, **settings)
    assert moved.returncode == 0, moved.stderr
    again = run(new, "move-from", old, **settings)
    assert again.returncode == 1 and "has accounts already" in again.stderr
    assert rows(new, **settings) == rows(old) == before

    client, files = s3_client(settings), [p for p in (old / "media").rglob("*") if p.is_file()]
    assert len(files) == 4
    for path in files:
        name = path.relative_to(old / "media").as_posix()
        stored = client.get_object(Bucket=settings["S3_BUCKET"], Key=name)["Body"].read()
        assert stored == path.read_bytes()


def test_a_service_that_does_not_answer_stops_the_start_with_its_name(tmp_path, district):
    closed = free_ports(1)[0]
    for wrong, named in [
        ({"DATABASE_URL": f"postgresql://tutor@127.0.0.1:{closed}/x"}, "LIPTUTOR_DATABASE_URL"),
        ({"REDIS_URL": f"redis://127.0.0.1:{closed}"}, "the queue"),
        ({"S3_BUCKET": "not-made"}, "the files"),
    ]:
        done = run(tmp_path, "worker", **district | wrong)
        assert done.returncode == 1 and named in done.stderr and "Traceback" not in done.stderr


def test_a_move_leaves_no_learners_video_behind(tmp_path, district):
    old = tmp_path / "old"
    act(old, "found")
    videos = {f"attempt/{path.name}": path.read_bytes() for path in old.glob("media/attempt/*")}
    shutil.copytree(old / "media", old / "before-restore" / "2030-01-01-x" / "media")
    settings = district | {"SECRET_KEY": (old / "secret-key").read_text()}
    moved = run(tmp_path / "new", "move-from", old, **settings)
    assert videos and not holds(old, "video of"), moved.stderr
    for name, content in videos.items():
        stored = s3_client(settings).get_object(Bucket=settings["S3_BUCKET"], Key=name)
        assert stored["Body"].read() == content


def test_a_move_to_postgresql_alone_keeps_the_videos_where_they_are_in_use(tmp_path, district):
    act(tmp_path, "found")
    settings = {name: value for name, value in district.items() if not name.startswith("S3_")}
    settings["SECRET_KEY"] = (tmp_path / "secret-key").read_text()
    assert run(tmp_path, "move-from", tmp_path, **settings).returncode == 0
    assert len(list(tmp_path.glob("media/attempt/*"))) == 7
