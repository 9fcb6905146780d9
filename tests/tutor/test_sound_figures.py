"""Sound beside lips, on pages and in exports, against a plain count of the log."""

import io
import json
import random
import zipfile
from collections import Counter
from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import timezone

from tests.school import class_of
from tests.tutor.test_dashboards import table
from tests.tutor.test_voice_figures import text
from tutor.accounts import enrolment
from tutor.practice.models import Attempt, AttemptSound
from tutor.privacy import exports
from tutor.reports import sounds

pytestmark = pytest.mark.filterwarnings("ignore:StreamingHttpResponse must consume")

MAMA = [("M", "start"), ("AA", "middle"), ("M", "middle"), ("AH", "end")]
RIGHT = ["match"] * 4


@pytest.fixture
def say(client, instructor, make_attempt):
    """`say(outcomes)` logs "mama" with an outcome for each of its sounds."""
    client.force_login(instructor)

    def log(outcomes, heard_as="B", **fields):
        sound = next(each for each in ("no_match", "unsure", "match") if each in outcomes)
        attempt = make_attempt(counts="sound", voice="heard", sound=sound, **fields)
        for index, ((symbol, place), outcome) in enumerate(zip(MAMA, outcomes, strict=True)):
            heard = heard_as if outcome == "no_match" else None
            described = {"symbol": symbol, "place": place, "outcome": outcome, "heard_as": heard}
            attempt.sounds.create(index=index, score=0.5, time=1, **described)
        return attempt

    return log


def get(client, name, about):
    return client.get(reverse(name, args=[about.pk]))


def test_reports_show_sound_beside_lips_and_by_position(client, say, learner, make_attempt):
    say(RIGHT)
    say(["no_match", *RIGHT[1:]])
    say(["no_match", *RIGHT[1:]])
    say([*RIGHT[1:], "no_match"], heard_as="", outcome="no_match")
    say(["unsure", *RIGHT[1:]])
    make_attempt(counts="sound", voice="muted", sound_flaw="muted")
    for name, about in [
        ("reports:class", learner.classes.get()),
        ("reports:learner", learner),
    ]:
        page = get(client, name, about)
        assert text(page, ".headline div") == "Matched 25% 1 of 4 tries"
        assert text(page, "[data-figure=lips]") == "Lips, by computer 83% 5 of 6, and 0 not sure"
        assert text(page, "[data-figure=sound]") == "Sound, by computer 25% 1 of 4, and 1 not sure"
        assert text(page, "#sounds tbody") == (
            "m heard as b 2/4 5/5 78% uh (cup) left out 4/5 80% ah (father) 5/5 100%"
        )
        assert text(page, "#sounds tfoot") == "All sounds 50% 100% 80% 84%"
        assert "not tested on deaf speakers" in page.text
    page = get(client, "reports:printable", learner)
    assert text(page, ".headline div") == "Said right 25% 1 of 4 tries"
    assert text(page, "#sounds ul") == (
        "m right 7 of 9 times heard as b uh (cup) right 4 of 5 times left out"
    )
    assert "not tested on deaf speakers" in page.text


def test_sound_that_may_be_anothers_is_not_counted_as_the_learners(client, say, learner):
    say(RIGHT)
    say(RIGHT, outcome="no_match")
    say(["no_match"] * 4, outcome="unsure", flaw="two_speakers")
    page = get(client, "reports:learner", learner)
    assert text(page, "[data-figure=sound]") == "Sound, by computer 100% 1 of 1, and 2 not sure"
    assert text(page, "#sounds tfoot") == "All sounds 100% 100% 100% 100%"
    rows = table(get(client, "reports:learner_sounds", learner))
    assert {(row["Matched"], row["Not yet"]) for row in rows} == {("1", "0")}


def test_a_sound_that_was_never_missed_is_not_the_hardest(say):
    for _ in range(3):
        say([*RIGHT[1:], "no_match"])
    assert sounds.SoundFigures(Attempt.objects.all()).rows[0].name == "uh (cup)"


def test_a_page_says_when_it_counts_only_the_latest_sounds(client, say, learner, monkeypatch):
    monkeypatch.setattr(sounds, "MOST_ATTEMPTS", 2)
    say(["no_match"] * 4)
    say(RIGHT)
    assert "From the latest" not in get(client, "reports:learner", learner).text
    say(RIGHT)
    page = get(client, "reports:learner", learner)
    assert text(page, "#sounds tfoot") == "All sounds 100% 100% 100% 100%"
    assert "From the latest 2 attempts" in page.text
    rows = table(get(client, "reports:learner_sounds", learner))
    assert {row["Not yet"] for row in rows} == {"1"}


