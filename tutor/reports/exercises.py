"""How the exercises went, and which words are taken for which."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from django.db.models import Count, F, OuterRef, Subquery
from django.utils import timezone
from django.utils.translation import gettext as _

from tutor.accounts.models import User
from tutor.curriculum.models import Activity, Lesson
from tutor.practice.exercises.levels import Level
from tutor.practice.models import Answer, Decision
from tutor.practice.schedule.exercises import is_right
from tutor.reports.periods import Period

MOST_CONFUSIONS = 10  # on a page; the CSV has every answer


@dataclass
class Score:
    right: int = 0
    decided: int = 0


@dataclass
class Scores:
    """Lipreading by what the learner had to go by, and then the pairs."""

    lips: Score = field(default_factory=Score)
    both: Score = field(default_factory=Score)
    sound: Score = field(default_factory=Score)
    pairs: Score = field(default_factory=Score)

    @property
    def columns(self) -> list[Score]:
        return [self.lips, self.both, self.sound, self.pairs]

    def count(self, row: dict[str, Any]) -> None:
        score = self.pairs if row["kind"] == Activity.PAIR else getattr(self, row["senses"])
        if row["is_right"] is not None:
            score.decided += row["times"]
            score.right += row["times"] * row["is_right"]


@dataclass(frozen=True)
class Confusion:
    asked: str
    given: str
    times: int
    of: int  # answers to `asked` that counted


class ExerciseFigures:
    def __init__(self, learners: list[User], period: Period, lesson: Lesson | None = None) -> None:
        self.learners = learners
        answers = Answer.objects.filter(
            question__round__learner__in=learners,
            created_at__gte=period.start,
            created_at__lt=period.end,
        )
        self.answers = answers.filter(question__round__lesson=lesson) if lesson else answers

    @cached_property
    def _rows(self) -> list[dict[str, Any]]:
        grouped = self.answers.order_by().values(
            *("mark", "senses", "given", "attempt__result", "attempt__decision"),
            learner=F("question__round__learner"),
            kind=F("question__round__kind"),
            asked=F("question__word__text"),
        )
        return [
            {**r, "is_right": is_right(r["mark"], r["attempt__result"], r["attempt__decision"])}
            for r in grouped.annotate(times=Count("pk"))
        ]

    def _scores_by(self, name: str) -> dict[Any, Scores]:
        found: defaultdict[Any, Scores] = defaultdict(Scores)
        for row in self._rows:
            found[row.get(name)].count(row)
        return dict(found)

    @cached_property
    def total(self) -> Scores | None:
        """None if there were no answers."""
        return self._scores_by("").get(None)

    @cached_property
    def by_word(self) -> list[tuple[str, Scores]]:
        return sorted(self._scores_by("asked").items(), key=lambda item: item[0].casefold())

    @cached_property
    def by_learner(self) -> list[tuple[User, Scores, Level | None]]:
        """Each who answered, with the level of their latest question in lipreading."""
        scores = self._scores_by("learner")
        read = self.answers.filter(question__round__learner=OuterRef("pk"), attempt=None)
        latest = Subquery(read.order_by("-created_at").values("question__level")[:1])
        levels = dict(User.objects.filter(pk__in=scores).values_list("pk", latest))
        return [
            (each, scores[each.pk], Level(levels[each.pk]) if levels.get(each.pk) else None)
            for each in self.learners
            if each.pk in scores
        ]

    @property
    def misread(self) -> list[Confusion]:
        return self._confusions(Activity.WHICH_WORD)

    @property
    def missaid(self) -> list[Confusion]:
        return self._confusions(Activity.PAIR)

    def _confusions(self, kind: str) -> list[Confusion]:
        """Commonest first. A take that was ruled right is no confusion."""
        confused: Counter[tuple[str, str]] = Counter()
        asked: Counter[str] = Counter()
        for row in self._rows:
            if row["kind"] == kind and row["is_right"] is not None:
                asked[row["asked"]] += row["times"]
                if row["mark"] == Answer.Mark.WRONG and row["given"] and not row["is_right"]:
                    confused[row["asked"], row["given"]] += row["times"]
        commonest = sorted(confused.items(), key=lambda item: (-item[1], item[0]))
        return [Confusion(*two, times, asked[two[0]]) for two, times in commonest[:MOST_CONFUSIONS]]

    def log(self) -> Iterator[Sequence[object]]:
        """A spreadsheet's row for each answer."""
        yield [
            *(_("Time"), _("Learner"), _("Lesson"), _("Exercise"), _("Level"), _("Word")),
            *(_("Answer"), _("Typed"), _("By"), _("Result"), _("Ruling"), _("Counts as")),
        ]
        names = {learner.pk: str(learner) for learner in self.learners}
        counted = {True: _("Right"), False: _("Wrong"), None: ""}
        related = self.answers.select_related(
            "question__round__lesson", "question__word", "attempt"
        )
        for answer in related.iterator():
            question, attempt = answer.question, answer.attempt
            facts = (attempt.result, attempt.decision) if attempt else ()
            yield [
                f"{timezone.localtime(answer.created_at):%Y-%m-%d %H:%M:%S}",
                *(names[question.round.learner_id], question.round.lesson.title),
                *(question.round.get_kind_display(), question.level, question.word.text),
                *(answer.given, _("Yes") if answer.is_typed else _("No")),
                *(answer.get_senses_display(), answer.get_mark_display()),
                str(Decision(attempt.decision).label) if attempt and attempt.decision else "",
                counted[is_right(answer.mark, *facts)],
            ]
