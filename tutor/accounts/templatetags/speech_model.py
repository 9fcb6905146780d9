from django import template

from tutor.analysis import speech_model

register = template.Library()


@register.inclusion_tag("accounts/_missing_model.html")
def missing_model_notice() -> dict[str, bool]:
    return {"is_missing": not speech_model.is_here()}