def test_a_report_on_lips_alone_claims_nothing_of_sound(client, say, learner, make_attempt):
    make_attempt()
    page = get(client, "reports:learner", learner)
    assert text(page, ".headline dt") == "Lips matched"
    assert "Sound, by computer" not in page.text and "how a word sounded" in page.text


def test_totals_equal_a_count_of_the_log(client, say, instructor, learner, classmate, outsider):
    chance, now = random.Random(1), timezone.now()
    learners = [learner, classmate, *enrolment.add_names(class_of(outsider), ["Cy"])]
    for _ in range(120):
        say(
            chance.choices(["match", "no_match", "unsure"], [6, 2, 1], k=4),
            learner=chance.choice(learners),
            is_trial=chance.random() < 0.1,
            created_at=now - timedelta(days=chance.choice([0, 5, 60])),
        )
    counted = Counter(
        (each.attempt.learner.name, each.symbol, each.place, each.outcome)
        for each in AttemptSound.objects.select_related("attempt__learner")
        if not each.attempt.is_trial and (now - each.attempt.created_at).days < 30
    )
    columns = {"match": "Matched", "no_match": "Not yet", "unsure": "Not sure"}
    for name, about, names in [
        ("reports:class_sounds", class_of(instructor), {"Ana", "Ben"}),
        ("reports:learner_sounds", learner, {"Ana"}),
    ]:
        exported = {
            (row["Learner"], row["ARPAbet"], row["Position"].lower(), outcome): int(row[column])
            for row in table(get(client, name, about))
            for outcome, column in columns.items()
        }
        assert +Counter(exported) == {key: n for key, n in counted.items() if key[0] in names}


def test_review_and_exports_say_which_sound_went_wrong(client, say, instructor, learner):
    attempt = say(["no_match", *RIGHT[1:]])
    page = get(client, "practice:review", attempt)
    assert text(page, "#verdicts") == "Lips matched · Sound not yet"
    assert text(page, ".heard-sounds [data-outcome=no_match]") == "m heard as b"

    (row,) = table(get(client, "reports:learner_log", learner))
    assert (row["Verdict"], row["Sound"]) == ("Lips matched", "Sound not yet")
    assert row["Result"] == attempt.get_result_display()
    assert row["Sounds that did not match"] == "Start: m heard as b"
    (row,) = table(get(client, "reports:class_summary", class_of(instructor)))
    assert [row[name] for name in ("Matched", "Lips matched", "Sound not yet")] == ["0", "1", "1"]

    exports.write(learner, file := io.BytesIO())
    tables = json.loads(zipfile.ZipFile(file).read("learner.json"))["tables"]
    assert [each["heard_as"] for each in tables["attemptsound"]] == ["B", None, None, None]


@pytest.mark.parametrize(
    ("first", "decision", "has_tiles", "has_hint"),
    [
        ("no_match", "right", False, False),
        ("no_match", "sound_wrong", True, True),
        ("match", "sound_wrong", False, False),
        ("match", "right", True, False),
    ],
)
def test_a_learner_is_not_shown_what_an_instructor_overruled(
    client, say, instructor, learner, first, decision, has_tiles, has_hint
):
    attempt = say([first, *RIGHT[1:]])
    attempt.rulings.create(instructor=instructor, decision=decision)
    client.force_login(learner)
    page = get(client, "practice:own_attempt", attempt).text
    assert ("sounds tiles" in page, "sound-hint" in page) == (has_tiles, has_hint)


def test_rulings_are_compared_with_lips_and_with_sound(client, say):
    say(RIGHT).rulings.create(decision="right")
    say(RIGHT).rulings.create(decision="sound_wrong")
    say(["no_match"] * 4).rulings.create(decision="sound_wrong")
    say(["unsure"] * 4).rulings.create(decision="not_yet")
    assert text(client.get(reverse("practice:queue")), "[data-figure=agreement]") == (
        "On lips, the judge agreed with 3 of 4 rulings on firm verdicts. "
        "On sound, it agreed with 2 of 3 ."
    )


def test_queries_do_not_grow_with_the_sounds(client, say, instructor, learner, classmate):
    def queries():
        with CaptureQueriesContext(connection) as made:
            for name in ("class", "class_log", "class_summary", "class_sounds"):
                get(client, f"reports:{name}", class_of(instructor))
            for name in ("learner", "printable"):
                get(client, f"reports:{name}", learner)
            client.get(
                reverse("reports:attempts", args=[learner.pk, Attempt.objects.first().word_id])
            )
        return len(made)

    say(RIGHT)
    few = queries()
    for each in [learner, classmate] * 10:
        say(["no_match", *RIGHT[1:]], learner=each)
    assert queries() == few
