"""Brings the Spanish catalogue up to date with the sources, and compiles it.

Run it as `.venv/bin/python scripts/catalogue.py`. It lists what is left to translate.
"""

import io
import sys
from collections.abc import Iterator
from pathlib import Path

from babel.messages import Catalog, Message
from babel.messages.extract import DEFAULT_KEYWORDS, extract
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po, write_po
from django.utils.translation.template import templatize

ROOT = Path(__file__).resolve().parents[1]
SCOPE = ROOT / "tutor/locale/sources.txt"
SOURCE = ROOT / "tutor/locale/es/LC_MESSAGES/django.po"
COMPILED = SOURCE.with_suffix(".mo")
KEYWORDS = DEFAULT_KEYWORDS | {
    "gettext_lazy": None,
    "gettext_noop": None,
    "ngettext_lazy": (1, 2),
    "pgettext_lazy": ((1, "c"), 2),
}


def sources() -> list[Path]:
    found: set[Path] = set()
    for line in SCOPE.read_text(encoding="utf-8").splitlines():
        if line and not line.startswith("#"):
            matches = set(ROOT.glob(line.removeprefix("!")))
            if not matches:
                raise SystemExit(f"{SCOPE.name}: no file matches {line}")
            found = found - matches if line.startswith("!") else found | matches
    return sorted(found, key=Path.as_posix)


def _code(path: Path) -> bytes:
    text = path.read_text(encoding="utf-8")
    if path.suffix == ".html":  # in brackets, so that Python's tokenizer ignores the indents
        text = "(" + templatize(text).replace(" u'", " '").replace("(u'", "('") + ")"
    return text.encode()


def extracted() -> Catalog:
    """Every string that the sources mark, with the files that hold it."""
    found = Catalog()
    for path in sources():
        place = [(path.relative_to(ROOT).as_posix(), 0)]
        for _, text, _, context in extract("python", io.BytesIO(_code(path)), KEYWORDS):
            found.add(text, locations=place, context=context)
    return found


def read() -> Catalog:
    with SOURCE.open("rb") as file:
        return read_po(file, abort_invalid=True)


def compiled(catalogue: Catalog) -> bytes:
    file = io.BytesIO()
    write_mo(file, catalogue)
    return file.getvalue()


def forms(text: str | tuple[str, ...] | list[str] | None) -> list[str]:
    """A string alone, or its singular and plural."""
    return list(text) if isinstance(text, tuple | list) else [text or ""]


def untranslated(catalogue: Catalog) -> Iterator[Message]:
    return (each for each in catalogue if each.id and (each.fuzzy or not all(forms(each.string))))


def main() -> int:
    catalogue = read()
    catalogue.update(extracted(), update_creation_date=False)
    with SOURCE.open("wb") as file:
        write_po(file, catalogue, width=100, ignore_obsolete=True, include_lineno=False)
    COMPILED.write_bytes(compiled(read()))
    left = list(untranslated(catalogue))
    for message in left:
        print(f"{'Check' if message.fuzzy else 'Translate'}: {message.id!r}")
    return 1 if left else 0


if __name__ == "__main__":
    sys.exit(main())
