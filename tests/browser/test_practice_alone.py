"""From first start, on one's own, to a starter word and a friend's."""

import csv
import json
from pathlib import Path

from playwright.sync_api import expect

import lipmodel
from tests import faces
from tests.browser import practising, steps
from tests.browser.practising import assert_fits_everyone
from tests.browser.scenes import Scene
from tests.security.visitor import rows

FIXTURES = Path(__file__).parents[2] / "fixtures"
CLEARLY = 1.5  # the average moves little, and the test face has only a small painted mouth


def starter_shapes(text):
    lessons = json.loads((FIXTURES / "starters.json").read_text())["lessons"]
    take = next(w for lesson in lessons for w in lesson["words"] if w["text"] == text)["takes"][0]
    shapes = lipmodel.Recording.from_bytes((FIXTURES / take["track"]).read_bytes()).motion.shapes
    return shapes[0] + CLEARLY * (shapes - shapes[0])


def test_from_first_start_to_a_starter_word_and_a_friends(server, open_page, footage):
    page = open_page(scene=Scene(faces.saying(starter_shapes("five"))))
    page.goto(server.first_link)
    assert_fits_everyone(page)
    page.get_by_role("radio", name="I practise on my own").check()
    page.get_by_role("radio", name="Lips only").check()
    steps.fill_account(page, "Noor")
    steps.press(page, "Create account")
    expect(page.get_by_text("British English")).to_have_count(3)
    assert_fits_everyone(page)

    steps.follow(page, "Choose my words")
    page.get_by_role("checkbox", name="five").check()
    page.get_by_role("checkbox", name="blue").check()
    assert_fits_everyone(page)
    steps.press(page, "Save my words")
    planned = page.get_by_role("list", name="Words for today").locator("bdi")
    expect(planned).to_have_text(["five", "blue"])

    steps.press(page, "Start")
    practising.wait_for_state(page, "demo")
    steps.press(page, "Start")
    expect(page.locator("#example")).to_have_attribute("data-shows", "drawing")
    practising.wait_until_it_moves(page.locator("#example canvas"))
    # The starter's movement, on a face that is only drawn, lies near the line of "not sure".
    outcome = practising.say(page)
    [logged] = rows(server.data, "SELECT outcome, probability FROM practice_attempt")
    assert logged[0] == outcome and logged[1] > 0.7
    example = practising.replay(page).locator("canvas").first
    expect(example).to_have_attribute("data-shows", "drawing")
    expect(page.get_by_role("button", name="Ask my reviewer")).to_have_count(0)

    page.goto(server.url)
    steps.follow(page, "Record a friend")
    steps.create_lesson(page, "Home", {"mama": footage("a.mp4")})
    page.goto(server.url)
    Scene(faces.talking("a")).set_on(page)
    practising.open_word(page, "mama")
    assert practising.say(page) == "match"
    page.goto(server.url)
    steps.follow(page, "Invite a reviewer")
    assert_fits_everyone(page)


def test_a_real_speakers_word_scores_above_a_word_that_was_not_said(practice_server, open_page):
    """A test speaker's "now", cut from the end of a sentence and held still either side."""
    with faces.corpus("index.csv").open() as index:
        row = next(r for r in csv.DictReader(index) if (r["speaker"], r["text"]) == ("s5", "now"))
    start, end = float(row["start_s"]) - 0.04, float(row["end_s"]) + 0.3
    page = open_page(scene=Scene.of(faces.corpus(row["file"]), start, end))
    scores = {}
    for text in ("now", "please"):
        learner = practice_server.sign_in(page)
        practising.open_word(page, text)
        practising.say(page)
        query = "SELECT probability FROM practice_attempt WHERE learner_id = ?"
        [(scores[text],)] = practice_server.rows(query, learner)
    assert scores["now"] > 0.5 > scores["please"]
