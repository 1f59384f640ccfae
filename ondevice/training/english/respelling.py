"""Words as someone would spell them by ear: "croud", "enime", "pamflit"."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from math import log
from random import Random

from ondevice.training.english.pronunciation import Phonemes, pronunciations

LONGEST_GRAPHEME = 4
ROUNDS = 4
RESPELT_SHARE = 0.35  # of a word's phonemes
USUAL_POWER = 1.3  # people reach for a sound's commonest spellings

# A phoneme, and whether it opens and whether it closes its word.
Sound = tuple[str, bool, bool]


class Respeller:
    """Learns from CMUdict how these words spell each phoneme."""

    def __init__(self, words: Iterable[str]) -> None:
        said = {w: pronunciations()[w][0] for w in words if w.isalpha() and w in pronunciations()}
        counts = Counter(pair for word in said.items() for pair in _near_pairs(*word))
        for _ in range(ROUNDS):
            totals = Counter[str]()
            for (phoneme, _grapheme), count in counts.items():
                totals[phoneme] += count
            costs = {pair: log(totals[pair[0]] / count) for pair, count in counts.items()}
            self._aligned = {word: _align(word, said[word], costs) for word in said}
            counts = Counter((s[0], g) for pairs in self._aligned.values() for s, g in pairs)
        self._graphemes: defaultdict[Sound, Counter[str]] = defaultdict(Counter)
        for pairs in self._aligned.values():
            for sound, grapheme in pairs:
                self._graphemes[sound][grapheme] += 1

    def respell(self, word: str, rng: Random) -> str:
        """The result may equal the word."""
        graphemes = (
            self._draw(sound, rng) if rng.random() < RESPELT_SHARE else grapheme
            for sound, grapheme in self._aligned.get(word, ())
        )
        return "".join(graphemes) or word

    def _draw(self, sound: Sound, rng: Random) -> str:
        counts = self._graphemes[sound]
        return rng.choices(list(counts), [count**USUAL_POWER for count in counts.values()])[0]


def _near_pairs(word: str, phonemes: Phonemes) -> Iterator[tuple[str, str]]:
    """Each phoneme with the letters around its place, and most often with the one letter there."""
    for at, phoneme in enumerate(phonemes):
        place = int((at + 0.5) * len(word) / len(phonemes))
        yield from [(phoneme, word[place])] * 3
        for size in range(1, LONGEST_GRAPHEME + 1):
            for start in range(max(place - size, 0), min(place + 1, len(word) - size) + 1):
                yield phoneme, word[start : start + size]


def _align(
    word: str, phonemes: Phonemes, costs: Mapping[tuple[str, str], float]
) -> list[tuple[Sound, str]]:
    """The cheapest way to give each phoneme some of the letters, if there is one."""
    ways: dict[int, tuple[float, list[tuple[Sound, str]]]] = {0: (0.0, [])}
    for at, phoneme in enumerate(phonemes):
        sound, before, ways = (phoneme, at == 0, at == len(phonemes) - 1), ways, {}
        for start, (spent, pairs) in before.items():
            for end in range(start + 1, min(start + LONGEST_GRAPHEME, len(word)) + 1):
                if (cost := costs.get((phoneme, word[start:end]))) is not None:
                    way = spent + cost, [*pairs, (sound, word[start:end])]
                    ways[end] = min(ways.get(end, way), way)
    return ways.get(len(word), (0, []))[1]
