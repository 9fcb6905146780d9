"""Homework, and runs that change while they are under way."""

from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import formats, timezone

from tests.school import class_of
from tests.tutor.exercising import play, with_clips
from tutor.accounts import enrolment
from tutor.accounts.models import Role, User
from tutor.curriculum import authoring
from tutor.curriculum.models import Lesson
from tutor.practice.models import Session
from tutor.practice.schedule import choices, homework, runs, scheduling
from tutor.reports.learner_figures import LearnerFigures
from tutor.reports.periods import Period

HOME = "/practise/"


def day(offset):
    return timezone.localdate() + timedelta(days=offset)


@pytest.fixture
def give(instructor, lesson):
    return lambda to=None, **fields: authoring.assign(
        lesson, to or class_of(instructor), by=instructor, **fields
    )


@pytest.fixture
def tries(make_attempt, learner, reference):
    def make(count, offset=0, **fields):
        for _ in range(count):
            make_attempt(created_at=timezone.now() + timedelta(days=offset), **fields)
        scheduling.refresh(learner, fields.get("word", reference.word))

    return make


def text(client, address=HOME):
    return " ".join(client.get(address).text.split())


def test_the_learner_sees_the_date_the_amount_and_the_note(client, learner, give, tries):
    give(due_on=day(5), tries=4, days=3, note="Use a <mirror>.\nTen minutes.")
    tries(1)
    client.force_login(learner)
    page = text(client)
    assert formats.date_format(day(5)) in page and "4 tries a day. Practise on 3 days." in page
    assert "Use a &lt;mirror&gt;.<br>Ten minutes." in page and "Today: 1 of 4" in page


def test_a_day_counts_once_it_has_enough_tries_at_home(learner, instructor, give, tries):
    give(starts_on=day(-4), due_on=day(2), tries=2, days=3)
    tries(5, -5)  # before it was set
    tries(2, -4, outcome="no_match")
    tries(1, -3)
    tries(2, -3, outcome="unusable", probability=None, problem="no_face")
    tries(2, -2, session=Session.objects.create(learner=learner, instructor=instructor))
    tries(3, -1)
    [found] = homework.of(learner)
    assert found.tries_by_day == {day(-4): 2, day(-3): 1, day(-1): 3}
    assert (found.days_done, found.left_today, found.state) == (2, 2, "under_way")
    tries(2)
    assert homework.of(learner)[0].state == "done"


def test_homework_past_its_date_can_be_caught_up_for_a_week(client, learner, give, tries):
    give(starts_on=day(-20), due_on=day(-8), days=1)
    client.force_login(learner)
    assert "Homework" not in text(client) and homework.of(learner)[0].state == "missed"
    give(starts_on=day(-20), due_on=day(-7))
    assert "You can still catch up." in text(client)
    tries(1)
    assert homework.of(learner)[0].state == "late"


def test_the_instructor_sees_who_did_it(client, instructor, learner, classmate, give, tries):
    assignment = give(tries=2, days=1)
    tries(2)
    client.force_login(instructor)
    addresses = [
        reverse("practice:homework", args=[assignment.pk]),
        reverse("practice:class_homework", args=[assignment.school_class_id]),
    ]
    before = []
    for address in addresses:
        with CaptureQueriesContext(connection) as queries:
            page = text(client, address)
        before.append(len(queries))
        ana, ben = page.split("<bdi>Ana</bdi>")[1].split("<bdi>Ben</bdi>")
        assert "Done by 1 of 2." in page and "Done" in ana and "Not started" in ben
    enrolment.add_names(assignment.school_class, ["Cy", "Di", "Ed"])
    for address, count in zip(addresses, before, strict=True):
        with CaptureQueriesContext(connection) as queries:
            assert "Done by 1 of 5." in text(client, address)
        assert len(queries) == count


def test_a_learners_own_homework_replaces_the_classs(learner, classmate, give):
    everyones, own = give(tries=20, days=5), give(learner, tries=5, days=2)
    assert [each.assignment for each in homework.of(learner)] == [own]
    assert [each.learner for each in homework.for_each([everyones])[everyones]] == [classmate]


