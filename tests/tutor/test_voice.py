import json
from datetime import timedelta

import numpy as np
import pytest
from asgiref.sync import async_to_sync
from asgiref.testing import ApplicationCommunicator
from django.core.files import File
from django.urls import reverse
from django.utils import timezone

from lipmodel import voice
from tests import faces, voices
from tests.tutor.test_socket import live_take, part, take
from tutor.accounts import invitations, keeping
from tutor.accounts.models import Class, Role, User
from tutor.analysis import api
from tutor.asgi import application
from tutor.curriculum import authoring
from tutor.media import files
from tutor.practice import tasks
from tutor.practice.live import protocol
from tutor.practice.live.live_take import LONGEST_TAKE_SECONDS
from tutor.practice.live.protocol import Kind
from tutor.practice.models import Attempt

pytestmark = pytest.mark.django_db(transaction=True)

WAIT_S = 2


def sound_of(video):
    with files.local_copy(video) as path:
        return voice.read(path)


@async_to_sync
async def replies(client, messages):
    """By their type, in the order in which they came, up to the take's last."""
    cookie = client.cookies.output(attrs=[], header="", sep=";")
    headers = {"host": "localhost:8000", "origin": "http://localhost:8000", "cookie": cookie}
    encoded = [(name.encode(), value.encode()) for name, value in headers.items()]
    scope = {"type": "websocket", "path": "/ws/practice/", "headers": encoded}
    socket = ApplicationCommunicator(application, scope)
    await socket.send_input({"type": "websocket.connect"})
    await socket.receive_output(60)
    for message in messages:
        kind = "bytes" if isinstance(message, bytes) else "text"
        await socket.send_input({"type": "websocket.receive", kind: message})
    found, reply = {}, {"type": "phase"}
    while reply["type"] == "phase":
        reply = json.loads((await socket.receive_output(120))["text"])
        found[reply.get("phase", reply["type"])] = reply
    await socket.send_input({"type": "websocket.disconnect", "code": 1000})
    await socket.wait(60)
    return found


def spoken_take(reference, sound):
    """A wait and then "mama", with its pictures and sound in the order of their times."""
    frames = faces.still(WAIT_S) + faces.talking("a") + faces.still(1)
    begin, *parts = live_take(reference, frames)
    if sound is not None:
        room = np.resize(sound[:8000], WAIT_S * voice.SAMPLE_RATE)
        pieces = voices.pieces(np.concatenate([room, sound, room]))
        parts += [part(Kind.SOUND, time, data) for time, data in pieces]
    return [begin, *sorted(parts, key=lambda message: protocol.parse(message).time)]


def replay(client, attempt):
    return client.get(reverse("practice:replay", args=[attempt.pk])).json()


@pytest.fixture
def mama(instructor, lesson, footage, tmp_path):
    """Said by a low voice."""
    path = voices.dubbed(footage("a.mp4"), voices.mama(100, 130), tmp_path / "reference.mp4")
    with path.open("rb") as video:
        return authoring.add_reference(
            lesson, text="mama", video=File(video), speaker_name="Tess", author=instructor
        )


@pytest.fixture
def heard_learner(client, learner):
    learner.classes.update(counts="voice")
    client.force_login(learner)
    return learner


@pytest.mark.parametrize("missing", ["recording", "microphone"])
def test_without_consent_on_record_the_voice_is_checked_but_no_sound_is_stored(
    client, heard_learner, mama, missing, monkeypatch
):
    heard_learner.consents.filter(purpose=missing).delete()
    packed, pack = [], api.pack_take
    monkeypatch.setattr(api, "pack_take", lambda *given: packed.extend(given[2]) or pack(*given))
    assert replies(client, spoken_take(mama, voices.mama()))["verdict"]["voice"] == "heard"
    attempt = Attempt.objects.get()
    assert not packed and not attempt.upload and replay(client, attempt)["attempt"]["is_silent"]
    assert sound_of(attempt.video) is None if missing == "microphone" else not attempt.video


