"""For each word that has a vector, the others that a slip of spelling could be taken for."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ondevice.core.english import Proposer
from ondevice.core.hat import ALPHABET, HatInputs

SEARCHED, BEAM = 16, 2.0
# A look-alike is drawn by its frequency and by the chance of the slip, each to this power.
FREQUENCY_POWER, SLIP_POWER = 0.5, 0.5

Costs = dict[tuple[int, int], float]


def word_rows(words: Sequence[str]) -> Callable[[str], int]:
    """Gives any word's row of the vectors of `words`, which no other size of a HAT affects."""
    return HatInputs(1, len(ALPHABET), words).word_row


class LookAlikes:
    def __init__(self, costs: Costs, prior: NDArray[np.floating[Any]]) -> None:
        """`prior` has the frequency of each row of the vectors."""
        # Every row is its own look-alike at no chance to speak of, so that none is without one.
        pairs = {(row, row): 100.0 for row in range(len(prior))} | costs
        places = {pair: at for at, pair in enumerate(sorted(pairs))}
        rows, self._others = np.array(list(places)).T
        weights = prior[self._others] ** FREQUENCY_POWER
        weights *= np.exp(-SLIP_POWER * np.array([pairs[pair] for pair in places]))
        chances = weights / np.bincount(rows, weights)[rows]
        self._cumulative = np.cumsum(chances)
        joint = np.log(prior[rows] * chances)
        self._offsets = (joint[[places[b, a] for a, b in places]] - joint).astype(np.float32)

    def draw(
        self, rows: NDArray[np.int64], count: int, rng: np.random.Generator
    ) -> tuple[NDArray[np.int64], NDArray[np.float32]]:
        """[rows, count] look-alikes, and the log odds, before any context, that such a pair
        comes from a text that has the look-alike."""
        points = rows[:, None] + rng.uniform(1e-6, 1 - 1e-6, (len(rows), count))
        drawn = self._cumulative.searchsorted(points)
        return self._others[drawn], self._offsets[drawn]


def slip_costs(words: Sequence[str], proposer: Proposer) -> Costs:
    """Of the cheaper slip between two words, under both orders of their rows."""
    lexicon, known = proposer.lexicon, set(words)
    found: list[tuple[str, str, float]] = []
    for word in filter(lexicon.can_produce, words):
        near = [lexicon.words[number] for number in lexicon.search(word, SEARCHED, BEAM)]
        found += zip([word] * len(near), near, proposer.errors.costs(word, near), strict=True)
        confusions = lexicon.confusions(lexicon.number(word)) or ()
        found += [(word, lexicon.words[number], cost) for number, cost in confusions]
    costs, row_of = Costs(), word_rows(words)
    for a, b, cost in found:
        if b in known:
            x, y = row_of(a), row_of(b)
            costs[x, y] = costs[y, x] = min(cost, costs.get((x, y), cost))
    return costs
