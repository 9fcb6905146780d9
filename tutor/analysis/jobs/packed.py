"""A live take's pictures and sound in one file, which needs no worker and no codec to write."""

import json
import zipfile
from pathlib import Path

import lipmodel
from tutor.analysis.results import Pictures, Pieces

SUFFIX = ".take"


def write(target: Path, pictures: Pictures, sound: Pieces, kept: tuple[float, float]) -> None:
    """Write what falls between the capture times `kept`, and leave out the rest."""
    start, end = kept
    sound_start = max((time for time, _ in sound if time <= start), default=start)
    parts = {
        "pictures": [picture for picture in pictures if start <= picture[0] <= end],
        "sound": [piece for piece in sound if sound_start <= piece[0] <= end],
    }
    times = {kind: [time for time, _ in timed] for kind, timed in parts.items()}
    with zipfile.ZipFile(target, "w") as archive:
        archive.writestr("take.json", json.dumps({"kept": kept, **times}))
        for kind, timed in parts.items():
            for number, (_, data) in enumerate(timed):
                archive.writestr(f"{kind}/{number}", data)


def to_video(source: Path, target: Path) -> None:
    from lipmodel import voice

    with zipfile.ZipFile(source) as archive:
        take = json.loads(archive.read("take.json"))
        pictures, sound = (
            [(time, archive.read(f"{kind}/{number}")) for number, time in enumerate(take[kind])]
            for kind in ("pictures", "sound")
        )
    lipmodel.write_pictures(pictures, target)
    if sound and (samples := voice.from_pieces(sound, *take["kept"])) is not None:
        voice.dub(target, samples)