def test_the_voice_comes_with_the_verdict_and_its_sound_stays_in_the_video(
    client, heard_learner, mama
):
    found = replies(client, spoken_take(mama, voices.mama(300, 390)))
    assert (found["verdict"]["result"], found["verdict"]["voice"]) == ("match", "heard")
    attempt = Attempt.objects.get()
    assert attempt.voice == "heard" and heard_learner.schedules.get().success_days == 1

    began = WAIT_S + 0.9 - found["verdict"]["origin"]
    assert voices.onset(sound_of(attempt.video)) == pytest.approx(began, abs=0.02)
    sides = replay(client, attempt)
    tunes = []
    for side, start in [("attempt", began), ("reference", 0.9)]:
        drawn = sides[side]["voice"]
        pairs = zip(drawn["times"], drawn["pitch"], strict=True)
        tune = [(time, pitch) for time, pitch in pairs if pitch is not None]
        assert tune[0][0] == pytest.approx(start, abs=0.05)
        tunes.append(np.percentile([pitch for _, pitch in tune], [20, 90]))
    assert tunes[0] == pytest.approx(tunes[1], abs=0.1)

    Attempt.objects.update(video_expires_at=timezone.now() - timedelta(days=1))
    tasks.delete_expired_videos()
    assert not attempt.video.storage.exists(attempt.video.name)
    later = replay(client, attempt)["attempt"]
    assert later["voice"] and not later["video"]


def test_only_a_heard_voice_earns_a_star_and_the_lips_verdict_stays_the_same(
    client, heard_learner, mama
):
    verdicts = set()
    for sound, finding, stars in [
        (voices.mama(), "heard", 1),
        (voices.room(2.56), "silent", 0),
        (voices.room(2.56) * 0, "muted", 0),
        (voices.room(2.56, -25), "too_noisy", 0),
        (None, "not_checked", 0),
    ]:
        Attempt.objects.all().delete()
        assert replies(client, spoken_take(mama, sound))["verdict"]["voice"] == finding
        attempt = Attempt.objects.get()
        verdicts.add((attempt.outcome, round(attempt.probability, 2)))
        assert heard_learner.schedules.filter(success_days=1).count() == stars
    assert [outcome for outcome, _ in verdicts] == ["match"]


@pytest.mark.parametrize("is_on", [True, False])
def test_sound_is_used_and_kept_only_where_the_microphone_is_on(
    client, learner, mama, footage, tmp_path, is_on
):
    learner.classes.update(counts="voice" if is_on else "lips")
    client.force_login(learner)
    file = voices.dubbed(footage("a.mp4"), voices.mama(), tmp_path / "take.mp4")
    replies(client, take(mama, file.read_bytes()))
    replies(client, spoken_take(mama, voices.mama()))
    assert Attempt.objects.count() == 2
    for attempt in Attempt.objects.all():
        assert attempt.voice == ("heard" if is_on else "not_checked")
        assert bool(attempt.track.voice) == is_on
        assert (sound_of(attempt.video) is not None) == is_on
    page = client.get(reverse("practice:word", args=[mama.word_id]))
    assert ('id="meter"' in page.text) == is_on


def test_a_learner_who_keeps_no_video_keeps_no_sound(client, heard_learner, mama):
    User.objects.update(keeps_video=False)
    replies(client, spoken_take(mama, voices.mama()))
    attempt = Attempt.objects.get()
    assert attempt.voice == "heard" and not attempt.video and not attempt.upload


def test_too_much_sound_is_refused(client, heard_learner, mama):
    late = part(Kind.SOUND, LONGEST_TAKE_SECONDS + 1, b"\0\0")
    assert replies(client, [*live_take(mama, []), late])["refusal"]["code"] == "over_limit"


def test_the_page_is_told_when_a_word_may_begin(client, learner, mama):
    client.force_login(learner)
    found = replies(client, spoken_take(mama, None))
    assert list(found).index("ready") < list(found).index("speaking")


def test_the_microphone_is_offered_to_a_class_and_is_off_unless_chosen(client, instructor, learner):
    client.force_login(instructor)
    client.post(reverse("accounts:classes"), {"name": "Quiet"})
    client.post(reverse("accounts:classes"), {"name": "Loud", "counts": "voice"})
    quiet, loud = (Class.objects.get(name=name) for name in ("Quiet", "Loud"))
    learner.classes.set([loud])
    assert keeping.allowed(learner).microphone
    learner.classes.add(quiet)
    assert not keeping.allowed(learner).microphone
    client.force_login(learner)
    assert client.post(reverse("practice:microphone"), {"counts": "voice"}).status_code == 403


def test_a_lone_learner_chooses_it_at_the_start_and_can_turn_it_off(client):
    account = {"name": "Lena", "username": "lena", "use": Role.LONE_LEARNER}
    account |= dict.fromkeys(["password1", "password2"], "purple-walrus-42")
    link = reverse("accounts:join", args=[invitations.invite_first_account()])
    client.post(link, account | {"counts": "voice"})
    assert keeping.allowed(User.objects.get()).microphone
    client.post(reverse("practice:microphone"), {"save": ""})
    assert not keeping.allowed(User.objects.get()).microphone
