"""Follow words that have times of their own through merges and splits.

Words that merge run from the first one's start to the last one's end, with the lowest of their
confidences. A word that splits shares out its time by the length of its parts. An edit that keeps
the number of words keeps their times.

No edit joins words across a pause of 0.25 s or more, not even that of an alias. A word that has
only a start, as in sherpa-onnx's `timestamps` and inside a WebVTT cue, is taken to last 0.12 s for
each letter.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from ondevice.formats.changes import Changes, changed

Span = tuple[int, int]

# Seconds. A shorter silence occurs inside words, as before a "p" or a "t".
AUDIBLE_PAUSE = 0.25
# Slow speech, by which to guess the end of a word that has only a start.
SECONDS_PER_LETTER = 0.12


class Timed(NamedTuple):
    """Where a word or token is in a text, less its outer spaces, and when it was spoken."""

    span: Span | None
    start: float | None
    end: float | None


class Group(NamedTuple):
    """Neighbouring words, by their numbers, and the words that take their place."""

    old: range
    new: list[str] | None  # None for one word that stays as it is


def pauses(text: str, words: Iterable[Timed]) -> set[int]:
    """The offsets of the spaces that stand for a pause, or else of the character after it."""
    known = []
    for span, start, end in words:
        if span and start is not None:
            if end is None:
                end = start + SECONDS_PER_LETTER * sum(map(str.isalnum, text[slice(*span)]))
            known.append((span, start, end))
    return {
        at
        for (span, _, end), (following, start, _) in pairwise(known)
        if round(start - end, 6) >= AUDIBLE_PAUSE
        for at in range(span[1], following[0]) or [following[0]]
        if text[at].isspace() or at == following[0]
    }


def regroup(text: str, changes: Changes, spans: Sequence[Span | None]) -> Iterator[Group]:
    """`spans` says where each word is in `text`; a word with None isn't there."""
    first = 0
    for last, span in enumerate(spans):
        following = spans[last + 1] if last + 1 < len(spans) else None
        if span and following and _boundary_moves(text, changes, span[1], following):
            continue
        new = None
        if span and (opening := spans[first]):
            after = changed(text, changes, opening[0], span[1])
            if first < last or after != text[opening[0] : span[1]]:
                new = after.split()
        yield Group(range(first, last + 1), new)
        first = last + 1


def _boundary_moves(text: str, changes: Changes, end: int, following: Span) -> bool:
    start = following[0]
    if end < start:
        return changed(text, changes, end, start) != text[end:start]
    # Two parts of a word, or Chinese: a new space matters, or that one takes the other in.
    left, right = changed(text, changes, end - 1, end), changed(text, changes, *following)
    return left.endswith(" ") or right.startswith(" ") or (end - 1 in changes and not right)


def share(start: float, end: float, words: Sequence[str], places: int | None) -> list[float]:
    """The times at which one word gives way to the next, in proportion to their lengths."""
    *lengths, total = accumulate(map(len, words))
    times = (round(start + (end - start) * length / total, places) for length in lengths)
    return [max(start, min(time, end)) for time in times]
