"""Making and changing lessons, words and references."""

from collections.abc import Iterable
from functools import partial
from typing import Any
from uuid import UUID, uuid4, uuid5

from django.core.exceptions import ValidationError
from django.core.files import File
from django.db import transaction
from django.db.models import Max, Q
from django.dispatch import Signal
from django.utils import timezone
from django.utils.translation import gettext as _

from tutor.accounts.models import Class, User
from tutor.analysis import phonetics, problems
from tutor.bank import words as bank
from tutor.curriculum import films, imagining, naming, replacing, tasks
from tutor.curriculum.models import Assignment, Lesson, Reference, Speaker, Word
from tutor.curriculum.models.words import SameKey
from tutor.media import files

MOST_WORDS = 500
# Words have another text, sounds or language. `was` has each one's former `same_key`, by its id.
rewritten = Signal()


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
    assignment.change(assigned_by=by, **given)
    assignment.refresh_from_db()
    return assignment


@transaction.atomic
def update_lesson(lesson: Lesson, **fields: object) -> None:
    was, keys = lesson.language, {word.pk: word.same_key for word in lesson.words.all()}
    Lesson.objects.filter(pk=lesson.pk).update(**fields)
    lesson.refresh_from_db()
    if lesson.language != was:
        _follow_rewriting(keys)
        make_ready(lesson)
        tasks.note_change(lesson.pk)


def set_archived(lesson: Lesson, archived: bool) -> None:
    lesson.archived_at = timezone.now() if archived else None
    lesson.save(update_fields=["archived_at"])


@transaction.atomic
def add_words(lesson: Lesson, texts: Iterable[str], *, from_video: bool = False) -> list[Word]:
    """The word for each text, added at the end unless the lesson has it in any letter case.

    They are ready to practise once the transaction has ended. Sounds may follow a text between
    slashes, or stand there alone: "Siobhan /shuh-VAWN/", "/f/".
    """
    Lesson.objects.select_for_update(no_key=True).only("pk").get(pk=lesson.pk)  # uploads overlap
    known = _words_of(lesson)
    position = lesson.words.aggregate(last=Max("position", default=-1))["last"]
    words = []
    for typed in texts:
        text, sounds = phonetics.parted(typed, lesson.language)
        if naming.folded(text) not in known:
            _require_room(known)
            position += 1
            known[naming.folded(text)] = lesson.words.create(
                text=text,
                position=position,
                given_sounds=sounds or _pictured_sounds(text, lesson.language),
                is_provisional=from_video,
            )
        words.append(word := known[naming.folded(text)])
        if sounds and sounds != word.given_sounds:
            was, word.given_sounds = word.same_key, sounds
            word.save(update_fields=["given_sounds"])
            _follow_rewriting({word.pk: was})
    if not from_video:
        lesson.words.filter(pk__in=[word.pk for word in words]).update(is_provisional=False)
        for reference in films.bring_to(lesson, words):
            transaction.on_commit(partial(tasks.process_reference, reference.pk))
        make_ready(lesson)
    return words


def make_ready(lesson: Lesson) -> None:
    """Call this in the transaction that adds or changes words.

    When it ends, the words with no video are imagined, and then all are compared in a job.
    """
    words = imagining.waiting().filter(lesson=lesson)
    transaction.on_commit(partial(imagining.now, words))
    if phonetics.has_sounds(lesson.language):
        tasks.note_change(lesson.pk)


def _follow_rewriting(was: dict[UUID, SameKey]) -> None:
    imagining.forget(Word.objects.filter(pk__in=was))
    rewritten.send(Word, was=was)


def _words_of(lesson: Lesson) -> dict[str, Word]:
    return {naming.folded(word.text): word for word in lesson.words.filter(retired_at=None)}


def _require_room(known: dict[str, Word]) -> None:
    if len(known) >= MOST_WORDS:
        raise ValidationError(_("A lesson holds at most %d words.") % MOST_WORDS)


def _pictured_sounds(text: str, language: str) -> str:
    """The bank's sounds where they are not the dictionary's first, as for the "wind" that blows."""
    entry = bank.find(text, language)
    if not entry or entry.sounds == phonetics.symbols(text, language):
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
    given_sounds: str | None = None,
    given_emoji: str | None = None,
    picture: File | None = None,
    sign_clip: File | None = None,
    remove_picture: bool = False,
    remove_sign_clip: bool = False,
) -> None:
    word.refresh_from_db()  # a job may have finished its clip since the form was sent
    was, key = word.spoken, word.same_key
    word.text, word.tip, word.is_provisional = text, tip, False
    word.given_sounds = word.given_sounds if given_sounds is None else given_sounds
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
    if word.spoken != was:
        _follow_rewriting({word.pk: key})
        make_ready(word.lesson)


@transaction.atomic
def retire_word(word: Word) -> None:
    Word.objects.filter(pk=word.pk).update(retired_at=timezone.now())
    tasks.note_change(word.lesson_id)


@transaction.atomic
def restore_word(word: Word) -> None:
    """Raises ValidationError if the lesson is full, or has a word with that text again."""
    known = {text: other for text, other in _words_of(word.lesson).items() if other != word}
    if naming.folded(word.text) in known:
        raise ValidationError(_("This lesson has that word already."))
    _require_room(known)
    Word.objects.filter(pk=word.pk).update(retired_at=None, is_provisional=False)
    tasks.note_change(word.lesson_id)


@transaction.atomic
def add_picture(lesson: Lesson, *, text: str, picture: File) -> Word:
    """For the word `text`, which is added if it is new."""
    [word] = add_words(lesson, [text])
    files.delete_on_commit(word.picture)
    word.picture.save(str(picture.name), picture, save=False)
    word.save(update_fields=["picture"])
    return word


def add_reference(
    lesson: Lesson,
    *,
    text: str,
    video: File,
    speaker_name: str,
    author: User,
    key: UUID | None = None,
    replaces: UUID | None = None,
    is_retake: bool = False,
) -> Reference:
    """Queue `video` as a reference for the word `text`, adding the word if it is new.

    A retake replaces one of its speaker's videos. A second upload with the same `key` adds nothing.
    """
    reference = Reference(pk=uuid5(lesson.pk, str(key or uuid4())))
    if earlier := Reference.objects.filter(pk=reference.pk).first():
        return earlier
    reference.upload.save("upload", video, save=False)  # slow, so before the database is locked
    try:
        with transaction.atomic():
            [reference.word] = add_words(lesson, [text], from_video=True)
            reference.speaker = speaker_named(speaker_name, owner=lesson.owner or author)
            if replaces:
                reference.replaces = replacing.standing_for(replaces, reference.word)
            elif is_retake:
                reference.replaces = replacing.retaken(reference.word, reference.speaker)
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
