import json

from playwright.sync_api import expect

from tests import faces
from tests.browser import practising, steps
from tests.browser.scenes import Scene


def test_a_full_server_asks_for_a_wait_and_films_only_after_it(practice_server, open_page):
    page, held, pictures, servers = open_page(scene=Scene(faces.talking("a"))), [], [], []

    def full_server(browser):
        servers.append(browser.connect_to_server())

        def up(message):
            if isinstance(message, str) and "begin" in message:
                held.append(message)
                key = json.loads(message)["key"]
                return browser.send(json.dumps({"type": "phase", "key": key, "phase": "queued"}))
            if message[:1] == b"\2":
                pictures.append(message)
            servers[-1].send(message)

        browser.on_message(up)

    page.route_web_socket("**/ws/practice/", full_server)
    learner = practice_server.sign_in(page)
    practising.open_word(page, "mama")
    practising.wait_until_framed(page)
    steps.press(page, "My turn")
    expect(page.get_by_role("status")).to_have_text("The computer is busy. Please wait.")
    played = page.locator("#mirror video").evaluate("video => video.currentTime")
    page.wait_for_function(
        "until => document.querySelector('#mirror video').currentTime > until", arg=played + 3
    )
    assert not pictures

    servers[-1].send(held.pop())
    assert practising.outcome(page) == "match"
    assert pictures and practice_server.outcomes(learner) == ["match"]
