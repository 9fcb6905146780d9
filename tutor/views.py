"""Pages that belong to no one app."""

import sys

from cryptography.hazmat.primitives.serialization import Encoding
from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.template.loader import render_to_string
from django.views import defaults
from django.views.decorators.http import require_safe

from tutor.accounts.access import SignedInRequest
from tutor.media import space
from tutor.security import certificates


def home(request: SignedInRequest) -> HttpResponse:
    if request.user.is_instructor:
        return redirect("accounts:classes")
    return redirect("practice:words" if request.user.is_learner else "practice:queue")


def stale_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    return render(request, "stale_form.html", status=403)


@require_safe
@login_not_required
def certificate(request: HttpRequest, as_pem: bool = False) -> HttpResponse:
    """The public half of the generated authority, for a tablet to trust."""
    authority = certificates.authority()
    if authority is None:
        raise Http404
    if as_pem:
        kind = "application/x-pem-file"
        return HttpResponse(authority.public_bytes(Encoding.PEM), content_type=kind)
    kind = "application/x-x509-ca-cert"
    return HttpResponse(authority.public_bytes(Encoding.DER), content_type=kind)


def server_error(request: HttpRequest) -> HttpResponse:
    if not space.ran_out(sys.exception()):
        return defaults.server_error(request)
    if "text/html" not in request.headers.get("Accept", ""):
        return JsonResponse({"error": space.FULL}, status=507)
    return HttpResponse(render_to_string("refused.html", {"reason": space.FULL}), status=507)
