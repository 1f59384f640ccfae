"""Fetch published files once, check them, and keep them in the user's cache."""

import hashlib
import os
from collections.abc import Sequence
from http.client import HTTPException
from pathlib import Path
from typing import NamedTuple
from urllib.request import urlopen

from ondevice.files import write_bytes

HOST = "https://raw.githubusercontent.com"
PATIENCE_SECONDS = 30
MOST_BYTES = 20_000_000


class Published(NamedTuple):
    path: str  # under HOST
    sha256: str

    @property
    def address(self) -> str:
        return f"{HOST}/{self.path}"

    @property
    def kept(self) -> Path:
        cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "ondevice")
        return cache / self.sha256[:12] / Path(self.path).name

    def matches(self, data: bytes) -> bool:
        return hashlib.sha256(data).hexdigest() == self.sha256


def fetch(files: Sequence[Published]) -> list[Path]:
    missing = [f for f in files if not (f.kept.is_file() and f.matches(f.kept.read_bytes()))]
    for file in missing:
        file.kept.parent.mkdir(parents=True, exist_ok=True)
    for at, file in enumerate(missing):
        try:
            with urlopen(file.address, timeout=PATIENCE_SECONDS) as response:
                data = response.read(MOST_BYTES)
        except (OSError, HTTPException) as error:
            raise OSError(f"the download failed ({error}): {_by_hand(missing[at:])}") from error
        if not file.matches(data):
            raise ValueError(f"the download has the wrong checksum: {_by_hand(missing[at:])}")
        write_bytes(file.kept, data)
    return [file.kept for file in files]


def _by_hand(files: Sequence[Published]) -> str:
    stale = ", in place of the file there, whose checksum is wrong"
    return "; ".join(f"save {f.address} as {f.kept}{stale * f.kept.exists()}" for f in files)
