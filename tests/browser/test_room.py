"""What a learner sees when the room gets in the way, and where a pressed hint stops."""

import cv2
import pytest
from playwright.sync_api import expect

from tests import faces
from tests.browser import practising
from tests.browser.practising import assert_fits_everyone
from tests.browser.scenes import Scene
from tests.lipmodel.test_hints import WORDS
from tests.lipmodel.test_room import MID_WORD, beside, covered

# The share of the example's picture that is the dark inside of a mouth.
HOW_OPEN = """canvas => {
  const { data } = canvas.getContext("2d").getImageData(160, 120, 320, 240);
  return data.filter((red, at) => at % 4 === 0 && red < 75).length / (data.length / 4);
}"""


@pytest.fixture
def at_the_camera(practice_server, open_page):
    def sit(frames):
        page = open_page(scene=Scene(frames))
        practice_server.sign_in(page)
        practising.open_word(page, "mama")
        return page

    return sit


def test_a_hand_over_the_mouth_then_another_word(at_the_camera):
    page = at_the_camera(covered(faces.talking("a"), MID_WORD))
    assert practising.say(page) == "unsure"
    expect(page.locator("[data-flaw]")).to_contain_text("I could not see your mouth.")
    expect(page.locator("[data-hint]")).to_have_count(0)
    assert_fits_everyone(page)

    Scene(faces.talking("b")).set_on(page)
    assert practising.say(page) == "no_match"
    expect(page.locator("#looked-like")).to_contain_text("That looked like:")
    assert_fits_everyone(page)


def test_a_child_beside_a_larger_face_is_the_one_judged(at_the_camera):
    grow = cv2.getRotationMatrix2D((240, 180), 0, 1.2)
    quiet, talking = (
        [cv2.warpAffine(picture, grow, (480, 360)) for picture in pictures]
        for pictures in (faces.still(2.56), faces.talking("b"))
    )
    page = at_the_camera(beside(quiet, faces.talking("a")))
    assert practising.say(page) == "match"

    Scene(beside(talking, faces.talking("a"))).set_on(page)
    assert practising.say(page) == "unsure"
    expect(page.locator("[data-flaw]")).to_contain_text("Two people spoke.")
    assert_fits_everyone(page)


def test_a_pressed_hint_shows_the_example_closing_its_lips(at_the_camera):
    page = at_the_camera(list(faces.moving(tuple(WORDS["unclosed"]))))
    practising.say(page)
    player = practising.replay(page)
    example = player.locator("[data-side=reference]")
    practising.open_more(page)
    player.get_by_role("slider", name="Frame").fill("0")
    resting = example.evaluate(HOW_OPEN)
    player.get_by_role("slider", name="Frame").fill("14")
    speaking = example.evaluate(HOW_OPEN)
    page.get_by_role("button", name="Close your lips").click()
    assert example.evaluate(HOW_OPEN) < resting + 0.25 * (speaking - resting) < speaking
    assert_fits_everyone(page)
