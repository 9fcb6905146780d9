"""Dropping, recording and replacing, as an instructor does it."""

import io
import re

import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.browser import steps
from tests.browser.practising import assert_fits_everyone
from tests.browser.test_teaching_story import record


@pytest.fixture
def page(server, open_page, footage):
    page = open_page(camera=footage("a.y4m"))
    steps.create_first_account(page, server)
    steps.follow(page, "Lessons")
    page.get_by_label("Lesson title").fill("Toys")
    page.get_by_label("Words:", exact=True).fill("1. ball, cat\n2. How are you?")
    steps.press(page, "Create lesson")
    page.get_by_role("radio", name="2 words: ball / cat").check()
    steps.press(page, "Create lesson")
    expect(page.locator("#counts")).to_contain_text("3 of 3 words ready")
    page.wait_for_load_state()
    return page


def drop(target, files):
    """`files` maps each name to its bytes."""
    target.evaluate(
        """(target, files) => {
          const dataTransfer = new DataTransfer();
          for (const [name, bytes] of files) {
            const type = name.endsWith(".png") ? "image/png" : "video/mp4";
            dataTransfer.items.add(new File([new Uint8Array(bytes)], name, { type }));
          }
          const init = { dataTransfer, bubbles: true, cancelable: true };
          target.dispatchEvent(new DragEvent("drop", init));
        }""",
        [[name, list(data)] for name, data in files.items()],
    )


def settled(page, selector, count):
    expect(page.locator(selector)).to_have_count(count)
    expect(page.locator("[data-pending]")).to_have_count(0)


def test_files_find_their_words_and_new_videos_replace_old_ones(page, footage):
    video = footage("a.mp4").read_bytes()
    Image.new("RGB", (90, 60), "teal").save(picture := io.BytesIO(), "PNG")
    files = {"IMG_1234.mp4": video, "IMG_1235.png": picture.getvalue(), "notes.mp4": b"notes"}
    drop(page.locator("h1"), files | {"How are you.png": picture.getvalue(), "cat 2.mp4": b"x"})
    expect(page.locator("#summary")).to_contain_text("“notes” was not added")
    assert_fits_everyone(page)
    page.get_by_label("Which word is IMG_1234.mp4?").fill("ball")
    page.keyboard.press("Enter")
    steps.press(page, "Leave it out")
    rows = page.locator("#words li")
    expect(rows).to_contain_text(["1 take", "not a video", "How are you?"])
    expect(rows).to_have_count(3)
    expect(rows.last.locator("img")).to_be_visible()

    # The video with a warning is the one to replace, twice over, without leaving the page.
    page.get_by_role("link", name="cat", exact=True).click()
    page.wait_for_load_state()
    videos = page.locator("#references section")
    for _ in range(2):
        expect(page.locator("#replaces option:checked")).to_have_text(re.compile("^In place of"))
        old = videos.get_attribute("id")
        drop(page.locator(".drop-zone"), {"anything.mp4": video})
        settled(page, f"#{old}", 0)
        expect(videos).to_contain_text(["Take 1"])
        expect(videos).to_have_count(1)

    # A clip that lands beside its field is a clip. One that lands nowhere is nothing.
    drop(page.locator("h1"), {"stray.mp4": video})
    drop(page.get_by_text("Sign-language clip:"), {"sign.mp4": video})
    steps.press(page, "Save")
    expect(page.locator("video#sign")).to_be_visible()
    expect(videos).to_have_count(1)
    page.get_by_text("Choose the sounds from a list").click()
    steps.press(page, "Take off the last sound")
    steps.press(page, "p pig")
    expect(page.get_by_label("Its sounds")).to_have_value("k-a-p")
    assert_fits_everyone(page)

    # On a later visit the prompter replaces it too, though the word is renamed meanwhile.
    old, address = videos.get_attribute("id"), page.url
    steps.follow(page, "Toys")
    steps.follow(page, "Record the words")
    expect(page.get_by_role("button", name="Record", exact=True)).to_be_enabled()
    steps.press(page, "cat")
    token = page.locator("[name=csrfmiddlewaretoken]").first.input_value()
    page.request.post(address, form={"csrfmiddlewaretoken": token, "text": "kitten", "place": "2"})
    for _ in range(2):
        page.get_by_text("Record the voice too").click()
        expect(page.get_by_role("button", name="Record", exact=True)).to_be_focused()
    record(page, 4)
    expect(page.locator("#words li")).to_contain_text(["ball", "kitten", "How are you?"])
    page.goto(address)
    settled(page, f"#{old}", 0)
    expect(videos).to_have_count(1)
