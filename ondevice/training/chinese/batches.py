"""Groups of examples as tensors, laid out so that a step never waits to read one back."""

import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.utils.data import DataLoader, IterableDataset, get_worker_info

from ondevice.core.chinese import FIRST_CHARACTER
from ondevice.training.chinese.examples import Group

MOST_WORKERS = 4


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
        return self._make(t if t is None else t.to(device, non_blocking=True) for t in self)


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


Draw = Callable[[np.random.Generator], list[Batch]]


def drawn_ahead(draw: Draw, rng: np.random.Generator) -> Iterator[list[Batch]]:
    """Endless draws by other processes: one draw takes about as long as a GPU's step."""
    workers, pinned = min(MOST_WORKERS, os.cpu_count() or 1), torch.cuda.is_available()
    draws = _Draws(draw, rng.spawn(workers))
    return iter(DataLoader(draws, batch_size=None, num_workers=workers, pin_memory=pinned))


@dataclass
class _Draws(IterableDataset[list[Batch]]):
    draw: Draw
    generators: list[np.random.Generator]

    def __iter__(self) -> Iterator[list[Batch]]:
        worker = get_worker_info()
        assert worker
        while True:
            yield self.draw(self.generators[worker.id])
