"""Stage 4: choose the surest edits that don't overlap, and make them."""

from collections.abc import Iterable
from operator import attrgetter
from typing import NamedTuple

from ondevice.engine.results import Edit, Result

ALTERNATIVES = 3
LEAST_ALTERNATIVE = 0.01


class Change(NamedTuple):
    start: int
    end: int
    replacement: str


class Choice(NamedTuple):
    confidence: float
    change: Change


def choose(text: str, choices: Iterable[Choice]) -> list[Edit]:
    spans: dict[tuple[int, int], dict[str, Choice]] = {}
    for choice in sorted(choices, key=lambda choice: -choice.confidence):
        start, end, replacement = choice.change
        spans.setdefault((start, end), {}).setdefault(replacement, choice)

    def edit(choice: Choice, automatic: bool, alternatives: tuple[Edit, ...] = ()) -> Edit:
        start, end, replacement = choice.change
        return Edit(
            start, end, text[start:end], replacement, choice.confidence, automatic, alternatives
        )

    edits: list[Edit] = []
    taken: set[int] = set()
    for (start, end), ranked in spans.items():
        best, *others = ranked.values()
        if taken.isdisjoint(range(start, end)):
            taken.update(range(start, end))
            if best.change.replacement == text[start:end]:
                continue
            likely = [
                other for other in others[:ALTERNATIVES] if other.confidence >= LEAST_ALTERNATIVE
            ]
            edits.append(edit(best, True, tuple(edit(other, False) for other in likely)))
    return edits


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
