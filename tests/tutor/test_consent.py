"""What is kept and served follows consent at once, and nothing is deleted unasked."""

import av
import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.urls import reverse

from tests import voices
from tests.school import class_of, paste_names
from tests.tutor.test_privacy import consent, days, kept, withdraw
from tutor.accounts import enrolment, keeping
from tutor.accounts.models import Class, Consent, Role, User
from tutor.practice import tasks
from tutor.practice.attempts import retention
from tutor.practice.models import Attempt

YES = {"confirmed": "yes"}


@pytest.fixture
def robins(client, instructor):
    client.force_login(instructor)
    return class_of(instructor)


def allowed(learner):
    return keeping.allowed(User.objects.get(pk=learner.pk))


def is_served(client, attempt):
    return client.get(reverse("practice:attempt_video", args=[attempt.pk])).status_code == 200


def is_stored(attempt):
    return default_storage.exists(attempt.video.name)


def about(client, learner):
    return client.get(reverse("privacy:learner", args=[learner.pk])).text


@pytest.mark.parametrize("microphone", [False, True])
def test_one_tick_records_consent_for_the_names_added(client, robins, instructor, microphone):
    Class.objects.update(counts="voice" if microphone else "lips")
    paste_names(client, robins, "Cy")
    paste_names(client, robins, "Cy\nDi", has_consent="on")
    password = dict.fromkeys(["password1", "password2"], "purple-walrus-42")
    ed = {"name": "Ed", "username": "ed", "has_consent": "on", **password}
    client.post(reverse("accounts:add_learner", args=[robins.pk]), ed)
    cy, di, ed = map(keeping.allowed, robins.learners.all())
    assert cy.practice and cy.microphone == microphone and not (cy.new_video or cy.new_sound)
    assert di == ed and di.new_video and di.new_sound == microphone
    assert {record.recorded_by for record in Consent.objects.all()} == {instructor}


def test_a_lone_learner_needs_no_record(db):
    lone = User.objects.create(name="L", username="l", role=Role.LONE_LEARNER, counts="voice")
    assert allowed(lone).new_video and allowed(lone).new_sound


def test_videos_from_before_consent_was_needed_stay_and_the_instructor_is_asked(
    client, robins, learner, classmate, filmed
):
    Consent.objects.all().delete()
    attempt, page = filmed(1), reverse("privacy:class", args=[robins.pk])
    assert kept(attempt) == [True] and is_served(client, attempt)
    asked = client.get(reverse("accounts:classes")).text
    assert "2 learners need consent" in asked and page in asked
    client.post(page, {"learners": [learner.pk]})
    assert allowed(learner).new_video and not allowed(classmate).new_video
    client.post(reverse("privacy:keep_video", args=[classmate.pk]))
    assert page not in client.get(reverse("accounts:classes")).text


def test_a_parent_who_never_agreed_can_still_say_no(client, robins, learner, filmed):
    Consent.objects.all().delete(), Class.objects.update(counts="voice")
    attempt, refuse = filmed(1), reverse("privacy:refuse", args=[learner.pk])
    client.post(refuse, {"purpose": "microphone"} | YES)
    assert not allowed(learner).microphone and is_served(client, attempt)
    assert "1 video will be deleted" in client.post(refuse, {"purpose": "recording"}).text
    client.post(refuse, {"purpose": "recording"} | YES)
    assert not allowed(learner).practice and not is_stored(attempt)


def test_a_whole_class_tick_never_overrides_a_withdrawal(client, robins, learner):
    withdraw(client, learner, "recording")
    client.post(reverse("privacy:class", args=[robins.pk]), {"learners": [learner.pk]})
    assert not allowed(learner).practice


def test_a_learner_who_leaves_a_class_that_keeps_no_video_still_keeps_none(
    client, robins, instructor, learner
):
    Class.objects.update(keeps_video=False)
    wrens = enrolment.create_class(Class(name="Wrens"), instructor=instructor)
    move = reverse("privacy:move", args=[robins.pk, learner.pk])
    assert "still keeps no video" in client.post(move, {"target": wrens.pk}, follow=True).text
    assert list(learner.classes.all()) == [wrens] and not allowed(learner).new_video


@pytest.fixture(params=["class", "learner", "move", "withdrawal"])
def turning_off(request, robins, instructor, learner):
    """Each way to stop keeping Ana's video, as an address and a form."""
    owls = enrolment.create_class(Class(name="Owls", keeps_video=False), instructor=instructor)
    record = learner.consents.get(purpose="recording")
    return {
        "class": (reverse("privacy:class_video", args=[robins.pk]), {}),
        "learner": (reverse("privacy:keep_video", args=[learner.pk]), {}),
        "move": (reverse("privacy:move", args=[robins.pk, learner.pk]), {"target": owls.pk}),
        "withdrawal": (reverse("privacy:withdraw", args=[learner.pk, record.pk]), {}),
    }[request.param]


def test_turning_video_off_says_what_will_go_asks_and_then_acts_at_once(
    client, learner, filmed, turning_off
):
    attempts, (address, form) = [filmed(1), filmed(2, is_pinned=True)], turning_off
    question = client.post(address, form).text
    assert "2 videos will be deleted" in question and "1 of them is pinned" in question
    assert kept(*attempts) == [True, True] and allowed(learner).new_video
    assert client.post(address, form | YES).status_code == 302
    assert not any(map(is_stored, attempts)) and not allowed(learner).new_video


