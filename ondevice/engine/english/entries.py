"""One list of the user's words, indexed for finding those that look or sound like a text."""

import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import regex
from rapidfuzz.distance import OSA

from ondevice.engine.english.pronounce import Forms, Pronouncer, joined
from ondevice.engine.english.segment import MAX_WORD

MOST_WORDS = 5
# The share of bits in which signatures may differ. It passes about 19 real misses in 20.
SCREEN_SLOPE, SCREEN_FLOOR = 2.2, 0.68
SHORT_LIST, SHORT_SLOPE = 500, 2.7  # a short list can afford to pass them all
# Digits and symbols can't be guessed from a near miss, so entries with them are only protected.
_SPELT = regex.compile(r"\p{Latin}[\p{Latin}\p{M}'’.!&\- ]*")
_LIGATURES = str.maketrans(
    dict(zip("æœøłđðþı’", ["ae", "oe", "o", "l", "d", "d", "th", "i", "'"], strict=True))
)


class Entry(NamedTuple):
    text: str
    keys: tuple[str, ...]
    forms: Forms


class Entries:
    def __init__(self, words: Iterable[str], pronouncer: Pronouncer) -> None:
        self.by_keys: dict[tuple[str, ...], Entry] = {}
        for text in sorted(" ".join(word.split()) for word in words):
            text = text if text.count(".") > 1 else text.rstrip(".!")  # it would end a sentence
            keys = _keys(text) if _SPELT.fullmatch(text) else ()
            if 0 < len(keys) <= MOST_WORDS and max(map(len, keys)) <= MAX_WORD:
                self.by_keys[keys] = Entry(text, keys, joined(list(map(pronouncer.forms, keys))))
        self.most_words = max(map(len, self.by_keys), default=0)
        self._entries = sorted(self.by_keys.values(), key=lambda entry: len(entry.forms.rough))
        lengths = [len(entry.forms.rough) for entry in self._entries]
        self._firsts = np.searchsorted(lengths, range(max(lengths, default=0) + 2)).tolist()
        signatures = [_signatures(entry.forms) for entry in self._entries]
        self._letters, self._sounds = np.array(signatures, np.uint64).reshape(-1, 2).T.copy()
        self.near = lru_cache(maxsize=2048)(self._near)

    def _near(self, forms: Forms, least: float) -> list[tuple[float, Entry]]:
        """The entries whose `likeness` to the forms is at least `least`, each after it."""
        length, last = len(forms.rough), len(self._firsts) - 1
        slack = int(length * (1 - least)) + 1
        low = self._firsts[min(max(length - slack, 0), last)]
        high = self._firsts[min(length + slack + 1, last)]
        if low == high:
            return []
        letters, sounds = _signatures(forms)
        apart = np.bitwise_count(self._letters[low:high] ^ np.uint64(letters))
        apart += np.bitwise_count(self._sounds[low:high] ^ np.uint64(sounds))
        slope = SHORT_SLOPE if len(self._entries) <= SHORT_LIST else SCREEN_SLOPE
        most = max(slope * (1 - least), SCREEN_FLOOR) * (letters.bit_count() + sounds.bit_count())
        close = (self._entries[low + at] for at in np.flatnonzero(apart <= int(most) + 1).tolist())
        return [(alike, e) for e in close if (alike := likeness(forms, e.forms)) >= least]


def likeness(a: Forms, b: Forms) -> float:
    spelling = OSA.normalized_similarity(a.letters, b.letters)
    sound = OSA.normalized_similarity(a.rough, b.rough)
    return (spelling + sound + max(spelling, sound)) / 3


def _keys(text: str) -> tuple[str, ...]:
    plain = unicodedata.normalize("NFKD", text.casefold().translate(_LIGATURES))
    return tuple(regex.findall(r"[a-z]+(?:'[a-z]+)*", plain.encode("ascii", "ignore").decode()))


@lru_cache(maxsize=1024)
def _signatures(forms: Forms) -> tuple[int, int]:
    return _signature(forms.letters), _signature(forms.rough)


def _signature(text: str) -> int:
    """The pairs of neighbours in the text, hashed to 64 bits."""
    return sum({1 << (a * 37 + b * 11 + a * b) % 64 for a, b in pairwise(f"^{text}$".encode())})
