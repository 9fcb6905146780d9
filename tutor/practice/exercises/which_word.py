"""Lipreading: choosing each question, and marking its answer."""

import random
from collections import Counter, defaultdict
from dataclasses import dataclass
from statistics import median_high
from uuid import UUID

from tutor.analysis import phonetics
from tutor.curriculum.models import Activity, Reference, Take, Word
from tutor.practice.exercises import likeness
from tutor.practice.exercises.levels import Level, next_level
from tutor.practice.exercises.material import Material, look_of
from tutor.practice.models import Answer, Question, Round

Mark = Answer.Mark

# These are guesses.
QUESTIONS = 8
MOST_CHOICES = 4
REMEMBERED = 300  # answers, from which the level and the words that need work are found
AGAIN_AT_ONCE = 0.25  # never would give the answer away in a lesson of two words
# The sounds beside the gap do not show, so they hide nothing of the word.
CARRIERS = ("Say {} again.", "I said {} today.", "Can you say {}?", "The next one is {}.")


@dataclass(frozen=True)
class _Past:
    word: UUID
    level: int
    is_right: bool


def ask(round_: Round, material: Material, number: int, *, is_typed: bool) -> Question | None:
    """An unsaved question. None if the lips tell no two of the lesson's words apart."""
    chance = random.Random(f"{round_.pk} {number}")
    speakers = _speakers(material)
    pools = _pools(material, speakers)
    if not pools:
        return None
    past = _past(round_)
    level = next_level([(one.level, one.is_right) for one in past], sorted(pools))
    word = chance.choices(pools[level], _needs(pools[level], past))[0]
    is_carried = level == Level.PHRASES and not _is_phrase(word)
    usual, *others = speakers[word.pk]
    shown = chance.choice(others) if others and level >= Level.SPEAKERS else usual
    rivals = pools[Level.TWO_UNLIKE if level == Level.SPEAKERS else level]
    offered = [word, *_foils(word, rivals, material, level, chance)]
    chance.shuffle(offered)
    return Question(
        round=round_,
        number=number,
        word=word,
        level=level,
        offered=[] if is_typed else [str(each.pk) for each in offered],
        reference_id=None if is_carried else shown,
        carrier=chance.choice(CARRIERS) if is_carried else "",
    )


def mark_typed(question: Question, text: str, material: Material) -> Mark:
    """A word that lips cannot tell from the right one is never wrong."""
    word, typed = question.word, _plain(text)
    before, _, after = map(_plain, question.carrier.partition("{}"))
    typed = typed.removeprefix(f"{before} ").removesuffix(f" {after}")
    known = next((each for each in material.words if _plain(each.text) == typed), None)
    sounds = phonetics.symbols(typed, word.lesson.language)
    if typed == _plain(word.text) or (sounds and sounds == word.symbols):
        return Mark.RIGHT
    if known:
        return Mark.WRONG if material.lips_tell(word, known) else Mark.ALIKE
    look = likeness.of_sounds(sounds) if sounds else likeness.of_letters(typed)
    is_alike = look and likeness.apart(look, look_of(word)) < likeness.PLAIN
    return Mark.ALIKE if is_alike else Mark.WRONG


def _plain(text: str) -> str:
    """Without case or punctuation."""
    kept = "".join(sign for sign in text.casefold() if sign not in ".,!?¿¡;:'\"’“”/")  # noqa: RUF001
    return " ".join(kept.replace("-", " ").split())


def _is_phrase(word: Word) -> bool:
    return " " in word.text


def _speakers(material: Material) -> dict[UUID, list[UUID]]:
    """For each word, one reference of each speaker. The first is of the kind that practice shows.

    Drawn ones serve only a word with no film, and not those cut from a starter's sentence.
    """
    references = Reference.objects.in_use().filter(word__in=material.words)
    takes = Take.objects.filter(reference__in=references, retired_at=None)
    takes = takes.exclude(reference__video="", reference__speaker__name__endswith="in a sentence")
    rows = takes.order_by("-reference__is_imagined", "reference__created_at").values_list(
        "reference", "reference__word", "reference__speaker", "reference__video", "warnings"
    )
    filmed = {word for _, word, _, video, _ in rows if video}
    found: defaultdict[UUID, dict[UUID, UUID]] = defaultdict(dict)
    for reference, word, speaker, video, warnings in sorted(rows, key=lambda row: bool(row[4])):
        if bool(video) == (word in filmed) and not ("left_out" in warnings and found[word]):
            found[word].setdefault(speaker, reference)
    return {word: list(speakers.values()) for word, speakers in found.items()}


