"""What a lesson gives its exercises: words to tell apart, and pairs to say."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import combinations
from uuid import UUID

from tutor.accounts.models import User
from tutor.curriculum.models import Activity, Lesson, Pair, Take, Word
from tutor.practice.exercises import likeness

Two = tuple[Word, Word]


def look_of(word: Word) -> likeness.Look:
    sounds = word.symbols
    return likeness.of_sounds(sounds) if sounds else likeness.of_letters(word.text)


def _with_two_pictures(pairs: Iterable[Two]) -> list[Two]:
    return [(one, other) for one, other in pairs if not one.has_picture_of(other)]


@dataclass
class Material:
    """A lesson's words that have a clip to show."""

    lesson: Lesson
    words: list[Word] = field(default_factory=list)
    look_alikes: set[tuple[UUID, UUID]] = field(default_factory=set)  # as their takes were found
    chosen_pairs: list[tuple[UUID, UUID]] = field(default_factory=list)

    @cached_property
    def by_id(self) -> dict[UUID, Word]:
        return {word.pk: word for word in self.words}

    @cached_property
    def _looks(self) -> dict[Word, likeness.Look]:
        return {word: look_of(word) for word in self.words}

    def apart(self, one: Word, other: Word) -> float:
        """Either their sounds or their takes can show two words to be look-alikes."""
        if one == other or (one.pk, other.pk) in self.look_alikes:
            return 0
        if any(self._looks[word] or word.sounds for word in (one, other)):
            return likeness.apart(self._looks[one], self._looks[other])
        return 0 if one.shows_little and other.shows_little else likeness.PLAIN

    def lips_tell(self, one: Word, other: Word) -> bool:
        return self.apart(one, other) >= likeness.PLAIN

    def can_be_chosen_between(self, one: Word, other: Word) -> bool:
        return self.lips_tell(one, other) and not one.has_picture_of(other)

    def readable(self, among: list[Word]) -> list[Word]:
        """Those that the lips tell from at least one other."""
        return [
            word
            for word in among
            if any(self.can_be_chosen_between(word, other) for other in among)
        ]

    @cached_property
    def pairs(self) -> list[Two]:
        """Those that its author chose; or those one sound apart; or the words two by two."""
        chosen = [
            (self.by_id[one], self.by_id[other])
            for one, other in self.chosen_pairs
            if one in self.by_id and other in self.by_id
        ]
        in_order = zip(self.words[::2], self.words[1::2], strict=False)
        found = chosen or _with_two_pictures(self._minimal_pairs()) or _with_two_pictures(in_order)
        return [(a, b) for a, b in found if not a.sounds or a.symbols != b.symbols]

    def _minimal_pairs(self) -> list[Two]:
        frames = defaultdict(list)
        for word in self.words:
            sounds = word.symbols
            for place in range(len(sounds)):
                frames[sounds[:place], sounds[place + 1 :]].append(word)
        return [pair for words in frames.values() for pair in combinations(words, 2)]

    def pairs_to_say(self, *, judges_sound: bool) -> list[Two]:
        """Without sound, every take at a pair of look-alikes would be "not sure"."""
        return [pair for pair in self.pairs if judges_sound or self.lips_tell(*pair)]

    def offers(self, kind: str, *, judges_sound: bool) -> bool:
        if kind == Activity.PAIR:
            return bool(self.pairs_to_say(judges_sound=judges_sound))
        return any(self.can_be_chosen_between(*two) for two in combinations(self.words, 2))


def of_lessons(user: User, lessons: Iterable[Lesson]) -> dict[UUID, Material]:
    """A lesson that this person may not practise has no words."""
    found = {lesson.pk: Material(lesson) for lesson in lessons}
    shown = Take.objects.in_use().filter(reference__word__lesson__in=found)
    for word in Word.objects.practisable_by(user).filter(pk__in=shown.values("reference__word")):
        word.lesson = found[word.lesson_id].lesson
        found[word.lesson_id].words.append(word)
    alike = Word.look_alikes.through.objects.filter(from_word__lesson__in=found)
    for lesson, one, other in alike.values_list("from_word__lesson", "from_word", "to_word"):
        found[lesson].look_alikes.add((one, other))
    chosen = Pair.objects.filter(first__lesson__in=found)
    for lesson, one, other in chosen.values_list("first__lesson", "first", "second"):
        found[lesson].chosen_pairs.append((one, other))
    return found


def of(user: User, lesson: Lesson) -> Material:
    return of_lessons(user, [lesson])[lesson.pk]