def test_assigning_again_keeps_the_homework(client, instructor, lesson, give):
    assignment = give(due_on=day(3), tries=5, days=2, note="Hello")
    client.force_login(instructor)
    client.post(reverse("curriculum:assign", args=[lesson.pk]), {"to": assignment.school_class_id})
    assignment.refresh_from_db()
    assert (assignment.due_on, assignment.tries, assignment.note) == (day(3), 5, "Hello")


def test_a_later_date_keeps_the_tries_unless_the_last_has_passed(give):
    give(starts_on=day(-3), due_on=day(0))
    assert give(due_on=day(4)).first_day == day(-3)
    give(starts_on=day(-9), due_on=day(-2))
    assert give(due_on=day(4)).first_day == day(0)


def test_an_archived_lesson_is_not_assigned(client, instructor, lesson, learner):
    authoring.set_archived(lesson, True)
    client.force_login(instructor)
    reply = client.post(reverse("curriculum:assign", args=[lesson.pk]), {"to": learner.pk})
    assert "This lesson is archived" in reply.text and not learner.assignments.exists()


@pytest.mark.parametrize(
    ("form", "cause"),
    [
        ({"tries": 5}, "Say on how many days"),
        ({"days": 4, "due_on": 2}, "There are only 3 days"),
        ({"due_on": -1}, "That day has passed"),
        ({"starts_on": 5, "due_on": 2}, "must not be before the first day"),
        ({"activities": []}, "Tick at least one"),
    ],
)
def test_homework_that_cannot_be_done_is_refused(client, instructor, give, form, cause):
    assignment = give()
    client.force_login(instructor)
    dated = {name: day(value) if name.endswith("_on") else value for name, value in form.items()}
    sent = {"activities": ["say"], "note": "Kept", **dated}
    reply = client.post(reverse("practice:homework", args=[assignment.pk]), sent)
    assignment.refresh_from_db()
    assert cause in reply.text and "Kept" in reply.text and not assignment.is_homework


def test_the_sheet_has_a_box_for_each_word_and_day(client, instructor, lesson, give):
    with_clips(lesson, "fish", "moon")
    assignment = give(days=3, note="Hola")
    client.force_login(instructor)
    page = text(client, reverse("practice:homework_sheet", args=[assignment.pk]))
    assert page.count('class="box"') == 6 and "Hola" in page and "fish" in page


def test_the_day_is_not_done_while_homework_wants_tries(client, learner, reference, give, tries):
    give(tries=2, days=2)
    client.force_login(learner)
    for is_done in (False, True):
        run = runs.start(learner)
        assert runs.words_of(run) == [reference.word]
        tries(1, run=run)
        end = client.post(reverse("practice:run_end", args=[run.pk]), follow=True).text
        assert ("All done for today!" in end) == ("All done for today!" in text(client)) == is_done


def test_homework_in_lipreading_counts_answers_only_if_nothing_is_spoken(
    client, learner, lesson, give
):
    with_clips(lesson, "fish", "moon")
    give(tries=10, days=1, activities=["which_word"])
    client.force_login(learner)
    play(client, lesson)
    today = runs.today(learner)
    assert (today.words, len(today.exercises), homework.of(learner)[0].left_today) == ([], 1, 2)
    give(activities=["say", "which_word"])
    assert homework.of(learner)[0].tries == 0


def test_skipping_earns_no_stars_and_leaves_the_run_open(client, learner, lesson, tries):
    fish = with_clips(lesson, "fish")["fish"]
    client.force_login(learner)
    run = runs.start(learner)
    tries(1, run=run)
    tries(1, run=run, word=fish, outcome="unusable", probability=None, problem="no_face")
    end = client.post(reverse("practice:run_end", args=[run.pk]), follow=True).text
    assert "All done" not in end + text(client) and "#finish" not in end
    assert "What you skipped is still waiting" in end
    assert (runs.start(learner), runs.next_step(run)) == (run, 2)


def test_a_new_assignment_joins_a_run_that_has_begun(client, instructor, learner, reference, tries):
    run = runs.start(learner)
    tries(1, run=run, outcome="no_match")
    added = authoring.create_lesson("More", owner=instructor, classes=[class_of(instructor)])
    words = list(with_clips(added, *"abcdefgh").values())
    client.force_login(learner)
    assert "New work has joined" in text(client)
    assert runs.start(learner) == run
    assert runs.today(learner).words == [reference.word, *words[:6]]
    added.assignments.all().delete()
    assert runs.today(learner).words == [reference.word]


