"""Find the runs of English words that may have been meant as one of the user's own."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import takewhile
from math import log10
from typing import NamedTuple

import numpy as np

from ondevice.engine.english import restore
from ondevice.engine.english.candidates import LONGEST_SPAN
from ondevice.engine.english.derivations import stems_of
from ondevice.engine.english.entries import Entries, Entry, likeness
from ondevice.engine.english.lexicon import INFORMAL
from ondevice.engine.english.pronounce import Forms, Pronouncer, joined
from ondevice.engine.english.propose import Proposer, Sentence
from ondevice.engine.english.word_ngrams import ORDER
from ondevice.engine.ngrams import cohesion

# The least likeness of a miss. In a long list something is near by chance, so it rises with each
# power of ten, and is higher where every typed word is a listed one.
LEAST_LIKENESS, PER_DECADE, FOR_LISTED = 0.32, 0.09, 0.1
# Listed words stay if they and their neighbours make each other likelier by so many nats.
HEARD_FITTING = 1.5
TYPED_FITTING = -0.5  # a typist chose the spelling, so it stays unless they speak against it
# A lone ordinary word stays unless its place suits the entry, or any name, by so many nats more.
BETTER_FITTING = 1.5
NAMES = ("john", "mary", "david", "sarah")
MOSTLY_A_NAME = 170  # the share of its uses that have a capital, out of 255


class Miss(NamedTuple):
    likeness: float
    words: range  # the typed words that the entry would replace
    core: range  # those of them that differ from the entry's
    new: tuple[str, ...]  # what the core would become
    entry: Entry
    possessive: bool  # the last typed word keeps its 's


class MissFinder:
    def __init__(self, proposer: Proposer, pronouncer: Pronouncer) -> None:
        self._proposer, self._pronouncer = proposer, pronouncer

    def misses(
        self, sentence: Sentence, lists: list[Entries], size: int, heard: bool
    ) -> list[Miss]:
        """Likest first. The lists have `size` entries."""
        runs = list(_runs(sentence, max(found.most_words for found in lists) + LONGEST_SPAN - 1))
        fixed = {at for at, value in enumerate(sentence.facts[:, 0]) if value >= INFORMAL}
        fixed |= {at for at, editable in enumerate(sentence.editable) if not editable}
        recased = []
        for words, typed, possessive in runs:
            if possessive and _look_up(tuple(sentence.keys[words.start : words.stop]), lists):
                continue
            entries = _look_up(typed, lists)
            if entries or any(_look_up((*typed[:-1], stem), lists) for stem in stems_of(typed[-1])):
                fixed.update(words)
            recased += [
                Miss(1.0, words, words[:LONGEST_SPAN], typed[:LONGEST_SPAN], entry, possessive)
                for entry in entries
                if self._lacks_capitals(sentence, words, entry)
            ]
        least = LEAST_LIKENESS + PER_DECADE * log10(max(size, 100))
        near = [miss for run in runs for miss in self._near(sentence, run, lists, fixed, least)]
        # A word that stays also shields the longer runs that hold it: "a merry" is no miss of Mary.
        tightest = _tightest(recased + near)
        staying = self._staying(sentence, [m for m in tightest if m not in recased], heard)
        return [miss for miss in tightest if miss not in staying]

    def forms(self, keys: Sequence[str]) -> Forms:
        return joined(list(map(self._pronouncer.forms, keys)))

    def is_common(self, entry: Entry) -> bool:
        """Whether it is also ordinary words in lower case, as Bill is and PyTorch isn't."""
        lexicon = self._proposer.lexicon
        return not re.search("[a-z][A-Z]", entry.text) and all(
            key in lexicon.numbers and lexicon.capitals[lexicon.number(key)] < MOSTLY_A_NAME
            for key in entry.keys
        )

    def _near(
        self, sentence: Sentence, run: "_Run", lists: list[Entries], fixed: set[int], least: float
    ) -> Iterator[Miss]:
        words, typed, possessive = run
        if fixed.issuperset(words) or not all(sentence.editable[words.start : words.stop]):
            return
        forms = self.forms(typed)
        bar = least + FOR_LISTED * all(sentence.facts[words.start : words.stop, 0])
        for alike, entry in (near for found in lists for near in found.near(forms, bar)):
            head = _shared(typed, entry.keys)
            tail = _shared(typed[head:][::-1], entry.keys[head:][::-1])
            core, new = words[head : len(words) - tail], entry.keys[head : len(entry.keys) - tail]
            if (
                not 0 < len(core) <= LONGEST_SPAN >= len(new) > 0
                or not fixed.isdisjoint(core)
                or (possessive and entry.keys[-1].endswith("'s"))
            ):
                continue
            if len(entry.keys) > 1:
                # Shared words don't make "Aisha Khan" a miss of Aisha Rahman, and a surname alone
                # is no miss of the whole name.
                own = likeness(self.forms(typed[head : len(typed) - tail]), self.forms(new))
                if own < least + 2 * FOR_LISTED * all(sentence.facts[core, 0]) or any(
                    likeness(forms, self.forms(part)) >= alike
                    for part in (entry.keys[1:], entry.keys[:-1])
                ):
                    continue
            yield Miss(alike, words, core, new, entry, possessive)

    def _staying(self, sentence: Sentence, misses: list[Miss], heard: bool) -> list[Miss]:
        """Those that would take a common word from its context: "a question mark"."""
        if not misses:
            return []
        numbers = list(map(self._proposer.lexicon.number, sentence.keys))
        fits = cohesion(self._proposer.ngrams.score, ORDER, [(numbers, m.core) for m in misses])
        fitting = HEARD_FITTING if heard else TYPED_FITTING
        return [
            miss
            for miss, fit in zip(misses, fits, strict=True)
            if sentence.facts[miss.core, 0].all()
            and (fit >= fitting or not self._may_replace(numbers, miss, fit, heard))
        ]

    def _may_replace(self, numbers: list[int], miss: Miss, fit: float, heard: bool) -> bool:
        """Whether the context asks for Jim in place of "gym". A recogniser may lack a rare word."""
        lexicon, at, is_name = self._proposer.lexicon, miss.words.start, miss.entry.text.istitle()
        ordinary = len(miss.words) == 1 and lexicon.capitals[numbers[at]] < MOSTLY_A_NAME
        if not ordinary or (heard and not is_name):
            return True
        spans = [
            (
                [*numbers[:at], *map(lexicon.number, new), *numbers[at + 1 :]],
                range(at, at + len(new)),
            )
            for new in [miss.new, *([name] for name in NAMES if is_name)]
        ]
        own, *names = cohesion(self._proposer.ngrams.score, ORDER, spans)
        best = max(own, np.log(np.exp(names).mean())) if names else own
        return bool(best - fit >= BETTER_FITTING)

    def _lacks_capitals(self, sentence: Sentence, words: range, entry: Entry) -> bool:
        """Whether an entry that is no common word, or has an accent, is written otherwise."""
        span = slice(words.start, words.stop)
        typed = " ".join(sentence.typed[span])
        plain = entry.text.islower() and entry.text.isascii()
        return all(sentence.editable[span]) and not (
            plain
            or typed.startswith(restore.write_own(entry.text, typed, opens=False))
            or self.is_common(entry)
        )


