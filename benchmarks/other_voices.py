"""Does another person's voice pass as the speaker's? See docs/contributor/listener.md.

Each test clip's lips are given their own sound, then other clips' at a random offset.
"""

import argparse
import random
from pathlib import Path

import numpy as np
from platformdirs import user_cache_path

import lipmodel
from lipmodel import voice
from lipmodel.training import corpus

MOST_OFFSET_S = 1.5
OTHERS = 3  # for each clip, of each kind


def text(clip: corpus.CorpusClip) -> str:
    return " ".join(word.text for word in clip.words)


def moved(said: voice.Speech, seconds: float) -> voice.Speech:
    """The sound at another time, with its own quiet start repeated to fill the gap."""
    quiet = np.resize(said.samples[800:4000], 2 * voice.SAMPLE_RATE)
    return voice.Speech(np.concatenate([quiet, said.samples, quiet]), seconds - 2)


def trials(clips: list[corpus.CorpusClip], lips: dict, sounds: dict):
    """Each is (kind, the lips' clip, a sound)."""
    rng = random.Random(0)
    for clip in clips:
        yield "own sound", clip, sounds[clip]
        others = [other for other in clips if other.speaker != clip.speaker]
        same = [other for other in others if text(other) == text(clip)] or [clip]
        unlike = [other for other in others if text(other) != text(clip)]
        for kind, choices in (("the same words", same), ("other words", unlike)):
            for other in rng.choices(choices, k=OTHERS):
                offset = lips[clip].start - lips[other].start
                yield kind, clip, moved(sounds[other], offset + rng.uniform(-1, 1) * MOST_OFFSET_S)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, nargs="?", default=Path("../shared/corpus"))
    everything = [c for c in corpus.read(parser.parse_args().corpus) if not c.is_for_training]
    print(f"{'% of trials':28}{'in step':>9}{'matched':>9}{'trials':>8}")
    for name, language in (("grid", "en"), ("javanese", "jv")):
        chosen = [clip for clip in everything if clip.collection == name]
        recordings = corpus.recordings(chosen, user_cache_path("lipmodel"))
        lips = {clip: found.cut() for clip, found in recordings.items() if found.utterances}
        sounds = {clip: lipmodel.hear(clip.path) for clip in lips}
        results: dict[str, list[tuple[bool, bool]]] = {}
        for kind, clip, said in trials(list(lips), lips, sounds):
            taught = [
                sounds[c] for c in lips if text(c) == text(clip) and c.speaker != clip.speaker
            ]
            listener = lipmodel.Listener({text(clip): taught[:3]}, language=language)
            verdict = listener.verdict(said, text(clip), lips=lips[clip])
            results.setdefault(kind, []).append((not verdict.flaw, verdict.outcome == "match"))
        for kind, rows in results.items():
            in_step, matched = 100 * np.mean(rows, axis=0)
            print(f"{name + ', ' + kind:28}{in_step:9.1f}{matched:9.1f}{len(rows):8}")


if __name__ == "__main__":
    main()
