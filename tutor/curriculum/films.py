"""One film of a word, used in several of its owner's lessons.

Each lesson gets a reference of its own, with its own file and takes. So whoever has a lesson sees
only that lesson's films, and an export holds them. `copied_from` ties the references together.

A film of the owner goes unasked to the same word wherever that has never had one. Anyone else may
have been filmed for one child alone, so their film is only offered.

New references are pending: the caller queues `tasks.process_reference` for each.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable
from uuid import UUID

from django.db import transaction
from django.db.models import Q, QuerySet

from tutor.accounts.models import User
from tutor.curriculum.models import Lesson, Reference, Take, Word
from tutor.curriculum.models.words import key_fields, same_key


def offered(lesson: Lesson, words: Iterable[Word], *, to: User) -> dict[Word, list[Reference]]:
    """For each of its words, the films in that person's other lessons which it has never had."""
    words = list(words)
    wanted = {word.same_key for word in words}
    others = Word.objects.active().filter(lesson__owner=to).exclude(lesson=lesson)
    rows = others.values_list("pk", *key_fields())
    same = [pk for pk, *named in rows if same_key(*named) in wanted]
    kept = Take.objects.in_use().filter(reference__word__in=same)
    elsewhere = Reference.objects.filter(pk__in=kept.values("reference")).exclude(video="")
    by_word = defaultdict(list)
    # The first reference comes last, so that its takes win over those of a copy.
    for film in sorted(_light(elsewhere), key=lambda film: not film.copied_from_id):
        by_word[film.word.same_key].append(film)
    had = defaultdict(set)
    for film in _light(Reference.objects.recorded().filter(word__lesson=lesson)):
        had[film.word_id].add(_film(film))
    found = {}
    for word in words:
        films = {_film(film): film for film in by_word[word.same_key]}
        if new := [film for key, film in films.items() if key not in had[word.pk]]:
            found[word] = new
    return found


@transaction.atomic
def use(film: Reference, word: Word, *, replaces: Reference | None = None) -> Reference:
    """Give `word` that film, with the takes that were kept of it."""
    whole = Reference.objects.get(pk=film.pk)
    reference = word.references.create(
        copied_from_id=_first(whole),
        speaker_id=whole.speaker_id,
        track=whole.track,
        voice=whole.voice,
        created_at=whole.created_at,
        replaces=replaces,
    )
    Take.objects.bulk_create(
        Take(reference=reference, start=take.start, end=take.end, is_automatic=take.is_automatic)
        for take in whole.takes.filter(retired_at=None)
    )
    return reference


def bring_to(lesson: Lesson, words: list[Word]) -> list[Reference]:
    """Give the owner's own films to those of these words that have never had one."""
    if not lesson.owner:
        return []
    bare = _never_filmed(lesson.words.filter(pk__in=[word.pk for word in words]))
    return [
        use(film, word)
        for word, films in offered(lesson, bare, to=lesson.owner).items()
        for film in films
        if _goes_unasked(film, lesson.owner)
    ]


def spread(film: Reference) -> list[Reference]:
    """Take a new film to wherever the one that it replaces is used, or where there was none."""
    owner, in_use = film.word.lesson.owner, Reference.objects.in_use().contains(film)
    if film.copied_from_id or not (owner and film.video and in_use):
        return []
    made = []
    if film.replaces and film.replaces.speaker_id == film.speaker_id:
        made += [
            use(film, old.word, replaces=old)
            for old in other_uses([film.replaces], by=owner)[film.replaces]
            if old.word.same_key == film.word.same_key
        ]
    if _goes_unasked(film, owner):
        words = Word.objects.active().editable_by(owner).filter(lesson__owner=owner)
        made += [
            use(film, word)
            for word in _never_filmed(words.filter(lesson__archived_at=None))
            if word.same_key == film.word.same_key
        ]
    return made


def other_uses(films: Collection[Reference], *, by: User) -> dict[Reference, list[Reference]]:
    """For each, the same film in the other lessons that this person may change."""
    firsts = [_first(film) for film in films]
    same = Reference.objects.filter(Q(pk__in=firsts) | Q(copied_from__in=firsts))
    uses = list(_light(same.active().filter(word__retired_at=None).editable_by(by)))
    return {
        film: [use for use in uses if _first(use) == _first(film) and use != film] for film in films
    }


def _never_filmed(words: QuerySet[Word]) -> QuerySet[Word]:
    filmed = Reference.objects.recorded().exclude(status=Reference.Status.FAILED)
    return words.exclude(pk__in=filmed.values("word")).select_related("lesson")


def _light(references: QuerySet[Reference]) -> QuerySet[Reference]:
    return references.select_related("word__lesson", "speaker").defer("track", "voice", "opening")


def _first(film: Reference) -> UUID:
    return film.copied_from_id or film.pk


def _film(reference: Reference) -> object:
    """Equal for one film, also in a copy of a whole lesson, which is otherwise independent."""
    return reference.speaker.name, reference.created_at


def _goes_unasked(film: Reference, owner: User) -> bool:
    """No one else sees a lone learner's lessons."""
    return owner.is_learner or film.speaker.name == owner.name
