"""A worker's judging of an attempt's sound: was it this learner's voice, and was it the word?"""

import logging
from collections import OrderedDict
from dataclasses import replace
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING

import lipmodel
from tutor.analysis.results import Briefing, HeardSound, Listened, SoundClip, Span, TakeSound

if TYPE_CHECKING:
    from lipmodel.arrays import Array

# lipmodel.voice is imported inside each function, so that the web process never loads the codecs.

logger = logging.getLogger(__name__)

MOST_KEPT_SAMPLES = 3_000_000  # of stored takes: about 100 words, and 20 MB with their encodings

_kept: OrderedDict[str, "lipmodel.Speech"] = OrderedDict()


def has_model() -> bool:
    """Load the speech model if it is there. It may arrive while the worker runs."""
    from lipmodel.voice import listener

    try:
        listener.warm_up()
    except lipmodel.LipModelError:
        return False
    return True


def listen(
    samples: "Array | None", lips: "lipmodel.Utterance", briefing: Briefing
) -> Listened | None:
    """None if there is too little sound. A fault here never costs the lips their verdict."""
    try:
        return None if samples is None else _listen(samples, lips, briefing)
    except Exception:
        logger.exception("The sound of an attempt could not be checked")
        return None


def prepare(briefing: Briefing) -> None:
    """Read now the stored sound that the listener will need."""
    if briefing.judges_sound and has_model():
        _listener(briefing)


def of_reference(video: Path, takes: list[Span]) -> list[TakeSound | None]:
    """The sound of each take, to store. None for one that has no clear sound."""
    from lipmodel import voice
    from lipmodel.recording import Span

    samples = voice.read(video)
    if samples is None:
        return [None] * len(takes)
    cuts = voice.of_takes(lipmodel.Speech(samples), [Span(*take) for take in takes])
    return [
        None if cut.flaw else TakeSound(cut.to_bytes(), cut.outline.astype("<f2").tobytes())
        for cut in cuts
    ]


def _listen(samples: "Array", lips: "lipmodel.Utterance", briefing: Briefing) -> Listened | None:
    from lipmodel import voice

    curves = voice.measure(samples)
    moved = lips.recording.cut() if lips.is_part else lips  # what followed is not another voice
    finding = voice.find(curves, moved.start, moved.end)
    if finding is voice.Finding.NOT_CHECKED:
        return None
    said, heard = lipmodel.Speech(samples), Listened(str(finding), curves.to_json())
    if briefing.judges_sound:
        word = briefing.spoken(briefing.word)
        if not has_model():
            heard = replace(heard, flaw="model_missing")
        elif not (listener := _listener(briefing)).can_check(word):
            heard = replace(heard, flaw="no_example")
        else:
            if briefing.partner and listener.can_check(other := briefing.spoken(briefing.partner)):
                partner = listener.verdict(said, other, lips=lips)
                heard = replace(heard, partner_outcome=str(partner.outcome))
            return _with_verdict(heard, listener.verdict(said, word, lips=lips))
    if finding is voice.Finding.HEARD and not voice.in_step(said, lips):
        return replace(heard, finding=str(voice.timing.around(said, lips).flaw or "out_of_step"))
    return heard


def _with_verdict(heard: Listened, verdict: "lipmodel.SoundVerdict") -> Listened:
    """The voice and the sound never give two different reasons for one take."""
    from lipmodel.phonetics.symbols import VOWELS

    needs_voice = verdict.flaw or any(sound.symbol in VOWELS for sound in verdict.sounds)
    if heard.finding in ("silent", "muted") and needs_voice:  # a whisper, a breath or a knock
        return replace(heard, flaw=heard.finding)
    if verdict.flaw:
        return replace(heard, finding=verdict.flaw, flaw=verdict.flaw)
    if heard.finding == "too_noisy":  # the listener has made the voice out after all
        heard = replace(heard, finding="heard")
    words = [None, *(sound.word for sound in verdict.sounds), None]
    sounds = tuple(
        HeardSound(
            symbol=sound.symbol,
            place="start" if before != sound.word else "end" if after != sound.word else "middle",
            outcome=str(sound.outcome),
            score=sound.score,
            heard_as=sound.heard_as,
            time=sound.time,
        )
        for before, sound, after in zip(words, verdict.sounds, words[2:], strict=False)
    )
    outcome = str(verdict.outcome)
    return replace(heard, outcome=outcome, probability=verdict.probability, sounds=sounds)


def _listener(briefing: Briefing) -> "lipmodel.Listener":
    unrecorded: dict[str, list[SoundClip]] = {briefing.word: [], briefing.partner: []}
    lesson = briefing.by_spoken(unrecorded | briefing.sounds)
    return lipmodel.Listener(
        {word: _speeches(clips) for word, clips in lesson.items() if word},
        language=briefing.language,
        approved={briefing.spoken(briefing.word): _speeches(briefing.approved_sounds)},
    )


def _speeches(clips: list[SoundClip]) -> list["lipmodel.Speech"]:
    """The same clip gives the same speech, so that it is encoded only once."""
    found = []
    for clip in clips:
        try:
            _kept[clip.key] = speech = _kept.pop(clip.key, None) or _read(clip)
        except lipmodel.LipModelError as error:
            logger.warning("The stored sound %s is left out: %s", clip.key, error)
        else:
            found.append(speech)
    while sum(len(speech.samples) for speech in _kept.values()) > MOST_KEPT_SAMPLES:
        _kept.popitem(last=False)
    return found


def _read(clip: SoundClip) -> "lipmodel.Speech":
    from lipmodel import voice
    from lipmodel.recording import Span

    if clip.in_video is None:
        speech = lipmodel.Speech.from_bytes(clip.data)
    else:
        (speech,) = voice.of_takes(lipmodel.hear(BytesIO(clip.data)), [Span(*clip.in_video)])
    if not speech.flaw:
        _ = speech.outline
    return speech
