"""Every route, tried by everyone. A route that has no rule here fails the first test."""

from copy import deepcopy

import pytest
from django.core.files.base import ContentFile
from django.db import transaction
from django.urls import URLResolver, get_resolver, resolve, reverse

from tests.school import class_of
from tutor.accounts import cards, invitations
from tutor.accounts.models import Role, User
from tutor.goals import probing, setting
from tutor.practice.attempts import replays
from tutor.practice.models import AttemptTrack, Run
from tutor.practice.review import rulings
from tutor.security import certificates
from tutor.urls import websocket_urlpatterns

LEARNERS = {"learner", "classmate"}
INSTRUCTORS = {"instructor", "outsider"}
SIGNED_IN = LEARNERS | INSTRUCTORS | {"lone", "reviewer"}
# Who gets in. The ids in an address are those of `learner`, their class and their instructor.
RULES = [
    (
        SIGNED_IN | {"stranger"},
        """health certificate certificate_pem accounts:sign_in accounts:join accounts:card
        accounts:hello privacy:notice""",
    ),
    (
        SIGNED_IN,
        "home accounts:sign_out accounts:change_password accounts:still_open practice:words",
    ),
    (SIGNED_IN, "practice:sounds practice:sound practice:look"),
    (INSTRUCTORS | {"lone"}, "curriculum:sound_sign"),
    (LEARNERS | {"instructor"}, "curriculum:sound_sign_clip"),
    (LEARNERS | {"lone"}, "practice:progress practice:run_start practice:language"),
    (INSTRUCTORS, "accounts:classes /instructors/invite/"),
    (INSTRUCTORS | {"lone"}, "curriculum:lessons curriculum:import"),
    (INSTRUCTORS | {"lone"}, "curriculum:bank curriculum:bank_pairs"),
    ({"instructor"}, "curriculum:reuse_films curriculum:retire_film"),
    (INSTRUCTORS | {"reviewer"}, "accounts:learners practice:queue"),
    (
        {"instructor"},
        """goals:learner goals:new goals:new_list goals:goal goals:end goals:resume goals:delete
        goals:new_probe goals:probe_goal goals:probe goals:picture goals:repeat_probe
        goals:delete_probe goals:take""",
    ),
    ({"lone"}, "accounts:reviewers accounts:invite_reviewer accounts:remove_reviewer"),
    ({"lone"}, "practice:microphone practice:choose"),
    (
        LEARNERS | {"instructor"},
        """curriculum:picture curriculum:sign_clip curriculum:reference_video practice:word
        curriculum:synthetic_voice
        practice:mouth""",
    ),
    (SIGNED_IN, "practice:exercises"),
    (LEARNERS | {"instructor"}, "practice:exercise"),
    (
        {"learner"},
        "practice:round practice:question practice:question_clip practice:question_media",
    ),
    ({"instructor"}, "practice:homework practice:homework_sheet practice:class_homework"),
    ({"instructor"}, "practice:lesson_exercises reports:class_answers reports:learner_answers"),
    ({"learner", "instructor"}, "practice:attempt_video practice:replay"),
    (
        {"learner"},
        """practice:run_step practice:run_end practice:own_attempt practice:result practice:send
        practice:own_reply""",
    ),
    (
        {"instructor"},
        """accounts:class accounts:add_names accounts:read_roster accounts:add_learner
        accounts:check_list
        accounts:class_settings accounts:archive_class accounts:cards accounts:add_instructor
        accounts:invite_instructor accounts:remove_instructor accounts:learner
        accounts:learner_card accounts:archive_learner accounts:reset_access
        accounts:set_password
        curriculum:lesson curriculum:rename curriculum:archive curriculum:assign curriculum:copy
        curriculum:export curriculum:add_words curriculum:prompter curriculum:upload
        curriculum:match_files
        curriculum:unassign curriculum:word curriculum:move_word curriculum:retire_word
        curriculum:retire_reference curriculum:add_take curriculum:edit_take curriculum:check_again
        practice:review practice:undo practice:approved practice:session_start
        practice:session practice:session_step practice:session_score practice:session_camera
        practice:session_notes practice:session_end
        practice:retire_take practice:signed_reply practice:matched practice:retire_matched
        reports:class reports:class_summary reports:class_log reports:learner reports:attempts
        reports:comment
        reports:printable reports:learner_log reports:class_sounds reports:learner_sounds
        privacy:learner privacy:keep_video privacy:withdraw privacy:export privacy:erase
        privacy:pin privacy:move privacy:class privacy:class_video privacy:refuse""",
    ),
]
ALLOWED = {name: people for people, names in RULES for name in names.split()}
# These answer only a form. All others give a page or a file to those who get in.
BUTTONS = """accounts:sign_out accounts:archive_class accounts:remove_instructor
    accounts:archive_learner accounts:reset_access accounts:remove_reviewer
    accounts:invite_instructor accounts:invite_reviewer
    curriculum:archive curriculum:copy curriculum:unassign curriculum:move_word
    curriculum:retire_word curriculum:match_files
    curriculum:reuse_films curriculum:retire_film
    curriculum:check_again curriculum:retire_reference curriculum:edit_take curriculum:upload
    practice:run_start practice:send practice:undo practice:retire_take practice:session_start
    practice:session_score practice:session_camera practice:session_notes practice:session_end
    practice:retire_matched practice:language reports:comment
    goals:end goals:resume goals:probe_goal goals:repeat_probe goals:take
    privacy:keep_video privacy:withdraw privacy:refuse
    privacy:pin privacy:move privacy:class_video"""
