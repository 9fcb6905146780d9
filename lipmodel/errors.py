"""Every expected failure, each with a stable `code` and a message that names the cause."""

from collections.abc import Iterator
from contextlib import contextmanager


class LipModelError(Exception):
    """The root of all expected failures. `code` never changes; the message may."""

    code = "error"
    message = "The recording could not be used."

    def __init__(self, message: str | None = None) -> None:
        super().__init__(message or self.message)


class NotAVideo(LipModelError):
    code = "not_a_video"
    message = "This file is not a video."


class SoundOnly(LipModelError):
    code = "sound_only"
    message = "This file is sound only: it has no picture."


class StillPicture(LipModelError):
    code = "still_picture"
    message = "This is a still picture, not a video."


class CutOff(LipModelError):
    code = "cut_off"
    message = "This video is cut off or damaged. Copy or record it again."


class OverLimit(LipModelError):
    code = "over_limit"
    message = "This video is over a limit."


class NoFace(LipModelError):
    code = "no_face"
    message = "There is no face in the video."


class FaceTooSmall(LipModelError):
    code = "face_too_small"
    message = "The face is too small. Come closer to the camera."


class FaceTurnedAway(LipModelError):
    code = "face_turned_away"
    message = "The face is turned away. Look at the camera."


class NoLipMovement(LipModelError):
    code = "no_lip_movement"
    message = "There is no lip movement in the video."


class BadTrack(LipModelError):
    code = "bad_track"
    message = "These bytes are not a stored lip track."


class BadRequest(LipModelError):
    code = "bad_request"
    message = "The request does not fit the recording or the lesson."


class BadSounds(LipModelError):
    code = "bad_sounds"
    message = "These are not sounds of English."


class UnknownSounds(LipModelError):
    code = "unknown_sounds"
    message = "The sounds of this word are not known."


class BrokenInstall(LipModelError):
    code = "broken_install"
    message = "A library that Lip Tutor needs does not load."


class NoSound(LipModelError):
    code = "no_sound"
    message = "This file has no sound."


class ModelMissing(LipModelError):
    code = "model_missing"
    message = "Sound cannot be checked without the speech model. Run: liptutor fetch-models"


class BadModel(LipModelError):
    code = "bad_model"
    message = "The speech model is damaged. Run: liptutor fetch-models"


class VoiceMissing(LipModelError):
    code = "voice_missing"
    message = "Typed words are silent without the synthetic voice. Run: liptutor fetch-models"


class BadVoice(LipModelError):
    code = "bad_voice"
    message = "The synthetic voice is damaged. Run: liptutor fetch-models"


@contextmanager
def explaining_imports() -> Iterator[None]:
    """Turn the failure of a compiled library to load into BrokenInstall, with its remedy."""
    try:
        yield
    except ImportError as error:
        if "DLL load failed" in str(error):
            raise BrokenInstall(
                f"A library does not load ({error}). Install the Microsoft Visual C++ "
                "Redistributable for x64, https://aka.ms/vs/17/release/vc_redist.x64.exe, and "
                "try again. Windows N and Windows Server also need Media Foundation."
            ) from error
        # pip lets mediapipe's desktop build of OpenCV overwrite the headless one.
        if any(library in str(error) for library in ("libGL", "libglib", "libgthread", "libxcb")):
            raise BrokenInstall(
                f"OpenCV does not load ({error}). To mend it, run: "
                "pip install --force-reinstall --no-deps opencv-python-headless"
            ) from error
        raise
