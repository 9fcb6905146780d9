"""Signed explanations of sounds. Each instructor has at most one for each sound."""

from functools import partial

from django.core.files import File
from django.db import transaction

from tutor.accounts.models import User
from tutor.curriculum import tasks
from tutor.curriculum.models import Lesson, SoundSign
from tutor.media import files


def of(lesson: Lesson) -> list[SoundSign]:
    """Its owner's explanations of the sounds in its words."""
    symbols = {symbol for word in lesson.words.active() for symbol in word.symbols}
    signs = SoundSign.objects.ready().filter(owner__lessons=lesson, symbol__in=symbols)
    return list(signs.order_by("symbol"))


@transaction.atomic
def sign(symbol: str, video: File, *, owner: User) -> None:
    """An earlier clip is shown until this one is ready, and stays if this one is unusable."""
    signs = SoundSign.objects.select_for_update()
    explanation, _ = signs.get_or_create(owner=owner, symbol=symbol)
    files.delete_on_commit(explanation.sign_upload)
    explanation.sign_upload, explanation.sign_problem = video, ""
    explanation.save()
    transaction.on_commit(partial(tasks.process_sound_sign, explanation.pk))


@transaction.atomic
def remove(symbol: str, *, owner: User) -> None:
    for explanation in SoundSign.objects.select_for_update().filter(owner=owner, symbol=symbol):
        files.delete_on_commit(explanation.sign_upload)
        files.delete_on_commit(explanation.sign_clip)
        explanation.delete()
