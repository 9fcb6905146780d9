"""The figures on pages and in exports, against a plain count of the log."""

import csv
import io
import random
import re
from collections import Counter
from datetime import UTC, date, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import timezone

from tests.school import class_of
from tutor.accounts import enrolment
from tutor.curriculum import authoring
from tutor.curriculum.models import Take
from tutor.practice.models import ApprovedTake, Attempt, Hint, Ruling
from tutor.practice.review import rulings
from tutor.practice.schedule import scheduling
from tutor.reports import trends
from tutor.reports.hints import NAMES
from tutor.reports.learner_figures import LearnerFigures
from tutor.reports.periods import Period

pytestmark = pytest.mark.filterwarnings("ignore:StreamingHttpResponse must consume")

ZONE = ZoneInfo("America/Los_Angeles")
FIRST, LAST = date(2024, 3, 5), date(2024, 3, 14)  # the clocks change on the 10th
DATES = {"first": FIRST, "last": LAST}


@pytest.fixture
def robins(client, instructor, settings):
    settings.TIME_ZONE = ZONE.key
    client.force_login(instructor)
    return class_of(instructor)


def scatter(make_attempt, learners, words, count, start=datetime(2024, 3, 1, tzinfo=UTC)):
    chance = random.Random(count)
    for _ in range(count):
        outcome = chance.choice(["match", "match", "no_match", "no_match", "unsure", "unusable"])
        attempt = make_attempt(
            learner=chance.choice(learners),
            word=chance.choice(words),
            created_at=start
            + timedelta(hours=chance.randrange(18 * 24), seconds=chance.randrange(99)),
            is_trial=chance.random() < 0.1,
            outcome=outcome,
            **({"probability": None, "problem": "no_face"} if outcome == "unusable" else {}),
        )
        if outcome == "no_match":
            attempt.hints.create(kind=chance.choice(list(NAMES)[:3]))
        if outcome != "unusable" and chance.random() < 0.3:
            attempt.rulings.create(decision=chance.choice(Ruling.Decision.values))


@pytest.fixture
def log(robins, make_attempt, learner, classmate, outsider, lesson):
    """The attempts that belong in the report, from a log that holds others too."""
    elsewhere = enrolment.add_names(class_of(outsider), ["Cy"])
    words = authoring.add_words(lesson, ["mama", "=1+1", "<b>"])
    scatter(make_attempt, [learner, classmate, *elsewhere], words, 500)
    return [
        attempt
        for attempt in Attempt.objects.select_related("learner", "word")
        if FIRST <= attempt.created_at.astimezone(ZONE).date() <= LAST
        and not attempt.is_trial
        and attempt.learner.name != "Cy"
    ]


def score(attempts):
    """Successes, and successes with misses: by the ruling, or else by the verdict."""
    ruled = dict(Ruling.objects.values_list("attempt", "decision"))
    said = [ruled.get(attempt.pk, attempt.outcome) for attempt in attempts]
    nothing = said.count("unsure") + said.count("unusable")
    return said.count("match") + said.count("right"), len(said) - nothing


def grouped(log, key):
    return {value: [a for a in log if key(a) == value] for value in set(map(key, log))}


def table(response):
    return list(csv.DictReader(io.StringIO(b"".join(response).decode("utf-8-sig"))))


def test_the_class_dashboard_equals_a_count_of_the_log(client, robins, log):
    page = client.get(reverse("reports:class", args=[robins.pk]), DATES)
    figures = page.context["figures"]
    assert "{} of {} tries".format(*score(log)) in page.text
    verdicts = Counter(attempt.outcome for attempt in log)
    assert f"({verdicts['match']} of {verdicts['match'] + verdicts['no_match']})" in page.text
    assert f'"attempts">{len(log)}<' in page.text

    pairs = {k: score(v) for k, v in grouped(log, lambda a: (a.learner_id, a.word_id)).items()}
    cells = re.findall(r'/learners/([\w-]+)/report/([\w-]+)/\?[^"]+">(\d+)/(\d+)<', page.text)
    assert set(cells) == {tuple(map(str, pair + counts)) for pair, counts in pairs.items()}
    hard = set()
    for pair, theirs in grouped(log, lambda a: (a.learner_id, a.word_id)).items():
        scheduling.refresh(theirs[0].learner, theirs[0].word)
        counted = [a for a in sorted(theirs, key=lambda a: a.created_at) if score([a])[1]]
        if score(counted[-6:])[0] < 3:
            hard.add(pair)
    figures = client.get(reverse("reports:class", args=[robins.pk]), DATES).context["figures"]
    assert (
        hard
        == {(r.learner.pk, word.pk) for r in figures.need_help for word in r.hard_words}
        != set()
    )

    words = {word: score(theirs) for word, theirs in grouped(log, lambda a: a.word).items()}
    assert [w for w, _ in figures.hardest] == sorted(words, key=lambda w: words[w][0] / words[w][1])
    needed = [attempt for attempt in log if not attempt.rulings.filter(decision="right")]
    hints = Counter(NAMES[hint.kind] for hint in Hint.objects.all() if hint.attempt in needed)
    assert dict(figures.hints) == hints

    firm = [r for r in Ruling.objects.all() if r.attempt in log and r.attempt.outcome != "unsure"]
    agreed = sum(
        (r.attempt.outcome == "match") == (r.decision in ("right", "sound_wrong")) for r in firm
    )
    assert f"<strong>{agreed} of {len(firm)}</strong>" in page.text


