"""Did these lips say that word? See docs/contributor/library.md.

The public names are listed in __init__.pyi. Each loads on first use, so the import is quick.
"""

from typing import Any

import lazy_loader

from lipmodel.errors import BrokenInstall

_load, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)


def __getattr__(name: str) -> Any:
    try:
        return _load(name)
    except ImportError as error:
        # pip lets mediapipe's desktop build of OpenCV overwrite the headless one.
        if not any(
            library in str(error) for library in ("libGL", "libglib", "libgthread", "libxcb")
        ):
            raise
        raise BrokenInstall(
            f"OpenCV does not load ({error}). To mend it, run: "
            "pip install --force-reinstall --no-deps opencv-python-headless"
        ) from error
