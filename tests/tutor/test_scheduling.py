from datetime import UTC, datetime, timedelta

from django.utils import timezone
from hypothesis import given, settings
from hypothesis import strategies as st

from tutor.curriculum.models import Reference
from tutor.practice.schedule import choices, progress, runs, scheduling
from tutor.practice.schedule.scheduling import Grade


def days_ago(days):
    return timezone.now() - timedelta(days=days)


def test_mastery_needs_success_on_three_different_days(learner, reference, make_attempt):
    for days in (5, 5, 5, 3):
        make_attempt(created_at=days_ago(days))
    schedule = scheduling.refresh(learner, reference.word)
    assert (schedule.success_days, schedule.mastered_at) == (2, None)
    third = make_attempt()
    assert scheduling.refresh(learner, reference.word).mastered_at == third.created_at


def test_unsure_unusable_and_trial_takes_cost_nothing(learner, reference, make_attempt):
    make_attempt(created_at=days_ago(2))
    before = scheduling.refresh(learner, reference.word).card
    make_attempt(outcome="unsure")
    make_attempt(outcome="unusable", probability=None, problem="no_face")
    make_attempt(outcome="no_match", is_trial=True)
    assert scheduling.refresh(learner, reference.word).card == before


def test_a_ruling_outranks_the_verdict_until_it_is_undone(learner, reference, make_attempt):
    ruling = make_attempt(outcome="unsure").rulings.create(decision="right")
    assert scheduling.refresh(learner, reference.word).success_days == 1
    ruling.undone_at = timezone.now()
    ruling.save()
    assert scheduling.refresh(learner, reference.word) is None
    make_attempt().rulings.create(decision="sound_wrong")
    assert scheduling.refresh(learner, reference.word).success_days == 0


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(st.tuples(st.integers(0, 2000), st.sampled_from(Grade)), min_size=1))
def test_a_success_is_never_due_sooner_than_a_miss(entries):
    start = datetime(2026, 1, 1, tzinfo=UTC)
    log = sorted(((start + timedelta(hours=h), r) for h, r in entries), key=lambda entry: entry[0])
    later = log[-1][0] + timedelta(days=2)
    hit, miss = (scheduling.replay([*log, (later, r)]) for r in (Grade.SUCCESS, Grade.MISS))
    assert hit.card.due >= miss.card.due > later
    days = {time.date() for time, result in log if result is Grade.SUCCESS}
    assert (hit.success_days, miss.success_days) == (len(days) + 1, len(days))
    latest = [*(result is Grade.SUCCESS for _, result in log), False][-6:]
    is_failing = len(latest) >= 4 and sum(latest) < len(latest) / 2
    assert bool(miss.mastered_at) == (len(days) >= 3 and not is_failing)
    assert (miss.states[-1][1] == "needs_help") == is_failing


def more_words(reference, count):
    words = []
    for number in range(count):
        word = reference.word.lesson.words.create(text=f"w{number}", position=number + 1)
        made = word.references.create(speaker=reference.speaker, status=Reference.Status.READY)
        made.takes.create(start=0, end=1)
        words.append(word)
    return words


def test_a_run_is_short_with_reviews_first_and_room_for_new_words(learner, reference, make_attempt):
    words = more_words(reference, 10)
    for age, word in enumerate(words[:7]):
        make_attempt(word=word, created_at=days_ago(30 - age))
        scheduling.refresh(learner, word)
    assert runs.plan(learner) == [*words[:4], reference.word, words[7]]


def test_a_word_matched_today_waits_for_another_day(learner, reference, make_attempt):
    attempt = make_attempt()
    scheduling.refresh(learner, reference.word)
    assert runs.plan(learner) == [] and runs.start(learner) is None
    attempt.created_at = days_ago(1)
    attempt.save()
    scheduling.refresh(learner, reference.word)
    assert runs.plan(learner) == [reference.word]


def test_an_unfinished_run_goes_on_where_it_stopped(learner, reference, make_attempt):
    more_words(reference, 2)
    run = runs.start(learner)
    make_attempt(run=run, outcome="unsure")
    assert (runs.start(learner), runs.next_step(run)) == (run, 1)
    make_attempt(run=run)
    assert runs.next_step(run) == 2
    for word in runs.words_of(run):
        make_attempt(run=run, word=word, outcome="no_match")
    runs.finish(run)
    assert runs.start(learner) != run


def test_chosen_words_replace_those_chosen_before(learner, reference):
    among = [reference.word, *more_words(reference, 2)]
    reference.word.lesson.assignments.all().delete()
    for chosen in (among[1:2], among, []):
        choices.choose(learner, chosen, among=among)
        assert runs.assigned_words(learner) == chosen


def test_the_week_shows_the_days_practised(learner, make_attempt):
    make_attempt(created_at=days_ago(8))
    make_attempt()
    assert [day for day, practised in progress.week(learner) if practised] == [timezone.localdate()]
