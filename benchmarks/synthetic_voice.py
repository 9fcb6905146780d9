"""Is the synthetic voice clear, and in time with its mouth? See docs/contributor/typed-words.md.

It needs the train extra. PocketSphinx never heard this voice; the listener was trained on it.
"""

import argparse
import random
import time

import numpy as np
from pocketsphinx import Decoder

import lipmodel
from lipmodel.voice import SAMPLE_RATE
from tutor.bank import words as bank

HISS = 0.0007  # a recogniser does not expect digital silence


def decoder():
    return Decoder(samprate=SAMPLE_RATE, bestpath=False, lm=None, loglevel="FATAL")


def hear(sphinx, samples):
    sphinx.start_utt()
    sphinx.process_raw((samples * 32767).astype("<i2").tobytes(), full_utt=True)
    sphinx.end_utt()


def lateness(aligner, text, samples):
    """Seconds by which each sound starts after the mouth's. Empty if they cannot be paired."""
    try:
        for prepare in (lambda: aligner.set_align_text(text), aligner.set_alignment):
            prepare()
            hear(aligner, samples)
    except RuntimeError:
        return []
    starts = [s.start / 100 for word in aligner.get_alignment() for s in word if s.name != "SIL"]
    spans = lipmodel.imagine(text, "en")[0].recording.sound_times
    return np.subtract(starts, [span.start for span in spans]) if len(starts) == len(spans) else []


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--words", type=int, default=100)
    chooser, aligner, rng = decoder(), decoder(), np.random.default_rng(0)
    texts = sorted(entry.text for entry in bank.entries() if chooser.lookup_word(entry.text))
    chooser.add_jsgf_string("bank", f"#JSGF V1.0; grammar g; public <w> = {'|'.join(texts)};")
    chooser.activate_search("bank")
    chosen = random.Random(1).sample(texts, parser.parse_args().words)

    clock, said = [time.process_time()], {}
    for text in chosen:
        for take in lipmodel.imagine(text, "en"):
            take.recording.to_bytes()
        said[text] = lipmodel.speak(text, "en")
        clock.append(time.process_time())
    first, *later = np.diff(clock)
    print(f"CPU: {first:.2f} s for the first word, then {np.mean(later):.2f} s a word")

    named, outcomes, late = [], [], []
    for text, clean in said.items():
        samples = clean + rng.normal(0, HISS, len(clean)).astype(np.float32)
        hear(chooser, samples)
        heard = chooser.hyp().hypstr if chooser.hyp() else ""
        named.append(lipmodel.respell(heard, "en") == lipmodel.respell(text, "en"))
        listener = lipmodel.Listener({text: []}, language="en")
        outcomes.append(str(listener.verdict(lipmodel.Speech(samples), text).outcome))
        late.append(lateness(aligner, text, samples))
    print(f"PocketSphinx names {sum(named)} of {len(named)}, choosing among {len(texts)} words")
    print("The listener:", {name: outcomes.count(name) for name in sorted(set(outcomes))})
    apart = np.abs(np.concatenate(late))
    print(
        f"{len(apart)} sounds of {sum(len(some) > 0 for some in late)} words start a median "
        f"{1000 * np.median(apart):.0f} ms from the mouth's, {np.mean(apart <= 0.08):.0%} within 80"
    )


if __name__ == "__main__":
    main()
