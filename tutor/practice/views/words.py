from typing import Any
from uuid import UUID

from django.conf import settings
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from tutor.accounts import keeping
from tutor.accounts.access import SignedInRequest, only
from tutor.accounts.models import Role, User
from tutor.analysis import problems
from tutor.curriculum.models import Word
from tutor.practice.attempts import feedback, replays, voices
from tutor.practice.attempts.refusals import REFUSALS
from tutor.practice.schedule import choices, exercises, progress, runs, shelf
from tutor.practice.schedule.work import Work


@require_safe
def words(request: SignedInRequest) -> HttpResponse:
    user = request.user
    if not keeping.allowed(user).practice:
        return render(request, "practice/turned_off.html")
    lessons = shelf.of(user)
    context: dict[str, Any] = {"shelf": lessons, "has_words": lessons.in_view or lessons.folded}
    if user.is_learner:
        today = runs.today(user)
        context |= {
            "today": today,
            "replies": progress.replies(user).filter(seen_at=None)[:5],
        }
    return render(request, "practice/words.html", context)


@require_safe
def word(request: SignedInRequest, word_id: UUID) -> HttpResponse:
    ready = runs.ready_words(request.user)
    word = get_object_or_404(ready, pk=word_id)
    after = ready.filter(lesson=word.lesson_id, position__gt=word.position).first()
    onward = reverse("practice:word", args=[after.pk]) if after else reverse("practice:words")
    return practice_page(request, word, onward=onward)


def practice_page(
    request: SignedInRequest,
    word: Word,
    *,
    learner: User | None = None,
    template: str = "practice/word.html",
    **more: Any,
) -> HttpResponse:
    """`learner` is who practises, where that is not who is signed in."""
    learner = learner or request.user
    allowed = keeping.allowed(learner)
    if not allowed.practice:
        return redirect("practice:words")
    references = replays.watchable(word)
    verdicts = feedback.VERDICTS | ({} if references else feedback.WITHOUT_EXAMPLE)
    context = feedback.about_word(word) | {
        "references": references,
        "learner": learner,
        "is_new": not learner.attempts.filter(is_trial=not learner.is_learner).exists(),
        "most_bytes": settings.MAX_ATTEMPT_BYTES,
        "sentences": verdicts | problems.ADVICE | REFUSALS,
        "judges_sound": allowed.judges_sound,
        "uses_microphone": allowed.microphone,
        "voice_sentences": voices.SENTENCES,
    }
    return render(request, template, context | more)


@only(lambda user: user.role == Role.LONE_LEARNER)
def choose(request: SignedInRequest) -> HttpResponse:
    ready = list(runs.ready_words(request.user))
    if request.method == "POST":
        ticked = set(request.POST.getlist("words"))
        words = [word for word in ready if str(word.pk) in ticked]
        choices.choose(
            request.user, words, among=ready, exercises=request.POST.getlist("exercises")
        )
        messages.success(request, _("Your words are saved."))
        return redirect("practice:words")
    context = {
        "words": ready,
        "exercises": exercises.on_offer(request.user, (word.lesson for word in ready)),
        "chosen": Work(request.user).steps,
    }
    return render(request, "practice/choose.html", context)
