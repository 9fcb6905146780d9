"""Pretrained models that are not part of the package: where they are kept, and fetching them.

`fetch` is the only code in the library that connects to anything.
"""

import hashlib
import os
import shutil
import tempfile
import urllib.request
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from platformdirs import user_data_path
from tqdm import tqdm

from lipmodel.errors import BadModel, ModelMissing

HUB = "https://huggingface.co"
TIMEOUT_S = 300  # without a byte; a school's proxy may fetch and scan the whole file first


@dataclass(frozen=True)
class File:
    name: str  # in the folder
    address: str  # on the hub
    sha256: str

    @property
    def path(self) -> Path:
        return folder() / self.name

    def require(self) -> Path:
        """Its path. Raises ModelMissing if it has not been fetched."""
        if not self.path.is_file():
            raise ModelMissing
        return self.path


SPEECH_ENCODER = File(
    "whisper-base.safetensors",
    "openai/whisper-base/resolve/e37978b90ca9030d5170a5c07aadb050351a65bb/model.safetensors",
    "07cadb9f25677c8d50df603e66a98fbd842cce45047139baeb16e6219a1e807b",
)
NEEDED = (SPEECH_ENCODER,)
"""What `liptutor fetch-models` brings."""


def folder() -> Path:
    """Where pretrained models are kept: LIPTUTOR_MODELS, or else the user's data folder."""
    return Path(os.environ.get("LIPTUTOR_MODELS") or user_data_path("lipmodel", appauthor=False))


def fetch(file: File, source: Path | None = None) -> bool:
    """Download a file, or copy it from the folder `source`. False if it was already here, whole.

    Raises BadModel if it cannot be had or is not the right file, and then keeps nothing.
    """
    if _is_whole(file.path, file):
        return False
    file.path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=file.path.parent, prefix=".fetching-") as scratch:
        partial = Path(scratch, file.name)
        try:
            if source:
                shutil.copyfile(_found_in(source, file), partial)
            else:
                with partial.open("wb") as target:
                    _download(file, target)
        except OSError as error:
            raise BadModel(f"{file.name} could not be fetched: {error}") from error
        if not _is_whole(partial, file):
            raise BadModel(f"{file.name} arrived damaged: its checksum is wrong. Try again.")
        partial.replace(file.path)
    return True


def _is_whole(path: Path, file: File) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as content:
        return hashlib.file_digest(content, "sha256").hexdigest() == file.sha256


def _found_in(source: Path, file: File) -> Path:
    """The file under any name, since a browser saves it under the hub's."""
    for path in sorted(source.glob(f"*{Path(file.name).suffix}")):
        if _is_whole(path, file):
            return path
    raise BadModel(
        f"{source} has no whole copy of {file.name}. Save it there from {HUB}/{file.address}"
    )


def _download(file: File, target: BinaryIO) -> None:
    with urllib.request.urlopen(f"{HUB}/{file.address}", timeout=TIMEOUT_S) as reply:
        size = reply.length
        with tqdm.wrapattr(reply, "read", size, desc=file.name, disable=None) as counted:
            shutil.copyfileobj(counted, target)
