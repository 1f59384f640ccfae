"""Groups of examples as tensors."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from ondevice.core.chinese import FIRST_CHARACTER
from ondevice.training.chinese.examples import Group


class Batch(NamedTuple):
    tokens: Tensor  # [sentences, length]
    spoken: Tensor  # the same, but a hinted mask is the character whose syllable it keeps
    # One for each character that is scored:
    places: Tensor  # in the flattened sentences
    meant: Tensor
    weights: Tensor
    # With a last axis, if the teacher has read them: its likeliest tokens, and their probabilities.
    tops: Tensor | None = None
    chances: Tensor | None = None

    def to(self, device: torch.device) -> "Batch":
        return Batch._make(t if t is None else t.to(device) for t in self)


def as_batches(groups: list[Group], plain_every: int, rng: np.random.Generator) -> list[Batch]:
    """Their weights make a mean over the characters of all the groups."""
    characters = max(1, sum(int((group.meant >= FIRST_CHARACTER).sum()) for group in groups))
    batches = []
    for typed, meant, taught, hinted in groups:
        every = np.where(typed == meant, plain_every, 1)
        scored = (meant >= FIRST_CHARACTER) & (rng.integers(every) == 0)
        arrays = (
            typed,
            typed if hinted is None else np.where(hinted, meant, typed),
            np.flatnonzero(scored),
            meant[scored],
            (every[scored] / characters).astype(np.float32),
            *(part[scored] for part in taught or ()),
        )
        batches.append(Batch(*map(torch.from_numpy, arrays)))
    return batches
