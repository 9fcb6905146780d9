from django import template

from tutor.accounts.models import User
from tutor.accounts.models.looks import Look
from tutor.practice.schedule import garden

register = template.Library()


@register.inclusion_tag("practice/_garden.html")
def garden_of(learner: User) -> dict[str, garden.Garden | None]:
    """Nothing in the plain look."""
    return {"garden": garden.of(learner) if learner.shown_look == Look.PLAYFUL else None}
