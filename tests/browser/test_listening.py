"""Hearing the example before speaking, and one's own take after."""

import base64
import io
import wave

import numpy as np
import pytest
from playwright.sync_api import expect

from lipmodel import voice
from tests import faces, voices
from tests.browser import practising, steps
from tests.browser.scenes import Scene

NOTE_THE_SHOWINGS = """
window.showings = [];
const { play } = HTMLMediaElement.prototype;
HTMLMediaElement.prototype.play = function () {
  const figure = this.closest("#example");
  if (figure) showings.push(this.muted ? "silent" : figure.dataset.aloud);
  return play.call(this);
};
const muted = Object.getOwnPropertyDescriptor(HTMLMediaElement.prototype, "muted");
const now = () => Date.now();
Object.defineProperty(HTMLMediaElement.prototype, "muted", { ...muted, set(value) {
  if (value && !this.muted && this.closest("#example")) window.hushedAt = now();
  muted.set.call(this, value);
} });
const { send } = WebSocket.prototype;
WebSocket.prototype.send = function (data) {
  if (data[0] === 4) window.firstSoundAt ??= now();
  return send.call(this, data);
};
const { createObjectURL } = URL;
URL.createObjectURL = (blob) => createObjectURL(window.lastFile = blob);
"""
READ_THE_FILE = """async () => {
  const bytes = new Uint8Array(await lastFile.arrayBuffer());
  return btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
}"""


def showings_after(page, control):
    """Those up to the second silent one."""
    control.evaluate("control => { showings = []; control.click() }")
    page.wait_for_function("() => showings.filter((way) => way === 'silent').length > 1")
    return [way for way in page.evaluate("showings") if way != "silent"]


@pytest.fixture
def page(open_page):
    page = open_page(scene=Scene(faces.talking("a"), voices.mama(280, 320)))
    page.add_init_script(NOTE_THE_SHOWINGS)
    return page


def test_the_example_is_heard_as_the_learner_chose_and_then_falls_silent(voice_lesson, page):
    voice_lesson(page)
    expect(page.get_by_label("Listen and watch")).to_be_checked()
    page.wait_for_function("() => showings.includes('both')")
    assert showings_after(page, page.get_by_label("Watch only")) == []
    assert showings_after(page, page.get_by_role("button", name="Hear the example")) == ["both"]
    assert showings_after(page, page.get_by_label("Listen first")) == ["sound", "both"]
    assert page.locator("#example video").evaluate("video => video.webkitAudioDecodedByteCount")
    practising.assert_fits_everyone(page)
    practising.assert_in_view(page, "#watching")
    page.reload()
    expect(page.get_by_label("Listen first")).to_be_checked()


def test_an_example_with_no_sound_offers_none(practice_server, page):
    practice_server.sign_in(page)
    practising.open_word(page, "mama")
    expect(page.locator("#example")).to_have_attribute("data-shows", "video")
    expect(page.get_by_label("Listen first")).to_be_hidden()


def test_a_take_waits_for_the_example_to_die_away_and_can_be_heard_at_once(voice_lesson, page):
    voice_lesson(page)
    practising.wait_until_framed(page)
    hear = page.get_by_role("button", name="Hear the example")
    hear.evaluate("hear => { hear.click(); document.querySelector('#go').click(); hear.click() }")
    assert page.locator("#example video").evaluate("video => video.muted && video.paused")
    practising.outcome(page)
    assert page.evaluate("firstSoundAt - hushedAt") >= 500

    practising.open_more(page)
    page.route("**/attempts/*/video/*", lambda route: route.abort())
    steps.press(page, "Listen to me")
    sound = page.locator("lip-replay audio").element_handle()
    page.wait_for_function("sound => sound.webkitAudioDecodedByteCount > 0", arg=sound)
    with wave.open(io.BytesIO(base64.b64decode(page.evaluate(READ_THE_FILE)))) as file:
        samples = np.frombuffer(file.readframes(file.getnframes()), "<i2") / np.float32(32767)
    curves = voice.measure(samples)
    assert 280 <= np.median(curves.pitch[curves.voiced]) <= 320
    replay = page.request.get(
        page.locator("lip-replay").evaluate("r => new URL(r.dataset.source, location).href")
    )
    judged = replay.json()["attempt"]["voice"]
    began = next(
        time
        for time, pitch in zip(judged["times"], judged["pitch"], strict=True)
        if pitch is not None
    )
    assert curves.times[curves.voiced][0] == pytest.approx(began, abs=0.05)
