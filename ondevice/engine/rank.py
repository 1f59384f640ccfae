"""Stage 3: turn what is known of a site's options into the probability that each is right."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ondevice.engine.ragged import split

Floats = NDArray[np.float64]

LAYERS = 3
MOST_LEAD = 10.0


class Ranking(NamedTuple):
    """What is left of 1 is the probability that the text is wrong and no option mends it."""

    chances: Floats  # that each option is right
    already_right: float

    @property
    def best(self) -> float:
        return float(max(self.chances.tolist()))

    def safety(self, misfire: float) -> float:
        """The best option's share of what is at stake, to four decimals.

        To swap one wrong text for another does `misfire` times the harm of spoiling a right one.
        At 1, this is the option's probability.
        """
        best = self.best
        harm = self.already_right + misfire * (1 - best - self.already_right)
        return round(best / (best + harm), 4)


class Ranker:
    """The mean of a few small perceptrons, in a softmax where leaving the text alone scores 0.

    A second output, if there is one, is averaged over a site's options, and scores "none of these".
    """

    def __init__(self, arrays: Mapping[str, NDArray[Any]], name: str) -> None:
        # Double precision keeps a sum's order, which depends on the batch, out of the result.
        self._layers = [
            (arrays[f"{name}.{n}.weight"].astype(float), arrays[f"{name}.{n}.bias"].astype(float))
            for n in range(LAYERS)
        ]

    def rank(self, features: Sequence[Floats]) -> list[Ranking]:
        if not features:
            return []
        x = np.concatenate(features)
        for weight, bias in self._layers[:-1]:
            x = np.maximum(x @ weight + bias, 0)
        weight, bias = self._layers[-1]
        logits = (x @ weight + bias).mean(0).clip(max=30)
        sizes = [len(rows) for rows in features]
        starts = np.cumsum([0, *sizes[:-1]])
        odds = np.exp(logits[:, 0])
        unmended = np.exp(np.add.reduceat(logits[:, 1:], starts) / np.c_[sizes]).sum(1)
        right = 1 / (1 + np.add.reduceat(odds, starts) + unmended)
        return list(map(Ranking, split(odds * np.repeat(right, sizes), sizes), right.tolist()))


def lead(scores: Floats, sizes: Sequence[int] | None = None) -> Floats:
    """How far each score is ahead of the best other one of its site, column by column.

    `sizes` parts the rows into sites. By default they are all of one.
    """
    counts = np.array(sizes or [len(scores)])
    starts = counts.cumsum() - counts
    best = np.maximum.reduceat(scores, starts).repeat(counts, 0)
    leading = scores == best
    second = np.maximum.reduceat(np.where(leading, -np.inf, scores), starts).repeat(counts, 0)
    alone = leading & (np.add.reduceat(leading, starts) == 1).repeat(counts, 0)
    return np.asarray((scores - np.where(alone, second, best)).clip(-MOST_LEAD, MOST_LEAD))
