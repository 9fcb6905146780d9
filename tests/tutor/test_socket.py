import asyncio
import json
import os
import uuid
from contextlib import aclosing

import cv2
import pytest
from asgiref.sync import async_to_sync
from asgiref.testing import ApplicationCommunicator
from django.core.files import File
from django.core.files.storage import default_storage
from django.urls import reverse
from django.utils import timezone
from hypothesis import given, settings
from hypothesis import strategies as st

import lipmodel
from tests import faces
from tutor.analysis.jobs import live
from tutor.analysis.pool.workers import Worker
from tutor.asgi import application
from tutor.curriculum import authoring
from tutor.media import files
from tutor.practice import tasks
from tutor.practice.attempts import judging, log, submissions
from tutor.practice.attempts.refusals import Refusal
from tutor.practice.live import protocol, turns
from tutor.practice.live.incoming import Abandoned, IncomingFile
from tutor.practice.live.live_take import IncomingPictures
from tutor.practice.live.protocol import Kind
from tutor.practice.models import Attempt
from tutor.practice.review import sessions

pytestmark = pytest.mark.django_db(transaction=True)


@async_to_sync
async def exchange(client, messages, origin="http://localhost:8000"):
    """The server's first reply, or None if it does not accept the connection."""
    cookie = client.cookies.output(attrs=[], header="", sep=";")
    headers = {"host": "localhost:8000", "origin": origin, "cookie": cookie}
    encoded = [(name.encode(), value.encode()) for name, value in headers.items()]
    scope = {"type": "websocket", "path": "/ws/practice/", "headers": encoded}
    socket = ApplicationCommunicator(application, scope)
    await socket.send_input({"type": "websocket.connect"})
    reply = None
    if (await socket.receive_output(60))["type"] == "websocket.accept":
        for message in messages:
            kind = "bytes" if isinstance(message, bytes) else "text"
            await socket.send_input({"type": "websocket.receive", kind: message})
        while reply is None or reply["type"] == "phase":
            reply = json.loads((await socket.receive_output(120))["text"])
    await socket.send_input({"type": "websocket.disconnect", "code": 1000})
    await socket.wait(60)
    return reply


def take(reference, video, **more):
    begin = {"type": "begin", "key": str(uuid.uuid4()), "reference": str(reference.pk), **more}
    return [json.dumps(begin), part(Kind.PIECE, 0, video), '{"type": "end"}']


def part(kind, time, data):
    return protocol.HEADER.pack(kind, time) + data


def jpeg(pixels):
    return cv2.imencode(".jpg", pixels[..., ::-1])[1].tobytes()


def live_take(reference, frames):
    """With no "end": the take must stop by itself."""
    begin = {"type": "begin", "key": str(uuid.uuid4()), "reference": str(reference.pk)}
    pictures = [part(Kind.PICTURE, i / faces.FPS, jpeg(frame)) for i, frame in enumerate(frames)]
    return [json.dumps(begin | {"live": True}), *pictures]


@pytest.fixture
def mama(instructor, lesson, footage):
    with footage("a.mp4").open("rb") as video:
        return authoring.add_reference(
            lesson, text="mama", video=File(video), speaker_name="Tess", author=instructor
        )


def test_strangers_and_other_origins_cannot_connect(client, learner):
    assert exchange(client, ["{}"]) is None
    client.force_login(learner)
    assert exchange(client, ["{}"], origin="http://localhost:9000") is None
    assert exchange(client, ["{}"])["code"] == "bad_message"


def test_another_class_word_is_refused(client, outsider, reference):
    client.force_login(outsider)
    assert exchange(client, take(reference, b"video"))["code"] == "unknown_word"


def test_an_oversized_take_is_refused(client, learner, reference, settings):
    settings.MAX_ATTEMPT_BYTES = 4
    client.force_login(learner)
    assert exchange(client, take(reference, b"video"))["code"] == "over_limit"
    assert not Attempt.objects.exists()


def test_a_resent_take_and_a_trial_add_nothing(client, learner, instructor, mama, footage):
    messages = take(mama, footage("a.mp4").read_bytes())
    client.force_login(learner)
    assert exchange(client, messages) == exchange(client, messages)
    client.force_login(instructor)
    assert exchange(client, messages)["type"] == "verdict"

    attempt = Attempt.objects.counted().get()
    assert (attempt.learner, attempt.outcome) == (learner, "match")
    assert attempt.video and not attempt.upload
    assert not Attempt.objects.get(is_trial=True).video


