"""The word bank: finding words or minimal pairs, and making a lesson of them."""

from django.core.exceptions import ValidationError
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import redirect, render

from tutor.accounts.access import SignedInRequest, lesson_writers_only
from tutor.bank import sounds
from tutor.bank import words as bank
from tutor.curriculum import authoring
from tutor.curriculum.bank_forms import PairsForm, PicksForm, SearchForm
from tutor.curriculum.models import Activity, Lesson

TICKED = 10  # words, or twice the pairs, that are ticked at first


@lesson_writers_only
def words(request: SignedInRequest) -> HttpResponse:
    search = SearchForm({"place": "start"} | request.GET.dict())
    return _page(request, "curriculum/bank.html", search, [Activity.SAY])


@lesson_writers_only
def pairs(request: SignedInRequest) -> HttpResponse:
    search = PairsForm({"one": "P", "other": "B"} | request.GET.dict())
    return _page(request, "curriculum/bank_pairs.html", search, [Activity.SAY, Activity.PAIR])


def _page(
    request: SignedInRequest, template: str, search: SearchForm | PairsForm, activities: list[str]
) -> HttpResponse:
    found = search.found() if search.is_asked else []
    initial = {"title": search.title} if found else {}
    form = PicksForm(request.POST or None, author=request.user, initial=initial)
    if form.is_valid():
        try:
            return redirect("curriculum:lesson", _save(request, form, activities).pk)
        except ValidationError as error:
            form.add_error("picks", error)
    offered = {"|".join(entry.text for entry in pick): pick for pick in found}
    context = {
        "search": search,
        "sounds": sounds.choices(),
        "offered": offered,
        "ticked": request.POST.getlist("picks") if form.is_bound else _first(offered),
        "form": form,
    }
    return render(request, template, context)


def _first(offered: dict[str, tuple[bank.Entry, ...]]) -> list[str]:
    """The easiest, no two of which share a picture."""
    ticked, pictures = [], set[str]()
    for name, pick in offered.items():
        its = {entry.emoji for entry in pick}
        if len(pictures) < TICKED and not its & pictures:
            ticked.append(name)
            pictures |= its
    return ticked


@transaction.atomic
def _save(request: SignedInRequest, form: PicksForm, activities: list[str]) -> Lesson:
    given = form.cleaned_data
    lesson: Lesson = given["lesson"] or authoring.create_lesson(
        given["title"],
        owner=request.user,
        language="en",
        classes=given.get("classes", ()),
        activities=activities,
    )
    authoring.add_words(lesson, given["picks"])
    return lesson
