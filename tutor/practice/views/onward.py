"""Where a run goes next."""

from typing import Any

from django.urls import reverse

from tutor.practice.models import Run
from tutor.practice.schedule import runs


def onward_in(run: Run, steps: list[runs.Step], *, after: int) -> dict[str, Any]:
    """The next step that is not tried yet; or the end, to which a form must be posted."""
    number = next((number for number in runs.untried(run, steps) if number > after), None)
    if number is None:
        return {"is_last": True, "onward": reverse("practice:run_end", args=[run.pk])}
    return {"is_last": False, "onward": reverse("practice:run_step", args=[run.pk, number])}
