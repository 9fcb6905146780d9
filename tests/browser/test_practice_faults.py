"""When the camera or the network lets the learner down."""

import json

from playwright.sync_api import expect

from tests import faces
from tests.browser import practising, scenes, steps
from tests.browser.scenes import Scene

PING = '{"type":"ping"}'
FAILING_CAMERA = """
navigator.mediaDevices.getUserMedia = async () => {
  throw new DOMException("", window.cameraFault ?? "NotAllowedError");
};
"""
PLAIN_HTTP = """
Object.defineProperty(window, "isSecureContext", { value: false });
delete Navigator.prototype.mediaDevices;
delete Crypto.prototype.randomUUID;
"""


def test_each_camera_fault_has_instructions_and_a_file_still_works(
    practice_server, open_page, footage, tmp_path
):
    page = open_page()
    page.add_init_script(FAILING_CAMERA)
    practice_server.sign_in(page)
    practising.open_word(page, "mama")
    status = page.get_by_role("status")
    expect(status).to_contain_text("The camera is blocked")
    practising.assert_fits_everyone(page)
    for fault, sentence in [("NotFoundError", "No camera"), ("NotReadableError", "is busy")]:
        page.evaluate("fault => { window.cameraFault = fault }", fault)
        steps.press(page, "Try the camera")
        expect(status).to_contain_text(sentence)

    page.add_init_script(PLAIN_HTTP)
    page.reload()
    practising.wait_for_state(page, "demo")
    steps.press(page, "Start")
    expect(status).to_contain_text("secure address")
    expect(page.get_by_role("button", name="Choose a video")).to_be_visible()
    (tmp_path / "notes.mp4").write_text("not a video")
    assert practising.upload(page, tmp_path / "notes.mp4") == "unusable"
    expect(status).to_have_text("This file is not a video.")
    assert practising.upload(page, footage("a.mp4")) == "match"


class Network:
    """Stands between the page and the server's WebSocket."""

    def __init__(self, page):
        self.cut_at_picture = None
        self.lose_a_verdict = False
        self.held = None
        self.is_silent = False
        self.keys = []
        page.route_web_socket("**/ws/practice/", self.connect)

    def connect(self, browser):
        self.server = server = browser.connect_to_server()

        def cut():
            browser.close()
            server.close()

        self.cut = cut

        def up(message):
            if isinstance(message, str) and "begin" in message:
                self.keys.append(json.loads(message)["key"])
            if message[:1] == b"\2" and self.cut_at_picture is not None:
                self.cut_at_picture -= 1
                if not self.cut_at_picture:
                    self.cut_at_picture = None
                    return cut()
            if self.is_silent:
                return None
            if self.held is not None and message[:1] != b"\1" and message != PING:
                return self.held.append(message)
            server.send(message)

        def down(message):
            if self.lose_a_verdict and json.loads(message)["type"] == "verdict":
                self.lose_a_verdict = False
                return cut()
            browser.send(message)

        browser.on_message(up)
        server.on_message(down)

    def release(self):
        held, self.held = self.held, None
        for message in held:
            self.server.send(message)


def test_a_broken_or_slow_network_loses_no_take_and_counts_none_twice(practice_server, open_page):
    page = open_page(scene=Scene(faces.talking("a")))
    network = Network(page)
    learner = practice_server.sign_in(page)
    practising.open_word(page, "mama")

    network.cut_at_picture, network.lose_a_verdict = 10, True
    assert practising.say(page) == "match"
    assert len(network.keys) == 3 and len(set(network.keys)) == 1
    assert practice_server.outcomes(learner) == ["match"]

    # Nothing gets through until the whole take is over, and then all of it at once.
    steps.press(page, "Try again")
    practising.wait_until_framed(page)
    network.held = []
    steps.press(page, "My turn")
    practising.wait_for_state(page, "turn")
    scenes.wait_until_played(page)
    steps.press(page, "Done")
    expect(page.get_by_role("status")).to_have_text("Checking…")
    network.release()
    assert practising.outcome(page) == "match"
    assert practice_server.outcomes(learner) == ["match", "match"]


def test_a_silent_cut_is_shown_ends_the_take_and_guards_it(practice_server, open_page):
    page = open_page(scene=Scene(faces.talking("a")))
    network = Network(page)
    learner = practice_server.sign_in(page)
    practising.open_word(page, "mama")
    practising.wait_until_framed(page)
    address, status = page.url, page.get_by_role("status")

    network.is_silent = True
    steps.press(page, "My turn")
    expect(status).to_have_text("No connection. Say it, then press Done.")
    expect(status).to_contain_text("Your try is not sent yet")
    for name, role in [("Skip this word", "button"), ("All words", "link")]:
        page.get_by_role(role, name=name).click()
        expect(page.get_by_role("dialog")).to_contain_text("If you leave now, it is lost")
        practising.assert_fits_everyone(page)
        steps.press(page, "Stay here")
    assert page.url == address

    network.is_silent = False
    network.cut()
    assert practising.outcome(page) == "match"
    assert practice_server.outcomes(learner) == ["match"]

    steps.press(page, "Try again")
    practising.wait_until_framed(page)
    network.is_silent = True
    steps.press(page, "My turn")
    expect(status).to_contain_text("No connection")
    steps.press(page, "Skip this word")
    steps.press(page, "Leave")
    expect(page).not_to_have_url(address)