def test_new_work_after_a_finished_run_is_not_all_done(instructor, learner, lesson, tries):
    run = runs.start(learner)
    tries(1, run=run)
    runs.finish(run)
    assert runs.today(learner).is_done
    with_clips(lesson, "fish")
    assert not runs.today(learner).is_done


def test_chosen_words_take_the_place_of_untried_starters(db):
    lone = User.objects.create(name="Lou", username="lou", role=Role.LONE_LEARNER)
    words = list(
        with_clips(Lesson.objects.create(title="S", starter_key="s"), *"abcdefgh").values()
    )
    runs.start(lone)
    for chosen in (words[7:], [words[0], words[7]], words[:1]):
        choices.choose(lone, chosen, among=words)
        today = runs.today(lone)
        assert today.is_under_way and set(today.words) == set(chosen)


def test_a_daily_assignment_comes_each_day_though_it_is_learned(learner, reference, give, tries):
    for offset in (-3, -2, -1):
        tries(1, offset)
    assert runs.plan(learner) == []
    give(is_daily=True)
    assert runs.plan(learner) == [reference.word]
    tries(1)
    assert runs.plan(learner) == []


def test_a_lone_learner_chooses_an_exercise_with_no_words_to_say(client, db):
    lone = User.objects.create(name="Lou", username="lou", role=Role.LONE_LEARNER)
    starter = Lesson.objects.create(title="S", starter_key="s")
    with_clips(starter, "fish", "moon")
    client.force_login(lone)
    client.post(reverse("practice:choose"), {"exercises": f"which_word {starter.pk}"})
    today = runs.today(lone)
    assert (today.words, [each.kind for each in today.exercises]) == ([], ["which_word"])
    assert f'value="which_word {starter.pk}" checked' in text(client, reverse("practice:choose"))


def test_an_exercise_with_nothing_to_ask_is_pointed_out(client, instructor, lesson, give):
    with_clips(lesson, "pat", "bat")
    page = reverse("practice:homework", args=[give(activities=["which_word"]).pk])
    client.force_login(instructor)
    assert "may have nothing to ask" in text(client, page)
    with_clips(lesson, "moon")
    assert "may have nothing to ask" not in text(client, page)


@pytest.mark.parametrize("way", ["assign", "form"])
def test_homework_that_is_set_again_keeps_its_earlier_line_in_the_report(
    client, learner, instructor, give, tries, way
):
    assignment = give(starts_on=day(-6), due_on=day(-2), tries=1, days=3)
    tries(1, -5), tries(1, -3), tries(1)
    if way == "assign":
        give(due_on=day(5), days=4)
    else:
        client.force_login(instructor)
        sent = {"activities": assignment.to_do, "tries": 1, "days": 4, "due_on": day(5)}
        client.post(reverse("practice:homework", args=[assignment.pk]), sent)
    give(due_on=day(6))  # it is still running, so it is the same homework

    def lines(first, last):
        found = LearnerFigures(learner, Period(day(first), day(last))).homework
        return [(each.days_done, each.days_wanted) for each in found]

    assert lines(-7, 0) == [(2, 3), (1, 4)]
    assert lines(-7, -1) == [(2, 3)]
    assert [each.days_wanted for each in homework.of(learner)] == [4]


def test_a_new_pupils_report_lacks_homework_that_was_due_before_they_came(learner, classmate, give):
    give(starts_on=day(-9), due_on=day(-4), days=3)
    classmate.created_at -= timedelta(days=20)
    assert [len(homework.on_record(each)) for each in (learner, classmate)] == [0, 1]


def test_lipreading_counts_for_homework_in_whichever_lesson_it_was_done(
    client, learner, instructor, lesson, give
):
    other = authoring.create_lesson("Other", owner=instructor, classes=[class_of(instructor)])
    for each in (lesson, other):
        with_clips(each, "fish", "moon")
    give(activities=["which_word"], tries=8, days=1)
    client.force_login(learner)
    play(client, other)
    assert homework.of(learner)[0].tries == 8
