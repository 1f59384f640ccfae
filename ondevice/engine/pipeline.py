"""What every language's pipeline shares: it raises doubts, which are ranked and applied here."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from ondevice.engine import apply
from ondevice.engine.apply import Change, Choice
from ondevice.engine.rank import Floats, Ranker, Ranking
from ondevice.engine.results import Edit

# The engine keeps the indexes of so many lists of the user's words.
INDEXED_LISTS = 8


@dataclass(frozen=True)
class Options:
    before: str = ""
    partial: bool = False
    words: tuple[frozenset[str], ...] = ()
    source: str = "keyboard"

    @property
    def heard(self) -> bool:
        return self.source == "asr"


class Doubt(NamedTuple):
    """One place in a text, and the changes that might mend it."""

    text: int
    features: Floats  # a row for each change
    changes: Callable[[], list[Change]]  # few doubts get far enough to need them spelt out
    settled: Ranking | None = None  # if no ranker need be asked

    def choices(self, ranking: Ranking) -> list[Choice]:
        """The best change, and its rivals for the same span."""
        confidences = [round(chance, 4) for chance in ranking.chances.tolist()]
        found = list(map(Choice, confidences, self.changes()))
        span = found[confidences.index(max(confidences))].change[:2]
        return [choice for choice in found if choice.change[:2] == span]


def rank(ranker: Ranker, doubts: Sequence[Doubt]) -> list[Ranking]:
    ranked = iter(ranker.rank([d.features for d in doubts if d.settled is None]))
    return [doubt.settled or next(ranked) for doubt in doubts]


class Language(Protocol):
    """Stages 1 and 2: segment and propose."""

    def doubts(self, texts: Sequence[str], options: Options) -> Iterator[list[Doubt]]: ...


@dataclass(frozen=True)
class Pipeline:
    language: Language
    # By source:
    rankers: Mapping[str, Ranker]
    thresholds: Mapping[str, float]
    misfire: float = 1.0  # as in `Ranking.safety`

    def edits(
        self, texts: Sequence[str], options: Options, least: float | None
    ) -> list[list[Edit]]:
        """`least` is a confidence, which replaces the source's threshold of safety."""
        threshold, misfire = self.thresholds[options.source], self.misfire
        if least is not None:
            threshold, misfire = least, 1.0
        choices: list[list[Choice]] = [[] for _ in texts]
        for doubts in self.language.doubts(texts, options):
            ranked = rank(self.rankers[options.source], doubts)
            for doubt, ranking in zip(doubts, ranked, strict=True):
                if ranking.safety(misfire) >= threshold:
                    choices[doubt.text] += doubt.choices(ranking)
        return [apply.choose(*pair) for pair in zip(texts, choices, strict=True)]
