"""Lips and sound together, with a real clip as the camera and the microphone."""

from playwright.sync_api import expect

from tests import spoken
from tests.browser import practising
from tests.browser.scenes import Scene


def test_a_word_matches_and_its_look_alike_has_the_wrong_sound_marked(
    practice_server, open_page, tmp_path
):
    spoken.need_the_model()
    frames, sound = spoken.opening("s5/bbae8n", 2)
    example = spoken.write(tmp_path / "example.mp4", frames, sound)
    look_alike = spoken.write(tmp_path / "silent.mp4", frames)
    said = spoken.write(tmp_path / "said.mp4", *spoken.opening("s5/bbal2n", 2))
    page = open_page(scene=Scene.of(said))
    learner = practice_server.sign_in(page)
    practice_server.do("count_sound", learner, "bin blue", example, "min blue", look_alike)
    pending = "SELECT 1 FROM curriculum_reference WHERE status = 'pending'"
    practice_server.wait_for(f"SELECT 1 WHERE NOT EXISTS ({pending})")
    practice_server.wait_for("SELECT 1 FROM curriculum_takespeech WHERE length(data) > 0")

    page.reload()
    practising.open_word(page, "bin blue")
    assert practising.say(page) == "match"
    expect(page.locator("#status")).to_contain_text("That sounded right.")
    practising.open_more(page)
    expect(page.get_by_role("button", name="Listen to me")).to_be_visible()
    expect(page.locator(".tiles li")).to_have_count(6)
    expect(page.locator(".tiles [data-outcome=no_match], [data-hint]")).to_have_count(0)
    expect(page.get_by_role("img", name="1 of 3 stars")).to_be_visible()
    practising.assert_fits_everyone(page)

    page.goto(practice_server.url)
    practising.open_word(page, "min blue")
    # One wrong sound of six may leave the listener unsure of the whole. Neither earns a star.
    assert practising.say(page) in ("half_way", "lips_only")
    expect(page.locator("#status")).to_contain_text("Your lips matched.")
    expect(page.locator(".tiles [data-outcome=no_match] [lang]")).to_have_text(["m"])
    expect(page.locator("[data-hint=sound]")).to_contain_text("I heard b. Say m.")
    expect(page.get_by_role("img", name="0 of 3 stars")).to_be_visible()
    expect(page.locator("#go")).to_have_text("Try again")
    practising.assert_in_view(page, ".result > .hint", ".hinted", ".stars", "[data-send]")
    practising.assert_fits_everyone(page)
