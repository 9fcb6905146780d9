"""Did these lips say that word? See docs/contributor/library.md.

Names load on first use, so that importing the package costs nothing.
"""

import importlib
from typing import TYPE_CHECKING, Any

from lipmodel.errors import BrokenInstall, LipModelError

if TYPE_CHECKING:
    from lipmodel import video
    from lipmodel.analysis import Analyser, analyse, warm_up
    from lipmodel.coaching.alignment import Alignment, align
    from lipmodel.coaching.choosing import hints
    from lipmodel.coaching.drawing import Outlines, outlines
    from lipmodel.coaching.hint import Hint, HintKind
    from lipmodel.face.framing import framing
    from lipmodel.judge.judge import Judge
    from lipmodel.judge.look_alikes import visibility
    from lipmodel.judge.verdict import Outcome, Verdict
    from lipmodel.live import LiveTake, write_pictures
    from lipmodel.phonetics.pronunciation import Sound, sounds
    from lipmodel.recording import Recording, Span, Utterance
    from lipmodel.video import decode_picture

    MODEL_VERSION: str

__all__ = [
    "MODEL_VERSION",
    "Alignment",
    "Analyser",
    "Hint",
    "HintKind",
    "Judge",
    "LipModelError",
    "LiveTake",
    "Outcome",
    "Outlines",
    "Recording",
    "Sound",
    "Span",
    "Utterance",
    "Verdict",
    "align",
    "analyse",
    "decode_picture",
    "framing",
    "hints",
    "outlines",
    "sounds",
    "video",
    "visibility",
    "warm_up",
    "write_pictures",
]

_HOMES = {
    "analysis": ("Analyser", "analyse", "warm_up"),
    "coaching.choosing": ("hints",),
    "coaching.alignment": ("Alignment", "align"),
    "coaching.drawing": ("Outlines", "outlines"),
    "coaching.hint": ("Hint", "HintKind"),
    "phonetics.pronunciation": ("Sound", "sounds"),
    "face.framing": ("framing",),
    "judge.judge": ("Judge",),
    "judge.verdict": ("Outcome", "Verdict"),
    "judge.look_alikes": ("visibility",),
    "live": ("LiveTake", "write_pictures"),
    "recording": ("Recording", "Span", "Utterance"),
    "video": ("decode_picture",),
}


def _module(name: str) -> Any:
    try:
        return importlib.import_module(f"lipmodel.{name}")
    except ImportError as error:
        # pip lets mediapipe's desktop build of OpenCV overwrite the headless one.
        if not any(
            library in str(error) for library in ("libGL", "libglib", "libgthread", "libxcb")
        ):
            raise
        raise BrokenInstall(
            f"OpenCV does not load ({error}). To mend it, run: "
            "pip install --force-reinstall --no-deps opencv-python-headless"
        ) from error


def __getattr__(name: str) -> Any:
    if name == "MODEL_VERSION":
        return _module("models").version()
    if name == "video":
        return _module(name)
    for home, names in _HOMES.items():
        if name in names:
            return getattr(_module(home), name)
    raise AttributeError(f"module 'lipmodel' has no attribute {name!r}")
