"""The word bank, a probe and a goal, as an instructor uses them."""

import uuid

from playwright.sync_api import expect

from tests.browser import steps
from tests.browser.practising import assert_fits_everyone


def as_instructor(practice_server, page):
    learner = practice_server.sign_in(page)
    hers, _ = practice_server.do("review_together", learner)
    page.context.add_cookies([{"name": "sessionid", "value": hers, "url": practice_server.url}])
    return uuid.UUID(learner)


def test_ten_words_that_start_with_f_are_a_lesson_in_three_presses(practice_server, open_page):
    as_instructor(practice_server, page := open_page())
    page.goto(f"{practice_server.url}/lessons/")
    steps.follow(page, "Choose from the word bank")
    page.get_by_role("link", name="f", exact=True).click()
    expect(page.locator("[data-count]")).to_have_text("10")
    assert_fits_everyone(page)
    for box in page.locator("[name=classes]").all():  # other tests share this class
        box.uncheck()
    steps.press(page, "Make a lesson")
    expect(page.get_by_role("heading", level=1)).to_have_text("Words that start with f")
    expect(page.locator("#words .emoji")).to_have_count(10)


def test_a_probe_outlasts_a_double_press_and_a_cut_network(practice_server, open_page, footage):
    page = open_page(camera=footage("a.y4m"))
    learner = as_instructor(practice_server, page)
    page.goto(f"{practice_server.url}/learners/{learner}/goals/")
    steps.follow(page, "Start a probe")
    page.get_by_label("th (thin)").check()
    for place in ("Middle", "End"):
        page.get_by_label(place).uncheck()
    steps.press(page, "Start the probe")
    heading, right = page.get_by_role("heading", level=1), page.get_by_role("button", name="Right")

    def reaches(number):
        expect(heading).to_have_text(f"Picture {number} of 4")
        expect(right).to_be_enabled()

    reaches(1)
    expect(page.locator("#wanted")).to_be_hidden()
    assert_fits_everyone(page)
    right.dblclick(delay=60)
    reaches(2)
    page.context.set_offline(True)
    page.keyboard.press("2")
    expect(page.get_by_role("alert")).to_be_visible()
    page.context.set_offline(False)
    reaches(3)

    # A score while it films ends the take, and is the score of that take.
    page.get_by_text("Film the answers").click()
    steps.press(page, "Record")
    page.wait_for_timeout(4000)
    page.keyboard.press("1")
    reaches(4)
    page.keyboard.press("3")
    expect(page.locator("#total")).to_contain_text("2 of 3 right. 1 picture has no score")
    expect(page.locator("#answers li").nth(2).get_by_role("link", name="Watch")).to_be_visible()
    page.locator("#answers li").last.get_by_label("Not yet").check()
    steps.press(page, "Save the scores")
    expect(page.locator("#total")).to_have_text("2 of 4 right.")
    assert_fits_everyone(page)

    steps.follow(page, "2/4")
    steps.press(page, "Set the goal")
    expect(heading).to_contain_text("th (thin) at the start of words")
    expect(page.locator("[data-figure=baseline]")).to_contain_text("50%")
    assert_fits_everyone(page)
