import pytest
from django.urls import reverse

from tutor.practice.attempts import feedback
from tutor.practice.schedule import runs


def test_an_attempt_and_a_run_are_their_learners_alone(client, learner, classmate, make_attempt):
    attempt, run = make_attempt(), runs.start(learner)
    pages = [reverse(f"practice:{name}", args=[attempt.pk]) for name in ("own_attempt", "result")]
    pages += [
        reverse("practice:run_step", args=[run.pk, 1]),
        reverse("practice:run_end", args=[run.pk]),
    ]
    for user, status in [(learner, 200), (classmate, 404)]:
        client.force_login(user)
        assert [client.get(page).status_code for page in pages] == [status] * len(pages)
    assert client.post(reverse("practice:send", args=[attempt.pk])).status_code == 404
    assert client.get(reverse("practice:replay", args=[attempt.pk])).status_code == 404


def test_a_hint_marks_its_sound_in_english_and_only_its_moment_otherwise(
    client, learner, lesson, make_attempt
):
    attempt = make_attempt(outcome="no_match")
    attempt.hints.create(kind="close_lips", start=0.5, end=0.6, place="start", sound_index=0)
    client.force_login(learner)
    for language, has_sounds in [("en-GB", True), ("jv", False)]:
        lesson.language = language
        lesson.save()
        page = client.get(reverse("practice:result", args=[attempt.pk])).text
        assert "Close your lips" in page and "At the start" in page and 'class="moment"' in page
        assert ("The hint is about this sound." in page) == has_sounds


def test_every_hint_has_a_sentence_and_a_drawing(settings):
    from lipmodel import HintKind

    drawings = (settings.ASSETS_DIR / "static/img/drawings.svg").read_text()
    assert set(feedback.HINTS) == set(HintKind)
    assert all(f'id="{kind}"' in drawings for kind in HintKind)


def test_look_alikes_are_named_and_stay_text(client, learner, lesson, reference):
    reference.word.look_alikes.add(lesson.words.create(text="<b>papa"))
    client.force_login(learner)
    page = client.get(reverse("practice:word", args=[reference.word_id])).text
    assert "Looks the same on the lips" in page and "&lt;b&gt;papa" in page


@pytest.mark.parametrize("asked", ["", "nonsense"])
def test_progress_puts_the_first_attempt_beside_the_latest(client, learner, make_attempt, asked):
    first, _, latest = (make_attempt() for _ in range(3))
    make_attempt(outcome="unusable", probability=None, problem="no_face")
    client.force_login(learner)
    page = client.get(reverse("practice:progress"), {"word": asked})
    assert reverse("practice:replay", args=[latest.pk, first.pk]) in page.text


def test_only_a_lone_learner_chooses_words(client, learner):
    client.force_login(learner)
    assert client.post(reverse("practice:choose")).status_code == 403
