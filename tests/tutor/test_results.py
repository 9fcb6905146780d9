"""One result from the verdicts, and the one meaning that every reader gives it."""

import pytest
from django.urls import reverse

from tutor.accounts import keeping
from tutor.accounts.models import Class
from tutor.practice.models import Attempt, Result, Run
from tutor.practice.models.results import combine
from tutor.practice.review import rulings
from tutor.practice.schedule import runs, scheduling
from tutor.reports import tallies

SUCCESS, MISS, NOTHING = "match", "no_match", "unsure"


@pytest.mark.parametrize(
    ("sound", "lips", "result", "counts_as"),
    [
        ("match", "match", "match", SUCCESS),
        ("match", "unsure", "match", SUCCESS),
        ("match", "no_match", "someone_else", NOTHING),
        ("no_match", "match", "half_way", MISS),
        ("no_match", "unsure", "no_match", MISS),
        ("no_match", "no_match", "no_match", MISS),
        ("unsure", "match", "lips_only", NOTHING),
        ("not_checked", "match", "lips_only", NOTHING),
        ("unsure", "unsure", "unsure", NOTHING),
        ("not_checked", "unsure", "unsure", NOTHING),
        ("unsure", "no_match", "no_match", MISS),
        ("not_checked", "no_match", "no_match", MISS),
        ("not_checked", "unusable", "unusable", "unusable"),
    ],
)
def test_lips_and_sound(sound, lips, result, counts_as):
    found = combine("sound", lips=lips, voice="heard", sound=sound, sound_flaw="")
    assert (found, found.counts_as) == (result, counts_as)


@pytest.mark.parametrize("lips", ["match", "unsure", "no_match"])
def test_sound_that_did_not_go_with_the_lips_counts_as_nothing(lips):
    heard = {"voice": "out_of_step", "sound": "not_checked", "sound_flaw": "out_of_step"}
    found = combine("sound", lips=lips, **heard)
    assert found == ("lips_only" if lips == "match" else "someone_else")
    assert found.counts_as == NOTHING


@pytest.mark.parametrize(
    ("voice", "result"),
    [("heard", "match"), ("silent", "no_voice")]
    + [(voice, "lips_only") for voice in ("muted", "too_noisy", "out_of_step", "not_checked")],
)
def test_a_voice_matters_only_where_it_counts_and_the_lips_matched(voice, result):
    heard = {"voice": voice, "sound": "not_checked", "sound_flaw": ""}
    assert combine("voice", lips="match", **heard) == result
    assert combine("lips", lips="match", **heard) == "match"
    for lips in ("no_match", "unsure"):
        assert combine("voice", lips=lips, **heard) == lips


@pytest.mark.django_db
@pytest.mark.parametrize("result", [result for result in Result if result != "unusable"])
def test_stars_the_run_and_the_reports_agree(learner, make_attempt, result):
    run = Run.objects.create(learner=learner)
    word = make_attempt(result=result, run=run).word
    schedule = scheduling.refresh(learner, word)
    tally = tallies.by(Attempt.objects.all(), "word")[word.pk,]
    stars = schedule.success_days if schedule else 0
    assert stars == len(runs.matched_in(run)) == tally.match == (result == "match")
    assert bool(schedule) == bool(tally.decided)


@pytest.mark.django_db
def test_the_run_follows_a_ruling_as_the_stars_do(instructor, learner, make_attempt):
    run = Run.objects.create(learner=learner)
    rulings.rule(make_attempt(run=run), "sound_wrong", instructor=instructor)
    assert not runs.matched_in(run)


@pytest.mark.django_db
def test_what_counts_is_set_for_a_class_and_can_be_changed_for_a_learner(
    client, instructor, learner
):
    client.force_login(instructor)
    assert client.get(reverse("accounts:classes")).context["form"]["counts"].value() == "sound"
    Class.objects.update(counts="sound")
    page = reverse("accounts:learner", args=[learner.classes.get().pk, learner.pk])
    for chosen, counts in [("voice", "voice"), ("", "sound")]:
        client.post(page, {"name": learner.name, "counts": chosen})
        learner.refresh_from_db()
        assert keeping.allowed(learner).counts == counts
    learner.consents.filter(purpose="microphone").update(withdrawn_at=learner.created_at)
    assert keeping.allowed(learner).counts == "lips"
