"""Making and changing lessons, words and references."""

from collections.abc import Iterable
from functools import partial
from typing import Any
from uuid import UUID, uuid4, uuid5

from django.core.exceptions import ValidationError
from django.core.files import File
from django.db import transaction
from django.db.models import Max, Q
from django.utils import timezone
from django.utils.translation import gettext as _

from tutor.accounts.models import Class, User
from tutor.analysis import phonetics, problems
from tutor.bank import words as bank
from tutor.curriculum import films, tasks
from tutor.curriculum.models import Assignment, Lesson, Reference, Speaker, Word
from tutor.media import files

MOST_WORDS = 500


@transaction.atomic
def create_lesson(
    title: str, *, owner: User, classes: Iterable[Class] = (), **fields: object
) -> Lesson:
    """It is assigned to `classes`, or by a lone learner to themselves."""
    lesson = Lesson.objects.create(title=title, owner=owner, **fields)
    if owner.is_learner:
        assign(lesson, owner, by=owner)
    for school_class in classes:
        assign(lesson, school_class, by=owner)
    return lesson


def may_assign(lesson: Lesson, to: Class | User) -> bool:
    """Not if that would take the lesson from its owner, or from all who may now change it."""
    classes = [to] if isinstance(to, Class) else to.classes.all()
    theirs = set(User.objects.filter(taught_classes__in=classes))
    editors = set(editors_of(lesson))
    if lesson.owner in editors:
        return lesson.owner in theirs
    return not editors or bool(editors & theirs)


def editors_of(lesson: Lesson) -> list[User]:
    near = User.objects.active().filter(
        Q(pk=lesson.owner_id)
        | Q(pk__in=lesson.assignments.values("school_class__instructors"))
        | Q(pk__in=lesson.assignments.values("learner__classes__instructors"))
    )
    return [user for user in near if Lesson.objects.editable_by(user).contains(lesson)]


@transaction.atomic
def assign(lesson: Lesson, to: Class | User, *, by: User, **homework: Any) -> Assignment:
    """`homework` holds fields of the assignment. One that is left out or None stays as it was.

    A new due date after the last has passed starts the count of tries afresh.
    """
    assignment, _is_new = Assignment.objects.get_or_create(
        lesson=lesson,
        school_class=to if isinstance(to, Class) else None,
        learner=to if isinstance(to, User) else None,
    )
    given = {name: value for name, value in homework.items() if value is not None}
    if given.get("due_on", assignment.due_on) != assignment.due_on or not assignment.is_homework:
        given.setdefault("starts_on", assignment.start_of_new_homework if given else None)
    Assignment.objects.filter(pk=assignment.pk).update(assigned_by=by, **given)
    assignment.refresh_from_db()
    return assignment


def set_archived(lesson: Lesson, archived: bool) -> None:
    lesson.archived_at = timezone.now() if archived else None
    lesson.save(update_fields=["archived_at"])


@transaction.atomic
def add_words(lesson: Lesson, texts: Iterable[str], *, reuse_films: bool = True) -> list[Word]:
    """The word for each text, added at the end unless the lesson has it in any letter case."""
    Lesson.objects.select_for_update(no_key=True).only("pk").get(pk=lesson.pk)  # uploads overlap
    known = {word.text.casefold(): word for word in lesson.words.filter(retired_at=None)}
    position = lesson.words.aggregate(last=Max("position", default=-1))["last"]
    words = []
    for text in texts:
        if text.casefold() not in known:
            if len(known) >= MOST_WORDS:
                raise ValidationError(_("A lesson holds at most %d words.") % MOST_WORDS)
            position += 1
            known[text.casefold()] = lesson.words.create(
                text=text, position=position, given_sounds=_pictured_sounds(text, lesson.language)
            )
        words.append(known[text.casefold()])
    for reference in films.bring_to(lesson, words) if reuse_films else []:
        transaction.on_commit(partial(tasks.process_reference, reference.pk))
    return words


