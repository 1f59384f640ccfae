"""The English tables and candidates."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ondevice.arrays import Arrays, Rows
from ondevice.core.ranking import Ranking, Stages
from ondevice.records import CandidateSet, HatNetwork, Rivals, Touch, Unpruned

UNKNOWN: int
PRODUCIBLE: int
REGIONAL: int
INFORMAL: int
OFFENSIVE: int
ALWAYS_CAPITAL: int
RARE_WORD: int
NAME: int
SLANG: int
OBSCURE: int
IN_USE: int
SOUND_MARK: str
COST_STEP: float
LONGEST_RULE: int
UNSEEN_EDIT_COST: float
LETTERS: int
REACH: int
FRAMES: int
PHONEMES: dict[str, str]
LONGEST_SPAN: int
MISCORRECTION: float

class Lexicon:
    words: list[str]
    numbers: dict[str, int]
    flags: NDArray[np.uint8]
    capitals: NDArray[np.uint8]  # out of 255
    def __init__(self, arrays: Arrays | Path) -> None: ...
    def number(self, word: str) -> int: ...
    def can_produce(self, word: str) -> bool: ...
    def frequencies(self, words: Sequence[str]) -> Rows:
        """[words, 3]: in the word list, in English at large and in other languages; 0 if absent."""
    def recorded_fix(self, word: str) -> str | None: ...
    def confusions(self, number: int) -> list[tuple[int, float]] | None: ...
    def search(self, typed: str, limit: int, beam: float = ...) -> list[int]: ...

class ErrorModel:
    def __init__(self, arrays: Arrays | Path) -> None: ...
    def costs(self, typed: str, words: Sequence[str]) -> list[float]: ...
    def rules(self) -> dict[str, dict[str, float]]:
        """Costs by the typed piece, and then the meant one. ^ and $ are a word's ends."""

class Pronouncer:
    def __init__(self, arrays: Arrays | Path) -> None: ...
    def phonemes(self, word: str) -> str: ...
    def likeness(self, heard: Sequence[str], said: Sequence[str]) -> float: ...

class Proposer:
    lexicon: Lexicon
    errors: ErrorModel
    unigrams: NDArray[np.float64]
    def __init__(self, arrays: Arrays | Path) -> None: ...
    def hearing(self, arrays: Arrays | Path, pronouncer: Pronouncer) -> Proposer:
        """The same, with the mishearings of a recogniser's `heard.*` tables."""
    def sound_alikes(self, phonemes: str) -> list[str]: ...
    def log_prob(self, words: Sequence[str]) -> float:
        """Of the last word, after the others."""
    def gains(
        self, words: NDArray[np.uint32], places: NDArray[np.uintp], other: int
    ) -> NDArray[np.float64]:
        """For sentences of word numbers, the n-grams' log odds for another word at each place."""
    def is_known(self, word: str) -> bool:
        """Whether any table has it as a word or a name, and none as a misspelling."""
    def first_pass(self) -> Stages: ...
    def both_passes(self, network: HatNetwork, rankers: Arrays | Path, name: str) -> Stages:
        """With the first pass's ranker of that name."""
    def custom(self, pronouncer: Pronouncer) -> Stages: ...
    def rescore(
        self,
        texts: Sequence[str],
        source: str,
        network: HatNetwork,
        rankings: Sequence[Ranking],
        touch: Touch = ...,
    ) -> list[CandidateSet]:
        """The second pass, given a ranking for each set of `first_pass` on the same texts."""
    def rescored_features(self) -> list[str]: ...
    def rivals(self, keys: Sequence[str]) -> list[Rivals]:
        """The first pass on one sentence of tokens."""
    def unpruned(self, text: str) -> Unpruned: ...

def sound_key(word: str) -> str: ...
def signature(text: str) -> int: ...
def american(word: str) -> str: ...
def are_variants(a: str, b: str) -> bool: ...
def match_case(replacement: str, original: str) -> str: ...
def consonants(phonemes: str) -> str:
    """The class of each consonant among them."""

def windows(word: str) -> Rows:
    """[letters, 2 * REACH + 1]: rows of the pronouncer's first layer."""
