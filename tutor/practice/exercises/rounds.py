"""Starting a round of an exercise, logging its answers, and moving through it."""

from datetime import datetime, time
from uuid import UUID

from django.db import transaction
from django.db.models import Count, F, Q, QuerySet
from django.utils import timezone

from tutor.accounts import keeping
from tutor.accounts.models import User
from tutor.curriculum.models import Activity, Word
from tutor.practice.exercises import material, pairs, which_word
from tutor.practice.exercises.material import Material
from tutor.practice.models import Answer, Question, Round, Run


def begun_today(learner: User) -> QuerySet[Round]:
    midnight = timezone.make_aware(datetime.combine(timezone.localdate(), time.min))
    return Round.objects.filter(learner=learner, started_at__gte=midnight)


def done(rounds: QuerySet[Round]) -> QuerySet[Round]:
    """Those that were finished with no more than half of their questions skipped."""
    answered = Count("questions", filter=Q(questions__answers__isnull=False), distinct=True)
    return rounds.exclude(finished_at=None).alias(twice=answered * 2).filter(twice__gte=F("length"))


@transaction.atomic
def start(
    learner: User, stock: Material, kind: str, *, run: Run | None = None, is_typed: bool = False
) -> Round | None:
    """Today's unfinished round, or a new one. None if the lesson has nothing to ask."""
    User.objects.lock(learner.pk)  # a double press
    judges_sound = keeping.allowed(learner).judges_sound
    if not stock.offers(kind, judges_sound=judges_sound):
        return None
    unfinished = begun_today(learner).filter(lesson=stock.lesson, kind=kind, finished_at=None)
    for round_ in unfinished.order_by("-started_at"):
        if (question := current(round_)) and is_typed == (not question.offered):
            round_.run = run or round_.run
            round_.save(update_fields=["run"])
            return round_
    round_ = Round(learner=learner, lesson=stock.lesson, kind=kind, run=run)
    if kind == Activity.PAIR:
        questions = pairs.ask(round_, stock.pairs_to_say(judges_sound=judges_sound))
        round_.length = len(questions)
    else:
        questions = list(filter(None, [which_word.ask(round_, stock, 1, is_typed=is_typed)]))
        round_.length = which_word.QUESTIONS
    round_.save()
    Question.objects.bulk_create(questions)
    return round_


def current(round_: Round) -> Question | None:
    """The first question with no answer, after the last that has one."""
    answered = round_.questions.exclude(answers=None).last()
    unanswered = round_.questions.filter(number__gt=answered.number if answered else 0)
    return unanswered.first() if round_.kind == Activity.PAIR else unanswered.last()


def offered(question: Question, stock: Material) -> list[Word]:
    """Those of its choices that the lesson still has."""
    return [stock.by_id[pk] for pk in map(UUID, question.offered) if pk in stock.by_id]


@transaction.atomic
def answer(question: Question, stock: Material, given: Word | str, *, senses: str) -> None:
    """Log a pick or a typed word. The first answer stands."""
    if isinstance(given, Word):
        mark = Answer.Mark.RIGHT if given == question.word else Answer.Mark.WRONG
    else:
        mark = which_word.mark_typed(question, given, stock)
    fields = {"mark": mark, "senses": senses, "given": str(given)}
    Answer.objects.get_or_create(
        question=question, attempt=None, defaults=fields | {"is_typed": isinstance(given, str)}
    )
    move_on(question, stock)


def move_on(question: Question, stock: Material) -> None:
    """Set the next question of "Which word?", which depends on the answers so far."""
    round_, number = question.round, question.number + 1
    asked = None
    if number <= round_.length:
        asked = which_word.ask(round_, stock, number, is_typed=not question.offered)
    if asked:
        Question.objects.bulk_create([asked], ignore_conflicts=True)
    else:
        finish(round_)


def finish(round_: Round) -> None:
    Round.objects.filter(pk=round_.pk, finished_at=None).update(finished_at=timezone.now())


def contrast(question: Question, stock: Material) -> pairs.Contrast | None:
    """None if the lesson has lost either word of the pair."""
    both = offered(question, stock)
    if len(both) != 2:
        return None
    other = next(word for word in both if word.pk != question.word_id)
    return pairs.Contrast(question, other, stock.lips_tell(*both))


def contrast_for(learner: User, question_id: UUID, word: Word) -> pairs.Contrast | None:
    """For a take at `word`. None unless that is the learner's own question on it."""
    questions = Question.objects.filter(round__learner=learner, round__kind=Activity.PAIR)
    question = questions.filter(pk=question_id, word=word).first()
    return contrast(question, material.of(learner, word.lesson)) if question else None
