"""The story of test_main_job.py in Firefox and WebKit."""

import shutil
from pathlib import Path

import pytest
from selenium.common.exceptions import StaleElementReferenceException
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

from tests import faces
from tests.browser import webdrivers
from tests.browser.scenes import Scene
from tests.browser.steps import PASSWORD

PATIENCE_S = 60
NOTE_ERRORS = """
window.errors = [];
addEventListener("error", (event) => errors.push(event.message));
addEventListener("unhandledrejection", (event) => errors.push(String(event.reason)));
"""


class Person:
    def __init__(self, browser):
        self.browser = browser
        browser.set_window_size(1280, 900)

    def until(self, is_so, what):
        wait = WebDriverWait(self.browser, PATIENCE_S, 0.2, [StaleElementReferenceException])
        return wait.until(lambda _: is_so(), f"Waited for {what}")

    def sees(self, selector, text=""):
        """The first element that fits and is shown, once the page has loaded."""

        def shown():
            if self.browser.execute_script("return document.readyState") != "complete":
                return None
            found = self.browser.find_elements(By.CSS_SELECTOR, selector)
            return next((each for each in found if each.is_displayed() and text in each.text), None)

        return self.until(shown, f"{selector} {text}")

    def presses(self, text):
        self.sees("button:not([aria-disabled=true])", text).click()

    def follows(self, text, within="body"):
        """By a link or a form's button, to another page."""
        self.browser.execute_script("window.isOld = true")
        self.sees(f"{within} :is(a, button)", text).click()
        self.until(lambda: not self.browser.execute_script("return window.isOld"), "the next page")

    def types(self, **fields):
        for name, text in fields.items():
            self.sees(f"main [name={name}]").send_keys(text)


def set_up_a_class(tess, server, video):
    tess.browser.get(server.first_link)
    tess.types(name="Tess", username="tess", password1=PASSWORD, password2=PASSWORD)
    tess.follows("Create account")
    tess.types(name="Robins")
    tess.sees("[name=counts][value=lips]").click()
    tess.follows("Create class")
    tess.types(names="Lee, Ana")
    tess.follows("Check the names")
    tess.follows("Add learners")
    roster = tess.browser.current_url
    tess.follows("Give them a lesson")
    tess.types(title="Family")
    tess.follows("Create lesson")
    tess.sees("h1", "Family")
    tess.browser.find_element(By.CSS_SELECTOR, "[type=file][multiple]").send_keys(str(video))
    tess.sees("[data-status=ready]")
    tess.browser.get(roster)
    tess.follows("Print sign-in cards")
    code = tess.sees("code").text
    tess.follows("Sign out")
    return code


@pytest.mark.parametrize("start", [webdrivers.firefox, webdrivers.webkit])
def test_from_first_start_to_a_verdict_and_progress(start, server, footage, tmp_path):
    with start() as browser:
        video = shutil.copy(footage("a.mp4"), tmp_path / "mama.mp4")
        code = set_up_a_class(Person(browser), server, video)

        ana = Person(browser)
        browser.get(f"{server.url}/card/")
        ana.types(code=code)
        ana.sees("main form button").click()
        ana.sees(".account", "Ana Lee")
        browser.get(server.url)
        ana.follows("mama", within="main")
        ana.sees("#practice[data-state=demo]")  # so the camera has not been asked for yet
        browser.execute_script(
            "const scene = arguments[0]; window.currentScene = async () => scene;"
            + NOTE_ERRORS
            + Path(__file__).with_name("scene.js").read_text(),
            Scene(faces.talking("a")).for_the_browser(),
        )
        ana.presses("Start")
        ana.sees("#practice[data-state=watch][data-framing=good]")
        ana.presses("My turn")
        ana.sees("#status[data-status=match]", "Your lips matched!")
        ana.sees("lip-replay[data-ready]")
        assert browser.execute_script("return window.errors") == []

        if start is webdrivers.firefox:  # its own camera reaches the server, which sees no face
            browser.refresh()
            ana.presses("Try anyway")
            assert "No face was seen" in ana.sees("#status[data-status=unusable]").text

        browser.get(server.url)
        ana.follows("Progress")
        ana.sees("[role=img][aria-label='1 of 3 stars']")
