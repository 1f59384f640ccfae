"""A recogniser's scores for its words or tokens, as the corrector's confidences.

They are used only with the source "asr", and come from:

- Whisper and faster-whisper with word timestamps: `probability` in `words`
- WhisperX: `score` in `words` or `word_segments`, which comes from its aligner
- whisper.cpp with `-ojf`: the mean `p` of the word's tokens, in whichever segments they are, less
  punctuation and special tokens
- Vosk: `conf` in `result`
- CTM: the sixth column

A word whose value is missing or no number, such as `null` or `NA`, has no confidence. A value up to
1.001 counts as 1. If a segment or utterance has any other number outside 0 to 1, or only zeros, its
scores are taken for logarithms or percentages, and none is used.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from statistics import fmean
from typing import NamedTuple

import regex

from ondevice.arguments import Confidence
from ondevice.formats.timed_words import Span

# A sum of posteriors in single precision may come to a little more than 1.
_ROUNDED_ONE = 1.001
_LETTERS = r"[[\p{L}\p{M}\p{N}]--\p{Han}]+"
_WORD = regex.compile(rf"\p{{Han}}|{_LETTERS}(?:['’]{_LETTERS})*", regex.VERSION1)


class Score(NamedTuple):
    """Of a word or a token, at its place in a text."""

    start: int
    end: int
    probability: float | None

    def moved(self, by: int) -> "Score":
        return Score(self.start + by, self.end + by, self.probability)


def scores(spans: Iterable[Span | None], values: Sequence[float | None]) -> list[Score]:
    """Of one list of words or tokens. It has none unless its numbers are probabilities."""
    placed = [(span, value) for span, value in zip(spans, values, strict=True) if span]
    numbers = [value for _, value in placed if value is not None]
    # Among logarithms 0 is certainty, and among percentages 1 is far from it.
    if not any(numbers) or not all(0 <= value <= _ROUNDED_ONE for value in numbers):
        return []
    return [Score(*span, value and min(value, 1)) for span, value in placed]


def least_first(value: float | None) -> float:
    """A key that puts a word without a score after all that have one."""
    return math.inf if value is None else value


def by_word(text: str, given: Sequence[Score]) -> list[Confidence]:
    """Each word whose letters all have a score, with the mean of those, as Whisper takes it."""
    covering = defaultdict[int, list[int]](list)
    for number, score in enumerate(given):
        for at in range(score.start, score.end):
            covering[at].append(number)
    confidences = []
    for word in _WORD.finditer(text) if given else ():
        letters = [covering[at] for at in range(*word.span()) if text[at].isalnum()]
        values = [given[number].probability for number in set[int]().union(*letters)]
        known = [value for value in values if value is not None]
        if known and known == values and all(letters):
            confidences.append((*word.span(), fmean(known)))
    return confidences
