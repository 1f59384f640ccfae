"""Chinese sentences as arrays of tokens, drawn in groups of one length so that none is padded."""

from array import array
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file, save
from tqdm import tqdm

from ondevice.core.chinese import START, Alphabet
from ondevice.training.folder import Pair

LEAST_TOKENS = 4
# A file's share of training grows as this power of its size. The largest files of text are news,
# so a low power weights chat and other subjects up.
TEXT_EXPONENT, PAIRS_EXPONENT = 0.3, 0.6
# A file of pairs whose sentences are shorter on average, as search queries are, gives errors
# little context. It counts for less, by the square of the ratio.
FULL_SENTENCE = 16


@dataclass(frozen=True)
class Corpus:
    typed: NDArray[np.uint16]  # sentences end to end, each opened by START
    meant: NDArray[np.uint16]
    weights: NDArray[np.float32]  # one for each sentence

    @classmethod
    def read(cls, files: Sequence[Iterable[Pair]], alphabet: Alphabet) -> "Corpus":
        """Repeats are dropped, and so are pairs whose sides don't match token for token."""
        typed, meant = array("H"), array("H")
        weights: list[float] = []
        for pairs in tqdm(files, desc="reading text", unit="file", disable=None, delay=2):
            first, count = len(meant), 0
            for source, target in dict.fromkeys(pairs):
                right = [sentence.numbers for sentence in alphabet.sentences(target)]
                wrong = (
                    right if source == target else [s.numbers for s in alphabet.sentences(source)]
                )
                if list(map(len, wrong)) == list(map(len, right)):
                    for a, b in zip(wrong, right, strict=True):
                        if len(b) >= LEAST_TOKENS:
                            typed.extend(a)
                            meant.extend(b)
                            count += 1
            size = max(len(meant) - first, 1)
            if typed[first:] == meant[first:]:
                share = size**TEXT_EXPONENT
            else:
                share = size**PAIRS_EXPONENT * min(size / count / FULL_SENTENCE, 1) ** 2
            weights += [share / size] * count
        arrays = np.array(typed, np.uint16), np.array(meant, np.uint16)
        return cls(*arrays, np.array(weights, np.float32) / np.float32(max(weights, default=1)))

    @cached_property
    def bounds(self) -> NDArray[np.intp]:
        """Sentence i is `meant[bounds[i] : bounds[i + 1]]`."""
        return np.append(np.flatnonzero(self.meant == START), len(self.meant))

    @cached_property
    def _by_length(self) -> tuple[NDArray[np.intp], NDArray[np.intp], NDArray[np.float64]]:
        """The sentences' starts and lengths, shortest first, and the running weight of tokens."""
        lengths = np.diff(self.bounds)
        order = np.argsort(lengths, kind="stable")
        return (
            self.bounds[order],
            lengths[order],
            np.append(0, (self.weights * lengths)[order].cumsum()),
        )

    def token_weights(self) -> NDArray[np.float32]:
        return np.repeat(self.weights, np.diff(self.bounds))

    def draw_length(self, rng: np.random.Generator) -> int:
        """That of the sentence around a token drawn by weight."""
        _, lengths, running = self._by_length
        return int(lengths[np.searchsorted(running, rng.uniform(0, running[-1]), "right") - 1])

    def length_share(self, length: int) -> float:
        """The chance that `draw_length` gives it."""
        _, lengths, running = self._by_length
        low, high = running[np.searchsorted(lengths, [length, length + 1])]
        return float((high - low) / running[-1]) if len(lengths) else 0.0

    def sample(self, rng: np.random.Generator, tokens: int) -> NDArray[np.intp]:
        """[sentences, length]: the places of about so many tokens."""
        length = self.draw_length(rng)
        return self.sample_of_length(rng, max(1, round(tokens / length)), length)

    def sample_of_length(
        self, rng: np.random.Generator, sentences: int, length: int
    ) -> NDArray[np.intp]:
        starts, lengths, running = self._by_length
        low, high = running[np.searchsorted(lengths, [length, length + 1])]
        points = rng.uniform(low, high, sentences)
        return np.asarray(
            starts[np.searchsorted(running, points, "right") - 1, None] + np.arange(length)
        )

    def groups(self) -> Iterator[NDArray[np.intp]]:
        """As `sample`, for every sentence once."""
        starts, lengths, _ = self._by_length
        for length in np.unique(lengths):
            yield starts[lengths == length, None] + np.arange(length)

    def to_bytes(self) -> bytes:
        return save({"typed": self.typed, "meant": self.meant, "weights": self.weights})

    @classmethod
    def load(cls, path: Path) -> "Corpus":
        return cls(**load_file(path))