@pytest.mark.parametrize("keeps_video", [True, False])
def test_a_live_take_is_logged_without_the_wait_before_it(client, learner, mama, keeps_video):
    learner.keeps_video = keeps_video
    learner.save()
    client.force_login(learner)
    reply = exchange(client, live_take(mama, faces.still(3) + faces.talking("a") + faces.still(1)))
    attempt = Attempt.objects.get()
    assert (reply["outcome"], reply["attempt"]) == ("match", str(attempt.pk))
    assert reply["origin"] > 2 and attempt.duration < 3
    assert learner.schedules.get().success_days == 1
    replay = client.get(reverse("practice:replay", args=[attempt.pk])).json()
    assert bool(replay["attempt"]["video"]) == keeps_video and replay["attempt"]["shapes"]


def submitted(learner, begin):
    return submissions.accept(learner, key=begin.key, reference_id=begin.reference_id)


@pytest.mark.parametrize("is_live", [True, False])
def test_a_kill_just_after_the_verdict_leaves_the_video(learner, mama, footage, tmp_path, is_live):
    frames = faces.still(1) + faces.talking("a") + faces.still(1)
    messages = live_take(mama, frames) if is_live else take(mama, footage("a.mp4").read_bytes())
    begin, *parts = map(protocol.parse, messages)

    @async_to_sync
    async def stop_at_the_verdict(submission):
        arriving = (
            IncomingPictures(tmp_path, keeps_sound=False) if is_live else IncomingFile(tmp_path)
        )
        for piece in parts:
            if isinstance(piece, protocol.Part):
                await arriving.add(piece)
        arriving.arrival.complete()
        async with aclosing(judging.judge_and_log(submission, arriving)) as news:
            while not isinstance(await anext(news), judging.Logged):
                pass

    stop_at_the_verdict(submitted(learner, begin))
    assert Attempt.objects.get().upload
    tasks.resume()
    attempt = Attempt.objects.get()
    assert attempt.video.size and attempt.video_expires_at and not attempt.upload


@pytest.fixture
def stored(monkeypatch):
    """The name of each video that is stored."""
    names, store = [], log.store_video

    def watched(file):
        names.append(store(file))
        return names[-1]

    monkeypatch.setattr(log, "store_video", watched)
    return names


@pytest.fixture
def in_step(monkeypatch):
    """The worker gets each picture by itself, as it does when it keeps up with the camera."""
    monkeypatch.setattr("tutor.practice.live.live_take.PICTURES_A_CALL", 1)


def test_a_take_judged_early_gets_the_same_verdict(client, learner, mama, stored, monkeypatch):
    client.force_login(learner)
    for batch in (1, 1000):
        monkeypatch.setattr("tutor.practice.live.live_take.PICTURES_A_CALL", batch)
        exchange(client, live_take(mama, faces.talking("a") + faces.still(1)))
    early, late = Attempt.objects.order_by("created_at")
    assert early.outcome == late.outcome == "match" and len(stored) == 2
    assert bytes(early.track.data) == bytes(late.track.data)


def test_a_take_that_goes_on_is_judged_and_stored_whole(client, learner, mama, stored, in_step):
    client.force_login(learner)
    exchange(client, live_take(mama, faces.said_with_a_pause() + faces.still(1)))
    attempt = Attempt.objects.get()
    whole = lipmodel.Recording.from_bytes(bytes(attempt.track.data)).cut()
    assert whole.end - whole.start > 2 and attempt.outcome == "match"
    assert len(stored) == 2 and not any(map(default_storage.exists, stored))
    with attempt.video.open("rb") as video:
        *_, last = lipmodel.video.frames(video)
    assert last.time == pytest.approx(attempt.duration, abs=0.1)


def test_a_take_left_while_closing_leaves_nothing(learner, mama, stored, in_step, tmp_path):
    begin, *parts = map(protocol.parse, live_take(mama, faces.said_with_a_pause()[:60]))

    arriving = IncomingPictures(tmp_path, keeps_sound=False)
    for picture in parts:
        async_to_sync(arriving.add)(picture)
    arriving.arrival.abandon()
    with pytest.raises(Abandoned):
        judging.logged_attempt(submitted(learner, begin), arriving)
    [name] = stored
    assert not default_storage.exists(name) and not Attempt.objects.exists()


def test_a_take_with_no_verdict_leaves_no_file(client, learner, mama, stored):
    client.force_login(learner)
    assert exchange(client, take(mama, b"no video"))["outcome"] == "unusable"
    [name] = stored
    assert not default_storage.exists(name) and not Attempt.objects.get().upload


