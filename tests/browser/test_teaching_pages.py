"""The instructor's pages on `liptutor demo`: for everyone, on any screen, and on paper."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser import practising, steps
from tests.browser.practising import assert_fits_everyone
from tests.server import serve


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    real = tmp_path_factory.mktemp("demo") / "data"
    printed = subprocess.run(
        [sys.executable, "-m", "manage", "demo", "--no-serve"],
        cwd=Path(__file__).parents[2],
        env=os.environ | {"LIPTUTOR_DATA": str(real)},
        stdout=subprocess.PIPE,
        text=True,
        check=True,
    ).stdout
    assert not (real / "tutor.sqlite3").exists()
    with serve(f"{real}-demo") as server:
        yield server.url, *re.search(r"as (\w+) with the password (\w+)", printed).groups()


@pytest.fixture
def page(demo, open_page):
    url, username, password = demo
    page = open_page()
    page.goto(url)
    page.get_by_label("Username").fill(username)
    page.get_by_label("Password").fill(password)
    steps.press(page, "Sign in")
    return page


def visit(page, name):
    page.get_by_role("link", name=name).first.click()
    page.wait_for_load_state()
    assert_fits_everyone(page)


def sheets(page, paper):
    return len(re.findall(rb"/Type\s*/Page\b", page.pdf(format=paper)))


def test_reports_and_review(page):
    visit(page, "Sample class")
    expect(page.get_by_text("Sample data.")).to_be_visible()
    expect(page.locator("#help")).to_contain_text("Sample F")
    expect(page.locator("#stopped li")).to_have_text(
        [re.compile("Sample D"), re.compile("Sample H")]
    )
    expect(page.locator("#sounds")).to_contain_text("heard as")
    visit(page, "Sample C")
    visit(page, "Report for the family")
    expect(page.get_by_text("do not show how well other people")).to_be_visible()
    expect(page.locator("#comments")).to_contain_text("Sample comments")
    assert [sheets(page, paper) for paper in ("A4", "Letter")] == [1, 1]
    page.go_back()
    page.locator("#sessions a").click()
    expect(page.locator("[data-figure=score]")).to_have_text("6 of 10 right, 2 with no help")
    page.go_back()
    page.locator("#words").get_by_role("link", name="zero").click()
    practising.replay(page)
    assert_fits_everyone(page)
    page.go_back()
    visit(page, "Approved takes")
    visit(page, "Review")


def test_class_and_lesson_pages(page):
    steps.follow(page, "Sample class")
    visit(page, "Learners")
    visit(page, "Print sign-in cards")
    assert [sheets(page, paper) for paper in ("A4", "Letter")] == [1, 1]
    page.go_back()
    visit(page, "Manage")
    visit(page, "Set a password")
    steps.follow(page, "Classes")
    steps.follow(page, "Sample class")
    visit(page, "Settings")
    steps.press(page, "Invite a co-instructor")
    expect(page.get_by_label("Invitation link")).to_have_value(re.compile("/join/"))
    assert_fits_everyone(page)
    visit(page, "Lessons")


def test_dropped_files_outlast_a_lost_reply_and_a_bad_one_costs_only_itself(page, footage):
    steps.follow(page, "Lessons")
    page.get_by_label("Lesson title").fill("Dropped")
    steps.press(page, "Create lesson")
    expect(page.get_by_label("Who is speaking")).to_be_visible()
    page.wait_for_load_state()

    def lose_the_reply(route):
        route.fetch()
        route.abort()

    page.route("**/videos/", lose_the_reply, times=1)
    page.evaluate(
        """video => {
          const dataTransfer = new DataTransfer();
          dataTransfer.items.add(new File(["not a video"], "notes.mp4"));
          dataTransfer.items.add(new File([new Uint8Array(video)], "ball.mp4"));
          dataTransfer.items.add(new File([], "empty.mp4"));
          document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
        }""",
        list(footage("a.mp4").read_bytes()),
    )
    expect(page.locator("[data-errors]")).to_have_text(re.compile("^empty.mp4: .* empty"))
    expect(page.locator("#summary")).to_contain_text("not added. This file is not a video")
    expect(page.locator("#words li")).to_have_text([re.compile("1 take")])
    steps.follow(page, "ball")
    expect(page.get_by_role("button", name="Remove video")).to_have_count(1)
    assert_fits_everyone(page)
