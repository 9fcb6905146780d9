"""The instructor's reports on a class and on a learner."""

from typing import Any
from uuid import UUID

from django.core.paginator import Paginator
from django.db.models import Prefetch
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_safe

from tutor.accounts.access import SignedInRequest
from tutor.accounts.models import Class, User
from tutor.curriculum.models import Word
from tutor.media import downloads
from tutor.practice.models import Ruling
from tutor.practice.models.schedules import MASTERY_DAYS
from tutor.practice.schedule import scheduling
from tutor.reports import class_figures, comments, spreadsheets, tallies
from tutor.reports.learner_figures import LearnerFigures
from tutor.reports.periods import Period, PeriodForm

ATTEMPTS_A_PAGE = 20


@require_safe
def class_dashboard(request: SignedInRequest, class_id: UUID) -> HttpResponse:
    return render(request, "reports/class.html", _class_context(request, class_id))


@require_safe
def class_csv(request: SignedInRequest, class_id: UUID, *, kind: str) -> HttpResponseBase:
    figures = _class_context(request, class_id)["figures"]
    return _csv(_sheet(kind, figures, figures.learners), figures.school_class, figures.period, kind)


@require_safe
def learner_dashboard(request: SignedInRequest, learner_id: UUID) -> HttpResponse:
    context = learner_context(request, learner_id)
    context["written"] = comments.written(context["learner"])
    return render(request, "reports/learner.html", context)


@require_safe
def learner_csv(request: SignedInRequest, learner_id: UUID, *, kind: str) -> HttpResponseBase:
    figures = learner_context(request, learner_id)["figures"]
    return _csv(_sheet(kind, figures, [figures.learner]), figures.learner, figures.period, kind)


@require_safe
def word_attempts(request: SignedInRequest, learner_id: UUID, word_id: UUID) -> HttpResponse:
    context = learner_context(request, learner_id)
    learner = context["learner"]
    words = Word.objects.select_related("lesson")
    if not learner.attempts.filter(word=word_id).exists():
        words = words.visible_to(learner) | words.visible_to(request.user)
    word = get_object_or_404(words, pk=word_id)
    attempts = context["figures"].attempts.filter(word__in=scheduling.same_words(learner, word))
    listed = attempts.select_related("learner").prefetch_related(
        Prefetch("rulings", Ruling.objects.standing(), to_attr="standing")
    )
    page = Paginator(listed.order_by("-created_at"), ATTEMPTS_A_PAGE).get_page(
        request.GET.get("page")
    )
    usable = [attempt for attempt in page if not attempt.problem]
    asked = [attempt for attempt in usable if str(attempt.pk) == request.GET.get("show")]
    context |= {
        "word": word,
        "page": page,
        "shown": next(iter(asked + usable), None),
        "total": tallies.Tally.of(tallies.by(attempts, "word").values()),
        "parts": tallies.Parts.of(tallies.parts_by(attempts).values()),
    }
    return render(request, "reports/attempts.html", context)


def _class_context(request: SignedInRequest, class_id: UUID) -> dict[str, Any]:
    school_class = get_object_or_404(Class.objects.taught_by(request.user), pk=class_id)
    form, lessons = PeriodForm.of(request), class_figures.lessons_of(school_class)
    lesson = next((one for one in lessons if str(one.pk) == request.GET.get("lesson")), None)
    return {
        "class": school_class,
        "form": form,
        "period": form.period,
        "lessons": lessons,
        "figures": class_figures.ClassFigures(school_class, form.period, lesson),
    }


def learner_context(request: SignedInRequest, learner_id: UUID) -> dict[str, Any]:
    learner = get_object_or_404(User.objects.taught_by(request.user), pk=learner_id)
    form = PeriodForm.of(request)
    return {
        "learner": learner,
        "class": Class.objects.taught_by(request.user).filter(learners=learner).first(),
        "form": form,
        "period": form.period,
        "figures": LearnerFigures(learner, form.period),
        "mastery_days": MASTERY_DAYS,
    }


def _sheet(kind: str, figures: Any, learners: list[User]) -> spreadsheets.Rows:
    if kind == "answers":
        return figures.exercises.log()
    if kind == "sounds":
        return spreadsheets.by_sound(learners, figures.attempts)
    return spreadsheets.log(figures.attempts) if kind == "log" else spreadsheets.summary(figures)


def _csv(
    rows: spreadsheets.Rows, about: Class | User, period: Period, kind: str
) -> HttpResponseBase:
    sample = about.is_sample if isinstance(about, Class) else about.classes.filter(is_sample=True)
    return downloads.attachment(
        spreadsheets.write(rows),
        title=f"{'sample data ' if sample else ''}{about}",
        suffix=f"-{kind}-{period.first}-{period.last}.csv",
        kind="text/csv; charset=utf-8",
    )
