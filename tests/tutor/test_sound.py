"""The sound's verdict in the app, on real speech."""

from datetime import timedelta

import pytest
from django.core.files import File
from django.urls import reverse
from django.utils import timezone

import lipmodel
from tests import spoken, voices
from tests.tutor.test_socket import exchange, take
from tutor.accounts import keeping
from tutor.accounts.models import Class
from tutor.analysis import api
from tutor.analysis.jobs import listening
from tutor.curriculum import authoring, speech, takes, tasks
from tutor.curriculum.models import Lesson, Take, TakeSpeech
from tutor.curriculum.sharing import copies
from tutor.practice.attempts import briefings
from tutor.practice.models import Attempt, MatchedTake
from tutor.practice.review import rulings

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture(scope="module")
def clips(tmp_path_factory):
    """One speaker says "bin blue" twice: as the example, and as the attempt."""
    spoken.need_the_model()
    folder = tmp_path_factory.mktemp("spoken")
    example, (frames, sound) = spoken.opening("s5/bbae8n", 2), spoken.opening("s5/bbal2n", 2)
    early = voices.mixed(voices.room(len(sound) / 16000), (0, sound[12000:]))
    made = {
        "example": example,
        "silent example": example[:1],
        "said": (frames, sound),
        "silent copy": (frames,),
        "muted": (frames, sound * 0),
        "someone else": (frames, early),
    }
    return {name: spoken.write(folder / f"{name}.mp4", *parts) for name, parts in made.items()}


@pytest.fixture
def add(instructor, lesson, clips):
    Lesson.objects.update(language="en")

    def add_word(text, clip):
        with clips[clip].open("rb") as video:
            given = {"video": File(video), "speaker_name": "Tess", "author": instructor}
            reference = authoring.add_reference(lesson, text=text, **given)
        return type(reference).objects.get(pk=reference.pk)

    return add_word


@pytest.fixture
def say(client, learner, clips):
    Class.objects.update(counts="sound")

    def send(reference, clip="said"):
        client.force_login(learner)
        reply = exchange(client, take(reference, clips[clip].read_bytes()))
        return Attempt.objects.get(pk=reply["attempt"])

    return send


@pytest.fixture
def no_model(monkeypatch, tmp_path):
    """Returns a function that brings it back, to this process and to the running workers."""
    from lipmodel.models import pretrained

    real, folder = pretrained.folder(), tmp_path / "models"
    api.stop()
    monkeypatch.setenv("LIPTUTOR_MODELS", str(folder))
    yield lambda: folder.symlink_to(real)
    api.stop()


def shown(client, attempt):
    return " ".join(client.get(reverse("practice:result", args=[attempt.pk])).text.split())


def briefing(learner, reference):
    return briefings.gather(learner, reference.word, keeping.allowed(learner))


def test_the_right_sound_earns_a_star_and_teaches_the_lips_but_not_the_listener(learner, add, say):
    reference = add("bin blue", "example")
    attempt = say(reference)
    assert (attempt.counts, attempt.sound, attempt.result) == ("sound", "match", "match")
    assert list(attempt.sounds.values_list("symbol", "place")) == [
        *[("B", "start"), ("IH", "middle"), ("N", "end")],
        *[("B", "start"), ("L", "middle"), ("UW", "end")],
    ]
    assert learner.schedules.get().success_days == 1
    assert MatchedTake.objects.get().attempt == attempt
    told = briefing(learner, reference)
    assert told.matched == {"bin blue": [attempt.track.clip]}
    assert told.sounds["bin blue"] and not told.approved_sounds


def test_a_look_alike_earns_no_star_and_its_wrong_sound_is_named(client, learner, add, say):
    attempt = say(add("min blue", "silent example"))
    assert attempt.outcome == "match" and attempt.result in ("half_way", "lips_only")
    assert "I heard b. Say m." in shown(client, attempt)
    assert not learner.schedules.filter(success_days=1) and not MatchedTake.objects.exists()


