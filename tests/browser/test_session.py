"""A session side by side, by keyboard."""

import re
import uuid

from playwright.sync_api import expect

from tests import faces
from tests.browser import practising, steps
from tests.browser.scenes import Scene

LOG = """SELECT a.problem, a.decision, r.help_given, r.said_instead FROM practice_attempt a
    JOIN practice_ruling r ON r.attempt_id = a.id AND r.undone_at IS NULL
    WHERE a.learner_id = ? ORDER BY a.created_at"""


def press(page, key):
    """After a pause, or it would be taken for the second half of a double press."""
    page.wait_for_timeout(450)
    page.keyboard.press(key)


def test_a_session_with_and_without_the_camera(practice_server, open_page):
    page = open_page(scene=Scene(faces.talking("a")))
    learner = practice_server.sign_in(page)
    hers, _ = practice_server.do("review_together", learner)
    page.context.add_cookies([{"name": "sessionid", "value": hers, "url": practice_server.url}])
    page.goto(f"{practice_server.url}/learners/{uuid.UUID(learner)}/report/")
    steps.press(page, "Start a session")
    tally = page.locator("#tally")

    # She rules before the computer has, and the ruling is on that take.
    practising.wait_until_framed(page)
    page.keyboard.press("e")
    page.keyboard.press("s")
    page.keyboard.type("ba ba")
    page.keyboard.press("Enter")
    practising.press_space(page)
    practising.wait_for_state(page, "ready|turn|checking")
    page.keyboard.press("2")
    expect(tally).to_contain_text("mama 0/1")
    practising.wait_for_state(page, "watch")
    assert practice_server.rows(LOG, learner) == [("", "closer", "model", "ba ba")]
    press(page, "u")
    expect(tally).to_contain_text("mama 0/0")
    press(page, "1")
    expect(tally).to_contain_text("mama 1/1")
    assert practising.say(page) == "match"
    practising.replay(page)
    expect(page.get_by_text("Your ruling on this try?")).to_be_visible()
    practising.assert_fits_everyone(page)
    press(page, "1")
    page.keyboard.press("n")
    expect(page.get_by_role("heading", level=1)).to_have_text("who")
    expect(tally).to_contain_text(re.compile("who 0/0.*in all 2/2"))

    page.get_by_text("Settings", exact=True).click()
    steps.press(page, "Turn the camera off")
    practising.wait_for_state(page, "example")
    practising.wait_until_it_moves(page.locator("#example canvas"))
    page.context.set_offline(True)
    page.keyboard.press("q")
    page.get_by_role("button", name="Not yet").dblclick()
    press(page, "1")
    expect(page.locator("#trouble")).to_contain_text("cannot be reached")
    page.context.set_offline(False)
    expect(tally).to_contain_text(re.compile("who 1/2.*in all 3/4"))
    page.get_by_text("Notes", exact=True).click()
    page.get_by_label("Session notes").press_sequentially("1 good day")
    expect(page.locator("[data-autosave]")).to_contain_text("Saved")
    practising.assert_fits_everyone(page)
    steps.press(page, "End session")
    expect(page.locator("[data-figure=score]")).to_have_text("3 of 4 right, 1 with no help")
    expect(page.get_by_label("Session notes")).to_have_value("1 good day")
    practising.assert_fits_everyone(page)
    assert practice_server.rows(LOG, learner) == [
        *[("", "right", "model", "")] * 2,
        ("not_filmed", "not_yet", "none", ""),
        ("not_filmed", "right", "none", ""),
    ]
