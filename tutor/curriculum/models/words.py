import uuid
from functools import lru_cache
from itertools import groupby
from typing import Any, Self

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from tutor.accounts.models import User
from tutor.analysis import phonetics, problems
from tutor.bank import emoji
from tutor.bank import words as bank
from tutor.curriculum.models.lessons import Lesson
from tutor.media.files import random_name

LITTLE_SHOWS = 0.3  # on the scale of `lipmodel.visibility`; a guess

SameKey = tuple[str, str, tuple[str, ...]]


def key_fields(path: str = "") -> list[str]:
    """For `values_list`: what `same_key` takes, of the word at a `path` such as "word__"."""
    return [path + name for name in ("text", "lesson__language", "given_sounds")]


def same_key(text: str, language: str, given_sounds: str = "") -> SameKey:
    """Equal for the same word in any lesson, so that a learner has one record of it.

    Capitals and a language's region make no difference, except that "F" is a letter's name and "f"
    its sound. The "wind" that blows is not the "wind" of a clock.
    """
    said = _other_sounds(text, language, given_sounds) if given_sounds else ()
    return text.casefold() if len(text) > 1 else text, language.partition("-")[0].lower(), said


@lru_cache(maxsize=4096)
def _other_sounds(text: str, language: str, given: str) -> tuple[str, ...]:
    """Empty if they are the dictionary's. Only English sounds can be given."""
    said = phonetics.symbols(phonetics.spoken(text, given), "en")
    return () if said == phonetics.symbols(text, language) else said


class WordQuerySet(models.QuerySet["Word"]):
    def active(self) -> Self:
        return self.filter(retired_at=None)

    def visible_to(self, user: User) -> Self:
        return self.filter(lesson__in=Lesson.objects.visible_to(user))

    def shown_to(self, user: User) -> Self:
        """Also the words of attempts that they may see, whose lesson may no longer be theirs."""
        tried = Word.objects.filter(attempts__learner__in=User.objects.visible_to(user))
        return self.filter(
            models.Q(lesson__in=Lesson.objects.visible_to(user))
            | models.Exists(tried.filter(pk=models.OuterRef("pk")))
        )

    def editable_by(self, user: User) -> Self:
        return self.filter(lesson__in=Lesson.objects.editable_by(user))

    def practisable_by(self, user: User) -> Self:
        """Current words that this person may see. One with no example is for a person to judge."""
        return self.active().filter(lesson__archived_at=None, is_provisional=False).visible_to(user)


class Word(models.Model):
    """A word or short phrase, in any script. Retire it rather than delete it."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    lesson = models.ForeignKey(Lesson, models.CASCADE, related_name="words")
    text = models.CharField(_("word"), max_length=100)
    tip = models.CharField(_("tip"), max_length=300, blank=True)
    # The instructor's, in place of the dictionary's. They are written as `phonetics.KEY` has it.
    given_sounds = models.CharField(max_length=phonetics.LONGEST_GIVEN, blank=True)
    # The model that last imagined it, or found that it could not. Empty until one has tried.
    imagined_by = models.CharField(max_length=64, blank=True)
    picture = models.ImageField(_("picture"), upload_to=random_name, blank=True)
    # Shown where there is no picture. None means the word bank's, and "" means no emoji.
    given_emoji = models.CharField(max_length=emoji.LONGEST, null=True, blank=True)  # noqa: DJ001
    sign_clip = models.FileField(_("sign-language clip"), upload_to=random_name, blank=True)
    # The clip as it came, until `sign_clip` has been made from it, and why that failed if it did.
    sign_upload = models.FileField(upload_to=random_name, blank=True)
    sign_problem = models.CharField(max_length=32, blank=True)
    # How much of the word shows on the lips, from 0 to 1, and which words look the same.
    visibility = models.FloatField(null=True, blank=True)
    look_alikes = models.ManyToManyField("self", blank=True)
    # Only a video's name made it. Learners do not see it until a video of it has proved usable.
    is_provisional = models.BooleanField(default=False)
    position = models.PositiveIntegerField(default=0)
    created_at = models.DateTimeField(default=timezone.now)
    retired_at = models.DateTimeField(null=True, blank=True)

    objects = WordQuerySet.as_manager()

    class Meta:
        ordering = ["position", "created_at"]
        constraints = [
            models.UniqueConstraint(
                name="word_is_in_its_lesson_once",
                fields=["lesson", "text"],
                condition=models.Q(retired_at=None),
            )
        ]

    def __str__(self) -> str:
        return self.text

    @property
    def sounds(self) -> list[Any]:
        """The instructor's, or else the dictionary's. Empty where neither has them."""
        return phonetics.sounds(self.spoken, self.lesson.language)

    @property
    def symbols(self) -> tuple[str, ...]:
        return phonetics.symbols(self.spoken, self.lesson.language)

    @property
    def symbols_by_word(self) -> list[list[str]]:
        """A list for each word of a phrase."""
        words = groupby(self.sounds, lambda sound: sound.word)
        return [[sound.symbol for sound in its] for _word, its in words]

    @property
    def spoken(self) -> str:
        """What to hand to lipmodel in place of `text`: it has the instructor's sounds too."""
        return phonetics.spoken(self.text, self.given_sounds)

    @property
    def written_sounds(self) -> str:
        return phonetics.written(self.spoken, self.lesson.language)

    @property
    def can_be_imagined(self) -> bool:
        return phonetics.can_imagine(self.spoken, self.lesson.language)

    @property
    def emoji(self) -> str:
        if self.given_emoji is not None:
            return self.given_emoji
        entry = bank.find(self.text, self.lesson.language)
        return entry.emoji if entry else ""

    @property
    def same_key(self) -> SameKey:
        return same_key(self.text, self.lesson.language, self.given_sounds)

    def has_picture_of(self, other: "Word") -> bool:
        """As "puppy" has that of "dog", unless either was given a picture of its own."""
        return (
            bool(self.emoji) and self.emoji == other.emoji and not (self.picture or other.picture)
        )

    @property
    def shows_little(self) -> bool:
        return self.visibility is not None and self.visibility < LITTLE_SHOWS

    @property
    def sign_advice(self) -> str:
        return problems.advice(self.sign_problem) if self.sign_problem else ""
