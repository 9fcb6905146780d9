"""A learner in front of the practice page's camera and microphone, the same in every run.

    page = open_page(scene=Scene.of(footage("a.mp4")))
    Scene.of(faces.corpus("grid/s5/bbae8n.mp4")).set_on(page)  # from the next take on

Chromium's own fake devices loop from whenever they were opened, each on its own clock, and drop
what a busy machine cannot keep up with. So they give a different take each time. A scene rests
until the page's cue, plays once, and rests again. The page gets every picture and every piece of
sound with its exact time, however late. `scene.js` is the part that runs in the browser.

A scene stands in for the audio worklet and gives a MediaRecorder no sound. Test those with
`open_page(camera=..., microphone=...)`.
"""

import base64
import math
from dataclasses import dataclass
from pathlib import Path
from weakref import WeakKeyDictionary

import cv2
import numpy as np

from lipmodel import video, voice
from tests import faces, voices

_on_page = WeakKeyDictionary()


@dataclass(frozen=True)
class Scene:
    frames: list  # RGB pictures; the first and the last are held as the rest either side
    sound: np.ndarray | None = None  # at 16 kHz, from the first frame on; None is a quiet room
    times: list | None = None  # of the frames, in seconds from 0; None is faces.FPS

    @classmethod
    def of(cls, path, start=0.0, end=math.inf):
        """The pictures and the sound of a video file, from `start` to `end` in seconds."""
        frames = [frame for frame in video.frames(path) if start <= frame.time <= end]
        first, last = frames[0].time, frames[-1].time
        sound = voice.read(path)
        if sound is not None:
            sound = sound[round(first * voice.SAMPLE_RATE) : round(last * voice.SAMPLE_RATE)]
        whole = frames[0].whole
        columns, rows = (round(side / 2) * 2 for side in (whole.width, whole.height))
        pictures = [frame.rgb(whole, columns, rows) for frame in frames]
        return cls(pictures, sound, [frame.time - first for frame in frames])

    def set_on(self, page):
        """Call it before the page is opened, and again to change what the next take shows."""
        if page not in _on_page:
            page.expose_function("currentScene", lambda: _on_page[page])
            page.add_init_script(path=Path(__file__).with_name("scene.js"))
        _on_page[page] = self.for_the_browser()
        page.evaluate("window.scene?.load()")

    def for_the_browser(self):
        sound = voices.room(1) if self.sound is None else self.sound
        tenths = np.array_split(sound, max(len(sound) * 10 // voice.SAMPLE_RATE, 1))
        room = voices.room(1, level_db=0) * min(tenth.std() for tenth in tenths)
        best = [cv2.IMWRITE_JPEG_QUALITY, 95]
        return {
            "pictures": [_text(cv2.imencode(".jpg", f[..., ::-1], best)[1]) for f in self.frames],
            "times": self.times or [index / faces.FPS for index in range(len(self.frames))],
            "sound": _text(sound.astype(np.float32)),
            "room": _text(room.astype(np.float32)),
        }


def wait_until_played(page):
    """Until the take under way has had the whole scene, whatever the server has seen of it."""
    page.wait_for_function("() => window.scene.isPlayed")


def _text(array):
    return base64.b64encode(array.tobytes()).decode()
