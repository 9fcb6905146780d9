"""Watch, your turn, compare: with a drawn face at the camera."""

import re

import av
import cv2
import numpy as np
import pytest
from playwright.sync_api import expect

from tests import faces
from tests.browser import practising, steps
from tests.browser.practising import assert_fits_everyone, picture, wait_until_it_moves
from tests.browser.scenes import Scene

# A sentence that is shown only for a moment could fall between two looks at the page.
NOTE_WHAT_IS_SAID = """() => {
  const status = document.querySelector("#status");
  window.said = [];
  new MutationObserver(() => said.push(status.innerText.trim()))
    .observe(status, { subtree: true, childList: true, characterData: true });
}"""


def test_the_demonstration_then_the_example(practice_server, open_page, footage):
    page = open_page(camera=footage("still.y4m"))
    practice_server.sign_in(page)
    assert_fits_everyone(page)
    steps.follow(page, "mama")
    demo = page.get_by_role("list", name="How to practise")
    expect(demo.get_by_role("img")).to_have_count(4)
    assert not demo.inner_text().strip()
    assert_fits_everyone(page)

    page.keyboard.press("Space")
    practising.wait_until_framed(page)
    expect(page.locator("#example")).to_have_attribute("data-shows", "video")
    wait_until_it_moves(page.locator("#example canvas"))
    mirror = page.locator("#mirror video")
    assert mirror.evaluate("video => new DOMMatrix(getComputedStyle(video).transform).a") < 0

    example = page.locator("#example video")
    for name, rate in [("Half speed", 0.5), ("Quarter speed", 0.25), ("Natural speed", 1)]:
        page.get_by_role("radio", name=name).check()
        expect(example).to_have_js_property("playbackRate", rate)
    first = example.get_attribute("src")
    page.get_by_role("radio", name="Omar").check()
    expect(example).not_to_have_attribute("src", first)
    expect(page.get_by_role("list", name="The sounds").get_by_role("link")).to_have_text([*"mama"])
    assert_fits_everyone(page)


def test_a_take_stops_by_itself_and_is_replayed(practice_server, open_page):
    page = open_page(scene=Scene(faces.talking("a")))
    learner = practice_server.sign_in(page)
    sent = []
    page.on("websocket", lambda socket: socket.on("framesent", lambda data: sent.append(data)))
    practising.open_word(page, "mama")
    practising.wait_until_framed(page)
    page.locator("h1").click()
    page.evaluate(NOTE_WHAT_IS_SAID)
    page.keyboard.press("Space")
    assert practising.outcome(page) == "match"
    assert "Your turn. Say it!" in page.evaluate("window.said")
    expect(page.get_by_role("status")).to_contain_text("Your lips matched!")
    assert practice_server.outcomes(learner) == ["match"]
    sizes = [len(data) for data in sent if data[:1] == b"\2"]
    assert np.mean(sizes) * 25 * 8 < 1.25e6

    player = practising.replay(page)
    example, own = player.locator("canvas").all()
    for canvas in (example, own):
        expect(canvas).to_have_attribute("data-shows", "video")
        wait_until_it_moves(canvas)
    expect(player.get_by_role("img", name="How far each mouth opens")).to_be_hidden()
    practising.open_more(page)
    player.get_by_role("radio", name="Quarter speed").check()
    frame = player.get_by_role("slider", name="Frame")
    frame.fill("12")
    before = picture(example), picture(own)
    steps.press(page, "One frame on")
    expect(frame).to_have_value("13")
    assert picture(own) != before[1]
    steps.press(page, "One frame back")
    assert (picture(example), picture(own)) == before
    player.get_by_role("checkbox", name="Outline").check()
    assert picture(example) == before[0] and picture(own) != before[1]
    expect(player.locator("polyline:visible")).to_have_count(4)
    assert_fits_everyone(page)

    video, duration = practice_server.wait_for(
        "SELECT video, duration FROM practice_attempt "
        "WHERE learner_id = ? AND outcome = 'match' AND video != ''",
        learner,
    )
    with av.open(str(practice_server.data / "media" / video)) as stored:
        assert stored.duration / av.time_base == pytest.approx(duration, abs=0.3)


