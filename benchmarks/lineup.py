"""Do sound and picture line up in a live take?

scripts/bench lineup [TAKES]

Chromium practises against a real server. Its camera is a canvas with a talking face, and its
microphone a tone: like a clapperboard, one call both shows a mark and starts the tone. The result
is how much later the tone starts than the mark in each stored video. The delays inside a real
camera and microphone are not part of it.
"""

import base64
import json
import sys
import tempfile
from pathlib import Path

import av
import cv2
import numpy as np
from playwright.sync_api import expect, sync_playwright

from lipmodel import voice
from tests import chromium, faces, voices
from tests.browser import practice_school, practising

CLAPPERBOARD = """
(jpegs) => {
  const canvas = Object.assign(document.createElement("canvas"), { width: 480, height: 360 });
  const pen = canvas.getContext("2d");
  let loudness = null;
  async function film() {
    const bytes = (text) => Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
    const picture = (text) => createImageBitmap(new Blob([bytes(text)]));
    const frames = await Promise.all(jpegs.map(picture));
    let index = 0;
    setInterval(() => {
      index = (index + 1) % frames.length;
      const isClap = index >= 26 && index < 38;
      pen.drawImage(frames[index], 0, 0);
      pen.fillStyle = "#00ff00";
      if (isClap) pen.fillRect(20, 160, 440, 6);
      if (loudness) loudness.gain.value = isClap ? 0.2 : 0;
    }, 40);
    return canvas.captureStream();
  }
  function sound() {
    const context = new AudioContext();
    const tone = new OscillatorNode(context, { type: "sawtooth", frequency: 200 });
    loudness = new GainNode(context, { gain: 0 });
    tone.start();
    return tone.connect(loudness).connect(context.createMediaStreamDestination()).stream;
  }
  navigator.mediaDevices.getUserMedia = async ({ audio }) => (audio ? sound() : film());
}
"""


def mark_time(path: Path) -> float | None:
    with av.open(str(path)) as container:
        for frame in container.decode(video=0):
            red, green, blue = frame.to_ndarray(format="rgb24").astype(int).transpose(2, 0, 1)
            if np.sum(green - np.maximum(red, blue) > 80) > 200:
                return float(frame.time)
    return None


def practise(school: practice_school.School, reference: Path, takes: int) -> list[Path]:
    jpegs = [cv2.imencode(".jpg", frame[..., ::-1])[1] for frame in faces.talking("a")]
    texts = [base64.b64encode(jpeg.tobytes()).decode() for jpeg in jpegs]
    expect.set_options(timeout=60_000)
    with sync_playwright() as playwright:
        page = chromium.launch(playwright).new_page()
        page.on("pageerror", print)
        page.add_init_script(f"({CLAPPERBOARD})({json.dumps(texts)})")
        school.do("use_microphone", school.sign_in(page), reference)
        pending = "SELECT 1 FROM curriculum_reference WHERE status = 'pending'"
        school.wait_for(f"SELECT 1 WHERE NOT EXISTS ({pending})")
        page.reload()
        practising.open_word(page, "papa")
        judged = sum(practising.say(page) != "unusable" for _ in range(takes))
    school.wait_for(
        "SELECT 1 FROM practice_attempt WHERE video != '' GROUP BY 'all' HAVING count(*) = ?",
        judged,
    )
    names = school.rows("SELECT video FROM practice_attempt WHERE video != '' ORDER BY created_at")
    return [school.data / "media" / name for (name,) in names]


def main() -> None:
    takes = int(sys.argv[1]) if len(sys.argv) > 1 else 12
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)

        def footage(name: str) -> Path:
            return Path(faces.write(folder / name, faces.talking(Path(name).stem)))

        with practice_school.running(folder, footage) as school:
            lags = []
            for video in practise(school, folder / "a.mp4", takes):
                sound, mark = voice.read(video), mark_time(video)
                if sound is None:
                    print("Left out: a take whose sound had too many gaps to be kept.")
                elif not mark:
                    print("Left out: a take that does not show the mark's arrival.")
                else:
                    lags.append(1000 * (voices.onset(sound) - mark))
    print("Sound after picture, ms:", " ".join(f"{lag:+.0f}" for lag in lags))
    print(
        f"{len(lags)} takes: median {np.median(lags):+.0f} ms, worst {max(lags, key=abs):+.0f} ms"
    )


if __name__ == "__main__":
    main()
