"""Did these lips say that word? See docs/contributor/library.md.

The public names are listed in __init__.pyi. Each loads on first use, so the import is quick.
"""

from typing import Any

import lazy_loader

from lipmodel.errors import explaining_imports

_load, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)


def __getattr__(name: str) -> Any:
    with explaining_imports():
        return _load(name)
