"""HAT for a GPU: half precision, fused attention, and a few fixed shapes replayed as CUDA graphs.

On a CPU the same buffers are filled by plain calls, so all but the capture runs anywhere.

A batch is padded to a power of two, and a graph is recorded for each shape. The encoders' keys and
values stay on the GPU: a pass sends the drafts, and fetches one token for each position. No step
may read a value back to the host, which a capture forbids.
"""

from collections.abc import Callable, Sequence
from copy import deepcopy
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from ondevice.arrays import Rows, pad
from ondevice.models.hat import Hat, Stack
from ondevice.models.layers import Attention

LENGTH_STEP = 16  # the fused kernels want a multiple of 8
WARM_UPS = 3


class ReplayedHat:
    """Each pass sends the drafts and fetches one token for each position. All else stays put.

    Its buffers are shared between calls, so it serves one thread.
    """

    def __init__(self, hat: Hat, device: torch.device, dtype: torch.dtype) -> None:
        self._hat, self._device, self._dtype = for_inference(hat, device, dtype), device, dtype
        self._replays: dict[tuple[int, ...], _Replay] = {}
        # cuBLAS keeps a workspace of up to 32 MiB for each stream, so all shapes share one. Models
        # don't: in newer torch, a graph that is freed frees the workspace of its stream.
        self._stream = None
        if device.type == "cuda":
            self._stream = torch.cuda.Stream(device)  # type: ignore[no-untyped-call]
        self.passes = 0

    @torch.no_grad()
    def rewrite(self, phrases: Sequence[Sequence[str]]) -> list[list[str]]:
        """As `core.hat.rewrite`. The first batch of a new shape is slow: it is recorded."""
        if not phrases:
            return []
        # What is replayed must not refer to self. The cycle would leave a dropped model's graphs to
        # the garbage collector, which may run during another capture, and spoil it.
        hat, dtype, size = self._hat, self._dtype, 1 << (len(phrases) - 1).bit_length()
        source = [pad(rows) for rows in zip(*map(hat.inputs.source, phrases), strict=True)]
        length, everyone = _bucket(max(rows.shape[1] for rows in source)), list(range(len(phrases)))

        def encode(*source: Tensor) -> list[Tensor]:
            return [part.to(dtype) for part in hat.encode(*source)]

        filled = [_fill(rows, everyone, size, length) for rows in source]
        memory = self._replay((size, length), encode, filled)

        def decode(rows: Tensor) -> list[Tensor]:
            return [hat.decode(rows, *memory)[0].argmax(-1)]

        def choose(rows: Rows, active: list[int]) -> Rows:
            self.passes += 1
            positions = _bucket(rows.shape[1])
            drafts = _fill(rows, active, size, positions)
            [chosen] = self._replay((size, length, positions), decode, [drafts])
            return np.asarray(chosen.cpu().numpy()[active, : rows.shape[1]])

        return hat.inputs.settle(phrases, choose)

    def _replay(
        self, shape: tuple[int, ...], function: Callable[..., list[Tensor]], arrays: list[Rows]
    ) -> list[Tensor]:
        if shape not in self._replays:
            inputs = [torch.tensor(array, device=self._device) for array in arrays]
            self._replays[shape] = _Replay(function, inputs, self._stream)
        return self._replays[shape].run(arrays)


class _Replay:
    """A function that always reads the same tensors, and writes the same tensors."""

    def __init__(
        self,
        function: Callable[..., list[Tensor]],
        inputs: list[Tensor],
        stream: torch.cuda.Stream | None,
    ) -> None:
        self._function, self._inputs = function, inputs
        self._graph: torch.cuda.CUDAGraph | None = None
        if stream is None:
            self._outputs = function(*inputs)
            return
        # Libraries choose kernels and claim memory in their first calls, which can't be recorded.
        stream.wait_stream(torch.cuda.current_stream())
        with torch.cuda.stream(stream):
            for _ in range(WARM_UPS):
                function(*inputs)
        torch.cuda.current_stream().wait_stream(stream)
        self._graph = torch.cuda.CUDAGraph()
        with torch.cuda.graph(self._graph, stream=stream):
            self._outputs = function(*inputs)

    def run(self, arrays: Sequence[Rows]) -> list[Tensor]:
        for tensor, array in zip(self._inputs, arrays, strict=True):
            tensor.copy_(torch.from_numpy(array))
        if self._graph is None:
            for tensor, result in zip(self._outputs, self._function(*self._inputs), strict=True):
                tensor.copy_(result)
        else:
            self._graph.replay()
        return self._outputs


class _FusedAttention(Attention):
    def forward(self, x: Tensor, mask: Tensor, memory: Tensor | None = None) -> Tensor:
        keys, values = (self.key_value(x) if memory is None else memory).chunk(2, dim=-1)
        queries, keys, values = map(self._split, (self.query(x), keys, values))
        mixed = F.scaled_dot_product_attention(queries, keys, values, mask)
        result: Tensor = self.output(mixed.transpose(1, 2).flatten(2))
        return result


def for_inference(hat: Hat, device: torch.device, dtype: torch.dtype) -> Hat:
    """A copy with fused attention, whose positions and masks take the weights' precision."""

    def cast(_: nn.Module, given: tuple[Any, ...]) -> tuple[Any, ...]:
        tokens, extra, mask, *memory = given
        return tokens, extra.to(dtype), mask.to(dtype), *memory

    hat = deepcopy(hat).to(device, dtype).eval()
    for module in hat.modules():
        if isinstance(module, Attention):
            module.__class__ = _FusedAttention
        elif isinstance(module, Stack):
            module.register_forward_pre_hook(cast)
    return hat


def _bucket(length: int) -> int:
    return -(-length // LENGTH_STEP) * LENGTH_STEP


def _fill(rows: Rows, places: list[int], size: int, length: int) -> Rows:
    """[size, length, columns]: padding, with `rows` at those places of the batch."""
    filled = np.zeros((size, length, rows.shape[2]), np.int64)
    filled[places, : rows.shape[1]] = rows
    return filled
