"""Doubts about Chinese characters that sound or look like the user's own words."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from enum import IntEnum
from functools import lru_cache
from itertools import compress, pairwise, product
from math import log
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ondevice.engine.apply import Change
from ondevice.engine.chinese.candidates import ORDER, CandidateSource
from ondevice.engine.chinese.features import LIMIT, reading
from ondevice.engine.chinese.lexicon import LONGEST_WORD
from ondevice.engine.chinese.pipeline import bare, passages
from ondevice.engine.chinese.propose import MARGIN
from ondevice.engine.chinese.segment import FIRST_CHARACTER, FOREIGN, HAN, UNKNOWN
from ondevice.engine.ngrams import cohesion
from ondevice.engine.pipeline import INDEXED_LISTS, Doubt, Options
from ondevice.engine.rank import Floats, lead

LONGEST_ENTRY = 12
MOST_OPTIONS = 5
# Characters stay if they are tied to their context by so many nats more than the entry would be.
FITTING = 3.0
# A word gives way to a name only where that, or a pronoun, is tied to the context by so many more.
BETTER_FITTING, PRONOUN = 3.0, "他"
FAR_COMMONER = 2.0  # powers of ten that tell the two apart, since the lexicon holds names too
_MARKS = frozenset(range(FIRST_CHARACTER)) - {UNKNOWN, FOREIGN}

# For two near sounds, each entry that has them side by side, and where.
Index = dict[tuple[int, int], list[tuple[str, int]]]


class Way(IntEnum):
    """How a typed character is like an entry's."""

    EQUAL = 0
    SAME_SOUND = 1
    NEAR_SOUND = 2
    OTHER_READING = 3
    CONFUSED = 4  # or typed twice


class Miss(NamedTuple):
    first: int  # token
    entry: str
    ways: list[Way]  # one for each typed character


