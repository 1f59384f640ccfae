"""What the core's stages return, and the networks that they can run. Offsets count code points."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from ondevice import core
from ondevice.arrays import Floats, Numbers, Rows
from ondevice.core.hat import HatInputs
from ondevice.core.ranking import Ranking

# A layout, and for each text or for none the taps of its last characters.
Touch = tuple[core.Layout | None, Sequence[Sequence[tuple[float, float] | None]]]


class Token(NamedTuple):
    """Of English text."""

    start: int
    end: int
    key: str  # a lower-case ASCII word, or a mark
    editable: bool


class Sentence(NamedTuple):
    """Of Chinese text."""

    numbers: list[int]  # START first
    starts: list[int]  # each token's offset in the text
    own: range  # the rest is context, which another part of a long sentence owns


class Change(NamedTuple):
    start: int
    end: int
    replacement: str


class Choice(NamedTuple):
    confidence: float
    change: Change


class CandidateSet(NamedTuple):
    """The rival changes for one token."""

    text: int  # its index
    start: int  # of the token
    changes: list[Change]
    features: Floats  # a row for each change; no columns if it is settled
    settled: Ranking | None = None  # by the first pass, so that no ranker need be asked
    cautions: Sequence[float] = ()  # the further evidence that each change needs, in nats


class Candidate(NamedTuple):
    """English words in the place of `span` tokens from `start`."""

    start: int
    span: int
    words: tuple[str, ...]


class Rivals(NamedTuple):
    """As `CandidateSet`, for a sentence that was given as tokens."""

    token: int
    candidates: list[Candidate]
    features: Floats


class Unpruned(NamedTuple):
    """Every candidate of a text."""

    editable: list[tuple[int, int]]
    changes: list[Change]


class Branch(NamedTuple):
    """Other words for one place in HAT's draft."""

    after: int  # how many words of the draft come before
    word: int  # the index of the source word that it starts at
    words: tuple[str, ...]


class Tree(NamedTuple):
    """A draft and its branches as one decoder sequence, so that one pass scores them all."""

    rows: Rows  # [positions, 7]
    reads: Rows  # [characters of all branches, 3]: branch, position that predicts it, character
    ends: Rows  # [branches]: the position that has read the whole branch


class HatNetwork(Protocol):
    """`Hat.encode` and `Hat.decode`, on arrays whose first axis is the batch."""

    @property
    def inputs(self) -> HatInputs: ...

    def encode(self, source: Sequence[Rows]) -> list[Floats]: ...

    def decode(self, rows: Rows, memory: Sequence[Floats]) -> tuple[Floats, Floats]: ...


class SpellGcnNetwork(Protocol):
    def log_probs(self, tokens: Numbers) -> Floats:
        """[tokens, alphabet]: what each token of one sentence was meant as."""
