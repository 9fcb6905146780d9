"""All that is kept of a video: numbers about the mouth, and no picture.

The stored format is in docs/contributor/library.md.
"""

import io
import zipfile
import zlib
from dataclasses import dataclass, field, fields

import numpy as np

from lipmodel.arrays import Array
from lipmodel.errors import BadTrack
from lipmodel.face import appearance, landmarks
from lipmodel.phonetics.symbols import MOST_SOUNDS, SYMBOLS

FORMAT = 1
# Limits with room to spare over the longest video that is accepted.
MOST_FRAMES = 50_000
MOST_TRACK_SECONDS = 1300
LONGEST_SOUND_S = 1
_MOST_BYTES = 64 << 20  # unpacked


@dataclass(frozen=True, eq=False)
class Track:
    """Every frame has a row in the first four arrays, and every tracked one in the next three."""

    times: Array  # (frames,) seconds, rising
    seen: Array  # (frames,) whether the face was there
    dark: Array  # (frames,) share of dark pixels in the mouth region
    turnover: Array  # (frames,) share that turned dark or light since the frame before
    tracked: Array  # (tracked,) rising indices into `times`
    points: Array  # (tracked, landmarks.COUNT, 3) in upright pixels
    looks: Array  # (tracked, *appearance.SHAPE)
    picture_size: Array  # upright width and height
    # (spans, 2) seconds in which another face spoke. It is stored only if there are any.
    others_spoke: Array = field(default_factory=lambda: np.zeros((0, 2)))
    # Only a track that `imagine` made has these: indices into SYMBOLS, and (sounds, 2) seconds.
    sounds: Array = field(default_factory=lambda: np.zeros(0, np.int8))
    sound_times: Array = field(default_factory=lambda: np.zeros((0, 2)))

    def to_bytes(self) -> bytes:
        buffer = io.BytesIO()
        arrays = {name: array for name in _ARRAYS if (array := getattr(self, name)).size}
        np.savez_compressed(buffer, format=FORMAT, **arrays)
        return buffer.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes) -> "Track":
        """Read a stored track. It may come from anywhere, so nothing in it is taken on trust."""
        try:
            with zipfile.ZipFile(io.BytesIO(data)) as archive:
                if sum(member.file_size for member in archive.infolist()) > _MOST_BYTES:
                    raise BadTrack("This lip track is over the size limit.")

                def read(name: str) -> Array:
                    with archive.open(f"{name}.npy") as member:
                        return np.lib.format.read_array(member)

                if int(read("format")) != FORMAT:
                    raise BadTrack("This lip track was made by a newer Lip Tutor. Please upgrade.")
                stored = [name for name in _ARRAYS if f"{name}.npy" in archive.namelist()]
                track = cls(**{name: read(name) for name in stored})
        except _UNREADABLE as error:
            raise BadTrack from error
        if not track._is_sound():
            raise BadTrack("This lip track is damaged.")
        return track

    def _is_sound(self) -> bool:
        frames, tracked = self.times.size, self.tracked.size
        layout = [
            (self.times, "f", (frames,)),
            (self.seen, "b", (frames,)),
            (self.dark, "f", (frames,)),
            (self.turnover, "f", (frames,)),
            (self.tracked, "i", (tracked,)),
            (self.points, "f", (tracked, landmarks.COUNT, 3)),
            (self.looks, "f", (tracked, *appearance.SHAPE)),
            (self.picture_size, "f", (2,)),
            (self.others_spoke, "f", (self.others_spoke.size // 2, 2)),
            (self.sounds, "i", (self.sounds.size,)),
            (self.sound_times, "f", (self.sounds.size, 2)),
        ]
        return bool(
            all(a.dtype.kind == kind and a.shape == shape for a, kind, shape in layout)
            and all((np.abs(array, dtype=float) < 1e6).all() for array, _, _ in layout)
            and 0 < tracked <= frames <= MOST_FRAMES
            and 0 <= self.times[0] <= self.times[-1] <= MOST_TRACK_SECONDS
            and 0 <= self.tracked[0] <= self.tracked[-1] < frames
            and (np.diff(self.times) > 0).all()
            and (np.diff(self.tracked) > 0).all()
            and (np.ptp(self.points[:, landmarks.SKULL, :2], axis=1) > 1).all()
            and (self.picture_size > 0).all()
            and self.sounds.size <= MOST_SOUNDS
            and ((self.sounds >= 0) & (self.sounds < len(SYMBOLS))).all()
            and (np.diff(self.sound_times.ravel()) >= 0).all()
            and ((self.sound_times >= 0) & (self.sound_times <= self.times[-1])).all()
            and (np.diff(self.sound_times) < LONGEST_SOUND_S).all()
            and np.array_equal(self.sound_times[1:, 0], self.sound_times[:-1, 1])
        )


_ARRAYS = [each.name for each in fields(Track)]
_UNREADABLE = (
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    KeyError,
    MemoryError,
    OSError,
    RuntimeError,
    TypeError,
    ValueError,
)
