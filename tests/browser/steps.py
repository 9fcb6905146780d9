"""What people do in the browser."""

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

PASSWORD = "purple-walrus-42"


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def follow(page, name):
    page.get_by_role("link", name=name).click()


def fill_account(page, name):
    page.get_by_label("Name:", exact=True).fill(name)
    page.get_by_label("Username").fill(name.lower())
    page.get_by_label("Password:", exact=True).fill(PASSWORD)
    page.get_by_label("Repeat the password").fill(PASSWORD)


def create_first_account(page, server, name="Tess"):
    page.goto(server.first_link)
    fill_account(page, name)
    press(page, "Create account")


def add_learner(page, name, *, has_consent=True, counts="Lips only"):
    """With a password, in a class that is made on first need."""
    follow(page, "Classes")
    page.get_by_label("Class name").wait_for()
    if page.locator(".shelf a").count():
        page.locator(".shelf a").first.click()
        page.get_by_role("link", name="Learners", exact=True).click()
    else:
        page.get_by_label("Class name").fill("Robins")
        page.get_by_role("radio", name=counts).check()
        press(page, "Create class")
    follow(page, "Add a learner with a password")
    fill_account(page, name)
    page.get_by_label("A parent or guardian has agreed").set_checked(has_consent)
    press(page, "Add learner")


def create_lesson(page, title, words):
    """`words` maps each word to its reference video."""
    follow(page, "Lessons")
    page.get_by_label("Lesson title").fill(title)
    press(page, "Create lesson")
    drop_videos(page, words)
    expect(page.locator("[data-status=ready]")).to_have_count(len(words))


def drop_videos(page, words):
    files = [
        {"name": text + video.suffix, "mimeType": "video/mp4", "buffer": video.read_bytes()}
        for text, video in words.items()
    ]
    if not page.get_by_label("Who is speaking").input_value():
        page.get_by_label("Who is speaking").fill("A friend")
    page.wait_for_load_state()  # files chosen before the script has run are not sent
    page.get_by_label("Drop videos here").set_input_files(files)


def sign_in(page, server, name):
    page.goto(server.url)
    page.get_by_label("Username").fill(name)
    page.get_by_label("Password").fill(PASSWORD)
    press(page, "Sign in")


def assert_accessible(page):
    results = Axe().run(page)
    assert results.violations_count == 0, results.generate_report()
