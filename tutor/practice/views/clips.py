"""A question's clip. Its video or voice has the question's address, and not the word's."""

from hashlib import sha256
from typing import Any
from uuid import UUID

from django.core.cache import cache
from django.http import Http404, HttpResponse, HttpResponseBase, JsonResponse
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from tutor.accounts.access import SignedInRequest
from tutor.analysis import Unusable, api, speech_model
from tutor.curriculum import synthetic_voices
from tutor.media import responses
from tutor.practice.attempts import replays
from tutor.practice.exercises import which_word
from tutor.practice.models import Question
from tutor.practice.views.media import drawing
from tutor.practice.views.questions import own_question


@require_safe
@never_cache
def clip(request: SignedInRequest, question_id: UUID) -> JsonResponse:
    question = own_question(request, question_id)
    address = reverse("practice:question_media", args=[question.pk])

    def disguised() -> dict[str, Any] | None:
        found = _mouth(question)
        return found and found | {kind: found[kind] and address for kind in ("video", "sound")}

    return drawing(disguised)


@require_safe
def media(request: SignedInRequest, question_id: UUID) -> HttpResponseBase:
    question = own_question(request, question_id)
    if question.carrier:
        try:
            return responses.send_bytes(request, _phrase_voice(question), "audio/wav")
        except Unusable:
            return HttpResponse(status=503)  # the page then plays the lips alone
    reference = which_word.clip_of(question)
    if reference is None:
        raise Http404
    return responses.send(request, reference.video or synthetic_voices.file_for(reference))


def _mouth(question: Question) -> dict[str, Any] | None:
    if question.carrier:
        [[shown, *_]] = api.imagine([question.phrase], "en", is_awaited=True)
        return api.mouth(shown) | {"video": None, "sound": speech_model.voice_is_here() or None}
    reference = which_word.clip_of(question)
    take = replays.shown_take(reference) if reference else None
    return replays.reference_mouth(take) if take else None


def _phrase_voice(question: Question) -> bytes:
    """Kept for a few minutes, since a player asks for it in several parts."""
    key = f"phrase:{sha256(question.phrase.encode()).hexdigest()}"
    return (
        cache.get_or_set(key, lambda: api.speak(question.phrase, "en", is_awaited=True)[0]) or b""
    )
