"""Pretrained models that are not part of the package: where they are kept, and fetching them.

`fetch` is the only code in the library that connects to anything.
"""

import hashlib
import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from http.client import HTTPException
from pathlib import Path
from queue import Empty, Queue, SimpleQueue
from threading import Thread
from urllib.error import HTTPError
from urllib.request import Request, urlopen

from filelock import FileLock
from platformdirs import user_data_path
from tqdm import tqdm

from lipmodel.errors import BadModel, ModelMissing

HUB = "https://huggingface.co"
PATIENCE_S = 30  # for any answer from the hub; a guess
FIRST_BYTE_S = 300  # a school's proxy may fetch and scan the whole file first
STALL_S = 30  # without a byte, once some have come; a guess
BLOCK_BYTES = 2**20


@dataclass(frozen=True)
class File:
    name: str  # in the folder
    address: str  # on the hub
    sha256: str
    size: int | None = None  # in bytes

    @property
    def url(self) -> str:
        return f"{HUB}/{self.address}"

    @property
    def path(self) -> Path:
        return folder() / self.name

    def fits(self, path: Path) -> bool:
        """A quick look, without the checksum: could `path` be this file?"""
        return path.is_file() and self.size in (None, path.stat().st_size)

    def is_here(self) -> bool:
        with suppress(OSError):
            return self.fits(self.path)
        return False

    def is_whole(self) -> bool:
        return _is_whole(self.path, self)

    def require(self) -> Path:
        """Its path. Raises ModelMissing if it has not been fetched."""
        if not self.path.is_file():
            raise ModelMissing
        return self.path


SPEECH_ENCODER = File(
    "whisper-base.safetensors",
    "openai/whisper-base/resolve/e37978b90ca9030d5170a5c07aadb050351a65bb/model.safetensors",
    "07cadb9f25677c8d50df603e66a98fbd842cce45047139baeb16e6219a1e807b",
    290_403_936,
)


def piper_voice(name: str, sha256: str) -> File:
    home = "rhasspy/piper-voices/resolve/787e2bde51f316fdd6727dbe37b765f37c766413/en/en_US"
    return File(
        f"{name}.onnx", f"{home}/{name}/medium/en_US-{name}-medium.onnx", sha256, 63_531_379
    )


VOICE = piper_voice("john", "789c6c875726e627ddee93d51d8727859abe9c091c3d141591f4b83c2072e988")
NEEDED = (SPEECH_ENCODER, VOICE)
"""What `liptutor fetch-models` brings."""


def folder() -> Path:
    """Where pretrained models are kept: LIPTUTOR_MODELS, or else the user's data folder."""
    chosen = os.environ.get("LIPTUTOR_MODELS") or user_data_path("lipmodel", appauthor=False)
    return Path(chosen).expanduser()


def fetch(file: File, source: Path | None = None, *, patience: float = PATIENCE_S) -> bool:
    """Download a file, or copy it from `source`. False if it was already here, whole.

    `source` is the file or its folder. `patience` is how many seconds the hub has to answer at all.
    Raises BadModel if the file cannot be had or is not the right one, and then keeps nothing.
    """
    try:
        if _is_whole(file.path, file):
            return False
        original = _found_in(source, file) if source else None
        if not original:
            _require_hub(patience)
        folder().mkdir(parents=True, exist_ok=True)
        with FileLock(folder() / ".fetching.lock"):
            if _is_whole(file.path, file):  # another process had the lock
                return False
            stall = max(patience, STALL_S)
            _store(_copied(original) if original else _downloaded(file.url, stall), file)
    except (OSError, HTTPException) as error:
        raise BadModel(f"{file.name} could not be fetched into {folder()}: {error}.") from error
    return True


def _is_whole(path: Path, file: File) -> bool:
    if not file.fits(path):
        return False
    with path.open("rb") as content:
        return hashlib.file_digest(content, "sha256").hexdigest() == file.sha256


def _found_in(source: Path, file: File) -> Path:
    """The file under any name, since a browser saves it under the hub's."""
    if not source.exists():
        raise BadModel(f"There is no folder {source}.")
    for path in sorted(source.iterdir()) if source.is_dir() else [source]:
        if _is_whole(path, file):
            return path
    raise BadModel(f"{source} has no whole copy of {file.name}.")


def _require_hub(patience: float) -> None:
    """A socket's timeout would not do: it leaves out the name look-up, and is per address."""
    answers: SimpleQueue[str | None] = SimpleQueue()

    def knock() -> None:
        try:
            urlopen(Request(HUB, method="HEAD"), timeout=patience).close()
        except HTTPError:
            pass  # an answer all the same
        except (OSError, HTTPException) as error:
            answers.put(str(getattr(error, "reason", error)))
        answers.put(None)

    Thread(target=knock, daemon=True).start()
    try:
        problem = answers.get(timeout=patience)
    except Empty:
        problem = f"no answer in {patience:g} s"
    if problem:
        raise BadModel(f"{HUB} cannot be reached ({problem}).")


def _copied(path: Path) -> Iterator[bytes]:
    with path.open("rb") as content:
        while block := content.read(BLOCK_BYTES):
            yield block


def _downloaded(url: str, stall: float) -> Iterator[bytes]:
    """A socket's timeout would not do: it is the same for the first byte as for the rest."""
    arrived: Queue[bytes | Exception] = Queue(maxsize=16)

    def download() -> None:
        try:
            with urlopen(url, timeout=max(FIRST_BYTE_S, stall)) as content:
                while block := content.read1(BLOCK_BYTES):
                    arrived.put(block)
            arrived.put(b"")
        except Exception as error:
            arrived.put(error)

    Thread(target=download, daemon=True).start()
    block = arrived.get()
    while block:
        if isinstance(block, Exception):
            raise block
        yield block
        try:
            block = arrived.get(timeout=stall)
        except Empty:
            raise TimeoutError(f"the download stalled for {stall:g} s") from None


def _store(blocks: Iterator[bytes], file: File) -> None:
    """The caller holds the lock. The name is fixed, to overwrite what a power cut left."""
    partial = folder() / ".fetching"
    try:
        bar = tqdm(total=file.size, desc=file.name, disable=None, unit="B", unit_scale=True)
        with partial.open("wb") as target, bar:
            for block in blocks:
                bar.update(target.write(block))
        if not _is_whole(partial, file):
            raise BadModel(f"{file.name} arrived cut off or damaged: its checksum is wrong.")
        partial.replace(file.path)
    finally:
        partial.unlink(missing_ok=True)
