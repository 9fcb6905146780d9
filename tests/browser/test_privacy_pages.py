from datetime import date, timedelta

from playwright.sync_api import expect

from tests.browser import steps
from tests.server import serve


def fits(page):
    steps.assert_accessible(page)
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_consent_export_erasure_and_an_oversized_file(open_page, tmp_path):
    with serve(tmp_path / "data", MAX_UPLOAD_MB=1) as server:
        page = open_page(viewport={"width": 360, "height": 740})
        steps.create_first_account(page, server)
        steps.add_learner(page, "Ana", has_consent=False)
        steps.follow(page, "Consent")
        expect(page.get_by_text("Whose parents have agreed?")).to_be_visible()
        fits(page)
        page.go_back()
        steps.follow(page, "Manage")
        steps.follow(page, "Consent and data")
        page.get_by_label("Keep first and pinned").check()
        page.get_by_label("Who agreed").fill("Rosa Lee")
        page.get_by_label("End of term").fill(str(date.today() + timedelta(days=60)))
        steps.press(page, "Record consent")
        expect(page.get_by_text("First and pinned attempts stay until")).to_be_visible()
        fits(page)
        steps.press(page, "Say no… Record the voice")
        expect(page.get_by_text("Ana will practise without the microphone.")).to_be_visible()
        fits(page)
        steps.press(page, "Yes")
        expect(page.get_by_text("Refused")).to_be_visible()
        with page.expect_download() as download:
            steps.follow(page, "Download everything")
        assert download.value.suggested_filename == "ana.zip"

        steps.follow(page, "A page to print for parents")
        fits(page)
        page.go_back()
        steps.follow(page, "Erase…")
        page.get_by_label("Type the name").fill("Ana")
        steps.press(page, "Erase for good")
        expect(page.get_by_text("Everything was erased.")).to_be_visible()
        assert not any(b"Rosa Lee" in file.read_bytes() for file in server.data.glob("*.sqlite3*"))

        steps.follow(page, "Lessons")
        page.get_by_label("Lesson title").fill("Family")
        steps.press(page, "Create lesson")
        sent = []
        page.on("request", lambda request: sent.append(request))
        (tmp_path / "big.mp4").write_bytes(bytes(3 * 2**20))
        steps.drop_videos(page, {"mama": tmp_path / "big.mp4"})
        expect(page.get_by_text("over the limit of 1 MB")).to_be_visible()
        assert [one.url.split("/")[-2] for one in sent if one.method == "POST"] == ["file-names"]


def test_a_second_press_sends_nothing_while_the_first_is_on_its_way(server, open_page):
    page, sent = open_page(), []
    steps.create_first_account(page, server)
    page.get_by_label("Class name").fill("Robins")
    page.wait_for_load_state()

    def answer_nothing(route):
        """As with a slow answer, the page stays."""
        sent.append(route.request.method)
        route.fulfill(status=204)

    page.route(page.url, answer_nothing)
    with page.expect_response(page.url):
        steps.press(page, "Create class")
    steps.press(page, "Create class")
    page.evaluate("fetch(location.href)")  # so that a second post would have been seen
    assert sent == ["POST", "GET"]
