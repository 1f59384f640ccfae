"""A folder of training data: the files that every language's folder may hold."""

import hashlib
import zlib
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path

from ondevice.files import read_lines, read_pairs

Pair = tuple[str, str]

# A file's share of training grows as this power of its size.
SIZE_EXPONENT = 0.6
# One line in so many is kept from every table and network, for fitting the ranker.
HELD_OUT_EVERY = 100
ENOUGH_TRANSCRIPTS = 2000


def is_held_out(line: str, every: int = HELD_OUT_EVERY) -> bool:
    return zlib.crc32(line.encode()) % every == 0


class DataFolder:
    language: str
    table_folders: tuple[str, ...]  # of .tsv files that only this language has

    def __init__(self, path: Path) -> None:
        if not path.is_dir():
            raise FileNotFoundError(f"the data folder {path} does not exist")
        self.path = path / self.language if (path / self.language).is_dir() else path
        self.text_files = self._find(("", "text"), (".txt", ".txt.xz"))
        if not self.text_files and not self.pair_files:
            raise ValueError(
                f"{self.path} has no .txt, .txt.xz or .tsv file, and none in text/ or train/"
            )

    def lines(self) -> list[list[str]]:
        """Those of each text file."""
        return [[line for line in read_lines(path) if line.strip()] for path in self.text_files]

    @cached_property
    def pair_files(self) -> list[list[Pair]]:
        """Sentences with real errors, beside their corrections."""
        return list(map(read_pairs, self._find(("", "train"))))

    @cached_property
    def transcript_files(self) -> dict[str, list[Pair]]:
        """What a recogniser heard, beside what was said."""
        return {path.stem: read_pairs(path) for path in self._find(("asr_train",))}

    @cached_property
    def transcripts(self) -> list[Pair]:
        return [pair for pairs in self.transcript_files.values() for pair in pairs]

    def has_enough_transcripts(self) -> bool:
        """For rankers of the "asr" source and of the user's words."""
        return len(self.transcripts) >= ENOUGH_TRANSCRIPTS

    @cached_property
    def dev(self) -> dict[str, list[Pair]]:
        return {path.stem: read_pairs(path) for path in self._find(("dev",))}

    def check(self) -> None:
        """Read every file, so that a bad one is reported before the run starts."""
        _ = self.lines(), self.pair_files, self.transcripts, self.dev

    def checksum(self) -> str:
        """Of the text, the pairs and the lists that make the tables."""
        digest = hashlib.sha256()
        for path in self.text_files + self._find(("", "train", *self.table_folders)):
            digest.update(path.read_bytes())
        return digest.hexdigest()

    def _find(self, folders: Iterable[str], endings: tuple[str, ...] = (".tsv",)) -> list[Path]:
        paths = (path for folder in folders for path in sorted((self.path / folder).glob("[!.]*")))
        return [path for path in paths if path.name.lower().endswith(endings)]