def _pictured_sounds(text: str, language: str) -> str:
    """The bank's sounds where they are not the dictionary's first, as for the "wind" that blows."""
    entry = bank.find(text, language)
    if not entry or entry.sounds == tuple(s.symbol for s in phonetics.sounds(text, language)):
        return ""
    return " ".join(entry.sounds)


def place_of(word: Word) -> int:
    """Counted from 1."""
    return list(word.lesson.words.filter(retired_at=None)).index(word) + 1


@transaction.atomic
def move_word(word: Word, place: int) -> None:
    words = list(word.lesson.words.filter(retired_at=None).exclude(pk=word.pk))
    words.insert(max(place - 1, 0), word)
    for position, each in enumerate(words):
        each.position = position
    Word.objects.bulk_update(words, ["position"])


@transaction.atomic
def update_word(
    word: Word,
    *,
    text: str,
    tip: str,
    place: int,
    given_emoji: str | None = None,
    picture: File | None = None,
    sign_clip: File | None = None,
    remove_picture: bool = False,
    remove_sign_clip: bool = False,
) -> None:
    word.refresh_from_db()  # a job may have finished its clip since the form was sent
    word.text, word.tip = text, tip
    word.given_emoji = given_emoji
    if picture or remove_picture:
        files.delete_on_commit(word.picture)
        word.picture = picture or ""
    if sign_clip or remove_sign_clip:
        files.delete_on_commit(word.sign_upload)
        word.sign_upload, word.sign_problem = sign_clip or "", ""
        transaction.on_commit(partial(tasks.process_sign_clip, word.pk))
    if remove_sign_clip:
        files.delete_on_commit(word.sign_clip)
        word.sign_clip = ""
    word.save()
    move_word(word, place)


@transaction.atomic
def retire_word(word: Word) -> None:
    Word.objects.filter(pk=word.pk).update(retired_at=timezone.now())
    tasks.note_change(word.lesson_id)


@transaction.atomic
def restore_word(word: Word) -> bool:
    """False if the lesson has a word with that text again."""
    if word.lesson.words.filter(retired_at=None, text=word.text).exists():
        return False
    Word.objects.filter(pk=word.pk).update(retired_at=None)
    tasks.note_change(word.lesson_id)
    return True


def add_reference(
    lesson: Lesson,
    *,
    text: str,
    video: File,
    speaker_name: str,
    author: User,
    key: UUID | None = None,
    replaces: UUID | None = None,
) -> Reference:
    """Queue `video` as a reference for the word `text`, adding the word if it is new.

    A second upload with the same `key` adds nothing.
    """
    reference = Reference(pk=uuid5(lesson.pk, str(key or uuid4())))
    if earlier := Reference.objects.filter(pk=reference.pk).first():
        return earlier
    reference.upload.save("upload", video, save=False)  # slow, so before the database is locked
    try:
        with transaction.atomic():
            [reference.word] = add_words(lesson, [text], reuse_films=False)
            reference.speaker = speaker_named(speaker_name, owner=lesson.owner or author)
            if replaces:
                reference.replaces = reference.word.references.filter(pk=replaces).first()
            reference.save(force_insert=True)
    except Exception:
        reference.upload.delete(save=False)
        raise
    transaction.on_commit(partial(tasks.process_reference, reference.pk))
    return reference


def speaker_named(name: str, *, owner: User) -> Speaker:
    return Speaker.objects.get_or_create(owner=owner, name=name)[0]


@transaction.atomic
def set_retired(reference: Reference, retired: bool) -> None:
    """Its video and track stay, for the attempts that were made against it."""
    Reference.objects.filter(pk=reference.pk).update(retired_at=timezone.now() if retired else None)
    tasks.note_change(reference.word.lesson_id)


def check_again(word: Word) -> None:
    """Queue the word's uploads that failed through no fault of their own."""
    failed = word.references.active().filter(problem__in=problems.NOT_THE_VIDEOS)
    failed.exclude(upload="", track=b"").update(
        status=Reference.Status.PENDING, problem="", progress=0
    )
    Word.objects.filter(pk=word.pk).exclude(sign_upload="").update(sign_problem="")
    tasks.queue(word.lesson)
