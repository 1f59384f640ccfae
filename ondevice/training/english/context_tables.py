"""HAT's word context as the `context.*` tables, which the core runs in the first pass."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn

from ondevice.arrays import Arrays
from ondevice.core.hat import ENDINGS
from ondevice.core.tables import unpack_strings
from ondevice.models.word_context import GatedBlock, WordContext
from ondevice.training.english.look_alikes import word_rows

LEVELS = 127


@torch.no_grad()
def with_context(tables: Arrays, model: WordContext, words: Sequence[str]) -> Arrays:
    """`words` are those of the model's vectors, which are put in the order of the lexicon."""
    common = unpack_strings(tables["lexicon.words"])[: len(words)]
    rows = [*range(1 + ENDINGS), *map(word_rows(words), common)]
    arrays = _matrix("vectors", model.vectors.weight[rows])
    for name in ("gather", "mix", "predict"):
        arrays |= _linear(name, getattr(model, name))
    for depth, block in enumerate(model.blocks):
        assert isinstance(block, GatedBlock)
        arrays |= _linear(f"blocks.{depth}.gate", block.gate, block.norm)
        arrays |= _linear(f"blocks.{depth}.value", block.value, block.norm)
        arrays |= _linear(f"blocks.{depth}.output", block.output)
    return tables | {f"context.{name}": array for name, array in arrays.items()}


def _linear(name: str, layer: nn.Linear, norm: nn.LayerNorm | None = None) -> Arrays:
    """The weights of a `norm` before it are folded in."""
    weight, bias = (
        (layer.weight * norm.weight, layer(norm.bias)) if norm else (layer.weight, layer.bias)
    )
    return _matrix(name, weight) | {f"{name}.bias": bias.detach().cpu().numpy()}


def _matrix(name: str, weight: Tensor) -> Arrays:
    values = weight.detach().cpu().numpy()
    scales = (np.abs(values).max(1) / LEVELS).clip(1e-6).astype(np.float16)
    whole = np.round(values / scales[:, None]).clip(-LEVELS, LEVELS).astype(np.int8)
    return {f"{name}.weight": whole, f"{name}.scales": scales}
