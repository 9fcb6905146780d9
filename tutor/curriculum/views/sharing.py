"""Copying, exporting and importing a lesson."""

from uuid import UUID

from django.conf import settings
from django.contrib import messages
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from tutor.accounts.access import SignedInRequest, lesson_writers_only
from tutor.accounts.pages import form_page
from tutor.curriculum import authoring, tasks
from tutor.curriculum.forms import ImportForm
from tutor.curriculum.overview import StillChecking
from tutor.curriculum.sharing import archives, copies
from tutor.curriculum.sharing.manifest import BadLesson
from tutor.curriculum.views.lessons import usable_lesson
from tutor.media import downloads, files, uploads


@require_POST
@lesson_writers_only
def copy(request: SignedInRequest, lesson_id: UUID) -> HttpResponse:
    try:
        copied = copies.copy(usable_lesson(request, lesson_id), owner=request.user)
    except StillChecking as error:
        messages.error(request, _("Not copied. %s") % error)
        return redirect("curriculum:lesson", lesson_id)
    messages.success(request, _("This is your copy. Changes to it leave the original as it is."))
    return redirect("curriculum:lesson", copied.pk)


@require_safe
@lesson_writers_only
def export(request: SignedInRequest, lesson_id: UUID) -> HttpResponseBase:
    lesson, file = usable_lesson(request, lesson_id), files.scratch_file()
    try:
        archives.write(lesson, file)
    except StillChecking as error:
        file.close()
        messages.error(request, _("Not exported. %s") % error)
        return redirect("curriculum:lesson", lesson_id)
    kind = "application/octet-stream"  # Safari unpacks what it knows to be a zip
    return downloads.attachment(file, title=lesson.title, suffix=archives.SUFFIX, kind=kind)


@lesson_writers_only
@uploads.limit(lambda: settings.MAX_LESSON_BYTES)
def import_file(request: SignedInRequest) -> HttpResponse:
    form = ImportForm(request.POST or None, request.FILES or None)
    if form.is_valid():
        try:
            lesson = archives.read(form.cleaned_data["file"], owner=request.user)
            authoring.make_ready(lesson)
            tasks.queue(lesson)
            return redirect("curriculum:lesson", lesson.pk)
        except BadLesson as error:
            form.add_error("file", str(error))
    back = reverse("curriculum:lessons")
    return form_page(request, form, title=_("Import a lesson"), submit=_("Import"), back=back)
