"""Videos and pictures that are sent to a lesson, one at a time."""

from pathlib import PurePosixPath
from uuid import UUID

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.files import File
from django.http import JsonResponse
from django.views.decorators.http import require_POST

from tutor.accounts.access import SignedInRequest
from tutor.curriculum import authoring, naming
from tutor.curriculum.views.lessons import editable_lesson
from tutor.curriculum.word_forms import FileForm, PictureForm, ReferenceForm
from tutor.media import kinds, uploads

LONGEST_NAME = 255


@require_POST
def match(request: SignedInRequest, lesson_id: UUID) -> JsonResponse:
    """Which word each file's name stands for, so that the page can ask before it sends any."""
    lesson = editable_lesson(request, lesson_id)
    ids = dict(lesson.words.filter(retired_at=None).values_list("text", "pk"))
    names = [name[-LONGEST_NAME:] for name in request.POST.getlist("name")]
    files = [
        {
            "word": ids.get(found.word, ""),
            "text": found.word,
            "is_clear": found.is_clear,
            "is_picture": _suffix(name) in kinds.PICTURE_SUFFIXES - kinds.VIDEO_SUFFIXES,
        }
        for name, found in zip(names, naming.match(names, ids), strict=True)
    ]
    return JsonResponse({"files": files, "words": list(ids)})


@require_POST
@uploads.limit(lambda: settings.MAX_UPLOAD_BYTES)
def upload(request: SignedInRequest, lesson_id: UUID) -> JsonResponse:
    """The reply comes once a video is safely stored, and before it is processed.

    A picture may be sent in a video's place.
    """
    lesson, file = editable_lesson(request, lesson_id), request.FILES.get("video")
    form: FileForm
    if file and _is_picture(file):
        form = PictureForm(request.POST, {"picture": file}, lesson=lesson)
    else:
        form = ReferenceForm(request.POST, request.FILES, lesson=lesson)
    if form.is_valid():
        try:
            if isinstance(form, PictureForm):
                word = authoring.add_picture(lesson, **form.cleaned_data)
                return JsonResponse({"word": word.pk}, status=201)
            reference = authoring.add_reference(lesson, author=request.user, **form.cleaned_data)
            return JsonResponse({"reference": reference.pk}, status=201)
        except ValidationError as error:
            form.add_error(None, error)
    return JsonResponse({"error": next(iter(form.errors.values()))[0]}, status=400)


def _is_picture(file: File) -> bool:
    return _suffix(str(file.name)) in kinds.PICTURE_SUFFIXES and not kinds.is_animated_gif(file)


def _suffix(name: str) -> str:
    return PurePosixPath(name).suffix.lower()
