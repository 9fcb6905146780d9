"""The practice page under a child's fingers: its layout, double presses, and a whole run."""

import pytest
from playwright.sync_api import expect

from tests import faces
from tests.browser import practising, steps
from tests.browser.practising import assert_in_view
from tests.browser.scenes import Scene
from tests.lipmodel.test_hints import WORDS

COUNT_CAMERAS = """
const { getUserMedia } = MediaDevices.prototype;
MediaDevices.prototype.getUserMedia = function (wanted) {
  sessionStorage.cameras = Number(sessionStorage.cameras ?? 0) + 1;
  return getUserMedia.call(this, wanted);
};
"""
# The drawn face's eyes are the only white in the upper half of its picture.
SHOWS_EYES = """canvas => {
  const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, 0.42 * canvas.height);
  return data.some((blue, at) => at % 4 === 2 && blue > 240);
}"""
ZOOM = "video => -new DOMMatrix(video.style.transform).a"


def test_a_result_is_brief_and_clear_of_the_bar(practice_server, open_page):
    page = open_page(scene=Scene(list(faces.moving(tuple(WORDS["unclosed"])))))
    practice_server.sign_in(page)
    practising.open_word(page, "mama")
    practising.wait_until_framed(page)
    assert_in_view(page, "#watching", ".sounds")
    practising.say(page)
    practising.replay(page)
    assert_in_view(page, ".hint", ".hinted", "[data-send]")
    expect(page.locator(".hint:visible")).to_have_count(1)
    expect(page.locator(".action :is(button, a):visible")).to_have_text(["Try again"])
    # The hint and its card, Play, More and Ask. The word's own tiles are not counted.
    controls = page.locator("#result :is(button, input, summary, a:not(.sounds a)):visible")
    expect(controls).to_have_count(5)
    steps.follow(page, "Show me")
    expect(page.get_by_role("dialog")).to_contain_text("Close your lips and hum")
    steps.press(page, "Close")

    Scene(faces.talking("a")).set_on(page)
    assert practising.say(page) == "match"
    practising.replay(page)
    assert_in_view(page, ".sounds", ".stars", "[data-send]")


def test_a_second_press_does_nothing(practice_server, open_page):
    page = open_page(scene=Scene(faces.talking("b")))
    learner = practice_server.sign_in(page)
    practising.open_word(page, "mama")
    # A finger on its way to Done lands just after the verdict.
    page.evaluate("""() => document.addEventListener("practice:verdict", () =>
      setTimeout(() => document.querySelector("#go").click(), 200), { once: true })""")
    assert practising.say(page) == "no_match"
    expect(page.locator("#go")).to_be_enabled()
    practising.replay(page)

    page.locator("#go").evaluate("go => { go.click(); setTimeout(() => go.click(), 300) }")
    practising.wait_until_framed(page)
    assert practice_server.outcomes(learner) == ["no_match"]


def test_the_replay_comes_when_the_network_is_back_and_signing_out_stops_the_page(
    practice_server, open_page
):
    page = open_page(scene=Scene(faces.talking("a")))
    practice_server.sign_in(page)
    practising.open_word(page, "mama")
    for address in ("**/result/", "**/replay/"):
        page.route(address, lambda route: route.abort())
    assert practising.say(page) == "match"
    expect(page.get_by_text("The replay will come")).to_be_visible()
    page.unroute("**/result/")
    expect(page.get_by_text("The replay could not be loaded")).to_be_visible()
    page.unroute("**/replay/")
    practising.replay(page)

    steps.press(page, "Try again")
    page.locator("form.account").evaluate(
        "form => fetch(form.action, { method: 'POST', body: new FormData(form) }).then(() => {})"
    )
    expect(page.get_by_role("status")).to_contain_text("You are signed out")
    assert page.locator("#mirror video").evaluate("video => video.srcObject") is None
    practising.assert_fits_everyone(page)
    steps.follow(page, "Sign in")
    expect(page.get_by_label("Username")).to_be_visible()


def test_a_run_of_six_words_opens_the_camera_once(practice_server, open_page, footage):
    page = open_page(camera=footage("still.y4m"))
    page.add_init_script(COUNT_CAMERAS)
    learner = practice_server.sign_in(page)
    practice_server.do("assign_numbers", learner)
    page.reload()
    planned = page.get_by_role("list", name="Words for today").locator("bdi").all_inner_texts()
    assert len(planned) == 6
    steps.press(page, "Start")
    practising.wait_for_state(page, "demo")
    steps.press(page, "Start")
    for number, text in enumerate(planned, 1):
        expect(page.get_by_role("img", name=f"Word {number} of 6")).to_be_visible()
        expect(page.locator("h1")).to_have_text(text)
        practising.wait_until_framed(page)
        if text == "who":
            assert practising.upload(page, footage("b.mp4")) == "match"
            practising.replay(page)
            steps.press(page, "Next")
        elif number < 6:
            page.locator("#skip").evaluate(
                "skip => { skip.click(); setTimeout(() => window.skip.click(), 300) }"
            )
    assert page.evaluate("sessionStorage.cameras") == "1"
    tried = """SELECT text FROM practice_attempt JOIN curriculum_word w ON w.id = word_id
        WHERE learner_id = ? AND run_id IS NOT NULL"""
    assert practice_server.rows(tried, learner) == [("who",)]
    page.go_back()
    expect(page.locator("h1")).to_have_text(planned[4])


def test_the_example_and_the_mirror_show_the_mouth_or_the_face_alike(practice_server, open_page):
    page = open_page(scene=Scene(faces.still(0.2)), reduced_motion="reduce")
    practice_server.sign_in(page)
    practising.open_word(page, "five")
    practising.wait_until_framed(page)
    expect(page.locator("#example")).to_have_attribute("data-shows", "drawing")
    example, mirror = page.locator("#example canvas"), page.locator("#mirror video")
    assert_in_view(page, ".meaning .picture", "#watching", ".sounds")
    assert page.locator(".meaning .picture").bounding_box()["width"] > 200
    close = mirror.evaluate(ZOOM)
    assert not example.evaluate(SHOWS_EYES)
    page.get_by_role("radio", name="Face").check()
    assert example.evaluate(SHOWS_EYES)
    assert mirror.evaluate(ZOOM) == pytest.approx(max(close * 2.05 / 4.5, 1), rel=0.01)
    page.reload()
    expect(page.locator("[name=view][value=face]")).to_be_checked()