class ChineseNearMisses:
    def __init__(self, source: CandidateSource, arrays: Mapping[str, NDArray[Any]]) -> None:
        self._source, self._readings = source, arrays["sounds.readings"]
        self._blurred = arrays["sounds.near"]
        self._index = lru_cache(INDEXED_LISTS)(self._make_index)
        self._near = lru_cache(len(HAN))(self._near_sounds)

    def doubts(self, texts: Sequence[str], options: Options) -> Iterator[list[Doubt]]:
        indexes, sizes = zip(*map(self._index, options.words), strict=True)
        for number, tokens, starts, free, own in passages(self._source.alphabet, texts, options):
            text = texts[number]
            # A space stands for all that no edit may touch, or span.
            typed = "".join(
                text[at] if at >= 0 and token not in _MARKS and ord(text[at]) in HAN else " "
                for at, token in zip(starts.tolist(), tokens.tolist(), strict=True)
            )
            misses = [
                miss
                for miss in self._misses(typed, indexes)
                if miss.first in own
                and text.startswith(
                    typed[miss.first : miss.first + len(miss.ways)], starts[miss.first]
                )
                and all(free[miss.first + at] for at, way in enumerate(miss.ways) if way)
            ]
            if not (misses := self._unfitting(tokens.tolist(), misses)):
                continue
            misses.sort(key=lambda miss: sum(miss.ways) - 2 * len(miss.ways))
            setting = [[log(sum(sizes)), options.heard]] * len(misses)
            rows = np.column_stack([self._describe(tokens, misses), setting])
            firsts = [int(starts[miss.first]) for miss in misses]
            changes = [
                Change(at, at + len(m.ways), m.entry) for at, m in zip(firsts, misses, strict=True)
            ]
            sites: dict[int, list[int]] = {}
            for row, miss in enumerate(misses):
                for at in np.flatnonzero(miss.ways).tolist():
                    if len(listed := sites.setdefault(miss.first + at, [])) < MOST_OPTIONS:
                        listed.append(row)
            yield [
                Doubt(
                    number,
                    np.column_stack([rows[listed], lead(rows[listed, 0]), lead(rows[listed, 1])]),
                    [changes[row] for row in listed].copy,
                )
                for listed in sites.values()
            ]

    def _unfitting(self, tokens: list[int], misses: list[Miss]) -> list[Miss]:
        if not misses:
            return []
        spans, word_for_name = [], []
        for first, entry, ways in misses:
            span = range(first, first + len(ways))
            typed, pulled = tokens[first : span.stop], self._numbers(entry)
            word_for_name.append(self._zipf(typed) - self._zipf(pulled) >= FAR_COMMONER)
            spans += [
                ([*tokens[:first], *new, *tokens[span.stop :]], range(first, first + len(new)))
                for new in (typed, pulled, self._numbers(PRONOUN))
            ]
        old, new, pronoun = cohesion(self._source.ngrams.score, ORDER, spans).reshape(-1, 3).T
        stays = np.array(word_for_name) & (np.maximum(new, pronoun) - old < BETTER_FITTING)
        return list(compress(misses, (old - new.clip(0) < FITTING) & ~stays))

    def _zipf(self, numbers: list[int]) -> float:
        if len(numbers) > LONGEST_WORD:
            return 0.0
        return float(self._source.lexicon.zipfs(np.array(numbers), len(numbers))[0])

    def _numbers(self, characters: str) -> list[int]:
        return [self._source.alphabet.numbers.get(c, UNKNOWN) for c in characters]

    def _near_sounds(self, character: str) -> tuple[int, ...]:
        """The first is that of the usual reading."""
        if ord(character) not in HAN:
            return ()
        readings = self._readings[ord(character) - HAN.start]
        return tuple(dict.fromkeys(self._blurred[readings[readings > 0]].tolist()))

    def _make_index(self, words: Iterable[str]) -> tuple[Index, int]:
        entries = set(map(bare, words))
        kept = [e for e in entries if 1 < len(e) <= LONGEST_ENTRY and all(map(self._near, e))]
        index: Index = {}
        for entry in sorted(kept):
            for at, (a, b) in enumerate(pairwise(map(self._near, entry))):
                for key in product(a, b):
                    index.setdefault(key, []).append((entry, at))
        return index, len(kept)

    def _misses(self, typed: str, indexes: Sequence[Index]) -> Iterator[Miss]:
        places = dict.fromkeys(
            (at - offset, entry)
            for at, (a, b) in enumerate(pairwise(map(self._near, typed)))
            for key in product(a[:1], b[:1])
            for index in indexes
            for entry, offset in index.get(key, ())
            if offset <= at <= len(typed) - len(entry) + offset
        )
        for first, entry in places:
            ways = []
            for pair in zip(typed[first:], entry, strict=False):
                if (way := self._way(*pair)) is None:
                    break
                ways.append(way)
            if len(ways) == len(entry) and any(ways):
                yield Miss(first, entry, ways)
            for at in range(2, len(entry)):
                if typed.startswith(entry[:at] + entry[at - 1 :], first):
                    ways = [Way.EQUAL] * len(entry)
                    yield Miss(first, entry, [*ways[:at], Way.CONFUSED, *ways[at:]])
                    break

    def _way(self, typed: str, meant: str) -> Way | None:
        if typed == meant:
            return Way.EQUAL
        numbers, groups = self._numbers(typed + meant), self._source.alphabet.groups
        if numbers[0] == FOREIGN or groups[numbers[0]] == groups[numbers[1]] < 0:
            return None
        heard, said = self._near(typed), self._near(meant)
        if heard[:1] == said[:1]:
            a, b = (self._readings[ord(c) - HAN.start, 0] for c in (typed, meant))
            return Way.SAME_SOUND if a == b else Way.NEAR_SOUND
        if not set(heard).isdisjoint(said):
            return Way.OTHER_READING
        return Way.CONFUSED if heard and self._source.are_confused(*numbers) else None

    def _describe(self, tokens: NDArray[np.intp], misses: list[Miss]) -> Floats:
        """[misses, features], with the n-gram gain and the length first."""
        source, padded = self._source, np.pad(tokens, MARGIN, constant_values=-1)
        lengths, sizes = np.array([(len(miss.ways), len(miss.entry)) for miss in misses]).T
        old, new = np.full((2, len(misses), lengths.max() + 2 * MARGIN), -1)
        facts = []
        for row, (first, entry, ways) in enumerate(misses):
            context = padded[first : first + len(ways) + 2 * MARGIN]
            pulled = [*context[:MARGIN], *self._numbers(entry), *context[-MARGIN:]]
            old[row, : len(context)], new[row, : len(pulled)] = context, pulled
            facts.append([*map(ways.count, Way), ways[0] == Way.EQUAL, ways[-1] == Way.EQUAL])
        before, after = (source.ngrams.score(rows)[0] for rows in (old, new))
        places = np.arange(before.shape[1])
        was, becomes = reading(source, old, lengths), reading(source, new, sizes)
        return np.column_stack(
            [
                (after - before).sum(1),
                sizes.clip(max=6),
                np.clip(facts, 0, 4),
                (before * (places < lengths[:, None])).sum(1) / lengths,
                (after * (places < sizes[:, None])).sum(1) / sizes,
                becomes[:, 0] - was[:, 0],
                was[:, 1:],
                becomes[:, 1:],
            ]
        ).clip(-LIMIT, LIMIT)
