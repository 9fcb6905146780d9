"""A sound's card, as a learner opens and plays it."""

from playwright.sync_api import expect

from tests.browser import practising, steps
from tutor.practice.attempts.sound_cards import CARDS

# Where the drawn air ends while the mouth holds its pose, and at the sound's end.
WAYS_OUT = """async (symbols) => {
  const ways = {};
  for (const symbol of symbols) {
    const html = await (await fetch(`/sounds/${symbol}/`)).text();
    const card = new DOMParser().parseFromString(html, "text/html").querySelector("sound-card");
    document.body.append(card);
    const [slider, air] = ["[type=range]", "[data-part=air]"].map((s) => card.querySelector(s));
    ways[symbol] = [40, 76].map((moment) => {
      slider.value = moment;
      slider.dispatchEvent(new Event("input"));
      const { x, y } = air.getPointAtLength(air.getTotalLength());
      return x > 60 ? "stopped" : y < 190 ? "nose" : "mouth";
    });
    card.remove();
  }
  return ways;
}"""


def test_a_tile_opens_its_card_by_touch_and_by_keyboard(practice_server, open_page):
    page = open_page(has_touch=True)
    practice_server.sign_in(page)
    practising.open_word(page, "five")
    tiles = page.get_by_role("list", name="The sounds").get_by_role("link")
    expect(tiles).to_have_text(["f", "i", "ve"])
    card = page.get_by_role("dialog", name="How to make the sound")

    tiles.first.tap()
    expect(card).to_contain_text("Top teeth on your bottom lip")
    practising.wait_until_it_moves(card.locator("canvas"))
    practising.assert_fits_everyone(page)
    steps.press(page, "Close")

    page.emulate_media(reduced_motion="reduce")
    tiles.last.press("Enter")
    expect(card).to_contain_text("Voice on")
    expect(card.get_by_role("button", name="Play")).to_be_visible()
    expect(card.get_by_role("slider")).to_have_value("40")
    page.keyboard.press("Escape")
    expect(tiles.last).to_be_focused()

    page.route("**/sounds/F/", lambda route: route.abort())
    tiles.first.tap()
    expect(card).to_contain_text("could not be loaded")
    page.unroute("**/sounds/F/")

    page.goto(f"{practice_server.url}/sounds/")
    practising.assert_fits_everyone(page)
    wanted = {symbol: ["mouth", "mouth"] for symbol in CARDS}
    wanted |= {symbol: ["nose", "nose"] for symbol in ("M", "N", "NG")}
    wanted |= {
        symbol: ["stopped", "mouth"] for symbol in ("P", "B", "T", "D", "K", "G", "CH", "JH")
    }
    assert page.evaluate(WAYS_OUT, list(CARDS)) == wanted
