"""Export HAT as the two ONNX graphs of a bundle."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from numpy.typing import NDArray
from onnx import helper, numpy_helper
from safetensors.numpy import save
from torch import nn

from ondevice.arrays import Arrays, Rows, pack_strings
from ondevice.bundle import DECODER, ENCODER
from ondevice.core import NETWORK, segment
from ondevice.core.hat import HatInputs
from ondevice.export.precisions import SHIPPED, set_precision
from ondevice.export.tracing import trace
from ondevice.files import read_lines
from ondevice.models.checkpoint import load_checkpoint
from ondevice.models.hat import Hat
from ondevice.models.torch_network import TorchNetwork
from ondevice.records import Branch

CALIBRATION_TEXT = Path(__file__).with_name("calibration_en.txt")
_LEAST_SHARED_SIZE = 50_000


def export_hat(checkpoint: Path, folder: Path, precision: str = SHIPPED) -> None:
    hat = load_checkpoint(checkpoint, Hat)
    encoders = len(hat.encoders)
    sources, memories = source_names(encoders), memory_names(hat)
    axes = {"words": "words", "expected": "words", "rows": "positions"}
    dynamic = {}
    for order in range(1, encoders + 1):
        layers = [name for name in memories if name.startswith(f"keys_values_{order}_")]
        axes |= dict.fromkeys([f"grams_{order}", *layers], f"tokens_{order}")
        dynamic[f"mask_{order}"] = {0: "batch", 3: f"tokens_{order}"}
    axes |= {"log_probs": "positions", "judged": "positions"}
    dynamic |= {name: {0: "batch", 1: axis} for name, axis in axes.items()}

    feeds = list(_calibration(hat, sources, memories))
    _even_out_last_vectors(hat, feeds, memories)
    graphs = {
        ENCODER: trace(_Method(hat, "encode"), feeds[0], sources, memories, dynamic),
        DECODER: trace(
            _Method(hat, "decode"), feeds[0], ["rows", *memories], ["log_probs", "judged"], dynamic
        ),
    }
    for graph in graphs.values():
        set_precision(graph, precision, feeds)
    shared = _take_shared(*graphs.values())
    for name, graph in graphs.items():
        onnx.checker.check_model(graph)
        (folder / name).write_bytes(graph.SerializeToString())
    (folder / NETWORK).write_bytes(save(shared | input_tables(hat)))


def input_tables(hat: Hat) -> Arrays:
    """What an engine needs to turn words into the graphs' inputs."""
    sizes = np.array([len(hat.encoders), hat.config.buckets], np.uint32)
    return {"vocabulary": pack_strings(hat.words), "encoders_and_buckets": sizes}


def source_names(encoders: int) -> list[str]:
    return ["words", *(f"grams_{order}" for order in range(1, encoders + 1))]


def memory_names(hat: Hat) -> list[str]:
    """The outputs of `Hat.encode`."""
    names = ["expected"]
    for order in range(1, len(hat.encoders) + 1):
        names.append(f"mask_{order}")
        names += [f"keys_values_{order}_{layer}" for layer in range(hat.config.decoder_layers)]
    return names


def examples(inputs: HatInputs, lines: Iterable[str]) -> Iterator[tuple[list[Rows], Rows]]:
    """Sources and decoder rows: each line as its own draft, with a wrong branch at every word."""
    for words in filter(None, map(segment.keys, lines)):
        words = [segment.START, *words]
        branches = [Branch(at, at, (words[at - 1],)) for at in range(len(words))]
        yield [rows[None] for rows in inputs.source(words)], inputs.tree(words, branches).rows[None]


class _Method(nn.Module):
    def __init__(self, hat: Hat, name: str) -> None:
        super().__init__()
        self.hat, self._name = hat, name

    def forward(self, *inputs: torch.Tensor) -> tuple[torch.Tensor, ...]:
        return tuple(getattr(self.hat, self._name)(*inputs))


def _calibration(hat: Hat, sources: Sequence[str], memories: Sequence[str]) -> Iterator[Arrays]:
    runner = TorchNetwork(hat)
    for source, rows in examples(hat.inputs, read_lines(CALIBRATION_TEXT)):
        yield {
            "rows": rows,
            **dict(zip(sources, source, strict=True)),
            **dict(zip(memories, runner.encode(source), strict=True)),
        }


@torch.no_grad()
def _even_out_last_vectors(hat: Hat, feeds: Iterable[Arrays], memories: Sequence[str]) -> None:
    """Training lets a few of the decoder's last values grow, which coarsens the rest in 8 bits.

    Their offsets, and half of their size in logarithms, move into the layers that read them, as in
    SmoothQuant (Xiao et al., 2023). The results in floating point stay the same.
    """
    norm, seen = hat.decoder.norm, list[torch.Tensor]()
    if not (isinstance(norm, nn.LayerNorm) and hat.embeddings):
        return
    with norm.register_forward_hook(lambda _, __, output: seen.append(output[0])):
        for feed in feeds:
            hat.decode(*(torch.as_tensor(feed[name]) for name in ("rows", *memories)))
    low, high = torch.cat(seen).aminmax(dim=0)
    middle, scales = (low + high) / 2, ((high - low) / (high - low).median()).clamp(min=1).sqrt()
    norm.weight.div_(scales)
    norm.bias.sub_(middle).div_(scales)
    for reader in (hat.output, hat.verdict[0]):
        assert isinstance(reader, nn.Linear)
        reader.bias.add_(reader.weight @ middle)
        reader.weight.mul_(scales)


def _take_shared(first: onnx.ModelProto, second: onnx.ModelProto) -> dict[str, NDArray[Any]]:
    """Turn the large weights that both graphs hold into inputs of each."""
    names = {
        tensor.name
        for tensor in second.graph.initializer
        if np.prod(tensor.dims) >= _LEAST_SHARED_SIZE
    }
    names &= {tensor.name for tensor in first.graph.initializer if tensor.name.startswith("hat.")}
    shared = {}
    for graph in (first.graph, second.graph):
        for tensor in [tensor for tensor in graph.initializer if tensor.name in names]:
            shared[tensor.name] = numpy_helper.to_array(tensor)
            graph.input.append(
                helper.make_tensor_value_info(tensor.name, tensor.data_type, tensor.dims)
            )
            graph.initializer.remove(tensor)
    return shared