def _pools(material: Material, speakers: dict[UUID, list[UUID]]) -> dict[Level, list[Word]]:
    """The words that may be asked at each level. A level that the lesson cannot give is absent."""
    shown = [word for word in material.words if word.pk in speakers]
    singles = material.readable([word for word in shown if not _is_phrase(word)])
    phrases = material.readable([word for word in shown if _is_phrase(word)])
    usual = singles or material.readable(shown)
    if not phrases and len(usual) < len(shown):  # a lone phrase is asked among the words
        usual = material.readable(shown)
    pools = {
        Level.TWO_UNLIKE: usual,
        Level.UNLIKE: usual if len(usual) > 2 else [],
        Level.CLOSE: usual if len(usual) > 2 else [],
        Level.SPEAKERS: [word for word in usual if len(speakers[word.pk]) > 1],
        Level.PHRASES: phrases or material.readable([w for w in singles if _can_be_carried(w)]),
    }
    return {level: words for level, words in pools.items() if words}


def _can_be_carried(word: Word) -> bool:
    """Inside a phrase, a word has the dictionary's sounds, and a lone letter has its name."""
    in_phrase = phonetics.symbols(f"say {word.text}", word.lesson.language)[2:]
    return bool(in_phrase) and in_phrase == word.symbols


def _past(round_: Round) -> list[_Past]:
    """Newest first."""
    answers = Answer.objects.filter(
        question__round__learner=round_.learner_id,
        question__round__lesson=round_.lesson_id,
        question__round__kind=Activity.WHICH_WORD,
        mark__in=[Mark.RIGHT, Mark.WRONG],
    )
    rows = answers.order_by("-created_at").values_list("question__word", "question__level", "mark")
    return [_Past(word, level or 1, mark == Mark.RIGHT) for word, level, mark in rows[:REMEMBERED]]


def _needs(words: list[Word], past: list[_Past]) -> list[float]:
    """A word is asked less, the more often it has been right since it was last missed."""
    streaks: Counter[UUID] = Counter()
    for one in reversed(past):
        streaks[one.word] = streaks[one.word] + 1 if one.is_right else 0
    latest = past[0].word if past else None
    return [(AGAIN_AT_ONCE if w.pk == latest else 1) / (1 + streaks[w.pk]) ** 2 for w in words]


def _foils(
    word: Word, among: list[Word], material: Material, level: Level, chance: random.Random
) -> list[Word]:
    """No two choices look alike, so that a learner who saw the lips well has one answer."""
    others = [
        other for other in chance.sample(among, len(among)) if material.lips_tell(word, other)
    ]
    if level >= Level.CLOSE:
        others.sort(key=lambda other: material.apart(word, other))
    else:  # any of the farther half, or the oddest word would always be offered and never be right
        middle = median_high(material.apart(word, other) for other in others)
        others = [other for other in others if material.apart(word, other) >= middle]
    chosen = [word]
    for other in others:
        if all(material.can_be_chosen_between(other, each) for each in chosen):
            chosen.append(other)
        if len(chosen) == (2 if level == Level.TWO_UNLIKE else MOST_CHOICES):
            break
    return chosen[1:]


def clip_of(question: Question) -> Reference | None:
    """None if it has been withdrawn since the question was set."""
    shown = Reference.objects.in_use().visible_to(question.round.learner)
    return shown.defer("track").filter(pk__in=[question.reference_id]).first()


def can_be_asked(question: Question, material: Material, choices: list[Word]) -> bool:
    """Not if the lesson has changed so that it has no clip, or no answer that the lips give."""
    word = material.by_id.get(question.word_id)
    if word is None or not (question.carrier or clip_of(question)):
        return False
    foils = [choice for choice in choices if choice != word]
    is_fair = bool(foils) and all(material.lips_tell(word, foil) for foil in foils)
    return is_fair or not question.offered
