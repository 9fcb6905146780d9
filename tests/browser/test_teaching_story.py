"""From first start to a class practising the instructor's own ten words, and what follows."""

import re

import cv2
import numpy as np
from playwright.sync_api import expect

from tests import faces
from tests.browser import practising, steps
from tests.browser.practising import assert_fits_everyone

RECORDED = ["mama", "thank you"]
DROPPED = ["who", "ball", "moon", "fish", "blue", "mañana", "мама"]
REPEATED = "bye"


def record(page, seconds):
    """The camera's file loops, so that any stretch of a few seconds holds a whole word."""
    camera = page.locator(".recorder video")
    steps.press(page, "Record")
    until = camera.evaluate("video => video.currentTime") + seconds
    page.wait_for_function(
        "([video, until]) => video.currentTime >= until", arg=[camera.element_handle(), until]
    )
    steps.press(page, "Stop")


def scan(card):
    picture = cv2.imdecode(np.frombuffer(card.get_by_label("QR code").screenshot(), np.uint8), 0)
    return cv2.QRCodeDetectorAruco().detectAndDecode(cv2.resize(picture, None, fx=3, fy=3))[0]


def set_up_class(page):
    assert_fits_everyone(page)
    page.get_by_label("Class name").fill("Robins")
    expect(page.get_by_role("radio", name="Lips and sound")).to_be_checked()
    page.get_by_role("radio", name="Lips only").check()
    steps.press(page, "Create class")
    page.get_by_label("Names").fill("Ana\n<b>Ben</b>")
    steps.press(page, "Check the names")
    steps.press(page, "Add learners")
    roster = "Surname;First name\r\nMüller;Zoë\r\n".encode("cp1252")
    file = {"name": "class.csv", "mimeType": "text/csv", "buffer": roster}
    page.get_by_label("Class list").set_input_files(file)
    steps.press(page, "Read file")
    steps.press(page, "Zoë Müller Western European, from Windows")
    expect(page.get_by_role("checkbox", name="Zoë Müller")).to_be_checked()
    assert_fits_everyone(page)
    steps.press(page, "Add learners")
    expect(page.get_by_role("heading", name="3 learners")).to_be_visible()
    expect(page.get_by_role("link", name="<b>Ben</b>", exact=True)).to_be_visible()


def build_lesson(page, footage, five_times):
    steps.follow(page, "Give them a lesson")
    page.get_by_label("Lesson title").fill("First words")
    page.get_by_label("Words:", exact=True).fill("\n".join(RECORDED))
    steps.press(page, "Create lesson")
    steps.follow(page, "Record the words")
    expect(page.get_by_role("button", name="Record", exact=True)).to_be_enabled()
    assert_fits_everyone(page)
    for text in RECORDED:
        expect(page.locator("#prompted")).to_have_text(text)
        record(page, 4)
    expect(page.locator("#words [data-recorded]")).to_have_count(len(RECORDED))
    steps.follow(page, "Back to the lesson")
    steps.drop_videos(page, dict.fromkeys(DROPPED, footage("b.mp4")) | {REPEATED: five_times})
    expect(page.locator("#counts")).to_contain_text("10 of 10 words ready", timeout=300_000)
    expect(page.locator("[data-pending]")).to_have_count(0)
    expect(page.locator("#words li").last).to_contain_text("looks like")

    steps.press(page, "Move thank you up")
    expect(page.locator("#words li").first).to_contain_text("thank you")
    page.get_by_label("Due date").fill("2040-06-01")
    steps.press(page, "Assign")
    expect(page.locator("#assignments")).to_contain_text("Due June 1, 2040")
    assert_fits_everyone(page)


def edit_takes(page):
    page.get_by_role("link", name=REPEATED, exact=True).click()
    takes = page.locator(".takes > li")
    expect(takes).to_have_count(5)
    takes.nth(4).get_by_role("button", name="Drop").click()
    expect(takes.nth(4)).to_contain_text("Dropped")
    expect(page.locator("[data-pending]")).to_have_count(0)
    takes.first.get_by_role("button", name="Play").click()
    page.wait_for_function("() => document.querySelector('[data-timeline] video').played.length")
    takes.first.get_by_role("button", name="Trim").click()
    takes.first.get_by_label("Start").fill("0.25")
    assert_fits_everyone(page)
    takes.first.get_by_role("button", name="Save trim").click()
    expect(takes.first).to_contain_text("0.25 to")
    steps.follow(page, "First words")
    repeated = page.locator("#words li").filter(has=page.get_by_role("link", name=REPEATED))
    expect(repeated).to_contain_text("4 takes")


def review_and_hold_a_session(page, video):
    steps.follow(page, "Review")
    expect(page.get_by_role("main")).to_contain_text("Sent to you")
    steps.follow(page, "Start reviewing")
    practising.replay(page)
    page.keyboard.press("4")
    expect(page.locator(".undo")).to_contain_text("Not yet")
    page.wait_for_load_state()
    page.keyboard.press("u")
    practising.replay(page)
    page.get_by_text("Add a reply before you rule").click()
    page.get_by_label("In writing").press_sequentially("1 more!")
    steps.press(page, "Use the camera")
    record(page, 1)
    expect(page.locator(".recorder")).to_contain_text("Recorded.")
    assert_fits_everyone(page)
    page.get_by_label("Use single keys").focus()
    page.keyboard.press("1")
    expect(page.locator(".undo")).to_contain_text("Right")

    steps.follow(page, "Classes")
    steps.follow(page, "Robins")
    expect(page.locator("[data-figure=attempts]")).to_have_text("1")
    page.locator(".heat-map").get_by_role("link", name="Ana").click()
    steps.follow(page, "Approved takes")
    expect(page.get_by_role("button", name="Retire")).to_have_count(1)
    steps.press(page, "Start a session")
    assert practising.upload(page, video) != "unusable"
    practising.replay(page)
    assert_fits_everyone(page)
    page.keyboard.press("1")
    expect(page.locator("#tally")).to_contain_text("in all 1/1")
    expect(page.get_by_role("button", name="My turn")).to_be_focused()


def test_the_first_ten_minutes(server, open_page, footage, tmp_path):
    instructor = open_page(camera=footage("a.y4m"))
    steps.create_first_account(instructor, server)
    set_up_class(instructor)
    build_lesson(instructor, footage, faces.write(tmp_path / "five.mp4", faces.talking("a") * 5))
    edit_takes(instructor)
    steps.follow(instructor, "Sign-in cards")
    link = scan(instructor.locator(".sign-in-cards li").filter(has_text="Ana"))

    learner = open_page(camera=footage("a.y4m"))
    learner.goto(link)
    expect(learner.get_by_role("heading")).to_have_text("Hello, Ana")
    assert_fits_everyone(learner)
    steps.press(learner, "Start")
    expect(learner.get_by_role("heading", name="First words", exact=True)).to_be_visible()
    practising.open_word(learner, "mama")
    assert practising.upload(learner, footage("a.mp4")) != "unusable"
    with learner.expect_response(re.compile("/send/")):
        steps.press(learner, "Ask my instructor")
    learner.goto(server.url)

    review_and_hold_a_session(instructor, footage("a.mp4"))
    learner.reload()
    expect(learner.locator(".replies li")).to_have_count(1)  # none for a take ruled on together
    learner.locator(".replies a").click()
    expect(learner.get_by_role("main")).to_contain_text("1 more!")
