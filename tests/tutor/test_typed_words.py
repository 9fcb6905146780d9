"""A typed word is ready with no video, and follows its text, its sounds and the model."""

from datetime import timedelta

import pytest
from django.core.files import File
from django.urls import reverse
from django.utils import timezone

from tests import faces, spoken
from tests.tutor.test_socket import exchange, live_take, take
from tutor import analysis
from tutor.accounts import keeping
from tutor.accounts.models import Class
from tutor.analysis import api
from tutor.curriculum import authoring, imagining, overview, starters, tasks
from tutor.curriculum.models import Lesson, Reference, Take, TakeSpeech, Word
from tutor.curriculum.sharing import contents, copies
from tutor.practice.attempts import briefings, replays, retention
from tutor.practice.models import Attempt
from tutor.practice.review import review_queue

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def add(lesson):
    lesson.language = "en"
    lesson.save()
    return lambda *texts: [fresh(word) for word in authoring.add_words(lesson, texts)]


@pytest.fixture
def edit(client, instructor):
    def post(word, **changes):
        client.force_login(instructor)
        page = reverse("curriculum:word", args=[word.pk])
        shown = client.get(page).context["form"].initial
        reply = client.post(page, shown | changes)
        word.refresh_from_db()
        return reply

    return post


def fresh(word):
    return Word.objects.get(pk=word.pk)


def in_use(word):
    return set(
        Take.objects.in_use().filter(reference__word=word).values_list("reference", flat=True)
    )


def symbols(word):
    return " ".join(sound.symbol for sound in fresh(word).sounds)


def test_typed_words_are_ready_without_the_worker_that_uploads_hold_up(
    client, add, learner, monkeypatch
):
    monkeypatch.setattr(tasks, "check_lesson", lambda _: None)
    monkeypatch.setattr(api, "_LESSONS", None)
    mama, _ = add("mama", "thank you")
    assert not imagining.waiting().exists()
    client.force_login(learner)
    assert "thank you" in client.get(reverse("practice:words")).text
    [example] = client.get(reverse("practice:word", args=[mama.pk])).context["references"]
    mouth = client.get(reverse("practice:mouth", args=[example.pk])).json()
    openings = [shape["inner"][15][1] - shape["inner"][5][1] for shape in mouth["shapes"]]
    assert mouth["is_imagined"] and mouth["video"] is None
    assert max(openings) > 2 * openings[0]


def test_typed_words_are_compared_with_each_other(add):
    pat, _, _ = add("pat", "bat", "moon")
    assert [word.text for word in pat.look_alikes.all()] == ["bat"]
    assert all(state.is_ready and not state.warnings for state in overview.states(pat.lesson))


def test_a_film_takes_over_until_it_is_removed(add, lesson, instructor, footage):
    [mama] = add("mama")
    imagined = in_use(mama)
    with footage("a.mp4").open("rb") as video:
        given = {"video": File(video), "speaker_name": "Tess", "author": instructor}
        film = authoring.add_reference(lesson, text="mama", **given)
    assert in_use(mama) == {film.pk} and replays.watchable(mama) == [film]
    authoring.set_retired(film, True)
    assert in_use(mama) == imagined and replays.watchable(mama)[0].is_imagined


def test_a_word_that_was_only_ever_filmed_is_imagined_when_its_film_goes(reference):
    Lesson.objects.update(language="en")
    tasks.imagine_words()
    assert not Reference.objects.filter(is_imagined=True).exists()
    authoring.set_retired(Reference.objects.get(), True)
    assert Take.objects.in_use().filter(reference__is_imagined=True).exists()


def test_a_new_text_new_sounds_or_a_new_language_imagines_it_again(client, add, edit, lesson):
    [word] = add("bow")
    seen = [in_use(word)]
    edit(word, tip="Smile")
    assert in_use(word) == seen[0]
    for change, sounds in [({"given_sounds": "b-ow"}, "B AW"), ({"text": "fish"}, "F IH SH")]:
        edit(word, **change)
        assert symbols(word) == sounds
        assert in_use(word) and all(in_use(word).isdisjoint(earlier) for earlier in seen)
        seen.append(in_use(word))
    for language in ("fr", "en"):
        rename = reverse("curriculum:rename", args=[lesson.pk])
        client.post(rename, {"title": "T", "language": language})
        assert bool(in_use(word)) == (language == "en")


def test_a_name_gets_its_sounds_and_keeps_them_when_its_spelling_is_mended(add, edit):
    [word] = add("Caoimeh")
    assert not in_use(word) and not overview.states(word.lesson)[0].is_ready
    assert "“7” is not a sound" in edit(word, given_sounds="kee-v7").text
    edit(word, given_sounds="KEE-vuh")
    edit(word, text="Caoimhez")
    assert (symbols(word), word.written_sounds) == ("K IY V AH", "k-EE-v-uh")
    assert in_use(word)
    edit(word, given_sounds="")
    assert not in_use(word)


def test_a_list_takes_sounds_syllables_and_names(add):
    words = add("f", "F", "sh", "/a/", "fa", "Niamh /neev/")
    assert {word.text: symbols(word) for word in words} == {
        **{"f": "F", "F": "EH F", "sh": "SH", "a": "AE", "fa": "F AA", "Niamh": "N IY V"}
    }
    assert all(map(in_use, words))


