"""An instructor's replies and recordings outlast a colleague, a cut network and a sign-out."""

import uuid

from playwright.sync_api import expect

from tests.browser import practising, steps
from tests.browser.test_teaching_story import record


def test_a_reply_outlasts_a_pin_a_colleague_and_a_cut_network(practice_server, open_page, footage):
    ana = open_page()
    learner = practice_server.sign_in(ana)
    sessions = practice_server.do("review_together", learner)
    practising.open_word(ana, "mama")
    practising.upload(ana, footage("a.mp4"))
    [attempt] = practice_server.wait_for(
        "SELECT id FROM practice_attempt WHERE learner_id = ?", learner
    )
    ana.close()
    tess, omar = open_page(), open_page(camera=footage("a.y4m"))
    for page, session in zip((tess, omar), sessions, strict=True):
        cookie = {"name": "sessionid", "value": session, "url": practice_server.url}
        page.context.add_cookies([cookie])
        page.goto(f"{practice_server.url}/review/{uuid.UUID(attempt)}/")
        page.get_by_text("Add a reply before you rule").click()

    tess.get_by_label("In writing").fill("Well done")
    steps.press(tess, "Pin for the term")
    expect(tess.get_by_role("button", name="Unpin")).to_be_visible()
    steps.follow(tess, "Lessons")
    steps.press(tess, "Stay here")
    tess.get_by_role("button", name="Right", exact=True).dblclick()
    expect(tess.locator("#last-reply")).to_contain_text("Well done")

    omar.get_by_label("In writing").fill("Once more")
    steps.press(omar, "Use the camera")
    record(omar, 1)
    expect(omar.locator(".recorder")).to_contain_text("Recorded.")
    steps.press(omar, "Closer")
    expect(omar.locator("#rule")).to_contain_text("A colleague ruled")
    expect(omar.locator("#standing")).to_contain_text("Right Tess")
    practising.assert_fits_everyone(omar)
    omar.context.set_offline(True)
    steps.press(omar, "Closer")
    expect(omar.locator("#unsent")).to_be_visible()
    practising.assert_fits_everyone(omar)
    omar.context.set_offline(False)
    expect(omar.locator("#standing")).to_contain_text("Closer Omar")
    assert practice_server.rows(
        "SELECT decision, reply, reply_video != '' FROM practice_ruling WHERE attempt_id = ? "
        "ORDER BY created_at",
        attempt,
    ) == [("right", "Well done", 0), ("closer", "Once more", 1)]

    steps.follow(tess, "Review")
    expect(tess.get_by_role("main")).to_contain_text("changed by Omar")
    practising.assert_fits_everyone(tess)
    tess.go_back()
    tess.get_by_text("Earlier rulings").click()
    expect(tess.locator("#earlier")).to_contain_text("Well done")
    practising.assert_fits_everyone(tess)


def test_a_recording_outlasts_a_server_error_and_a_sign_out(server, open_page, footage):
    page = open_page(camera=footage("a.y4m"))
    steps.create_first_account(page, server)
    steps.follow(page, "Lessons")
    page.get_by_label("Lesson title").fill("Family")
    page.get_by_label("Words:", exact=True).fill("mama\npapa")
    steps.press(page, "Create lesson")
    steps.follow(page, "Record the words")

    page.route("**/videos/", lambda route: route.fulfill(status=500), times=1)
    record(page, 4)
    expect(page.locator("#words [data-recorded]")).to_have_count(1)

    session = next(c for c in page.context.cookies() if c["name"] == "sessionid")
    page.context.clear_cookies(name="sessionid")
    record(page, 4)
    expect(page.locator("#kept")).to_contain_text("papa: You are signed out")
    expect(page.locator("#unsent")).to_be_visible()
    practising.assert_fits_everyone(page)
    with page.expect_download() as download:
        steps.follow(page, "Save on this computer")
    assert download.value.suggested_filename == "papa.webm"
    steps.follow(page, "Back to the lesson")
    steps.press(page, "Stay here")

    token = {"name": "csrftoken", "value": "n" * 32, "url": server.url}
    page.context.add_cookies([session, token])  # as after signing in again
    steps.press(page, "Send again")
    expect(page.locator("#words [data-recorded]")).to_have_count(2)
    expect(page.locator("#unsent")).to_be_hidden()

    # A sign-language clip recorded into a form that is then refused.
    steps.follow(page, "Back to the lesson")
    page.get_by_role("link", name="papa", exact=True).click()
    steps.press(page, "Use the camera")
    record(page, 1)
    expect(page.locator(".recorder")).to_contain_text("Recorded.")
    text = page.locator("#id_text")
    text.fill("mama")
    steps.press(page, "Save")
    expect(page.locator("[data-told]")).to_be_visible()
    text.fill("papa")
    steps.press(page, "Save")
    expect(page.locator("video#sign")).to_be_visible()