MARKUP = "<b>=1+1../x"


def routes(patterns=None, prefix=""):
    for entry in get_resolver().url_patterns if patterns is None else patterns:
        if isinstance(entry, URLResolver):
            inner = f"{prefix}{entry.namespace}:" if entry.namespace else prefix
            yield from routes(entry.url_patterns, inner)
        else:
            yield f"{prefix}{entry.name}", list(entry.pattern.converters)


def test_every_route_has_a_rule():
    assert {name for name, _ in routes()} == {name for name in ALLOWED if "/" not in name}
    # test_socket.py and test_open_sockets.py hold the rules for this one. The other refuses all.
    assert [str(route.pattern) for route in websocket_urlpatterns] == ["ws/practice/", ""]


@pytest.fixture
def people(instructor, outsider, learner, classmate):
    lone = User.objects.create(name="Lou", username="lou", role=Role.LONE_LEARNER)
    reviewer = lone.reviewers.create(name="Rev", username="rev", role=Role.REVIEWER)
    return {
        **{"instructor": instructor, "outsider": outsider, "learner": learner},
        **{"classmate": classmate, "lone": lone, "reviewer": reviewer, "stranger": None},
    }


@pytest.fixture
def addresses(people, instructor, learner, reference, make_attempt, monkeypatch):
    """Each address with those who may use it. Whatever has a name has markup in it."""
    for drawing in ("reference_mouth", "beside_reference", "beside_attempt"):
        monkeypatch.setattr(replays, drawing, lambda *_: {})  # these tracks are placeholders
    certificates.issue(["localhost"])
    word, school_class = reference.word, class_of(instructor)
    word.picture, word.sign_clip = ContentFile(b"12", "a.webp"), ContentFile(b"12", "a.mp4")
    reference.synthetic_voice.save("a.wav", ContentFile(b"12"))
    word.text = word.tip = word.lesson.title = reference.speaker.name = MARKUP
    learner.name = instructor.name = school_class.name = MARKUP
    for named in (word, word.lesson, reference.speaker, learner, instructor, school_class):
        named.save()
    attempt = make_attempt(video=ContentFile(b"video", name="video.mp4"), outcome="unsure")
    AttemptTrack.objects.create(attempt=attempt, data=b"", start=0, end=1)
    ruling = rulings.rule(attempt, "right", instructor=instructor, reply=MARKUP)
    ruling.reply_video.save("reply.mp4", ContentFile(b"reply"))
    unruled = make_attempt(outcome="no_match")
    word.lesson.assignments.update(note=MARKUP, tries=1, days=1)
    round_ = learner.rounds.create(lesson=word.lesson, kind="which_word", length=1)
    question = round_.questions.create(
        number=1, word=word, offered=[], reference=reference, level=1
    )
    question.answers.create(mark="wrong", senses="lips", given=MARKUP)
    goal = setting.create(learner, by=instructor, name=MARKUP, words=[MARKUP])
    ids = {
        "kind": "which_word",
        "round_id": round_.pk,
        "question_id": question.pk,
        "class_id": school_class.pk,
        "learner_id": learner.pk,
        "user_id": instructor.pk,
        "lesson_id": word.lesson_id,
        "assignment_id": word.lesson.assignments.get().pk,
        "word_id": word.pk,
        "reference_id": reference.pk,
        "take_id": reference.takes.get().pk,
        "attempt_id": attempt.pk,
        "earlier_id": attempt.pk,
        "ruling_id": ruling.pk,
        "run_id": Run.objects.create(learner=learner, word_ids=[str(word.pk)]).pk,
        "session_id": learner.sessions.create(instructor=instructor, notes=MARKUP).pk,
        "goal_id": goal.pk,
        "probe_id": probing.start_for(goal).pk,
        "number": 1,
        "symbol": "M",
        "sign_id": instructor.sound_signs.create(symbol="M", sign_clip=word.sign_clip.name).pk,
        "consent_id": learner.consents.create(purpose="keep_for_term", given_by=MARKUP).pk,
        "token": invitations.invite(Role.INSTRUCTOR, by=instructor),
        "code": cards.codes([learner])[learner],
    }
    special = {
        "accounts:remove_reviewer": {"user_id": people["reviewer"].pk},
        "practice:retire_take": {"take_id": ruling.approved_take.pk},
        "practice:send": {"attempt_id": unruled.pk},
    }
    found = {}
    for name, keys in routes():
        address = reverse(name, kwargs={key: (ids | special.get(name, {}))[key] for key in keys})
        found[address] = ALLOWED.get(address) or ALLOWED[name]
    return found


