"""A term in miniature, with a report that is checked against figures worked out here.

| March | What happens | "mama" | "who" | The computer |
|---|---|---|---|---|
| 1 | A probe: 2 of 10. The goal. A session with no camera. | 1 of 4 | 0 of 4 | |
| 2 | Homework: a match and a miss | 1 of 2 | | 1 of 2 |
| 3 | Homework: a match and a miss, which is then ruled right | 2 of 2 | | 1 of 2 |
| 4 | Homework: two matches | 2 of 2 | | 2 of 2 |
| 8 | A probe: 7 of 10. The report. | | | |

So 6 of 14 tries were right (43%), and the computer alone says 4 of 6 (67%). The goal was at 80% on
the 3rd and the 4th. "mama" is in two lessons, has had a success on four days, and is learned.
"""

import sys
from datetime import UTC, datetime

import pytest
from playwright.sync_api import expect

from tests.browser import practising, steps
from tests.browser.test_session import press
from tests.browser.test_teaching_pages import sheets
from tests.server import serve

YEAR = datetime.now(UTC).year + 1


@pytest.fixture
def go_to(tmp_path):
    """`go_to(3)` makes it the morning of the 3rd of March."""

    def go_to(day):
        ahead = datetime(YEAR, 3, day, 10, tzinfo=UTC) - datetime.now(UTC)
        (tmp_path / "next").write_text(str(ahead.total_seconds()))
        (tmp_path / "next").replace(tmp_path / "seconds-ahead")

    go_to(1)
    return go_to


@pytest.fixture
def server(tmp_path, go_to):
    command = (sys.executable, "-m", "tests.browser.moved_clock")
    with serve(tmp_path / "data", command=command, TIME_ZONE="UTC") as running:
        yield running


def score_the_probe(page, right):
    for number in range(1, 11):
        expect(page.get_by_role("heading", level=1)).to_have_text(f"Picture {number} of 10")
        page.wait_for_timeout(450)  # or it is taken for a double press
        steps.press(page, "Right" if number <= right else "Not yet")
    expect(page.locator("#total")).to_contain_text(f"{right} of 10 right")


def set_the_goal(page):
    page.get_by_role("link", name="Ana", exact=True).click()
    steps.follow(page, "Set a goal")
    page.get_by_label("Sound:").select_option("M")
    page.get_by_label("Position").select_option("start")
    page.get_by_label("Fewest tries in a day").fill("2")
    page.get_by_label("By (optional)").fill(f"{YEAR}-03-31")
    steps.press(page, "Set the goal")
    expect(page.locator("#goal-words")).to_be_visible()
    address = page.url
    steps.follow(page, "Change the words")
    page.get_by_label("Words:").fill("mama")
    steps.press(page, "Add words")
    expect(page.locator("#words")).to_contain_text("mama")
    return address


def hold_a_session(page):
    steps.press(page, "Start with no camera")
    for word, keys, tally in [("mama", "4321", "1/4"), ("who", "4444", "0/4")]:
        page.get_by_text("Words", exact=True).click()
        page.locator("#choices").get_by_role("link", name=word, exact=True).click()
        expect(page.locator("#tally")).to_contain_text(f"{word} 0/0")
        practising.wait_for_state(page, "example")
        for key in keys:
            press(page, key)
        expect(page.locator("#tally")).to_contain_text(f"{word} {tally}")
    steps.press(page, "End session")
    expect(page.locator("[data-figure=score]")).to_contain_text("1 of 8 right")


def test_a_term_in_miniature(server, go_to, open_page, footage):
    page = open_page()
    steps.create_first_account(page, server)
    steps.add_learner(page, "Ana")
    page.get_by_role("link", name="Ana", exact=True).click()
    expect(page.get_by_role("button", name="Start a session")).to_be_visible()
    dashboard = page.url
    steps.create_lesson(page, "Family", {"mama": footage("a.mp4"), "who": footage("b.mp4")})
    steps.follow(page, "Homework and exercises")
    page.get_by_label("Tries a day").fill("2")
    page.get_by_label("On how many days").fill("3")
    page.get_by_label("Due date").fill(f"{YEAR}-03-05")
    steps.press(page, "Save")
    expect(page.locator("#who-did-it")).to_contain_text("Not started")

    page.goto(dashboard)
    steps.follow(page, "Goals and probes")
    steps.follow(page, "Start a probe")
    page.get_by_label("m", exact=True).check()
    for place in ("Start", "Middle", "End"):
        page.get_by_label(place, exact=True).set_checked(place == "Start")
    steps.press(page, "Start the probe")
    score_the_probe(page, 2)
    goal = set_the_goal(page)
    page.goto(dashboard)
    hold_a_session(page)

    # Each day's sign-in has run out by the next, so one browser does for both people.
    for day, videos in [(2, "ab"), (3, "ab"), (4, "aa")]:
        go_to(day)
        steps.sign_in(page, server, "Ana")
        page.get_by_role("link", name="Choose my look").wait_for()
        page.get_by_role("link", name="mama").first.click()
        outcomes = [practising.upload(page, footage(f"{name}.mp4")) for name in videos]
        assert outcomes == [{"a": "match", "b": "no_match"}[name] for name in videos]
        if day == 3:
            steps.press(page, "Ask my instructor")
            expect(page.get_by_role("button", name="Ask my instructor")).to_have_count(0)

    go_to(8)
    steps.sign_in(page, server, "Tess")
    page.get_by_role("link", name="Review", exact=True).click()
    steps.follow(page, "Start reviewing")
    steps.press(page, "Right")
    expect(page.locator(".undo")).to_contain_text("Right")
    page.goto(goal)
    steps.press(page, "Probe it now")
    score_the_probe(page, 7)

    page.goto(dashboard)
    steps.follow(page, "Report for the family")
    page.wait_for_load_state()
    page.get_by_label("Comments and next steps").fill("A good start.\nNext: m in phrases.")
    expect(page.locator(".comments")).to_contain_text("Saved")
    page.reload()
    for selector, text in {
        ".family-goal h3": "The sound “m” at the start of words",
        "[data-figure=baseline] dd": "20% 2 of 10 pictures",
        "[data-figure=now] dd": "70% 7 of 10 pictures",
        "[data-figure=target] dd": f"80%by March 31, {YEAR}",
        "[data-figure=state]": "On target on 2 of the 3 days needed.",
        "#comments": "A good start. Next: m in phrases.",
        ".headline > :first-child dd": "43% 6 of 14 tries Computer alone: 67% (4 of 6)",
        "[data-figure=days]": "4",
        "[data-figure=sessions]": "1 session with the teacher",
        "[data-figure=homework]": "Homework: Family, done on 3 of 3 days",
        "#word-lists dl": "Learned (1) mama Practising (0) – Needs help (1) who",  # noqa: RUF001
    }.items():
        expect(page.locator(selector)).to_have_text(text)
    chart = page.locator(".goal-chart > svg")
    assert (chart.locator("circle").count(), chart.locator(".target").count()) == (6, 1)
    assert [sheets(page, paper) for paper in ("A4", "Letter")] == [1, 1]
    practising.assert_fits_everyone(page)
