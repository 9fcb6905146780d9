"""What a learner does on the practice page."""

import re

from playwright.sync_api import expect

from tests.browser import steps

TABLET, PHONE = (1024, 768), (390, 664)  # a phone's page, between the browser's own bars
RESULTS = ["match", "half_way", "no_voice", "lips_only", "someone_else", "unsure", "unusable"]


def wait_for_state(page, state):
    expect(page.locator("#practice")).to_have_attribute("data-state", re.compile(f"^({state})$"))


def open_word(page, text):
    """From the list of words, past the demonstration if it is shown."""
    page.get_by_role("link", name="Choose my look").wait_for()
    for folded in page.locator(".more-words:not([open]) summary").all():
        folded.click()
    page.get_by_role("link", name=re.compile(rf"^{text}\b")).click()
    wait_for_state(page, "demo|starting|watch|fault")
    if page.locator("#demo").is_visible():
        steps.press(page, "Start")


def wait_until_framed(page):
    wait_for_state(page, "watch")
    expect(page.locator("#practice")).to_have_attribute("data-framing", "good")
    expect(page.locator("#go")).to_be_enabled()


def press_space(page):
    """Once the big button takes presses again."""
    expect(page.locator("#go")).to_be_enabled()
    page.keyboard.press("Space")


def outcome(page):
    """Of the take under way."""
    status = page.locator("#status")
    expect(status).to_have_attribute("data-status", re.compile("|".join(RESULTS)))
    return status.get_attribute("data-status")


def say(page):
    """One live take. Returns its outcome."""
    if page.locator("#practice").get_attribute("data-state") == "result":
        steps.press(page, "Try again")
    wait_until_framed(page)
    steps.press(page, "My turn")
    return outcome(page)


def voice(page):
    """What was found of the last take's voice."""
    return page.locator("#voice .status:visible").get_attribute("data-status")


def upload(page, video):
    if page.locator("#practice").get_attribute("data-state") == "result":
        steps.press(page, "Try again")
    wait_for_state(page, "watch|fault")
    with page.expect_file_chooser() as chooser:
        steps.press(page, "Use a video file")
    page.locator("#status").evaluate("status => delete status.dataset.status")
    chooser.value.set_files(video)
    return outcome(page)


def replay(page):
    player = page.locator("lip-replay[data-ready]")
    expect(player).to_be_visible()
    return player


def open_more(page):
    replay(page).get_by_text("More", exact=True).click()


def picture(canvas):
    return canvas.evaluate("canvas => canvas.toDataURL()")


def wait_until_it_moves(canvas):
    canvas.page.wait_for_function(
        "([canvas, before]) => canvas.toDataURL() !== before",
        arg=[canvas.element_handle(), picture(canvas)],
    )


def assert_in_view(page, *selectors):
    """Each is whole between the top of the screen and the bar, with no scrolling."""
    for width, height in (PHONE, TABLET):
        page.set_viewport_size({"width": width, "height": height})
        bar = page.locator(".action").bounding_box()
        assert bar["y"] + bar["height"] <= height + 1
        for selector in selectors:
            box = page.locator(f"{selector}:visible").last.bounding_box()
            assert box["y"] >= 0 and box["y"] + box["height"] <= bar["y"], (width, selector)
        assert page.locator(".mouths canvas:visible").first.bounding_box()["height"] >= 110


def assert_fits_everyone(page):
    """No axe violation and no sideways scrolling: on a laptop in light, and a phone in dark."""
    for width, scheme in [(360, "dark"), (1280, "light")]:
        page.set_viewport_size({"width": width, "height": 800})
        page.emulate_media(color_scheme=scheme)
        steps.assert_accessible(page)
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        for middle in page.locator(".middle").all():
            assert middle.evaluate("middle => middle.scrollWidth <= middle.clientWidth")
