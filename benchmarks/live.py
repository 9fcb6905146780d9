"""How soon a live take ends, whether it keeps the whole word, and what it costs a worker.

Each `minimal-pairs` word is cropped and compressed as the practice page does it. The clips are
tightly cut, so their first and last frames are held to give a rest either side. Every picture
gets fresh grain, as from a camera.
"""

import sys
import time
from pathlib import Path

import cv2
import numpy as np

import lipmodel
from lipmodel.arrays import Array

CORPUS = Path(__file__).resolve().parents[2] / "shared" / "corpus"
RATE, SIDE, FACE_SIZES, PICTURE_BYTES = 25, 208, 2.9, 3500
LEAD_S, TAIL_S = 1.0, 2.0
GRAIN = 2.0  # levels of 255


def compressed(pixels: Array, quality: int) -> bytes:
    """With fitted Huffman tables, as Chromium writes them."""
    options = [cv2.IMWRITE_JPEG_QUALITY, quality, cv2.IMWRITE_JPEG_OPTIMIZE, 1]
    return cv2.imencode(".jpg", pixels[..., ::-1], options)[1].tobytes()


def as_the_page_sends(path: Path) -> list[tuple[float, bytes]]:
    frames = list(lipmodel.video.frames(path))
    face = lipmodel.framing(frames[0]).face
    assert face is not None
    box = lipmodel.video.Box(face.x, face.y, FACE_SIZES * face.size, FACE_SIZES * face.size)
    crops = [frame.rgb(box, SIDE, SIDE) for frame in frames]
    taken = np.array([frame.time for frame in frames]) + LEAD_S
    times = np.arange(0, taken[-1] + TAIL_S, 1 / RATE)
    grain = np.random.default_rng(0).normal(0, GRAIN, (len(times), SIDE, SIDE, 1))
    shown = np.array([crops[np.abs(taken - at).argmin()] for at in times])
    filmed = np.clip(shown + grain, 0, 255).astype(np.uint8)
    quality = next(
        (q for q in range(85, 30, -2) if len(compressed(filmed[0], q)) < PICTURE_BYTES), 30
    )
    return [(at, compressed(p, quality)) for at, p in zip(times.tolist(), filmed, strict=True)]


def measure(path: Path) -> list[float]:
    whole, pictures = lipmodel.analyse(path).cut(), as_the_page_sends(path)
    take, began = lipmodel.LiveTake(), time.process_time()
    for at, jpeg in pictures:
        take.feed(lipmodel.decode_picture(jpeg, at))
        if take.phase == "ended":
            break
    spent = time.process_time() - began
    said, offset = take.finish().cut(), take.origin - LEAD_S
    lost = max(said.start + offset - whole.start, 0) + max(whole.end - said.end - offset, 0)
    megabits = np.mean([len(jpeg) for _, jpeg in pictures]) * RATE * 8 / 1e6
    began = time.process_time()
    lipmodel.framing(lipmodel.decode_picture(pictures[0][1], 0))
    return [at - LEAD_S - whole.end, lost, spent, time.process_time() - began, float(megabits)]


def main() -> None:
    paths = sorted(CORPUS.glob("minimal-pairs/*/*.mp4"))
    if not paths:
        sys.exit(f"This benchmark needs the recordings in {CORPUS}.")
    lipmodel.warm_up()
    names = [
        "From the end of the word to the end of the take, s",
        "Speech lost against the whole file, s",
        "Worker CPU for the take, s",
        "Worker CPU for a preview picture, s",
        "Mbit/s during the take",
    ]
    print(f"{len(paths)} words: median, 95th percentile, largest")
    for name, values in zip(names, np.transpose([measure(path) for path in paths]), strict=True):
        print(f"{name}:", *(f"{value:.3f}" for value in np.percentile(values, [50, 95, 100])))


if __name__ == "__main__":
    main()
