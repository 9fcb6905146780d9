"""A browser with a real profile, which is closed and opened again."""

import sqlite3
from contextlib import closing

from playwright.sync_api import expect, sync_playwright

from tests import chromium
from tests.browser import steps


def test_neither_back_nor_history_nor_a_new_start_lets_the_next_child_in(server, tmp_path):
    with sync_playwright() as playwright:
        with chromium.launch(playwright) as teachers:
            page = teachers.new_page()
            steps.create_first_account(page, server)
            steps.add_learner(page, "Ana")
            steps.follow(page, "Print sign-in cards")
            code = page.locator("code").inner_text().replace(" ", "")

        with chromium.with_profile(playwright, tmp_path / "profile") as shared:
            page = shared.new_page()
            page.goto(f"{server.url}/card/{code}/")
            steps.press(page, "Start")
            steps.press(page, "Sign out")
            expect(page.get_by_label("Username")).to_be_visible()
            for _ in range(4):
                page.go_back()
                assert code not in page.url and "Ana" not in page.content()
            assert page.url == "about:blank"

            page.goto(f"{server.url}/card/{code}/")
            with page.expect_response("**/still-open/") as told:
                steps.press(page, "Start")
            assert told.value.status == 204

        with chromium.with_profile(playwright, tmp_path / "profile") as reopened:
            page = reopened.new_page()
            page.goto(server.url)
            expect(page.get_by_label("Username")).to_be_visible()

    with closing(sqlite3.connect(tmp_path / "profile" / "Default" / "History")) as history:
        offered = str(history.execute("SELECT url, title FROM urls WHERE NOT hidden").fetchall())
    assert "/hello/" in offered and code not in offered
