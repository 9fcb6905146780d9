"""Copies of videos that play in every browser and have no metadata."""

from pathlib import Path

from tutor.analysis.results import StoredCurves

# lipmodel is imported inside each function, so that the web process never loads the codecs.


def transcode(source: Path, copy: Path, is_live: bool = False) -> None:
    """A live take is tracked as it comes, so its copy is never turned."""
    import lipmodel

    lipmodel.video.transcode(source, copy, turns=0 if is_live else lipmodel.turns(source))


def copy_sound(source: Path, copy: Path) -> StoredCurves | None:
    """Give a playable `copy` the sound of its `source`. Returns its curves, if it has a voice."""
    from lipmodel import voice

    samples = voice.read(source)
    if samples is None:
        return None
    curves = voice.measure(samples)
    voice.dub(copy, samples)
    return curves.to_json() if curves.voiced.any() else None


def transcode_with_sound(source: Path, copy: Path, is_live: bool = False) -> None:
    from lipmodel import voice

    transcode(source, copy, is_live)
    if (samples := voice.read(source)) is not None:
        voice.dub(copy, samples)
