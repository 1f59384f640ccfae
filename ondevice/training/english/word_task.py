"""Teach the word vectors before the rest of HAT: guess each word from its neighbours.

A word costs far less here than in the whole network, so the vectors see much more text.
"""

from collections.abc import Sequence
from math import log

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional as F

from ondevice.core import segment
from ondevice.core.english import Proposer
from ondevice.core.hat import ENDINGS
from ondevice.models.word_context import REACH, WordContext
from ondevice.training.english.corpus import Corpus
from ondevice.training.english.look_alikes import LookAlikes, slip_costs, word_rows

SENTENCES = 1280
SIZE_STEP = 256  # in bfloat16, a CPU compiles and keeps a kernel for each new shape
RIVALS = 512
LOOK_ALIKES, LOOK_ALIKE_WEIGHT = 3, 6.0
COMMON = 1e-3  # a word with a larger share of the text is guessed only some of the time
# So is one with no look-alike at this cost, as few errors turn on it.
NEAR_COST, UNMISTAKABLE_SHARE = 5.0, 0.45
# A fit is read by itself too, so the fits of all words are drawn towards a mean odds of 1.
NORMAL_WEIGHT = 0.05
UNPUNCTUATED_SHARE = 0.15
CUT_SHORT_SHARE = 0.08  # for each side: typing stops, or the window ends
GARBLED_SHARE = 0.03
RESUMED_RATE = 1e-3  # for trained weights, which the first rate would shake loose


class WordTask:
    name = "words"
    rate = 3e-3

    def __init__(
        self, model: WordContext, words: Sequence[str], corpus: Corpus, proposer: Proposer
    ) -> None:
        self.model, self._corpus = model, corpus
        self._numbers = np.array(list(map(word_rows(words), corpus.types)))
        self._endings = np.array(list(map(word_rows(()), corpus.types)))
        self._punctuation = np.isin(corpus.types, [segment.STOP, segment.QUESTION, segment.PAUSE])
        prior = np.bincount(self._numbers, corpus.frequencies, 1 + ENDINGS + len(words)) + 1e-9
        costs = slip_costs(words, proposer)
        near = [row for (row, _), cost in costs.items() if cost <= NEAR_COST]
        self._guessed = np.minimum((COMMON / prior) ** 0.5, 1)
        self._guessed[~np.isin(np.arange(len(prior)), near)] *= UNMISTAKABLE_SHARE
        prior *= self._guessed
        self._look_alikes = LookAlikes(costs, prior)
        self._proposal = prior**0.6 / (prior**0.6).sum()
        self._offset = np.log(prior / prior.sum() / self._proposal).astype(np.float32)

    def loss(self, rng: np.random.Generator) -> Tensor:
        """A softmax over the true word and sampled rivals, and a duel with each of its look-alikes.

        Both are corrected for how the words were drawn.
        """
        neighbours, truth = self._batch(rng)
        rivals = rng.choice(len(self._proposal), RIVALS, p=self._proposal)
        vectors = self.model.vectors
        expected = self.model.expect(self._tensor(neighbours))
        alike, odds = self._look_alikes.draw(truth, LOOK_ALIKES, rng)
        fits = (expected[:, None] * vectors(self._tensor(np.column_stack([truth, alike])))).sum(-1)
        wrong = F.linear(
            expected, vectors(self._tensor(rivals)), self._tensor(self._offset[rivals])
        )
        total = wrong.logsumexp(-1).float()
        among_all = F.softplus(total - fits[:, 0] - self._tensor(self._offset[truth]))
        in_pairs = F.softplus(fits[:, 1:] + self._tensor(odds) - fits[:, :1])
        abnormal = (total - log(RIVALS)).square()
        return (among_all + NORMAL_WEIGHT * abnormal).mean() + LOOK_ALIKE_WEIGHT * in_pairs.mean()

    def dev_figures(self) -> dict[str, float]:
        return {"sampled_loss": self.loss(np.random.default_rng(0)).item()}

    def _batch(self, rng: np.random.Generator) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        gap = np.full(REACH, -1)
        parts = [gap]
        for sentence in self._corpus.sample(rng, SENTENCES):
            bare = rng.random() < UNPUNCTUATED_SHARE
            parts += [sentence[~self._punctuation[sentence]] if bare else sentence, gap]
        types = np.concatenate(parts)
        garbled = rng.random(len(types)) < GARBLED_SHARE
        seen = np.where(types < 0, 0, np.where(garbled, self._endings[types], self._numbers[types]))
        guessed = rng.random(len(types)) < self._guessed[self._numbers[types]]
        centres = np.flatnonzero(guessed & (types >= len(segment.MARKS)))
        centres = centres[: len(centres) // SIZE_STEP * SIZE_STEP or None]
        shifts = np.delete(np.arange(-REACH, REACH + 1), REACH)
        cut = rng.random((2, len(centres), 1)) < CUT_SHORT_SHARE
        left, right = np.where(cut, rng.integers(0, REACH, cut.shape), REACH)
        visible = (shifts >= -left) & (shifts <= right)
        return seen[centres[:, None] + shifts] * visible, self._numbers[types[centres]]

    def _tensor(self, values: NDArray[np.generic]) -> Tensor:
        return torch.as_tensor(values, device=self.model.vectors.weight.device)
