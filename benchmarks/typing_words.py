"""How soon typed words can be practised on a real server, while a long upload is being processed.

A word is ready when its page and its example have loaded. Processor time is that of the web process
and the warm worker, so it leaves out the upload and whatever else the machine is doing.
"""

import re
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import psutil

from benchmarks import footage
from tests import faces
from tests.security.visitor import Visitor, rows, wait_until
from tests.server import Server, serve
from tutor.bank import words as bank

UPLOAD_SECONDS = 600


@contextmanager
def timed(server: Server, name: str) -> Iterator[None]:
    web = psutil.Process(server.process.pid)

    def used() -> float:
        return sum(sum(process.cpu_times()[:2]) for process in [web, *web.children()])

    began, before = time.monotonic(), used()
    yield
    print(f"{name}: {time.monotonic() - began:.2f} s, {used() - before:.2f} s of processor time")


def open_last_word(visitor: Visitor, lesson: str) -> str:
    """The id of its example."""
    word = re.findall(r'id="word-([\w-]+)"', visitor.get(lesson).text)[-1]
    page = visitor.get(f"/practise/{word}/").text
    [(reference, source)] = re.findall(r'value="([\w-]+)" data-source="([^"]+)"', page)
    assert visitor.get(source).json()["shapes"]
    return str(reference)


def main() -> None:
    texts = list(dict.fromkeys(entry.text for entry in bank.entries()))
    with tempfile.TemporaryDirectory() as scratch, serve(Path(scratch) / "data") as server:
        take = faces.write(Path(scratch) / "take.mp4", faces.talking("a"))
        long = footage.repeated(take, Path(scratch) / "long.mp4", UPLOAD_SECONDS)
        visitor = Visitor(server)
        visitor.join()
        visitor.upload(visitor.new_lesson(), long.read_bytes())
        busy = "SELECT 1 FROM curriculum_reference WHERE status = 'pending' AND progress > 0"
        wait_until(lambda: rows(server.data, busy))
        for count in (1, 1, 100, 500):
            fields = {"title": "T", "language": "en", "words": "\n".join(texts[:count])}
            with timed(server, f"{count} typed, and the last opened"):
                with timed(server, "  of which the form"):
                    lesson = visitor.post("/lessons/", fields).headers["Location"]
                reference = open_last_word(visitor, lesson)
            for name in ("first", "second"):
                with timed(server, f"  the {name} verdict on a video file"):
                    assert visitor.attempt(reference, take.read_bytes())["type"] == "verdict"
        assert rows(server.data, busy), "The upload finished too soon."


if __name__ == "__main__":
    main()
