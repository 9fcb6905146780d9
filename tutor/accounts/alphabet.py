"""The order of names: "Émile" comes with the Es, whatever the database and its locale."""

import unicodedata
from functools import lru_cache
from typing import Any

from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.backends.signals import connection_created
from django.db.models.functions import Collate
from django.dispatch import receiver

# PostgreSQL's name for Unicode's own order. SQLite has none, so it is given `key` by this name.
COLLATION = "und-x-icu"
# Letters that Unicode sorts with a plain one, but does not take apart.
_PLAIN = str.maketrans(
    {"æ": "ae", "œ": "oe", "ø": "o", "ł": "l", "đ": "d", "ð": "d", "ħ": "h"}
    | {"\N{LATIN SMALL LETTER DOTLESS I}": "i", "\N{RIGHT SINGLE QUOTATION MARK}": "'"}
)


def by(field: str) -> Collate:
    """For `order_by` and `Meta.ordering`."""
    return Collate(field, COLLATION)


def plain(text: str) -> str:
    """Without case and accents."""
    parts = unicodedata.normalize("NFKD", text.casefold()).translate(_PLAIN)
    return unicodedata.normalize("NFC", "".join(c for c in parts if not unicodedata.combining(c)))


@lru_cache(maxsize=4096)
def key(name: str) -> tuple[str, str, str]:
    """For `sorted`: by letters, then accents, then small letters before capitals."""
    return plain(name), unicodedata.normalize("NFD", name.casefold()), name.swapcase()


def _compare(one: str, other: str) -> int:
    return (key(one) > key(other)) - (key(one) < key(other))


@receiver(connection_created)
def _teach_sqlite(connection: BaseDatabaseWrapper, **_: Any) -> None:
    if connection.vendor == "sqlite":
        connection.connection.create_collation(COLLATION, _compare)
