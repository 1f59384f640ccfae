"""Candidates with their features, and the two stages after them."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from ondevice.arrays import Arrays, Floats
from ondevice.records import CandidateSet, Change, Choice, HatNetwork, SpellGcnNetwork, Touch
from ondevice.results import Edit

class WordList:
    """Custom words. Their indexes are kept for as long as the same object is passed."""
    def __init__(self, words: Sequence[str]) -> None: ...

class Stages:
    """Segment and propose, of one pipeline."""
    def features(self, source: str = "keyboard") -> list[str]:
        """The name of each column."""
    def candidates(
        self,
        texts: Sequence[str],
        source: str = "keyboard",
        lists: Sequence[WordList] = (),
        threads: int = 1,
        confidences: Sequence[Sequence[tuple[int, int, float]]] = (),
        touch: Touch = ...,
    ) -> list[CandidateSet]: ...
    def ranker(self, arrays: Arrays | Path, name: str, source: str = "keyboard") -> Ranker:
        """A stored ranker, for these columns."""

class Ranker:
    def __init__(self, arrays: Arrays, name: str) -> None:
        """For rows of just the features that it names."""
    def rank(self, sets: Sequence[Floats]) -> list[Ranking]: ...

class Ranking:
    """What is left of 1 is the probability that the text is wrong and no candidate mends it."""

    probabilities: list[float]
    already_right: float
    best: float
    first: int  # the index of the best
    def __init__(self, probabilities: Sequence[float], already_right: float) -> None: ...
    def discounted(self, nats: Sequence[float]) -> Ranking:
        """With the odds of each candidate lower by so much."""
    def safety(self, miscorrection: float) -> float: ...
    def choices(self, changes: Sequence[Change]) -> list[Choice]:
        """The best change, and its rivals for the same span."""

class Engine:
    """All four stages, on any network. `parts` are the tables, the rankers and the vocabulary's."""
    def __init__(
        self,
        language: str,
        parts: Sequence[Arrays | Path],
        thresholds: Mapping[str, float],
        network: HatNetwork | SpellGcnNetwork,
    ) -> None: ...
    def correct(self, texts: Sequence[str]) -> list[str]: ...

def choose(text: str, choices: Sequence[Choice]) -> tuple[Edit, ...]:
    """The surest that don't overlap."""
