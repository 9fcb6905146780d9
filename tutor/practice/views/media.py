from collections.abc import Callable
from typing import Any
from uuid import UUID

from django.http import Http404, HttpResponseBase, JsonResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from tutor.accounts.access import SignedInRequest
from tutor.analysis import Unusable
from tutor.curriculum.models import Reference
from tutor.media import responses
from tutor.practice.attempts import replays, retention
from tutor.practice.models import Attempt, AttemptTrack


@require_safe
def attempt_video(request: SignedInRequest, attempt_id: UUID) -> HttpResponseBase:
    attempt = get_object_or_404(Attempt.objects.visible_to(request.user), pk=attempt_id)
    if not retention.may_serve(attempt):
        raise Http404
    return responses.send(request, attempt.video)


@require_safe
@never_cache
def mouth(request: SignedInRequest, reference_id: UUID) -> JsonResponse:
    references = Reference.objects.visible_to(request.user).defer("track")
    take = replays.shown_take(get_object_or_404(references, pk=reference_id))
    if take is None:
        raise Http404
    return drawing(lambda: replays.reference_mouth(take))


@require_safe
@never_cache
def replay(
    request: SignedInRequest, attempt_id: UUID, earlier_id: UUID | None = None
) -> JsonResponse:
    """An attempt beside its reference, or beside an earlier attempt."""
    tracks = AttemptTrack.objects.filter(attempt__in=Attempt.objects.visible_to(request.user))
    track = get_object_or_404(tracks, pk=attempt_id)
    if earlier_id is None:
        return drawing(lambda: replays.beside_reference(track))
    earlier = get_object_or_404(tracks, pk=earlier_id)
    return drawing(lambda: replays.beside_attempt(track, earlier))


def drawing(make: Callable[[], dict[str, Any] | None]) -> JsonResponse:
    try:
        data = make()
    except Unusable as error:
        return JsonResponse({"problem": error.code}, status=503)
    if data is None:
        raise Http404
    return JsonResponse(data, json_dumps_params={"separators": (",", ":")})