def test_pictures_ask_for_a_better_camera_position(practice_server, open_page):
    face = faces.still(0.2)[0]
    far = cv2.resize(face, None, fx=0.4, fy=0.4, interpolation=cv2.INTER_AREA)
    views = [
        (np.pad(far, [(108, 108), (144, 144), (0, 0)], "edge"), "come_closer", "Come closer."),
        (face // 8, "more_light", "Turn on more light."),
        (faces.empty_room(0.2)[0], "show_face", "Put your face in the middle."),
    ]
    page = open_page(scene=Scene([face]))
    learner = practice_server.sign_in(page)
    practising.open_word(page, "mama")
    practising.wait_until_framed(page)
    for view, cue, sentence in views:
        Scene([view]).set_on(page)
        expect(page.locator(f"#practice:has(#cue[data-cue={cue}]) #status")).to_have_text(sentence)
    expect(page.get_by_role("button", name="Try anyway")).to_be_visible()
    assert practice_server.outcomes(learner) == []
    assert_fits_everyone(page)


def test_a_hint_a_question_and_its_reply(practice_server, open_page, footage, tmp_path):
    page = open_page(camera=footage("still.y4m"))
    learner = practice_server.sign_in(page)
    practising.open_word(page, "mama")
    never_closing = (
        (0, 0, 0),
        (0.2, 0.2, 0.02),
        (0.43, 0.16, 0.02),
        (0.66, 0.22, 0.02),
        (0.96, 0, 0),
    )
    slow = tuple((time * 3, *pose) for time, *pose in never_closing)
    practising.upload(page, faces.write(tmp_path / "slow.mp4", faces.moving(slow)))
    player = practising.replay(page)
    hints = page.locator("[data-hint]")
    assert 1 <= hints.count() <= 2 and page.locator("[data-hint]:visible").count() == 1
    expect(hints.first.locator("svg")).to_be_visible()
    expect(page.get_by_role("status")).to_contain_text(hints.first.locator("strong").inner_text())
    expect(player.locator(".moment")).to_have_count(hints.count())
    hints.first.click()
    expect(player.get_by_role("button", name="Play")).to_be_visible()
    assert_fits_everyone(page)

    steps.press(page, "Ask my instructor")
    expect(page.get_by_text("Sent.")).to_be_focused()
    practice_server.do("reply", learner, "Close <b>twice</b>", footage("a.mp4"))
    steps.follow(page, "Practise")
    steps.follow(page, "mama: Closer")
    expect(page.get_by_text("Close <b>twice</b>")).to_be_visible()
    expect(page.get_by_label("The reply, signed")).to_have_js_property("videoWidth", faces.WIDTH)
    assert_fits_everyone(page)
    page.goto(practice_server.url)
    expect(page.get_by_role("heading", name="New replies")).to_have_count(0)


def test_three_tries_of_any_kind_bring_an_offer(practice_server, open_page, footage):
    page = open_page(camera=footage("still.y4m"))
    learner = practice_server.sign_in(page)
    practising.open_word(page, "mama")
    assert practising.say(page) == "unusable"
    expect(page.get_by_role("status")).to_contain_text("No lip movement")
    assert practising.upload(page, footage("empty_room.mp4")) == "unusable"
    expect(page.get_by_role("status")).to_contain_text("No face")
    assert not practice_server.rows("SELECT 1 FROM practice_schedule WHERE learner_id = ?", learner)
    expect(page.get_by_role("button", name="Watch slowly")).to_be_hidden()

    assert practising.upload(page, footage("b.mp4")) == "no_match"
    expect(page.get_by_role("button", name="Another word")).to_be_visible()
    practising.replay(page)
    assert_fits_everyone(page)
    steps.press(page, "Watch slowly")
    expect(page.get_by_role("radio", name="Half speed")).to_be_checked()


def test_todays_practice_has_an_end_and_shows_in_progress(practice_server, open_page, footage):
    page = open_page(scene=Scene(faces.talking("a")))
    practice_server.sign_in(page)
    planned = page.get_by_role("list", name="Words for today").get_by_role("listitem")
    expect(planned).to_have_text(["mama", "who"])
    steps.press(page, "Start")
    expect(page.get_by_role("img", name="Word 1 of 2")).to_be_visible()
    practising.wait_for_state(page, "demo")
    steps.press(page, "Start")
    practising.upload(page, footage("b.mp4"))
    assert practising.say(page) == "match"
    practising.press_space(page)

    expect(page.get_by_role("img", name="Word 2 of 2")).to_be_visible()
    expect(page.get_by_label("The word in sign language")).to_be_visible()
    expect(page.get_by_text("The camera cannot check a sound")).to_be_visible()
    practising.wait_until_framed(page)
    assert_fits_everyone(page)
    steps.press(page, "Skip this word")
    expect(page.get_by_text("What you skipped is still waiting")).to_be_visible()
    steps.press(page, "Go on")
    assert practising.upload(page, footage("b.mp4")) == "match"
    steps.press(page, "Finish")
    expect(page.get_by_role("heading", name="All done for today!")).to_be_visible()
    expect(page.get_by_role("link", name=re.compile("mama.*1 of 3 stars.*Matched"))).to_be_visible()
    assert_fits_everyone(page)

    steps.follow(page, "See my stars")
    expect(page.locator("#days")).to_have_text("1")
    expect(page.locator("#learned")).to_have_text("0")
    expect(practising.replay(page).locator("figcaption:visible")).to_contain_text(
        ["First", "Latest"]
    )
    assert_fits_everyone(page)


def test_reduced_motion_plays_nothing_unasked(practice_server, open_page, footage):
    page = open_page(camera=footage("still.y4m"), reduced_motion="reduce")
    practice_server.sign_in(page)
    practising.open_word(page, "mama")
    expect(page.locator("#example")).to_have_attribute("data-shows", "video")
    assert page.locator("#example video").evaluate("video => video.played.length") == 0
    page.get_by_role("button", name="Play").press("Enter")
    wait_until_it_moves(page.locator("#example canvas"))
    practising.upload(page, footage("a.mp4"))
    expect(practising.replay(page).get_by_role("button", name="Play")).to_be_visible()


def test_a_word_says_what_the_camera_cannot_tell(practice_server, open_page):
    practice_server.do("make_alike", "six", "eight")
    page = open_page()
    practice_server.sign_in(page)
    practising.open_word(page, "six")
    expect(page.get_by_text("Looks the same on the lips")).to_contain_text("eight")
    sounds = page.get_by_role("list", name="The sounds").get_by_role("listitem")
    expect(sounds.filter(has_text="cannot check")).to_contain_text(["s", "x"])
