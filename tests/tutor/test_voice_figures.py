import pytest
from bs4 import BeautifulSoup
from django.urls import reverse

from tutor.practice.schedule import scheduling


def text(response, selector):
    found = BeautifulSoup(response.content, "html.parser").select_one(selector)
    return " ".join(found.get_text(" ").split())


@pytest.mark.parametrize(
    ("found", "label", "stars"),
    [
        (["not_checked"], "Voice not checked", 1),
        (["muted"], "Voice not checked", 1),
        (["silent"], "No voice", 0),
        (["silent", "heard"], "Voice on", 1),
    ],
)
def test_progress_says_whether_a_voice_is_behind_the_stars(
    client, learner, make_attempt, found, label, stars
):
    for voice in found:
        word = make_attempt(
            voice=voice, counts="voice" if voice in ("heard", "silent") else "lips"
        ).word
    assert scheduling.refresh(learner, word).success_days == stars
    client.force_login(learner)
    assert text(client.get(reverse("practice:progress")), ".words .voice") == label


def test_dashboards_count_the_voice_apart_from_the_lips(
    client, instructor, learner, classmate, make_attempt
):
    for voice in ["heard", "heard", "heard", "silent", "muted", "too_noisy", "not_checked"]:
        make_attempt(voice=voice)
    make_attempt(voice="silent", is_trial=True)
    make_attempt(outcome="unusable", probability=None, problem="no_face")
    make_attempt(learner=classmate)
    client.force_login(instructor)
    for name, voice in [
        ("learner", "Voice on 75% 3 with voice, 1 without 1 muted, 1 too noisy, 1 not checked"),
        ("printable", "The voice was on in 3 of the 4 tries in which the microphone could tell."),
    ]:
        page = client.get(reverse(f"reports:{name}", args=[learner.pk]))
        assert text(page, "[data-figure=matched]") == "7 of 7 tries"
        assert text(page, "[data-figure=voice]") == voice
    page = client.get(reverse("reports:learner", args=[classmate.pk]))
    assert "Voice not checked" in text(page, "[data-figure=voice]")
    page = client.get(reverse("reports:class", args=[learner.classes.get().pk]))
    assert "2 not checked" in text(page, "[data-figure=voice]")
    assert text(page, "#voiceless ul") == "Ana 1/4"
