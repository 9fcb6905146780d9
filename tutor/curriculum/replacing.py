"""Which video a new one takes the place of. The old one stays until the new one is ready."""

from uuid import UUID

from django.utils import timezone

from tutor.curriculum.models import Reference, Speaker, Word


def standing_for(reference_id: UUID, word: Word) -> Reference | None:
    """That video, or whichever has since been sent in its place. A page may be out of date."""
    references = {one.pk: one for one in word.references.recorded().defer("track")}
    found = references.get(reference_id)
    for later in references.values():  # oldest first
        # One that is in use again, after its replacement was ready, stands for itself.
        if found and later.replaces_id == found.pk and (found.retired_at or _is_unproved(later)):
            found = later
    return found


def retaken(word: Word, speaker: Speaker) -> Reference | None:
    """The speaker's latest video with something to fix, or else their latest."""
    theirs = word.references.recorded().active().filter(speaker=speaker).defer("track")
    latest_first = list(theirs.order_by("-created_at").prefetch_related("takes"))
    found = next(filter(_needs_fixing, latest_first), next(iter(latest_first), None))
    return found and standing_for(found.pk, word)


def choices(references: list[Reference]) -> list[tuple[int, Reference, bool]]:
    """Each video to offer, with its number and whether it is the one that most needs replacing."""
    on_the_way = {one.replaces_id for one in references if _is_unproved(one)}
    offered = {one: n for n, one in enumerate(references, 1) if one.pk not in on_the_way}
    worst = next(filter(_needs_fixing, offered), None)
    return [(number, one, one == worst) for one, number in offered.items()]


def _needs_fixing(reference: Reference) -> bool:
    takes = (take for take in reference.takes.all() if not take.retired_at)
    return bool(reference.problem) or any(take.warnings for take in takes)


def retire_replaced(reference: Reference) -> None:
    """Now that it is ready. If what it replaces never was, that one's own forerunner goes too."""
    replaced = reference.replaces
    while replaced:
        Reference.objects.active().filter(pk=replaced.pk).update(retired_at=timezone.now())
        replaced = replaced.replaces if replaced.status != Reference.Status.READY else None


def _is_unproved(reference: Reference) -> bool:
    return reference.status != Reference.Status.READY and not reference.retired_at
