"""How many bytes of files a view takes. `security.bodies` refuses more before reading them."""

from collections.abc import Callable
from typing import Any, TypeVar

View = TypeVar("View", bound=Callable[..., Any])


def limit(most_bytes: Callable[[], int]) -> Callable[[View], View]:
    """Let a view take files. `most_bytes` is called for each request, so it may read a setting."""

    def decorate(view: View) -> View:
        vars(view)["upload_limit"] = most_bytes
        return view

    return decorate


def limit_of(view: Callable[..., Any]) -> int:
    """Zero for a view that declares no limit."""
    most_bytes = getattr(view, "upload_limit", None)
    return most_bytes() if most_bytes else 0
