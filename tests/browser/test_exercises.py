"""Both exercises, by touch and by keyboard."""

import re

from playwright.sync_api import expect

from tests import faces
from tests.browser import practising, steps
from tests.browser.practising import assert_fits_everyone
from tests.browser.scenes import Scene

ANSWERS = """SELECT mark, given, senses FROM practice_answer
    JOIN practice_question ON practice_question.id = question_id
    JOIN practice_round ON practice_round.id = round_id
    WHERE learner_id = ? ORDER BY created_at"""
ASKED = """SELECT text FROM curriculum_word
    JOIN practice_question ON word_id = curriculum_word.id WHERE practice_question.id = ?"""
OTHER = {"mama": "who", "who": "mama"}


def open_exercise(page, name):
    page.get_by_role("link", name="All exercises").tap()
    page.get_by_role("link", name=re.compile(f"^{re.escape(name)} Family")).tap()


def asked(school, page):
    """The word of the question that is shown, which only the database knows."""
    expect(page.locator("#answering button:enabled:not([aria-disabled])").first).to_be_visible()
    return school.rows(ASKED, page.url.split("/")[-2].replace("-", ""))[0][0]


def test_which_word_by_touch_and_by_keyboard_with_no_camera(practice_server, open_page):
    page = open_page(has_touch=True)
    learner = practice_server.sign_in(page)
    open_exercise(page, "Which word?")
    assert_fits_everyone(page)
    page.get_by_role("button", name="Start").tap()

    first = asked(practice_server, page)
    expect(page.locator("#example")).to_have_attribute("data-shows", "video")
    practising.wait_until_it_moves(page.locator("#example canvas"))
    assert_fits_everyone(page)
    page.get_by_role("button", name=first).tap()
    expect(page.get_by_text("Yes, that is the word!")).to_be_visible()
    page.get_by_role("link", name="Next").tap()

    second = asked(practice_server, page)
    wrong = page.get_by_role("button", name=OTHER[second])
    page.keyboard.press(wrong.get_attribute("aria-keyshortcuts"))
    expect(page.locator(".was")).to_contain_text(second)
    expect(page.get_by_role("link", name="Next")).to_be_focused()
    assert_fits_everyone(page)
    expect(page.get_by_role("link", name="Next")).not_to_have_attribute("aria-disabled", "true")
    page.keyboard.press("Enter")

    third = asked(practice_server, page)
    right = page.get_by_role("button", name=third)
    for _ in range(20):
        if not right.evaluate("button => button === document.activeElement"):
            page.keyboard.press("Tab")
    expect(right).to_be_focused()
    page.keyboard.press("Space")
    expect(page.get_by_text("Yes, that is the word!")).to_be_visible()

    steps.follow(page, "All words")
    open_exercise(page, "Which word?")
    steps.press(page, "I will type the words")
    fourth = asked(practice_server, page)
    assert not re.search("mama|who", page.locator("main").inner_text())
    assert_fits_everyone(page)
    page.keyboard.type(f"{fourth.upper()}\n")
    expect(page.get_by_text("Yes, that is the word!")).to_be_visible()
    assert practice_server.rows(ANSWERS, learner) == [
        ("right", first, "lips"),
        ("wrong", OTHER[second], "lips"),
        ("right", third, "lips"),
        ("right", fourth.upper(), "lips"),
    ]
    assert practice_server.outcomes(learner) == []


def test_the_word_of_the_pair_that_was_said_responds(practice_server, open_page):
    scenes = {"mama": Scene(faces.talking("a")), "who": Scene(faces.talking("b"))}
    page = open_page(scene=scenes["mama"], has_touch=True)
    learner = practice_server.sign_in(page)
    open_exercise(page, "Say one of the pair")
    page.get_by_role("button", name="Start").tap()
    practising.wait_for_state(page, "demo")
    page.get_by_role("button", name="Start").tap()
    word = page.locator("#pair h1 bdi").inner_text()
    responding = page.locator("#pair [data-said]")

    scenes[OTHER[word]].set_on(page)
    practising.wait_until_framed(page)
    assert_fits_everyone(page)
    page.get_by_role("button", name="My turn").tap()
    assert practising.outcome(page) == "no_match"
    expect(responding).to_contain_text(OTHER[word])
    expect(page.locator("#said")).to_have_text(f"I saw “{OTHER[word]}”.", use_inner_text=True)
    assert_fits_everyone(page)

    scenes[word].set_on(page)
    practising.press_space(page)
    practising.wait_until_framed(page)
    expect(responding).to_have_count(0)
    practising.press_space(page)
    assert practising.outcome(page) == "match"
    expect(responding).to_contain_text(word)
    practising.press_space(page)
    expect(page.get_by_role("img", name="Word 2 of 4")).to_be_visible()
    expect(responding).to_have_count(0)
    assert practice_server.rows(ANSWERS, learner) == [
        ("wrong", OTHER[word], "lips"),
        ("right", word, "lips"),
    ]
