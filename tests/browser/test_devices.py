"""A tablet that has not trusted the server, a camera that sends nothing, and sound that sleeps."""

from playwright.sync_api import expect

from tests import faces, voices
from tests.browser import practising, steps
from tests.browser.scenes import Scene
from tests.server import serve

# As Safari does for a certificate whose warning was passed: pages load, and sockets fail.
NO_SOCKETS = """
window.WebSocket = class extends WebSocket {
  constructor(address) {
    super(address);
    if (!window.isTrusted) this.close();
  }
};
"""
MUTABLE_CAMERA = """
Object.defineProperty(MediaStreamTrack.prototype, "muted", { get: () => Boolean(window.isMuted) });
"""
STALL = """() => {
  const video = document.querySelector("#mirror video");
  video.requestVideoFrameCallback = () => {};
  window.stalled = video.srcObject;
}"""
NO_FIRST_PICTURE = """
navigator.mediaDevices.getUserMedia = async () => {
  window.unfed = new MediaStreamTrackGenerator({ kind: "video" });
  return new MediaStream([window.unfed]);
};
"""
NOTE_THE_CONTEXT = """
window.AudioContext = class extends AudioContext {
  createMediaStreamSource(stream) {
    window.context = this;
    return super.createMediaStreamSource(stream);
  }
};
"""


def test_a_tablet_with_no_socket_is_told_the_steps_before_its_first_take(tmp_path, open_page):
    with serve(tmp_path, options=["--https", "--host", "127.0.0.1"]) as server:
        page = open_page(scene=Scene(faces.talking("a")), ignore_https_errors=True)
        page.add_init_script(NO_SOCKETS)
        steps.create_first_account(page, server)
        steps.follow(page, "Try it")
        steps.follow(page, "zero")
        expect(page.locator("#status")).to_contain_text("cannot check your tries yet")
        expect(page.get_by_text("Certificate Trust Settings")).to_be_visible()
        expect(page.get_by_role("button", name="My turn")).to_have_count(0)
        practising.assert_fits_everyone(page)
        page.evaluate("window.isTrusted = true")
        practising.wait_until_framed(page)
        expect(page.locator("#blocked")).to_be_hidden()


def test_a_muted_or_stalled_camera_is_named_and_no_attempt_is_logged(practice_server, open_page):
    page = open_page(scene=Scene(faces.talking("a")))
    page.add_init_script(MUTABLE_CAMERA)
    learner = practice_server.sign_in(page)
    practising.open_word(page, "mama")
    practising.wait_until_framed(page)
    page.evaluate("window.isMuted = true")
    expect(page.locator("#status")).to_contain_text("The camera sends no picture")
    page.evaluate("window.isMuted = false")
    practising.wait_until_framed(page)

    page.evaluate(STALL)
    steps.press(page, "My turn")
    expect(page.locator("#status")).to_contain_text("The camera sends no picture")
    page.evaluate("delete document.querySelector('#mirror video').requestVideoFrameCallback")
    steps.press(page, "Try the camera")
    assert practising.say(page) == "match"
    assert page.evaluate("window.stalled.active") is False
    assert practice_server.outcomes(learner) == ["match"]


def test_a_camera_that_never_gives_its_first_picture_is_named(practice_server, open_page):
    page = open_page()
    page.add_init_script(NO_FIRST_PICTURE)
    practice_server.sign_in(page)
    practising.open_word(page, "mama")
    expect(page.locator("#status")).to_contain_text("The camera sends no picture")
    steps.press(page, "Try the camera")
    practising.wait_for_state(page, "starting")
    expect(page.locator("#status")).to_contain_text("The camera sends no picture")


def test_suspended_sound_is_shown_and_any_press_wakes_it(
    voice_lesson, open_page, footage, tmp_path
):
    microphone = voices.write(tmp_path / "mic.wav", voices.mama())
    page = open_page(camera=footage("still.y4m"), microphone=microphone)
    page.add_init_script(NOTE_THE_CONTEXT)
    voice_lesson(page)
    expect(page.locator("#meter")).to_be_visible()
    page.evaluate("window.context.suspend()")
    expect(page.get_by_text("The microphone is asleep")).to_be_visible()
    expect(page.locator("#meter")).to_have_attribute("data-voice", "asleep")
    page.locator("h1").click()
    expect(page.get_by_text("The microphone is asleep")).to_be_hidden()
    expect(page.locator("#meter")).not_to_have_attribute("data-voice", "asleep")
