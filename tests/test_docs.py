"""Links in the docs, and the pages that the code cites, lead somewhere."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[1]
PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")]
SOURCES = [
    ROOT / "pyproject.toml",
    *(
        path
        for folder in ("lipmodel", "tutor", "benchmarks", "tests")
        for path in (ROOT / folder).rglob("*.py")
    ),
]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    unlinked = (re.sub(r"\]\(.*?\)", "", heading) for heading in headings)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in unlinked}


def leads_somewhere(page, link):
    name, _, anchor = link.partition("#")
    target = page.parent / name if name else page
    return target.exists() and (not anchor or anchor in anchors(target))


def test_every_link_in_the_docs_leads_to_a_page_and_a_heading():
    links = [
        (page, link)
        for page in PAGES
        for link in re.findall(r"\]\((?!https?:)([^)]+)\)", page.read_text())
    ]
    assert links
    assert [(page.name, link) for page, link in links if not leads_somewhere(page, link)] == []


def test_every_page_that_the_code_cites_exists():
    cited = [
        (source, page)
        for source in SOURCES
        for page in re.findall(r"\bdocs/[\w/-]+\.md", source.read_text())
    ]
    assert cited
    assert [(source.name, page) for source, page in cited if not (ROOT / page).exists()] == []
