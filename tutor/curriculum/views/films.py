"""Using a film from another lesson, and removing one from them all."""

from functools import partial
from uuid import UUID

from django.contrib import messages
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from tutor.accounts.access import SignedInRequest
from tutor.curriculum import authoring, films, tasks
from tutor.curriculum.models import Lesson, Reference
from tutor.curriculum.views.lessons import editable_lesson


@require_POST
def reuse(request: SignedInRequest, lesson_id: UUID) -> HttpResponse:
    lesson, ticked = editable_lesson(request, lesson_id), request.POST.getlist("films")
    with transaction.atomic():
        Lesson.objects.select_for_update(no_key=True).only("pk").get(pk=lesson_id)  # two tabs
        words = lesson.words.filter(retired_at=None)
        used = [
            films.use(film, word)
            for word, its in films.offered(lesson, words, to=request.user).items()
            for film in its
            if str(film.pk) in ticked
        ]
        transaction.on_commit(partial(tasks.queue, lesson))
    if len(used) < len(ticked):
        messages.info(request, _("Some of those videos are here already, or were removed."))
    return redirect("curriculum:lesson", lesson_id)


@require_POST
@transaction.atomic
def retire_everywhere(request: SignedInRequest, reference_id: UUID) -> HttpResponse:
    film = get_object_or_404(Reference.objects.editable_by(request.user), pk=reference_id)
    for reference in [film, *films.other_uses([film], by=request.user)[film]]:
        authoring.set_retired(reference, True)
    messages.success(request, _("The video is removed from every lesson that you can change."))
    return redirect("curriculum:word", film.word_id)
