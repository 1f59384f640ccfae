"""The figures of a run at every threshold where they change."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from math import inf
from typing import NamedTuple

from harness.trails import Rule, Run
from ondevice.evaluation import chinese, english
from ondevice.evaluation.shares import total

_TALLY = {"en": english.tally, "zh": chinese.tally}
_FIGURES = {"en": english.figures, "zh": chinese.figures}
_COLUMNS = {"en": ("fixed", "broken", "wer"), "zh": ("precision", "recall", "f1", "fpr")}


class Point(NamedTuple):
    threshold: float | None
    counts: Counter[str]
    figures: dict[str, float]


def measure(language: str, pairs: Sequence[tuple[str, str]], outputs: Sequence[str]) -> Point:
    counts = total(_TALLY[language](*p, output) for p, output in zip(pairs, outputs, strict=True))
    return Point(None, counts, _FIGURES[language]([counts]))


def point_at(run: Run, rule: Rule, threshold: float) -> Point:
    pairs = [(trail.source, trail.target) for trail in run.trails]
    outputs = [trail.result(rule, threshold).text for trail in run.trails]
    return measure(run.language, pairs, outputs)._replace(threshold=threshold)


def sweep(run: Run, rule: Rule) -> list[Point]:
    """From an infinite threshold down. A text is counted anew only at the scores of its offers."""
    tally = _TALLY[run.language]
    steps: dict[float, Counter[str]] = defaultdict(Counter)
    for trail in run.trails:
        before = Counter[str]()
        for score in sorted({inf, *(offer.score for offer in trail.offers[rule])}, reverse=True):
            after = tally(trail.source, trail.target, trail.result(rule, score).text)
            if after != before:
                steps[score].update(after)
                steps[score].subtract(before)
            before = after
    points, counts = [], Counter[str]()
    for score in sorted(steps, reverse=True):
        counts.update(steps[score])
        points.append(Point(score, counts.copy(), _FIGURES[run.language]([counts])))
    return points


def print_table(language: str, rows: Mapping[str, Point]) -> None:
    width = max(map(len, rows))
    print(" " * width, *(f"{name:>9}" for name in ("threshold", *_COLUMNS[language])))
    for name, (threshold, _, figures) in rows.items():
        bar = "" if threshold is None else f"{threshold:.2f}"
        print(name.ljust(width), f"{bar:>9}", *(f"{figures[c]:9.2f}" for c in _COLUMNS[language]))
