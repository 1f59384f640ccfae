"""An English data folder: text and pairs, with lists of words and of misspellings."""

import json
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from ondevice.arguments import Confidence, spans_of
from ondevice.core import segment
from ondevice.files import read_lines, read_pairs
from ondevice.training.folder import DataFolder, Pair


class Entry(NamedTuple):
    """A word of a keyboard word list."""

    frequency: int  # logarithmic, up to 255
    offensive: bool
    capitalised: bool  # listed only with a capital
    regional: bool  # absent from the largest list


class Clip(NamedTuple):
    """A line of what the recipe `dictation` writes."""

    heard: str
    said: str
    confidences: list[Confidence]
    terms: list[str]  # the names and jargon that were put into it


def read_clips(path: Path) -> list[Clip]:
    clips = []
    for number, line in enumerate(read_lines(path), 1):
        try:
            if line.strip():
                clip = Clip(**json.loads(line))
                clips.append(
                    clip._replace(confidences=spans_of([clip.heard], [clip.confidences])[0])
                )
        except (TypeError, ValueError) as error:
            raise ValueError(f"{path}, line {number}: {error}") from error
    return clips


class EnglishFolder(DataFolder):
    language = "en"
    table_folders = ("misspellings", "lexicon")

    def texts(self) -> list[list[str]]:
        """The lines of each text file, and then the corrected side of the pairs."""
        return [*self.lines(), [target for _, target in self.pairs]]

    @cached_property
    def pairs(self) -> list[Pair]:
        return [pair for pairs in self.pair_files for pair in pairs]

    @cached_property
    def misspellings(self) -> list[list[Pair]]:
        """For each list, its (typed, meant) words in lower case."""
        return [[pair for pair in pairs if is_word(pair[1])] for pairs in self._misspelt]

    @cached_property
    def run_together(self) -> list[Pair]:
        """Those of all lists that were meant as several words."""
        return [pair for pairs in self._misspelt for pair in pairs if " " in pair[1]]

    @cached_property
    def _misspelt(self) -> list[list[Pair]]:
        lists = []
        for path in self._find(("misspellings",)):
            lowered = ((a.strip().lower(), b.strip().lower()) for a, b in read_pairs(path))
            lists.append([(a, b) for a, b in lowered if a != b and is_word(a)])
        return lists

    @cached_property
    def word_list(self) -> dict[str, Entry]:
        entries: dict[str, Entry] = {}
        paths = sorted(self._find(("lexicon",)), key=lambda path: -path.stat().st_size)
        for index, path in enumerate(paths):
            for number, line in enumerate(read_lines(path), 1):
                word, frequency, flag = (field.strip() for field in [*line.split("\t"), "", ""][:3])
                if frequency and not frequency.isdecimal():
                    if not entries:  # a header row
                        continue
                    raise ValueError(f"{path}, line {number}: {frequency!r} is not a whole number")
                key = word.lower()
                if is_word(key):
                    new = Entry(int(frequency or 100), flag == "offensive", word != key, index > 0)
                    old = entries.get(key, new)
                    entries[key] = Entry(
                        max(old.frequency, new.frequency),
                        old.offensive or new.offensive,
                        old.capitalised and new.capitalised,
                        old.regional,
                    )
        return entries

    @cached_property
    def names(self) -> list[list[str]]:
        """Those of each list of people, places or brands. They are its first column."""
        paths = self._find(("names",), (".txt", ".tsv"))
        lists = ([line.split("\t")[0].strip() for line in read_lines(path)] for path in paths)
        return [list(filter(None, names)) for names in lists]

    @cached_property
    def dictionary(self) -> list[str]:
        """Right words and names of any rarity, in their capitals."""
        paths = self._find(("dictionary",), (".txt",))
        return [word for path in paths for word in map(str.strip, read_lines(path)) if word]

    @cached_property
    def dictation(self) -> list[Clip]:
        return [
            clip for path in self._find(("asr_train",), (".jsonl",)) for clip in read_clips(path)
        ]

    def check(self) -> None:
        super().check()
        _ = self.misspellings, self.word_list, self.names, self.dictionary, self.dictation


def is_word(text: str) -> bool:
    letters = text.replace("'", "")
    return letters.isascii() and letters.isalpha() and segment.keys(text) == [text]