def test_sound_that_is_missing_or_anothers_earns_nothing_whatever_counts(learner, add, say):
    reference = add("bin blue", "example")
    for counts in ("sound", "voice"):
        Class.objects.update(counts=counts)
        for clip, why in [("muted", "muted"), ("someone else", "out_of_step")]:
            attempt = say(reference, clip)
            assert (attempt.result, attempt.voice) == ("lips_only", why)
            assert attempt.sound_flaw == (why if counts == "sound" else "")
    assert say(reference).result == "match"


def test_a_word_that_cannot_be_checked_counts_lips_with_voice_and_says_so(client, add, say):
    Lesson.objects.update(language="jv")
    attempt = say(add("bin blue", "silent copy"))
    assert (attempt.counts, attempt.sound_flaw, attempt.result) == ("voice", "no_example", "match")
    assert "no example with sound" in shown(client, attempt)


def test_the_lesson_page_marks_a_word_whose_sound_cannot_be_checked(
    client, instructor, lesson, add
):
    def marked():
        page = client.get(reverse("curriculum:lesson", args=[lesson.pk]))
        return [state.word.text for state in page.context["states"] if state.lacks_sound], page.text

    add("min blue", "silent example")
    add("zzyx", "silent example")
    add("blorp", "silent example")
    add("blorp", "example")
    client.force_login(instructor)
    assert not marked()[0]
    Class.objects.update(counts="sound")
    words, page = marked()
    assert words == ["zzyx"] and "a wrong sound can earn a star" in page


def test_without_the_model_lips_with_voice_count_until_it_arrives(client, add, say, no_model):
    reference = add("bin blue", "example")
    attempt = say(reference)
    assert (attempt.counts, attempt.result) == ("voice", "match")
    assert "cannot check sounds yet" in shown(client, attempt)
    assert not TakeSpeech.objects.exists()
    no_model()
    tasks.resume()
    assert TakeSpeech.objects.get().data and say(reference).sound == "match"


def test_a_references_sound_follows_a_trim_a_copy_and_a_new_model(instructor, lesson, add):
    first = add("bin blue", "example").takes.get()
    takes.keep(first, first.start + 0.1, first.end)
    trimmed = TakeSpeech.objects.get()
    assert trimmed.take != first
    assert lipmodel.Speech.from_bytes(trimmed.data).start == pytest.approx(
        first.start - 0.5, abs=0.01
    )

    copies.copy(lesson, owner=instructor)
    TakeSpeech.objects.filter(pk=trimmed.pk).update(model_version="older")
    assert speech.unprepared().count() == 1
    tasks.resume()
    current = TakeSpeech.objects.filter(model_version=api.model_version()).exclude(data=b"")
    assert current.count() == Take.objects.in_use().count() == 2


def test_an_approved_take_is_the_standard_for_as_long_as_its_sound_is_kept(
    instructor, learner, add, say
):
    reference = add("min blue", "silent example")
    attempt = say(reference)
    rulings.rule(attempt, "right", instructor=instructor)
    assert say(reference).sound == "match"

    Attempt.objects.update(video_expires_at=timezone.now())
    assert not briefing(learner, reference).approved_sounds
    Attempt.objects.update(video_expires_at=timezone.now() + timedelta(days=1))
    assert briefing(learner, reference).approved_sounds
    learner.consents.filter(purpose="microphone").update(withdrawn_at=timezone.now())
    assert not briefing(learner, reference).approved_sounds


def test_anothers_voice_is_no_standard_though_the_take_is_ruled_right(
    instructor, learner, add, say
):
    reference = add("min blue", "silent example")
    attempt = say(reference, "someone else")
    assert attempt.voice == "out_of_step" and attempt.has_sound
    rulings.rule(attempt, "right", instructor=instructor)
    told = briefing(learner, reference)
    assert told.approved and not told.approved_sounds


def test_a_take_in_a_session_is_heard_too(client, instructor, learner, add, say, clips):
    session = learner.sessions.create(instructor=instructor)
    client.force_login(instructor)
    example = add("bin blue", "example")
    exchange(client, take(example, clips["said"].read_bytes(), session=str(session.pk)))
    attempt = Attempt.objects.get()
    assert attempt.sound == "match" and attempt.has_sound


def test_a_fault_with_the_sound_is_logged_and_not_raised(caplog):
    assert listening.listen(voices.mama(), None, None) is None
    assert "could not be checked" in caplog.text
