"""The voice, with a sound file as the microphone."""

import json
import statistics
import uuid

import numpy as np
import pytest
from playwright.sync_api import expect

from lipmodel import voice
from tests import faces, voices
from tests.browser import practising, steps
from tests.browser.scenes import Scene

NOTE_THE_VOICE = """
new MutationObserver(() => {
  const bar = document.querySelector("#meter[data-voice=heard] [role=meter]");
  if (bar) window.strongest = Math.max(window.strongest ?? 0, bar.getAttribute("aria-valuenow"));
}).observe(document, { subtree: true, attributeFilter: ["aria-valuenow"] });
"""
NOTE_THE_CUE = """
window.WebSocket = class extends WebSocket {
  constructor(address) {
    super(address);
    this.addEventListener("message", ({ data }) => {
      const { phase } = JSON.parse(data);
      if (phase === "ready" || phase === "speaking") window.cuedBefore ??= cued();
    });
  }
};
const cued = () => document.querySelector("#practice").dataset.state === "turn";
const wait = setTimeout;  // the cue for a server that never answers is put off
window.setTimeout = (call, ms, ...rest) => wait(call, rest[0] === "lips" ? 60000 : ms, ...rest);
"""
BLOCKED_MICROPHONE = """
const open = navigator.mediaDevices.getUserMedia.bind(navigator.mediaDevices);
navigator.mediaDevices.getUserMedia = async (wanted) => {
  if (wanted.audio && !sessionStorage.allowed) throw new DOMException("", "NotAllowedError");
  return open(wanted);
};
"""


def become(page, school, session):
    page.context.add_cookies([{"name": "sessionid", "value": session, "url": school.url}])


def test_the_browsers_own_microphone_moves_the_meter_and_is_sent_at_its_true_pitch(
    voice_lesson, open_page, footage, tmp_path
):
    # Nothing here depends on where the file's loop is, or on a piece that a busy machine drops.
    sound = voices.mixed(voices.room(1), (0.2, voices.vowel(0.6, 300)))
    microphone = voices.write(tmp_path / "mic.wav", sound)
    page, sent = open_page(camera=footage("still.y4m"), microphone=microphone), []
    page.on("websocket", lambda socket: socket.on("framesent", lambda data: sent.append(data)))
    page.add_init_script(NOTE_THE_VOICE)
    voice_lesson(page)
    page.wait_for_function("() => window.strongest > 50")
    assert practising.say(page) == "unusable"
    pieces = [np.frombuffer(data[9:], "<i2") for data in sent if data[:1] == b"\4"]
    curves = voice.measure((np.concatenate(pieces) / 32767).astype(np.float32))
    assert np.median(curves.pitch[curves.voiced]) == pytest.approx(300, rel=0.03)


def test_a_voice_is_shown_live_in_the_replay_and_to_the_instructor(
    practice_server, voice_lesson, open_page
):
    page = open_page(scene=Scene(faces.talking("a"), voices.mama(280, 320)))
    page.add_init_script(NOTE_THE_VOICE)
    learner, instructor = voice_lesson(page)
    expect(page.locator("#meter")).to_have_attribute("data-voice", "silent")
    practising.assert_fits_everyone(page)

    assert practising.say(page) == "match"
    assert practising.voice(page) == "heard"
    assert page.evaluate("window.strongest") > 50
    expect(page.get_by_text("Your voice was on.")).to_be_visible()
    player = practising.replay(page)
    practising.open_more(page)
    for name in ("When each voice is on", "How loud each sound is", "How high each voice is"):
        picture = player.get_by_role("img", name=name)
        expect(picture).to_be_visible()
        assert picture.locator(".attempt").count() and picture.locator(".reference").count()
    boxes = [svg.bounding_box() for svg in player.locator(".curves svg").all()]
    assert len({(box["x"], box["width"]) for box in boxes}) == 1
    practising.assert_fits_everyone(page)

    stored = "SELECT id FROM practice_attempt WHERE learner_id = ? AND voice = ? AND video != ''"
    (attempt,) = practice_server.wait_for(stored, learner, "heard")
    become(page, practice_server, instructor)
    page.goto(f"{practice_server.url}/review/{uuid.UUID(attempt)}/")
    practising.replay(page)
    expect(page.locator("#verdicts")).to_contain_text("Voice on")
    steps.press(page, "Listen")
    sound = page.locator("lip-replay audio").element_handle()
    page.wait_for_function("sound => sound.webkitAudioDecodedByteCount > 0", arg=sound)
    expect(page.get_by_role("button", name="Play", exact=True)).to_be_visible()
    expect(page.get_by_text("The sound could not be played.")).to_be_hidden()