@pytest.mark.parametrize(
    ("name", "minutes", "limit"),
    [
        ("learner", ">{} min<", "do not measure intelligibility"),
        ("printable", "About {} minutes", "do not show how well other people understand"),
    ],
)
def test_a_learners_report_equals_a_count_of_the_log(client, learner, log, name, minutes, limit):
    own = [attempt for attempt in log if attempt.learner == learner]
    page = client.get(reverse(f"reports:{name}", args=[learner.pk]), DATES)
    assert "{} of {} tries".format(*score(own)) in page.text
    assert minutes.format(len({f"{a.created_at:%j %H:%M}" for a in own})) in page.text
    assert limit in page.text
    days = grouped(own, lambda attempt: attempt.created_at.astimezone(ZONE).date())
    points = page.context["figures"].trend.listed
    assert {p.first: (p.tally.match, p.tally.decided) for p in points} == {
        day: score(theirs) for day, theirs in days.items()
    }


def test_exports_equal_the_log_and_hold_no_formula(client, robins, log):
    rows = table(client.get(reverse("reports:class_log", args=[robins.pk]), DATES))
    assert Counter(row["Verdict"] for row in rows) == Counter(a.get_outcome_display() for a in log)
    assert sum(bool(row["Ruling"]) for row in rows) == sum(a.rulings.count() for a in log)
    rows = table(client.get(reverse("reports:class_summary", args=[robins.pk]), DATES))
    assert sum(int(row["Matched"]) for row in rows) == score(log)[0]
    assert {row["Word"] for row in rows} == {"mama", "'=1+1", "<b>"}


def test_unsure_attempts_are_no_failures_and_silence_is_noticed(
    client, robins, make_attempt, classmate
):
    for _ in range(6):
        make_attempt(outcome="unsure")
    make_attempt(learner=classmate, created_at=timezone.now() - timedelta(days=40))
    figures = client.get(reverse("reports:class", args=[robins.pk])).context["figures"]
    assert (figures.total.percent, figures.need_help, figures.hardest) == (None, [], [])
    assert [row.learner for row in figures.stopped] == [classmate]


@pytest.mark.parametrize(
    ("dates", "cause"),
    [
        ({"first": "soon"}, "valid date"),
        ({"first": LAST, "last": FIRST}, "must not be after"),
        ({"last": "9999-12-31"}, "year in full"),
    ],
)
def test_bad_dates_get_a_message(client, robins, learner, dates, cause):
    assert cause in client.get(reverse("reports:class", args=[robins.pk]), dates).text


def test_a_trend_marks_each_change_in_what_it_is_measured_against(
    make_attempt, instructor, reference
):
    noon = datetime(2024, 3, 5, 12, tzinfo=UTC)
    day = [noon + timedelta(days=n) for n in range(5)]
    Take.objects.update(created_at=noon - timedelta(hours=1))
    first = make_attempt(created_at=day[0], model_version="1")
    reference.takes.create(start=0, end=1, created_at=day[1])
    rulings.rule(first, "right", instructor=instructor)
    ApprovedTake.objects.update(created_at=day[2])
    for time in day[3:]:
        make_attempt(created_at=time, model_version="2")
    points = LearnerFigures(first.learner, Period(FIRST, LAST)).trend.points
    marks = [[], [trends.REFERENCES], [trends.APPROVED], [trends.MODEL], []]
    assert [point.changes for point in points[:5]] == marks


def test_queries_do_not_grow_with_the_class_or_its_log(
    client, robins, make_attempt, learner, lesson
):
    word, start = lesson.words.get(), timezone.now() - timedelta(days=19)
    pages = [
        reverse("reports:class", args=[robins.pk]),
        reverse("reports:learner", args=[learner.pk]),
        reverse("reports:attempts", args=[learner.pk, word.pk]),
        reverse("practice:queue"),
        reverse("accounts:class", args=[robins.pk]),
        reverse("curriculum:lesson", args=[lesson.pk]),
    ]

    def queries(page):
        with CaptureQueriesContext(connection) as made:
            client.get(page)
        return len(made)

    scatter(make_attempt, [learner], [word], 30, start)
    make_attempt(outcome="unsure")
    few = [queries(page) for page in pages]
    learners = [learner, *enrolment.add_names(robins, list("CDEFG"))]
    scatter(make_attempt, learners, authoring.add_words(lesson, ["mama", *"abcd"]), 300, start)
    make_attempt(outcome="unsure")
    assert [queries(page) for page in pages] == few
