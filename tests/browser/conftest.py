from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

from tests import chromium, voices
from tests.browser import practice_school, practising

PATIENCE_MS = 60_000


@pytest.fixture
def open_page():
    """`open_page(scene=Scene(...))` is a page in a new browser, with a learner at its camera.

    `camera=y4m` and `microphone=wav` use Chromium's own fake devices instead: see scenes.py.

    Script errors, CSP errors and requests to another origin fail the test.
    """
    errors, visited = [], set()

    def note(message):
        if "Content Security Policy" in message.text:
            errors.append(message.text)

    def note_origin(request):
        origin = urlsplit(request.url).netloc
        if origin and request.is_navigation_request():
            visited.add(origin)
        elif origin and origin not in visited:
            errors.append(f"A page asked for {request.url}")

    expect.set_options(timeout=PATIENCE_MS)
    # Not shared between tests: while Playwright's event loop runs, Django refuses queries.
    with sync_playwright() as playwright:

        def new_page(*, scene=None, camera=None, microphone=None, **options):
            page = chromium.launch(playwright, camera, microphone).new_page(**options)
            page.set_default_timeout(PATIENCE_MS)
            page.on("pageerror", errors.append)
            page.on("console", note)
            page.on("request", note_origin)
            if scene:
                scene.set_on(page)
            return page

        yield new_page
    assert not errors


@pytest.fixture(scope="session")
def practice_server(tmp_path_factory, footage):
    """One server for the practice tests. Each test signs in a learner of its own."""
    with practice_school.running(tmp_path_factory.mktemp("practice"), footage) as school:
        yield school


@pytest.fixture
def voice_lesson(practice_server, footage, tmp_path):
    """`voice_lesson(page)` opens a word with a voice, for a learner whose microphone is on."""

    def open_it(page):
        learner = practice_server.sign_in(page)
        video = voices.dubbed(footage("a.mp4"), voices.mama(100, 130), tmp_path / "papa.mp4")
        session = practice_server.do("use_microphone", learner, video)
        pending = "SELECT 1 FROM curriculum_reference WHERE status = 'pending'"
        practice_server.wait_for(f"SELECT 1 WHERE NOT EXISTS ({pending})")
        page.reload()
        practising.open_word(page, "papa")
        return learner, session

    return open_it
