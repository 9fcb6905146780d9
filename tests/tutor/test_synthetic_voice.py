"""An imagined word has the computer's voice, which is played and never judged by."""

import io
import wave

import numpy as np
import pytest
from django.urls import reverse

from tests import spoken
from tests.tutor.test_typed_words import add, edit  # noqa: F401
from tutor.accounts import keeping
from tutor.accounts.models import Class
from tutor.analysis import api, speech_model
from tutor.curriculum import starters, synthetic_voices, tasks
from tutor.curriculum.models import Reference, TakeSpeech, Word
from tutor.practice.attempts import briefings, replays

pytestmark = [
    pytest.mark.django_db(transaction=True),
    pytest.mark.filterwarnings("ignore:StreamingHttpResponse must consume"),
]


@pytest.fixture(autouse=True)
def needs_the_voice():
    spoken.need_the_voice()


def mouth(client, reference):
    return client.get(reverse("practice:mouth", args=[reference.pk])).json()


def voices():
    return list(Reference.objects.active().exclude(synthetic_voice=""))


def test_the_voice_sounds_while_the_mouth_moves_and_is_made_once(client, add, learner, monkeypatch):  # noqa: F811
    [word] = add("banana")
    [example] = voices()
    monkeypatch.setattr(api, "speak", None)
    client.force_login(learner)
    assert "Computer voice" in client.get(reverse("practice:word", args=[word.pk])).text
    [address] = {mouth(client, reference)["sound"] for reference in word.references.all()}
    reply = client.get(address)
    assert reply["Content-Type"] == "audio/wav"
    with wave.open(io.BytesIO(b"".join(reply))) as file:
        samples = np.abs(np.frombuffer(file.readframes(file.getnframes()), "<i2").astype(float))
        loud = np.flatnonzero(samples > 0.1 * samples.max()) / file.getframerate()
    take = example.takes.get()
    assert take.start < loud[0] < take.start + 0.4 and take.end - 0.5 < loud[-1] < take.end

    Class.objects.update(counts="sound")
    tasks.prepare_speech()
    assert not TakeSpeech.objects.exists()
    assert not briefings.gather(learner, word, keeping.allowed(learner)).sounds


def test_corrected_sounds_get_a_new_voice(add, edit):  # noqa: F811
    [word] = add("bow")
    [before] = voices()
    edit(word, given_sounds="b-ow")
    [after] = voices()
    assert after.synthetic_voice.read() != before.synthetic_voice.read()


def test_words_get_their_voice_when_its_model_comes(client, add, instructor, monkeypatch):  # noqa: F811
    client.force_login(instructor)
    with monkeypatch.context() as earlier:
        earlier.setattr(speech_model, "voice_is_here", lambda: False)
        fish, _ = add("fish", "moon")
        page = reverse("curriculum:lesson", args=[fish.lesson_id])
        assert "fetch-models" in client.get(page).text
        assert mouth(client, replays.watchable(fish)[0])["sound"] is None
    assert "fetch-models" not in client.get(page).text
    found = mouth(client, replays.watchable(fish)[0])
    assert found["is_sound_slow"] and client.head(found["sound"]).status_code == 200
    assert len(voices()) == 1
    tasks.resume()
    assert len(voices()) == 2 and not synthetic_voices.waiting()


def test_a_starter_has_the_voice(client, learner):
    starters.load()
    client.force_login(learner)
    [example] = replays.watchable(Word.objects.get(text="five"))
    assert client.get(mouth(client, example)["sound"]).status_code == 200


def test_a_voice_that_fails_leaves_a_silent_word(client, add, learner, monkeypatch):  # noqa: F811
    monkeypatch.setattr(api, "speak", None)
    [word] = add("fish")
    client.force_login(learner)
    found = mouth(client, replays.watchable(word)[0])
    assert found["shapes"] and found["is_sound_slow"] and synthetic_voices.waiting()
    assert client.head(found["sound"]).status_code == 404
