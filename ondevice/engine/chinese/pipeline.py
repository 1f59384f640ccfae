"""Chinese from text to doubts: segment, ask SpellGCN, propose and describe."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache, partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ondevice.engine import markup
from ondevice.engine.apply import Change
from ondevice.engine.chinese import candidates
from ondevice.engine.chinese.alphabet import Alphabet
from ondevice.engine.chinese.candidates import CandidateSource
from ondevice.engine.chinese.features import describe
from ondevice.engine.chinese.network import Network
from ondevice.engine.chinese.propose import propose
from ondevice.engine.chinese.segment import FIRST_CHARACTER
from ondevice.engine.pipeline import INDEXED_LISTS, Doubt, Options

_MARKS = re.compile(r"^\W+|(?<=\w)\W+\Z")  # 《围城》 also protects 围城
# An entry may go on across a line break, which a transcript's reader turns into a comma.
_WRAPS = "\r\n，"
_UNWRAP = str.maketrans("", "", _WRAPS)


class Passage(NamedTuple):
    """A sentence of one of the texts, with any context from before it."""

    text: int
    tokens: NDArray[np.intp]
    starts: NDArray[np.intp]  # in the text, so negative before it
    free: NDArray[np.bool_]  # not context, not unfinished, and in none of the user's words
    own: range


def passages(alphabet: Alphabet, texts: Sequence[str], options: Options) -> Iterator[Passage]:
    lists, before = list(map(_index_words, options.words)), markup.recent(options.before)
    for index, text in enumerate(texts):
        whole = before + text
        free = np.ones(len(whole), bool)
        free[: len(before)] = False
        # Words have no spaces between them, so "the last word" is the last two characters.
        if options.partial and text[-1:].isalpha():
            free[-2:] = False
        if lists:
            kept = np.flatnonzero([character not in _WRAPS for character in whole])
            lower = markup.lower_case(whole).translate(_UNWRAP)
            for entries, lengths in lists:
                for start, character in enumerate(lower):
                    for length in lengths.get(character, ()):
                        if lower[start : start + length] in entries:
                            free[kept[start : start + length]] = False
        for numbers, starts, own in alphabet.sentences(whole, options.heard):
            places = np.array(starts) - len(before)
            yield Passage(index, np.array(numbers), places, free[starts], own)


def bare(entry: str) -> str:
    return markup.lower_case(_MARKS.sub("", entry))


@lru_cache(INDEXED_LISTS)
def _index_words(words: frozenset[str]) -> tuple[set[str], dict[str, set[int]]]:
    """The entries, and their lengths by their first character."""
    entries = {bare(word).translate(_UNWRAP) for word in words} - {""}
    lengths: dict[str, set[int]] = {}
    for entry in entries:
        lengths.setdefault(entry[0], set()).add(len(entry))
    return entries, lengths


class Chinese:
    """Each sentence runs alone and unpadded, so that no result depends on the batch."""

    def __init__(self, tables: Mapping[str, NDArray[Any]], network: Network) -> None:
        self.source, self.network = CandidateSource(tables), network

    def doubts(self, texts: Sequence[str], options: Options) -> Iterator[list[Doubt]]:
        return map(self._examine, passages(self.source.alphabet, texts, options))

    def _examine(self, passage: Passage) -> list[Doubt]:
        text, tokens, starts, free, own = passage
        editable = free & (tokens >= FIRST_CHARACTER)
        joinable = editable & np.append(editable[1:] & (np.diff(starts) == 1), False)
        for flags in (editable, joinable):
            flags[: own.start] = flags[own.stop :] = False
        if not editable.any():
            return []
        log_probs = self.network.log_probs(tokens)
        options = self.source.options(tokens, editable, joinable, log_probs)
        proposal = propose(self.source, tokens, options, log_probs)
        if not proposal.sites:
            return []
        features = describe(self.source, tokens, proposal, log_probs)
        return [
            Doubt(text, rows, partial(self._changes, starts, proposal.options[listed]))
            for rows, listed in zip(features, proposal.sites.values(), strict=True)
        ]

    def _changes(self, starts: NDArray[np.intp], options: candidates.Options) -> list[Change]:
        columns = (starts[options["at"]], options["span"], options["new"])
        return [
            Change(start, start + span, self.source.alphabet.spell(new))
            for start, span, new in zip(*(column.tolist() for column in columns), strict=True)
        ]