def test_mouthing_earns_no_star_and_a_blocked_microphone_still_has_the_lips_judged(
    practice_server, voice_lesson, open_page, footage, tmp_path
):
    page = open_page(scene=Scene(faces.talking("a")))
    page.add_init_script(BLOCKED_MICROPHONE)
    voice_lesson(page)
    expect(page.get_by_text("The microphone is blocked or missing.")).to_be_visible()
    mouthed = voices.dubbed(footage("a.mp4"), voices.room(2.56), tmp_path / "mouthed.mp4")
    assert practising.upload(page, mouthed) == "no_voice"
    expect(page.get_by_text("For a star, say it with your voice.")).to_be_visible()
    expect(page.get_by_role("img", name="0 of 3 stars")).to_be_visible()
    expect(page.locator("#go")).to_have_text("Try again")
    assert practising.say(page) == "lips_only"
    assert practising.voice(page) == "not_checked"

    page.evaluate("sessionStorage.allowed = true")
    steps.press(page, "Try again")
    expect(page.locator("#meter")).to_have_attribute("data-voice", "silent")
    assert practising.say(page) == "no_voice"
    assert practising.voice(page) == "silent"
    expect(page.get_by_text("Your lips moved, but no voice came.")).to_be_visible()


def test_the_cue_waits_for_lips_that_began_too_soon(practice_server, open_page, tmp_path):
    page = open_page(camera=faces.write(tmp_path / "restless.y4m", faces.talking("a")[20:44]))
    page.add_init_script(NOTE_THE_CUE)
    practice_server.sign_in(page)
    practising.open_word(page, "mama")
    practising.wait_until_framed(page)
    steps.press(page, "My turn")
    expect(page.get_by_role("status")).to_have_text("Your turn. Say it!")
    assert page.evaluate("window.cuedBefore") is False


def test_the_prompter_records_a_reference_with_its_voice(
    practice_server, voice_lesson, open_page, footage, tmp_path
):
    microphone = voices.write(tmp_path / "mic.wav", voices.mama())
    page = open_page(camera=footage("a.y4m"), microphone=microphone)
    _, instructor = voice_lesson(page)
    (lesson,) = practice_server.wait_for(
        "SELECT id FROM curriculum_lesson WHERE title = 'Voices' ORDER BY created_at DESC"
    )
    become(page, practice_server, instructor)
    page.goto(f"{practice_server.url}/lessons/{uuid.UUID(lesson)}/record/")
    expect(page.get_by_label("Record the voice too")).to_be_checked()
    page.get_by_label("Who is speaking").fill("Vera")
    steps.press(page, "Record")
    camera = page.locator(".recorder video").element_handle()
    until = camera.evaluate("camera => camera.currentTime + 5.5")  # twice round both files
    page.wait_for_function("([camera, until]) => camera.currentTime > until", arg=[camera, until])
    steps.press(page, "Stop")
    (curves,) = practice_server.wait_for(
        "SELECT voice FROM curriculum_reference JOIN curriculum_speaker AS speaker "
        "ON speaker.id = speaker_id WHERE name = 'Vera' AND status != 'pending'"
    )
    pitch = [hertz for hertz in json.loads(curves)["pitch"] if hertz]
    assert 190 < statistics.median(pitch) < 260