class _Run(NamedTuple):
    words: range
    typed: tuple[str, ...]
    possessive: bool


def _runs(sentence: Sentence, longest: int) -> Iterator[_Run]:
    """Words that single spaces join, and the same without a final 's."""
    keys = sentence.keys
    for first in range(len(keys)):
        for last in range(first, min(first + longest, len(keys))):
            if not sentence.typed[last] or (last > first and not sentence.joinable[last - 1]):
                break
            words = range(first, last + 1)
            yield _Run(words, tuple(keys[first : last + 1]), False)
            if keys[last].endswith("'s"):
                yield _Run(words, (*keys[first:last], keys[last][:-2]), True)


def _look_up(keys: tuple[str, ...], lists: list[Entries]) -> list[Entry]:
    return [found.by_keys[keys] for found in lists if keys in found.by_keys]


def _tightest(misses: Iterable[Miss]) -> list[Miss]:
    """Likest first, and none that takes in a neighbour which makes it no liker."""
    kept: list[Miss] = []
    by_entry: dict[str, list[set[int]]] = {}
    for miss in sorted(misses, key=lambda miss: (-miss.likeness, len(miss.words))):
        likelier, words = by_entry.setdefault(miss.entry.text, []), set(miss.words)
        if not any(other < words for other in likelier):
            likelier.append(words)
            kept.append(miss)
    return kept


def _shared(a: Sequence[str], b: Sequence[str]) -> int:
    return len(list(takewhile(lambda pair: pair[0] == pair[1], zip(a, b, strict=False))))
