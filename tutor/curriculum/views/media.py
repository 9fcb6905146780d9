from uuid import UUID

from django.http import HttpResponseBase
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_safe

from tutor.accounts.access import SignedInRequest
from tutor.curriculum import synthetic_voices
from tutor.curriculum.models import Reference, Word
from tutor.media import responses


@require_safe
def reference_video(request: SignedInRequest, reference_id: UUID) -> HttpResponseBase:
    references = Reference.objects.visible_to(request.user).only("video")
    return responses.send(request, get_object_or_404(references, pk=reference_id).video)


@require_safe
def synthetic_voice(request: SignedInRequest, reference_id: UUID) -> HttpResponseBase:
    references = Reference.objects.visible_to(request.user).defer("track")
    reference = get_object_or_404(references, pk=reference_id)
    return responses.send(request, synthetic_voices.file_for(reference))


@require_safe
def picture(request: SignedInRequest, word_id: UUID) -> HttpResponseBase:
    word = get_object_or_404(Word.objects.shown_to(request.user), pk=word_id)
    return responses.send(request, word.picture)


@require_safe
def sign_clip(request: SignedInRequest, word_id: UUID) -> HttpResponseBase:
    word = get_object_or_404(Word.objects.shown_to(request.user), pk=word_id)
    return responses.send(request, word.sign_clip)