def replies(client, address):
    """To a page request, a Range request and a form. What each changes is undone."""
    for method, headers in [("get", {}), ("get", {"Range": "bytes=0-1"}), ("post", {})]:
        with transaction.atomic():
            cookies = deepcopy(client.cookies)
            reply = getattr(client, method)(address, headers=headers)
            client.cookies = cookies
            transaction.set_rollback(True)
        yield reply


def is_served(address, page, part, form):
    """An empty form may be shown again, be followed by another page, or be called bad."""
    name = resolve(address).view_name
    if name in BUTTONS.split():
        is_answered = form.status_code in (200, 204, 302, 400) and not is_refused(form)
        return page.status_code == 405 and is_answered
    if (
        name in ("home", "accounts:hello", "accounts:still_open", "accounts:check_list")
        or "code" in resolve(address).kwargs
    ):
        return page.status_code in (204, 302) and not is_refused(page)
    return page.status_code == 200 and part.status_code in (200, 206) and not is_refused(form)


def is_refused(reply):
    to_sign_in = reply.get("Location", "").startswith(reverse("accounts:sign_in") + "?next=")
    return reply.status_code in (403, 404) or to_sign_in


def is_kept_out(address, page, part, form):
    """A 405 says nothing of who may enter, so the method that the route takes must be refused."""
    if resolve(address).view_name in BUTTONS.split():
        return is_refused(form) and all(is_refused(r) or r.status_code == 405 for r in (page, part))
    return is_refused(page) and is_refused(part) and (is_refused(form) or form.status_code == 405)


@pytest.mark.parametrize("who", sorted(SIGNED_IN | {"stranger"}))
def test_each_person_gets_in_only_where_the_rule_says(client, people, addresses, who):
    if people[who]:
        client.force_login(people[who])
    wrong = []
    for address, allowed in addresses.items():
        answers = list(replies(client, address))
        if not (is_served if who in allowed else is_kept_out)(address, *answers):
            wrong.append((address, [reply.status_code for reply in answers]))
        for reply in answers:
            assert "default-src 'none'" in reply["Content-Security-Policy"], address
            assert "unsafe" not in reply["Content-Security-Policy"], address
            assert "no-store" in reply["Cache-Control"], address
            assert not set("<>/") & set(reply.get("Content-Disposition", "")), address
            if "text/html" in reply["Content-Type"]:
                assert MARKUP not in reply.text, address
    assert not wrong
