"""What to tell someone whose video could not be used."""

from django.utils.translation import gettext_lazy as _

ADVICE = {
    "no_face": _("No face was seen. Sit in front of the camera."),
    "face_too_small": _("The face is too small. Come closer."),
    "face_turned_away": _("The face is turned away. Look at the camera."),
    "no_lip_movement": _("No lip movement was seen. Say the word while the camera records."),
    "sound_only": _("This file has sound only. Choose a video."),
    "still_picture": _("This is a still picture. Choose a video."),
    "cut_off": _("This video is cut off. Record or copy it again."),
    "not_a_video": _("This file is not a video."),
    "over_limit": _("This video is too long or too large. Make a shorter one."),
    "too_slow": _("This video took too long to check. Try a shorter one."),
}
# The same video may pass another time.
NOT_THE_VIDEOS = ("crashed", "too_slow")
OUR_FAULT = _("Something went wrong on our side. Please try again.")


def advice(code: str) -> str:
    return str(ADVICE.get(code, OUR_FAULT))
