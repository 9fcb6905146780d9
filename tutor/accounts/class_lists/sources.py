"""A list as it was given, and the encodings in which it may be read."""

from contextlib import suppress
from dataclasses import dataclass, field

from django.core import signing
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from tutor.accounts.class_lists import tables, text_tables, workbooks
from tutor.accounts.class_lists.tables import BadList, Sheet

# What spreadsheets save when they are not asked for UTF-8. They are offered, never guessed at.
ENCODINGS = {
    "windows-1252": gettext_lazy("Western European, from Windows"),
    "mac-roman": gettext_lazy("Western European, from a Mac"),
    "cp850": gettext_lazy("Western European, from DOS"),
    "windows-1250": gettext_lazy("Central European"),
    "windows-1254": gettext_lazy("Turkish"),
    "windows-1257": gettext_lazy("Baltic"),
    "windows-1258": gettext_lazy("Vietnamese"),
    "windows-1251": gettext_lazy("Cyrillic"),
    "windows-1253": gettext_lazy("Greek"),
    "windows-1255": gettext_lazy("Hebrew"),
    "windows-1256": gettext_lazy("Arabic"),
    "cp874": gettext_lazy("Thai"),
    "cp932": gettext_lazy("Japanese"),
    "gb18030": gettext_lazy("Simplified Chinese"),
    "cp950": gettext_lazy("Traditional Chinese"),
    "cp949": gettext_lazy("Korean"),
    "utf-16-le": gettext_lazy("Unicode"),
    "utf-16-be": gettext_lazy("Unicode, big-endian"),
}
DOCUMENTS = (b"%PDF", b"{\\rtf", b"\x89PNG", b"\xff\xd8\xff", b"GIF8")
MOST_PACKED = 2_400_000  # characters; Django takes 2.5 MB of a form's fields


@dataclass(frozen=True)
class Source:
    sheets: list[Sheet] = field(default_factory=list)
    undecoded: bytes = b""  # text that is not UTF-8, and does not say what it is

    def texts(self) -> dict[str, str]:
        """The undecoded text in each encoding that can read it."""
        texts = {encoding: _decoded(self.undecoded, encoding) for encoding in ENCODINGS}
        is_wide = b"\0" in self.undecoded
        return {
            encoding: text
            for encoding, text in texts.items()
            if text and (is_wide or not encoding.startswith("utf-16"))
        }

    def sheets_in(self, encoding: str) -> list[Sheet]:
        if not self.undecoded:
            return self.sheets
        if not (text := _decoded(self.undecoded, encoding)):
            raise BadList(_("This file is not in the encoding %s.") % encoding)
        return from_text(text).sheets

    def packed(self) -> str:
        """For a hidden field. The list holds birth dates and guardians, so only the page has it."""
        sheets = [[sheet.name, sheet.rows] for sheet in self.sheets]
        text = self.undecoded.decode("latin-1")
        packed = signing.dumps([sheets, text], salt=__name__, compress=True)
        if len(packed) > MOST_PACKED:
            raise BadList(_("This list is too large. Keep only the columns with names."))
        return packed


def unpacked(packed: str) -> Source:
    try:
        sheets, text = signing.loads(packed, salt=__name__)
    except signing.BadSignature:
        raise BadList(_("The list did not arrive whole. Give it again.")) from None
    return Source([Sheet(*sheet) for sheet in sheets], text.encode("latin-1"))


def from_text(text: str) -> Source:
    return _of([Sheet("", text_tables.rows(text))])


def from_file(data: bytes) -> Source:
    """A file is known by its content, not by its name."""
    from bs4.dammit import EncodingDetector  # it would slow every start

    if len(data) > tables.MOST_BYTES:
        raise BadList(_("This file is over the limit of %d MB.") % (tables.MOST_BYTES // 2**20))
    if data.startswith((workbooks.ZIP, workbooks.OLD_EXCEL)):
        return _of(workbooks.sheets(data))
    if data.startswith(DOCUMENTS):
        raise tables.unreadable()
    data, marked = EncodingDetector.strip_byte_order_mark(data)
    declared = marked or EncodingDetector.find_declared_encoding(data, is_html=True)
    if (text := _decoded(data, declared or "utf-8")) is not None:
        return from_text(text)
    if not (source := Source(undecoded=data)).texts():
        raise tables.unreadable()
    return source


def _of(sheets: list[Sheet]) -> Source:
    if not (used := [sheet for sheet in sheets if sheet.rows]):
        raise BadList(_("No names were found. The list is empty."))
    return Source(used)


def _decoded(data: bytes, encoding: str) -> str | None:
    """None if it is not text in this encoding. Text may have a few stray control codes."""
    with suppress(ValueError, LookupError):
        text = data.decode(encoding)
        codes = sum(text.count(chr(code)) for code in range(32) if not chr(code).isspace())
        if codes <= max(1, len(text) // 20):
            return text
    return None