def test_videos_that_wait_to_be_deleted_are_not_served_and_do_not_come_back(
    client, robins, learner, filmed, monkeypatch
):
    attempt, switch = filmed(1), reverse("privacy:class_video", args=[robins.pk])
    with monkeypatch.context() as busy:
        busy.setattr(retention, "delete_videos", lambda _: None)
        client.post(switch, YES)
        assert is_stored(attempt) and not is_served(client, attempt)
        client.post(switch, {"keep": ""})
    assert not is_served(client, attempt) and kept(attempt) == [False]


def test_a_video_that_was_stored_as_video_was_turned_off_is_not_served(client, robins, filmed):
    Class.objects.update(keeps_video=False)
    assert not is_served(client, filmed(1))
    late = filmed(0, upload=ContentFile(b"take", name="upload"))
    tasks.make_replay.call_local(late.pk)
    assert not default_storage.exists(late.upload.name)


def test_a_video_past_its_day_is_not_served(client, robins, filmed):
    assert is_served(client, filmed(29)) and not is_served(client, filmed(31))


def test_saving_a_page_that_was_open_before_does_not_turn_video_back_on(client, robins, learner):
    Class.objects.update(keeps_video=False), User.objects.update(keeps_video=False)
    stale = {"name": "New", "keeps_video": "on"}
    client.post(reverse("accounts:class_settings", args=[robins.pk]), stale)
    client.post(reverse("accounts:learner", args=[robins.pk, learner.pk]), stale)
    assert not Class.objects.get(name="New").keeps_video
    assert not User.objects.get(name="New").keeps_video


def test_a_learner_who_may_not_practise_is_shown_as_such(client, robins, learner, reference):
    withdraw(client, learner, "recording")
    assert "class keeps no video" not in about(client, learner)
    for name, subject in [
        *[("privacy:learner", learner), ("reports:learner", learner)],
        *[("accounts:class", robins), ("reports:class", robins)],
    ]:
        assert "May not practise" in client.get(reverse(name, args=[subject.pk])).text, name
    client.force_login(learner)
    page = client.get(reverse("practice:word", args=[reference.word_id]), follow=True)
    assert "Practice is off" in page.text and reverse("practice:run_start") not in page.text


def test_withdrawing_the_voice_removes_the_sound_and_no_video(
    client, robins, learner, filmed, footage, tmp_path, monkeypatch
):
    take = voices.dubbed(footage("a.mp4"), voices.mama(), tmp_path / "take.mp4")
    heard = filmed(1, take.read_bytes(), voice="heard")
    silent = filmed(2, is_pinned=True)
    record = learner.consents.get(purpose="microphone")
    address = reverse("privacy:withdraw", args=[learner.pk, record.pk])
    question = client.post(address).text
    assert "The sound of 1 video" in question and "will be deleted." not in question
    with monkeypatch.context() as busy:
        busy.setattr(tasks, "make_replay", lambda _: None)
        client.post(address, YES)
    assert not is_served(client, heard) and is_served(client, silent)
    consent(client, learner, "microphone")
    tasks.resume()
    with Attempt.objects.get(pk=heard.pk).video.open() as file, av.open(file) as video:
        assert [stream.type for stream in video.streams] == ["video"]
    assert is_served(client, heard) and kept(silent) == [True]


@pytest.mark.parametrize("how", ["unpin", "withdraw"])
def test_ending_the_long_keeping_of_an_old_video_asks_first(client, robins, learner, filmed, how):
    learner.consents.create(purpose="keep_for_term", ends_on=days(60).date())
    filmed(50)
    pinned = filmed(40, is_pinned=True)
    retention.reschedule(learner)
    record = learner.consents.get(purpose="keep_for_term")
    if how == "unpin":
        address, form = reverse("privacy:pin", args=[pinned.pk]), {"unpin": ""}
    else:
        address, form = reverse("privacy:withdraw", args=[learner.pk, record.pk]), {}
    asked = client.post(address, form, follow=True).text
    assert "will be deleted" in asked and kept(pinned) == [True]
    if how == "unpin":  # on the review page itself, whose script can show nothing else
        assert 'id="pin"' in asked and "<details open><summary>Unpin" in asked
    client.post(address, form | YES)
    assert not is_stored(pinned)


@pytest.mark.parametrize("own_choice", ["", "lips"])
def test_a_move_that_turns_the_microphone_on_asks_first(
    client, robins, instructor, learner, own_choice
):
    User.objects.filter(pk=learner.pk).update(counts=own_choice)
    wrens = enrolment.create_class(Class(name="Wrens", counts="sound"), instructor=instructor)
    address, form = reverse("privacy:move", args=[robins.pk, learner.pk]), {"target": wrens.pk}
    page = client.post(address, form)
    assert not allowed(learner).microphone
    if not own_choice:
        assert "That class uses the microphone" in page.text
        client.post(address, form | YES)
    assert learner.classes.get() == wrens and allowed(learner).microphone == (not own_choice)
