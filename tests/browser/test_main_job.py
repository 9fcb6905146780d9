from playwright.sync_api import expect

from tests import faces
from tests.browser import practising, steps
from tests.browser.scenes import Scene


def test_from_first_start_to_a_verdict_and_progress(server, open_page, footage):
    instructor = open_page()
    steps.create_first_account(instructor, server)
    steps.add_learner(instructor, "Ana")
    steps.create_lesson(instructor, "Family", {"mama": footage("a.mp4"), "who": footage("b.mp4")})
    steps.assert_accessible(instructor)

    page = open_page(scene=Scene(faces.talking("a")))
    steps.sign_in(page, server, "Ana")
    steps.follow(page, "mama")
    steps.press(page, "Start")
    assert practising.say(page) == "match"
    expect(page.get_by_role("status")).to_contain_text("Your lips matched!")

    steps.follow(page, "Progress")
    expect(page.get_by_role("img", name="1 of 3 stars")).to_be_visible()
    expect(page.locator("#days")).to_have_text("1")
    steps.assert_accessible(page)
