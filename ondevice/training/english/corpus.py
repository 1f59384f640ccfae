"""Clean text as one array of token numbers, weighted so that no file drowns the others."""

import re
from array import array
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file, save
from tqdm import tqdm

from ondevice.core import segment
from ondevice.core.english import UNKNOWN
from ondevice.training.folder import SIZE_EXPONENT

# The share of lines without a closing mark, from which a file counts as unedited.
UNEDITED = 0.02
_CLOSED = re.compile(r"[.?!:;]\W*$")


def is_unedited(lines: Sequence[str]) -> bool:
    return sum(not _CLOSED.search(line) for line in lines) > UNEDITED * len(lines)


@dataclass(frozen=True)
class Corpus:
    types: list[str]  # MARKS first, so START is 0
    tokens: NDArray[np.int32]  # sentences end to end, each opened by START
    weights: NDArray[np.float32]  # one for each sentence
    capitals: NDArray[np.float32]  # for each type, its share with a capital inside a sentence
    unedited: NDArray[np.bool_]  # for each sentence, whether its file is

    @classmethod
    def count(cls, files: Sequence[Sequence[str]], is_error: Callable[[str], bool]) -> "Corpus":
        """Read each file's lines, dropping repeats and sentences that hold an error."""
        numbers = {mark: number for number, mark in enumerate(segment.MARKS)}
        tokens, capitalised = array("i"), array("i")
        weights, unedited = list[float](), list[bool]()
        for lines in tqdm(files, desc="reading text", unit="file", disable=None):
            first, count = len(tokens), 0
            for line in dict.fromkeys(lines):
                for sentence in segment.sentences(line):
                    if len(sentence) < 3 or any(is_error(token.key) for token in sentence):
                        continue
                    row = [numbers.setdefault(token.key, len(numbers)) for token in sentence]
                    tokens.extend(row)
                    capitalised.extend(
                        n
                        for n, t in zip(row[2:], sentence[2:], strict=True)
                        if line[t.start].isupper()
                    )
                    count += 1
            weights += [max(len(tokens) - first, 1) ** (SIZE_EXPONENT - 1)] * count
            unedited += [is_unedited(lines)] * count
        if not weights:
            raise ValueError("the text holds no English sentence")
        flat = np.array(tokens, np.int32)
        inside = np.bincount(flat[1:][flat[:-1] != 0], minlength=len(numbers))
        capitals = np.bincount(np.array(capitalised, np.int32), minlength=len(numbers))
        return cls(
            list(numbers),
            flat,
            (np.array(weights) / np.mean(weights)).astype(np.float32),
            ((capitals + 0.1) / (inside + 0.5)).astype(np.float32),
            np.array(unedited),
        )

    @cached_property
    def bounds(self) -> NDArray[np.intp]:
        """Sentence i is `tokens[bounds[i] : bounds[i + 1]]`."""
        return np.append(np.flatnonzero(self.tokens == 0), len(self.tokens))

    @cached_property
    def counts(self) -> NDArray[np.intp]:
        return np.bincount(self.tokens, minlength=len(self.types))

    @cached_property
    def frequencies(self) -> NDArray[np.float64]:
        """The weighted share of each type."""
        weighted = np.bincount(self.tokens, self.token_weights(), len(self.types))
        return np.asarray(weighted / weighted.sum())

    @cached_property
    def _cumulative(self) -> NDArray[np.float64]:
        return np.cumsum(self.weights, dtype=np.float64)

    def numbers(self, vocabulary: Sequence[str]) -> NDArray[np.intp]:
        """Each type's place in a lexicon's words."""
        places = {word: place for place, word in enumerate(vocabulary)}
        return np.array([places.get(word, UNKNOWN) for word in self.types])

    def token_weights(self) -> NDArray[np.float32]:
        return np.repeat(self.weights, np.diff(self.bounds))

    def sample(self, rng: np.random.Generator, count: int) -> list[NDArray[np.int32]]:
        chosen = np.searchsorted(self._cumulative, rng.random(count) * self._cumulative[-1])
        return [self.tokens[self.bounds[i] : self.bounds[i + 1]] for i in chosen]

    def half(self, which: int) -> "Corpus":
        """Every second sentence, from the first (0) or the second (1)."""
        return self.select(np.arange(len(self.weights)) % 2 == which % len(self.weights))

    def select(self, sentences: NDArray[np.bool_]) -> "Corpus":
        return replace(
            self,
            tokens=self.tokens[np.repeat(sentences, np.diff(self.bounds))],
            weights=self.weights[sentences],
            unedited=self.unedited[sentences],
        )

    def to_bytes(self) -> bytes:
        types = np.frombuffer("\n".join(self.types).encode(), np.uint8)
        arrays = {"tokens": self.tokens, "weights": self.weights, "capitals": self.capitals}
        return save({"types": types, "unedited": self.unedited, **arrays})

    @classmethod
    def load(cls, path: Path) -> "Corpus":
        arrays = load_file(path)
        arrays.setdefault("unedited", np.zeros(len(arrays["weights"]), bool))  # run folder 1
        return cls(arrays.pop("types").tobytes().decode().split("\n"), **arrays)
