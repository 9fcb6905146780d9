"""A lesson's words."""

from uuid import UUID

from django.conf import settings
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from tutor.accounts.access import SignedInRequest
from tutor.accounts.pages import form_page
from tutor.curriculum import authoring, replacing, synthetic_voices, timelines
from tutor.curriculum.forms import WordForm
from tutor.curriculum.models import Word
from tutor.curriculum.views.lessons import editable_lesson, speakers
from tutor.curriculum.word_forms import WordsForm
from tutor.media import uploads


def _word(request: SignedInRequest, word_id: UUID) -> Word:
    words = Word.objects.active().editable_by(request.user).select_related("lesson")
    return get_object_or_404(words, pk=word_id)


def add(request: SignedInRequest, lesson_id: UUID) -> HttpResponse:
    lesson = editable_lesson(request, lesson_id)
    back = reverse("curriculum:lesson", args=[lesson_id])
    form = WordsForm(request.POST or None)
    if form.is_valid():
        try:
            authoring.add_words(lesson, form.cleaned_data["words"])
            return redirect(back)
        except ValidationError as error:
            form.add_error("words", error)
    return form_page(request, form, title=lesson.title, submit=_("Add words"), back=back)


@uploads.limit(lambda: settings.MAX_UPLOAD_BYTES)
def word(request: SignedInRequest, word_id: UUID) -> HttpResponse:
    word = _word(request, word_id)
    form = WordForm(request.POST or None, request.FILES or None, word=word)
    if form.is_valid():
        authoring.update_word(word, **form.cleaned_data)
        messages.success(request, _("Saved."))
        return redirect("curriculum:word", word_id)
    every = timelines.of(word, editor=request.user)
    current = [one for one in every if not one.reference.retired_at]
    imagined = None if current else word.references.active().defer("track").first()
    context = {
        "word": word,
        "lesson": word.lesson,
        "form": form,
        "timelines": current,
        "voiced": imagined and synthetic_voices.holder(imagined),
        "replaceable": replacing.choices([one.reference for one in current]),
        "retired": [
            t.reference
            for t in every
            if t.reference.retired_at
            and (not t.reference.problem or t.reference.can_be_checked_again)
        ],
        "look_alikes": word.look_alikes.filter(retired_at=None),
        "is_ready": Word.objects.practisable_by(request.user).filter(pk=word_id).exists(),
        **speakers(request, word.lesson),
    }
    return render(request, "curriculum/word.html", context)


@require_POST
def check_again(request: SignedInRequest, word_id: UUID) -> HttpResponse:
    authoring.check_again(_word(request, word_id))
    return redirect("curriculum:word", word_id)


@require_POST
def move(request: SignedInRequest, word_id: UUID) -> HttpResponse:
    word = _word(request, word_id)
    authoring.move_word(word, authoring.place_of(word) + (-1 if "up" in request.POST else 1))
    return redirect("curriculum:lesson", word.lesson_id)


@require_POST
def retire(request: SignedInRequest, word_id: UUID) -> HttpResponse:
    word = get_object_or_404(Word.objects.editable_by(request.user), pk=word_id)
    if "restore" not in request.POST:
        authoring.retire_word(word)
    else:
        try:
            authoring.restore_word(word)
        except ValidationError as error:
            messages.error(request, error.messages[0])
    return redirect("curriculum:lesson", word.lesson_id)
