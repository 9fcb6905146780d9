"""One question of an exercise. Until it is answered, nothing that is sent names its word."""

from typing import Any
from uuid import UUID

from django import forms
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from tutor.accounts import keeping
from tutor.accounts.access import SignedInRequest
from tutor.accounts.class_forms import LineField
from tutor.curriculum.models import Activity, Word
from tutor.practice.exercises import material, rounds, which_word
from tutor.practice.exercises.material import Material
from tutor.practice.models import Answer, Question
from tutor.practice.schedule import exercises
from tutor.practice.views.words import practice_page


class AnswerForm(forms.Form):
    senses = forms.ChoiceField(choices=Answer.Senses.choices, required=False)

    def __init__(self, data: Any, *, choices: list[Word]) -> None:
        super().__init__(data)
        by_id = {str(word.pk): word for word in choices}
        self.fields["given"] = (
            forms.TypedChoiceField(choices=by_id.items(), coerce=by_id.get)
            if choices
            else LineField(max_length=100, error_messages={"required": _("Type a word first.")})
        )


def own_question(request: SignedInRequest, question_id: UUID) -> Question:
    questions = Question.objects.filter(round__learner=request.user)
    return get_object_or_404(
        questions.select_related("round__lesson", "word__lesson"), pk=question_id
    )


def _after(question: Question) -> str:
    following = question.round.questions.filter(number=question.number + 1).first()
    if following:
        return reverse("practice:question", args=[following.pk])
    return reverse("practice:round", args=[question.round_id])


def _place(question: Question) -> dict[str, Any]:
    asked = question.round.questions.prefetch_related("answers__attempt")
    right = {each.number for each in asked if exercises.mark_of(each) == Answer.Mark.RIGHT}
    steps = [number in right for number in range(1, question.round.length + 1)]
    return {"question": question, "number": question.number, "steps": steps}


def question(request: SignedInRequest, question_id: UUID) -> HttpResponse:
    question = own_question(request, question_id)
    if not keeping.allowed(request.user).practice:
        return redirect("practice:words")
    stock = material.of(request.user, question.round.lesson)
    if question.round.kind == Activity.PAIR:
        return _pair(request, question, stock)
    choices, answer = rounds.offered(question, stock), question.answers.first()
    can_be_asked = which_word.can_be_asked(question, stock, choices)
    form = AnswerForm(request.POST or None, choices=choices)
    if request.method == "POST" and not answer and not can_be_asked:
        rounds.move_on(question, stock)
        return redirect(_after(question))
    if form.is_valid() and not answer:
        given = form.cleaned_data
        rounds.answer(question, stock, given["given"], senses=given["senses"] or Answer.Senses.LIPS)
    if request.method == "POST" and (answer or form.is_valid() or choices):
        return redirect("practice:question", question.pk)
    reference = which_word.clip_of(question)
    context = {
        "form": form,
        "choices": choices,
        "answer": answer,
        "can_be_asked": can_be_asked,
        "carrier": question.carrier.split("{}") if question.carrier else None,
        "has_sound": bool(reference and reference.video and reference.voice),
        "is_filmed": bool(reference and reference.video),
        "onward": _after(question),
    }
    return render(request, "exercises/question.html", context | _place(question))


def _pair(request: SignedInRequest, question: Question, stock: Material) -> HttpResponse:
    contrast = rounds.contrast(question, stock)
    is_last = question.number == question.round.length
    if contrast is None:
        return render(
            request, "exercises/gone.html", {"onward": _after(question), "is_last": is_last}
        )
    return practice_page(
        request,
        question.word,
        template="exercises/pair.html",
        pair=rounds.offered(question, stock),
        contrast=contrast,
        onward=_after(question),
        is_last=is_last,
        **_place(question),
    )