def test_a_full_server_says_so_and_then_judges_the_take(client, learner, mama, monkeypatch):
    monkeypatch.setattr(turns, "_places", lambda: places)
    places = asyncio.Semaphore(0)
    begin, *parts = map(protocol.parse, live_take(mama, faces.talking("a") + faces.still(1)))

    @async_to_sync
    async def phases(submission, folder):
        arriving, told = IncomingPictures(folder, keeps_sound=False), []
        for picture in parts:
            await arriving.add(picture)
        async for item in judging.judge_and_log(submission, arriving):
            told.append(item)
            if told == ["queued", "queued"]:  # at once, and again as a reminder
                places.release()
        return told

    with files.scratch_folder() as folder:
        told = phases(submitted(learner, begin), folder)
    assert told[:2] == ["queued", "queued"] and told.index("open") < told.index("ended")
    assert told[-1].attempt.outcome == "match" and not places.locked()


def test_a_live_take_whose_worker_dies_is_refused_and_not_logged(
    client, learner, mama, monkeypatch
):
    submit = Worker.submit

    def dying(worker, job, *args, **options):
        call = (os._exit, 1) if job is live.feed else (job, *args)
        return submit(worker, *call, **options)

    monkeypatch.setattr(Worker, "submit", dying)
    client.force_login(learner)
    assert exchange(client, live_take(mama, faces.still(1)))["code"] == "server_error"
    assert not Attempt.objects.exists()


def test_a_take_in_a_session_is_logged_as_the_learners_own(
    client, instructor, learner, mama, footage, stored
):
    video = footage("a.mp4").read_bytes()
    client.force_login(learner)
    exchange(client, take(mama, video))
    client.force_login(instructor)
    session = sessions.start(learner, instructor=instructor, uses_camera=True)
    messages = take(mama, video, session=str(session.pk))
    assert exchange(client, messages) == exchange(client, messages)
    alone, together = Attempt.objects.counted().filter(learner=learner).order_by("created_at")
    assert together.outcome == alone.outcome == "match" and together.session == session
    assert together.probability == pytest.approx(alone.probability, abs=0.05)
    assert together.video.size and together.video_expires_at and together.track.end
    assert exchange(client, take(mama, b"no video", session=str(session.pk)))["problem"]
    assert not any(map(default_storage.exists, stored))


@pytest.mark.parametrize(
    ("meanwhile", "code"),
    [
        ("withdrawn", "no_consent"),
        ("retired", "unknown_word"),
        ("left the class", "unknown_word"),
        ("someone else", "unknown_word"),
    ],
)
def test_a_take_in_a_session_that_is_refused_is_told_why_and_not_kept(
    client, instructor, learner, classmate, mama, stored, meanwhile, code
):
    session = sessions.start(learner, instructor=instructor, uses_camera=True)
    if meanwhile == "withdrawn":
        learner.consents.update(withdrawn_at=timezone.now())
    elif meanwhile == "retired":
        authoring.retire_word(mama.word)
    elif meanwhile == "left the class":
        instructor.taught_classes.clear()
    client.force_login(classmate if meanwhile == "someone else" else instructor)
    assert exchange(client, take(mama, b"x", session=str(session.pk)))["code"] == code
    assert not Attempt.objects.exists() and not stored


def test_a_glance_gets_advice_and_is_not_stored(client, learner):
    client.force_login(learner)
    reply = exchange(client, [part(Kind.GLANCE, 0, jpeg(faces.still(0.04)[0] // 8))])
    assert reply["advice"] == "more_light"
    assert exchange(client, [part(Kind.GLANCE, 0, b"no picture")])["face"] is None
    assert not Attempt.objects.exists()


def test_a_picture_that_is_not_one_is_an_unusable_take(client, learner, mama):
    client.force_login(learner)
    reply = exchange(client, [*live_take(mama, []), part(Kind.PICTURE, 0, b"no picture")])
    assert (reply["outcome"], reply["problem"]) == ("unusable", "not_a_video")


anything = st.none() | st.booleans() | st.floats() | st.text() | st.uuids().map(str)
commands = st.fixed_dictionaries(
    {"type": st.sampled_from(["begin", "end"])},
    optional=dict.fromkeys(["key", "reference", "run", "live"], anything),
)


@settings(derandomize=True, deadline=None)
@given(st.binary() | st.text() | commands.map(json.dumps))
def test_any_message_is_read_or_refused(message):
    try:
        assert isinstance(protocol.parse(message), protocol.Begin | protocol.End | protocol.Part)
    except Refusal as refusal:
        assert refusal.code == "bad_message"
