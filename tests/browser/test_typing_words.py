"""From three typed words to a verdict, with no upload."""

from playwright.sync_api import expect

from tests import spoken
from tests.browser import practising, steps
from tests.browser.scenes import Scene

COMING = {"video": None, "is_coming": True}
IS_HEARD = """() => {
  const voice = document.querySelector("#example video");
  return !voice.muted && !voice.paused && voice.webkitAudioDecodedByteCount > 0;
}"""


def test_a_learner_hears_a_typed_word_says_it_and_gets_a_verdict(server, open_page, tmp_path):
    spoken.need_the_model()
    spoken.need_the_voice()
    instructor = open_page()
    steps.create_first_account(instructor, server)
    steps.add_learner(instructor, "Ana", counts="Lips and sound")
    steps.follow(instructor, "Lessons")
    instructor.get_by_label("Lesson title").fill("Typed")
    instructor.get_by_label("Words:", exact=True).fill("bin blue, fish, moon")
    steps.press(instructor, "Create lesson")
    expect(instructor.locator("#counts")).to_contain_text("3 of 3 words ready")

    said = spoken.write(tmp_path / "said.mp4", *spoken.opening("s5/bbal2n", 2))
    page = open_page(scene=Scene.of(said))
    steps.sign_in(page, server, "Ana")
    practising.open_word(page, "bin blue")
    practising.wait_until_framed(page)
    expect(page.locator("#example")).to_have_attribute("data-shows", "drawing")
    expect(page.get_by_text("Computer voice")).to_be_visible()
    steps.press(page, "Hear the example")
    page.wait_for_function(IS_HEARD)
    practising.wait_until_it_moves(page.locator("#example canvas"))
    assert practising.say(page) == "match"
    expect(page.locator("#status")).to_contain_text("That sounded right.")
    practising.open_more(page)
    expect(page.get_by_role("button", name="Listen to the example")).to_contain_text("Computer")
    practising.assert_fits_everyone(page)

    # A voice that is not made yet holds up no mouth, and joins it when it comes.
    def not_made_yet(route):
        route.fulfill(json=route.fetch().json() | {"is_sound_slow": True})

    held = []
    page.route("**/mouth/", not_made_yet)
    page.route("**/voice/", lambda route: held.append(route), times=1)
    page.goto(server.url)
    practising.open_word(page, "fish")
    practising.wait_until_it_moves(page.locator("#example canvas"))
    expect(page.get_by_text("Computer voice")).to_be_hidden()
    held[0].continue_()
    expect(page.get_by_text("Computer voice")).to_be_visible()
    assert practising.say(page) == "no_match"

    # A word that cannot be imagined goes to the instructor, who is told when its video is to come.
    instructor.get_by_label("Words:", exact=True).fill("Caoimeh")
    steps.press(instructor, "Add words")
    expect(instructor.locator("#without-example")).to_be_visible()
    page.goto(server.url)
    practising.open_word(page, "Caoimeh")
    expect(page.get_by_text("There is no example of this word yet.")).to_be_visible()
    practising.assert_fits_everyone(page)
    assert practising.say(page) == "unsure"
    expect(page.get_by_text("Sent. Waiting for a reply.")).to_be_visible()
    practising.replay(page)

    def still_coming(route):
        replay = route.fetch().json()
        route.fulfill(json=replay | {"attempt": replay["attempt"] | COMING})

    instructor.route("**/replay/", still_coming)
    steps.follow(instructor, "Review")
    steps.follow(instructor, "Start reviewing")
    expect(instructor.get_by_text("The video is still being prepared.")).to_be_visible()
    expect(instructor.locator("[data-side=reference]")).to_be_hidden()
    instructor.unroute_all(behavior="wait")
    expect(instructor.locator("[data-side=attempt]")).to_have_attribute("data-shows", "video")
    expect(instructor.get_by_text("The video is still being prepared.")).to_be_hidden()
