"""What a correction returns."""

from collections.abc import Iterable
from dataclasses import dataclass
from operator import attrgetter


@dataclass(frozen=True)
class Edit:
    """One change: `text[start:end]`, which is `original`, becomes `replacement`."""

    start: int
    end: int
    original: str
    replacement: str
    confidence: float
    """The probability that the edit is right, lowered for one that needs caution.

    It is 1 for an alias, and a nominal 0.9 for an entry with digits or symbols. For a completion it
    is the language model's, and is not calibrated.
    """
    automatic: bool
    """Whether the edit was made. False for alternatives."""
    alternatives: tuple["Edit", ...] = ()
    """Other edits of the same span, best first."""
    neighbours: tuple[str, str] | None = None
    """If `original` is valid in itself, the words before and after it. `reject` reads them."""


@dataclass(frozen=True)
class Result:
    """The corrected text, and the edits that made it, in order."""

    text: str
    edits: tuple[Edit, ...]


def result(text: str, edits: Iterable[Edit]) -> Result:
    ordered = tuple(sorted(edits, key=attrgetter("start")))
    return Result(splice(text, [(e.start, e.end, e.replacement) for e in ordered]), ordered)


def splice(text: str, changes: Iterable[tuple[int, int, str]]) -> str:
    """`text` with each (start, end, replacement) made. They are in order and don't overlap."""
    parts, done = [], 0
    for start, end, replacement in changes:
        parts += [text[done:start], replacement]
        done = end
    return "".join([*parts, text[done:]])
