"""Fit the weights of one ranker."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

from ondevice.arrays import Arrays, Floats, pack_strings
from ondevice.models.layers import MASKED

MEMBERS = 4
HIDDEN = (48, 24)
EPOCHS, RATE = 20, 6e-3
# The answers that are no option's index: the text is right, or it is wrong and no option mends it.
ALREADY_RIGHT, UNMENDED = -1, -2


class Fitting(NamedTuple):
    most_steps: int = 1500
    weight_decay: float = 0.25
    sites: int = 256  # in a step


USUAL_FITTING = Fitting()


def fit_ranker(
    name: str,
    columns: Sequence[str],
    features: Sequence[Floats],
    answers: Sequence[int],
    weights: Sequence[float],
    fitting: Fitting = USUAL_FITTING,
) -> Arrays:
    """`columns` names the features, of which each set of candidates has a row for each.

    An answer is the index of the right candidate, or else ALREADY_RIGHT or UNMENDED.
    """
    generator = torch.Generator().manual_seed(0)
    steps = min(fitting.most_steps, 1 + EPOCHS * len(features) // fitting.sites)
    rows = np.concatenate(features, dtype=float)
    mean, spread = rows.mean(0), np.maximum(rows.std(0), 0.25)
    table = torch.tensor((rows - mean) / spread, dtype=torch.float32)
    sizes = torch.tensor([len(site) for site in features])
    firsts, truth = sizes.cumsum(0) - sizes, torch.tensor(answers) - UNMENDED
    widths = (rows.shape[1], *HIDDEN, 1 + (UNMENDED in answers))
    matrices = [
        (torch.randn(MEMBERS, a, b, generator=generator) / a**0.5).requires_grad_()
        for a, b in pairwise(widths)
    ]
    biases = [torch.zeros(MEMBERS, 1, width, requires_grad=True) for width in widths[1:]]
    optimiser = torch.optim.AdamW(
        [
            {"params": matrices, "weight_decay": fitting.weight_decay},
            {"params": biases, "weight_decay": 0},
        ],
        RATE,
        fused=True,
    )
    schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0, steps)

    def logits(x: Tensor) -> Tensor:
        for matrix, bias in zip(matrices[:-1], biases[:-1], strict=True):
            x = F.relu(x @ matrix + bias)
        return torch.baddbmm(biases[-1], x, matrices[-1])

    slots = torch.arange(int(sizes.max()))
    drawn = torch.multinomial(
        torch.tensor(weights), steps * fitting.sites, replacement=True, generator=generator
    )
    for sites in drawn.view(steps, fitting.sites):
        present = slots < sizes[sites, None]
        outputs = torch.zeros(MEMBERS, *present.shape, widths[-1])
        outputs[:, present] = logits(
            table[(firsts[sites, None] + slots)[present]].expand(MEMBERS, -1, -1)
        )
        unmended = outputs[..., 1:].sum(2) / sizes[sites, None]
        scores = torch.cat(
            [
                F.pad(unmended, (2 - widths[-1], 0), value=MASKED),
                F.pad(outputs[..., 0].where(present, MASKED), (1, 0)),
            ],
            dim=-1,
        )
        loss = F.cross_entropy(scores.flatten(0, 1), truth[sites].repeat(MEMBERS))
        optimiser.zero_grad()
        torch.autograd.backward(loss)
        optimiser.step()
        schedule.step()

    arrays: Arrays = {f"{name}.features": pack_strings(columns)}
    for layer, (matrix, bias) in enumerate(zip(matrices, biases, strict=True)):
        weight, offset = matrix.detach().numpy(), bias.detach().numpy()
        if layer == 0:  # folds the standardisation in
            weight, offset = weight / spread[:, None], offset - ((mean / spread) @ weight)[:, None]
        arrays[f"{name}.{layer}.weight"] = weight.astype(np.float32)
        arrays[f"{name}.{layer}.bias"] = offset.astype(np.float32)
    return arrays
