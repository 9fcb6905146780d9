"""A cache that is bounded by bytes, since one lesson may be a thousand times another's size."""

import threading
from collections import OrderedDict
from collections.abc import Hashable
from typing import Generic, TypeVar

T = TypeVar("T")


class SizedCache(Generic[T]):
    """It holds one version of each key. The least recently used go first, but never the newest."""

    def __init__(self, most_bytes: int) -> None:
        self.most_bytes, self.held_bytes = most_bytes, 0
        self._kept: OrderedDict[Hashable, tuple[str, T, int]] = OrderedDict()
        self._lock = threading.Lock()

    def get(self, key: Hashable, version: str = "") -> T | None:
        with self._lock:
            if key not in self._kept or self._kept[key][0] != version:
                return None
            self._kept.move_to_end(key)
            return self._kept[key][1]

    def keep(self, key: Hashable, value: T, size: int, version: str = "") -> T:
        with self._lock:
            if key in self._kept:
                self.held_bytes -= self._kept.pop(key)[2]
            self._kept[key] = version, value, size
            self.held_bytes += size
            while len(self._kept) > 1 and self.held_bytes > self.most_bytes:
                self.held_bytes -= self._kept.popitem(last=False)[1][2]
        return value
