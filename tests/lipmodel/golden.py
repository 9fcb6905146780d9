"""The library's results on fixed inputs, recorded with the MODEL_VERSION that gave them.

To record them again: python -m tests.lipmodel.golden
"""

import json
import math
import sys
from pathlib import Path

import lipmodel
from lipmodel.features import dynamics
from lipmodel.models import TRACKING_REVISION
from lipmodel.training import starters
from lipmodel.voice import timing
from tests import faces, voices
from tests.lipmodel import footage

FILE = Path(__file__).with_name("golden.json")
# How far face sizes, log odds and seconds may differ. The face tracker's arithmetic varies a little
# between processors. The starter lessons are already tracked, so they are held closely.
TOLERANCE = {"tracks": 0.005, "drawn": 0.1, "starters": 0.005, "sound": 0.005}


def results():
    return {"tracks": _tracks(), "drawn": _drawn(), "starters": _starters(), "sound": _sound()}


def differences(recorded, found):
    """A line for each result that is not as recorded."""
    return [
        f"{group}, {name}: was {recorded[group].get(name)}, is {found[group].get(name)}"
        for group, tolerance in TOLERANCE.items()
        for name in sorted(recorded[group] | found[group])
        if not _same(recorded[group].get(name), found[group].get(name), tolerance)
    ]


def _same(old, new, tolerance):
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return all(_same(*pair, tolerance) for pair in zip(old, new, strict=True))
    if isinstance(old, float) and isinstance(new, float):
        return abs(old - new) <= tolerance
    return old == new


def _tracks():
    """From pictures to tracks, which no trained model of ours touches."""
    found = {}
    for name in "ab":
        recording = footage.word(name).recording
        curves = {
            "opening": dynamics.opening(recording.motion.shapes),
            "width": dynamics.width(recording.motion.shapes),
            "dark": recording.dark,
            "turnover": recording.motion.turnover,
            "looks": recording.motion.looks.mean(axis=1),
        }
        for measure, values in curves.items():
            found[f"{name}: {measure}"] = [round(float(value), 4) for value in values[20:48:4]]
    return found


def _drawn():
    """The whole path, from pictures to hints."""
    a, b = footage.word("a"), footage.word("b")
    attempts = {
        "a": a,
        "b": b,
        "slow a": footage.slowed(a.recording, 2.2).cut(),
        "large a": footage.exaggerated(a.recording, 1.7).cut(),
        "small a": footage.exaggerated(a.recording, 0.4).cut(),
        "half of a": a.recording.cut(faces.REST_S, faces.REST_S + 0.44),
        "backwards b": footage.backwards(b.recording).cut(),
        "smile": footage.gesture("smile"),
    }
    found = {}
    for name, attempt in attempts.items():
        spans = [*attempt.recording.speech, *attempt.recording.utterances]
        found[f"{name}: spans"] = [[round(span.start, 2), round(span.end, 2)] for span in spans]
        for word in "ab":
            found[f"{name} as {word}"] = _judged({"a": [a], "b": [b]}, attempt, word)
    return found


def _starters():
    """Real lip movements, with each thing that the judge may be given."""
    numbers = starters.read(Path(__file__).parents[2] / "fixtures")["numbers"]
    lesson = {word: takes[:4] for word, takes in numbers.items()}
    history = [takes[-2] for takes in numbers.values()]
    words, found = sorted(numbers), {}
    for index, said in enumerate(words):
        attempt = numbers[said][-1]
        for word in (said, words[index - 1]):
            own = {word: numbers[word][4:6]}
            name = f"{said} as {word}"
            found[f"{name}, one take"] = _judged({word: lesson[word][:1]}, attempt, word)
            found[f"{name}, lesson"] = _judged(lesson, attempt, word, history=history)
            found[f"{name}, approved"] = _judged(lesson, attempt, word, approved=own)
            found[f"{name}, typed"] = _judged({word: lipmodel.imagine(word, "en")}, attempt, word)
    return found


def _sound():
    """Made-up vowels, with each thing that the listener may be given."""
    said, take = lipmodel.Speech(voices.mama()), lipmodel.Speech(voices.mama(120, 100))
    rival = lipmodel.Speech(voices.mixed(voices.room(2), (0.5, voices.vowel(0.9, 210))))
    listeners = {
        "spelled": lipmodel.Listener({"ah ah": []}, language="en"),
        "recorded": lipmodel.Listener({"ah ah": [take], "ah": [rival]}),
        "both": lipmodel.Listener({"ah ah": [take], "ah": [rival]}, language="en"),
        "approved": lipmodel.Listener({"ah ah": []}, language="en", approved={"ah ah": [take]}),
    }
    found = {"in step": timing.in_step(said, footage.word("a"))}
    for name, listener in listeners.items():
        verdict = listener.verdict(said, "ah ah")
        sounds = [[round(sound.score, 4), sound.heard_as] for sound in verdict.sounds]
        found[name] = [str(verdict.outcome), round(verdict.probability, 4), sounds]
    return found


def _judged(lesson, attempt, word, **known):
    verdict = lipmodel.Judge(lesson, **known).verdict(attempt, word)
    text = word if len(word) > 1 else None
    hints = lipmodel.hints(attempt, lesson[word], verdict, text=text, language="en")
    log_odds = math.log(verdict.probability / (1 - verdict.probability))
    placed = [[str(h.kind), h.position, round(h.reference_start, 3)] for h in hints]
    return [str(verdict.outcome), round(log_odds, 4), verdict.nearest_reference, placed]


def unraised(recorded, found):
    """The revision that should have been raised for these results and was not, if any."""
    changed = differences(recorded, found)
    is_tracking = any(line.startswith("tracks") for line in changed)
    if is_tracking and recorded["tracking"] == TRACKING_REVISION:
        return "TRACKING_REVISION"
    return "REVISION" if changed and recorded["version"] == lipmodel.MODEL_VERSION else None


def record():
    found = results()
    if revision := unraised(json.loads(FILE.read_text()), found):
        sys.exit(f"Results changed. First raise {revision} in lipmodel/models/__init__.py.")
    groups = [
        f'"{group}": {{\n'
        + ",\n".join(f'  "{k}": {json.dumps(v)}' for k, v in rows.items())
        + "\n}"
        for group, rows in found.items()
    ]
    head = f'"version": "{lipmodel.MODEL_VERSION}", "tracking": {TRACKING_REVISION}'
    FILE.write_text("{" + ",\n".join([head, *groups]) + "}\n")


if __name__ == "__main__":
    record()
