"""Which language a page is in. Pages for teaching are in English, whoever opens them."""

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils import translation
from django.utils.deprecation import MiddlewareMixin

from tutor.accounts.models import Role, User

# The pages of one who practises alone that are an instructor's too. A name with a colon at its
# end stands for all of an app's pages.
TEACHING = (
    "curriculum:",
    "accounts:reviewers",
    "accounts:invite_reviewer",
    "accounts:remove_reviewer",
    "privacy:",
    "reports:",
    "goals:",
)


def known(code: str | None) -> str:
    """The code if there is such a language, and else nothing."""
    return code if code and code in dict(settings.LANGUAGES) else ""


def own(request: HttpRequest) -> str:
    """The language of whoever is asking."""
    user = request.user
    if not isinstance(user, User):
        return known(request.GET.get("language")) or translation.get_language_from_request(request)
    if not user.is_learner:
        return settings.LANGUAGE_CODE
    return user.language or translation.get_language_from_request(request)


def for_family(request: HttpRequest, learner: User | None = None) -> str:
    """Of something to print or hand over: as its switch says, or else as the learner chose."""
    return known(request.GET.get("language")) or (learner and learner.language) or own(request)


class ChooseLanguage(MiddlewareMixin):
    """It goes after authentication. A view for a family activates `for_family` itself."""

    def process_request(self, request: HttpRequest) -> None:
        translation.activate(own(request))

    def process_view(self, request: HttpRequest, *_: object) -> None:
        name = request.resolver_match.view_name if request.resolver_match else ""
        is_alone = getattr(request.user, "role", "") == Role.LONE_LEARNER
        if name == "accounts:join" or (is_alone and name.startswith(TEACHING)):
            translation.activate(settings.LANGUAGE_CODE)

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        translation.deactivate()
        return response