def test_an_upgrade_and_a_new_model_imagine_what_waits_and_attempts_keep_their_example(
    add, lesson, make_attempt, monkeypatch
):
    word = lesson.words.create(text="fish")
    Reference.objects.update(model_version=api.model_version())
    tasks.imagine_words()
    first = in_use(word)
    attempt = make_attempt(word=word, reference=replays.watchable(fresh(word))[0])
    monkeypatch.setattr(api, "model_version", lambda: "next")
    monkeypatch.setattr(tasks, "note_change", lambda _: None)
    tasks.imagine_words()
    assert first and len(in_use(word)) == len(first) and not in_use(word) & first
    imagining.tidy(timezone.now())
    assert word.references.count() == 2 * len(first)
    imagining.tidy(timezone.now() + timedelta(days=2))
    assert list(word.references.exclude(retired_at=None)) == [attempt.reference]
    assert attempt.reference.takes.exists()


def test_a_word_that_a_dead_worker_left_is_made_when_it_is_first_needed(add, learner, monkeypatch):
    def crash(*_, **__):
        raise analysis.Unusable("crashed", "")

    with monkeypatch.context() as broken:
        broken.setattr(api, "imagine", crash)
        fish, moon = add("fish", "moon")
    assert imagining.waiting().count() == 2
    assert replays.watchable(fish)[0].is_imagined
    assert "moon" in briefings.gather(learner, moon, keeping.allowed(learner)).references


def test_a_word_that_is_renamed_while_it_is_imagined_does_not_get_the_old_lips(
    add, lesson, monkeypatch
):
    word, imagine = lesson.words.create(text="fish"), api.imagine

    def slowly(*args, **options):
        Word.objects.update(text="moon")
        return imagine(*args, **options)

    monkeypatch.setattr(api, "imagine", slowly)
    imagining.ensure(word)
    assert not in_use(word) and imagining.waiting().exists()


def test_a_copy_is_ready_at_once_and_an_export_holds_no_imagined_track(add, lesson, outsider):
    add("Niamh /neev/")
    assert not contents.of(lesson).files
    copied = copies.copy(lesson, owner=outsider).words.get()
    assert symbols(copied) == "N IY V" and in_use(copied)


def test_a_starter_shows_imagined_lips_and_is_still_judged_by_real_ones():
    starters.load()
    five = Word.objects.get(text="five")
    real = in_use(five)
    [example] = replays.watchable(five)
    starters.load()
    assert example.is_imagined and in_use(five) == real and replays.watchable(five) == [example]


def test_given_sounds_reach_the_lips_the_listener_and_the_tiles(client, add, learner, tmp_path):
    spoken.need_the_model()
    video = spoken.write(tmp_path / "said.mp4", *spoken.opening("s5/bbal2n", 2)).read_bytes()
    Class.objects.update(counts="sound")
    right, wrong = add("Zxq /b-i-n, b-l-oo/", "bin blue /sh-ee-p, f-ah-r-m/")
    client.force_login(learner)
    attempts = [
        Attempt.objects.get(pk=exchange(client, take(replays.watchable(word)[0], video))["attempt"])
        for word in (right, wrong)
    ]
    assert [attempt.result for attempt in attempts] == ["match", "no_match"]
    assert " ".join(sound.symbol for sound in attempts[0].sounds.all()) == "B IH N B L UW"
    assert attempts[1].looked_like in ("", "Zxq")
    assert client.get(reverse("practice:replay", args=[attempts[1].pk])).status_code == 200
    assert not TakeSpeech.objects.exists()


@pytest.mark.parametrize("keeps_video", [True, False])
def test_a_word_with_no_example_is_shown_and_its_attempts_go_to_the_instructor(
    client, lesson, learner, instructor, footage, keeps_video
):
    Class.objects.update(keeps_video=keeps_video)
    [word] = authoring.add_words(lesson, ["мама"])
    client.force_login(learner)
    assert "мама" in client.get(reverse("practice:words")).text
    assert "no example of this word" in client.get(reverse("practice:word", args=[word.pk])).text
    exchange(client, take(word, footage("a.mp4").read_bytes()))
    reply = exchange(client, live_take(word, faces.still(1) + faces.talking("a") + faces.still(1)))
    [latest] = review_queue.waiting([learner])
    assert (str(latest.pk), latest.result) == (reply["attempt"], "unsure")
    assert latest.sent_for_review_at and bool(latest.video) == keeps_video
    result = client.get(reverse("practice:result", args=[latest.pk])).text
    assert "cannot check it" in result and ("No video was kept" in result) != keeps_video

    client.force_login(instructor)
    assert "has no example" in client.get(reverse("practice:review", args=[latest.pk])).text
    replay = client.get(reverse("practice:replay", args=[latest.pk])).json()
    assert replay["is_alone"] and bool(replay["attempt"]["video"]) == keeps_video


def test_a_lesson_of_over_a_thousand_references_can_be_judged(reference, learner):
    many = [
        Reference(word=reference.word, speaker=reference.speaker, status="ready")
        for _ in range(1200)
    ]
    Reference.objects.bulk_create(many)
    Take.objects.bulk_create(Take(reference=one, start=0, end=1) for one in many)
    briefing = briefings.gather(learner, reference.word, keeping.allowed(learner))
    assert len(briefing.references["mama"]) == 1201


def test_a_replay_says_that_its_video_is_coming_only_while_it_is(filmed, learner):
    attempt = filmed(0)
    assert not retention.is_being_made(attempt)
    attempt.upload, attempt.video = attempt.video, ""
    assert retention.is_being_made(attempt)
    Class.objects.update(keeps_video=False)
    assert not retention.is_being_made(attempt)
