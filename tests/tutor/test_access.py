import pytest
from django.core.files.base import ContentFile
from django.urls import reverse
from django.utils import timezone

from tests.school import class_of
from tutor.curriculum.models import Lesson


@pytest.mark.parametrize(
    ("who", "expected"),
    [
        ("instructor", [200, 200, 200, 200, 200, 200]),
        ("learner", [200, 404, 200, 200, 403, 403]),
        ("classmate", [404, 404, 200, 200, 403, 403]),
        ("outsider", [404, 404, 404, 404, 404, 200]),
        (None, [302] * 6),
    ],
)
def test_people_see_only_what_is_theirs(request, client, make_attempt, reference, who, expected):
    attempt = make_attempt(video=ContentFile(b"video", name="video.mp4"))
    urls = [
        reverse("practice:attempt_video", args=[attempt.pk]),
        reverse("reports:learner", args=[attempt.learner_id]),
        reverse("curriculum:reference_video", args=[reference.pk]),
        reverse("practice:word", args=[reference.word_id]),
        reverse("curriculum:lesson", args=[reference.word.lesson_id]),
        reverse("accounts:classes"),
    ]
    if who:
        client.force_login(request.getfixturevalue(who))
    assert [client.get(url).status_code for url in urls] == expected


def test_a_co_instructor_edits_the_class_lessons_but_not_starters(lesson, instructor, outsider):
    starter = Lesson.objects.create(title="Numbers", starter_key="numbers")
    school_class = class_of(instructor)
    school_class.assignments.create(lesson=starter)
    school_class.instructors.add(outsider)
    assert list(Lesson.objects.editable_by(outsider)) == [lesson]
    assert list(Lesson.objects.visible_to(outsider)) == [lesson, starter]


def test_archiving_ends_a_session(client, learner):
    client.force_login(learner)
    learner.archived_at = timezone.now()
    learner.save()
    assert client.get(reverse("practice:words")).url.startswith(reverse("accounts:sign_in"))
