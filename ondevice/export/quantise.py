"""Rewrite an ONNX graph in 8 bits, with every scale fixed ahead of time.

ONNX Runtime's dynamic quantiser takes its scales from the whole batch, and its static one also
rounds each product's output, which the residual stream of a small model feels.

The activations' scales come from calibration_*.txt. Attention is not fused, since
`MultiHeadAttention` saves no time on a CPU. optimum is not used: optimum-onnx 0.1.0 needs
transformers below 4.58, and this project needs 5.
"""

from collections.abc import Iterable, Mapping
from functools import cache
from typing import Any

import numpy as np
import onnx
import onnxruntime
from numpy.typing import NDArray
from onnx import helper

from ondevice.export.rewriting import MICROSOFT, Rewrite

# Without VNNI, x86 adds pairs of 8-bit products in 16 bits: 7-bit weights can't overflow that.
WEIGHT_LEVELS, EMBEDDING_LEVELS = 63, 127
# A table of so few weights is stored as rounded, to be read by one operator and not three.
SMALL_TABLE = 5000

Feed = Mapping[str, NDArray[Any]]


def quantise(model: onnx.ModelProto, calibration: Iterable[Feed]) -> None:
    rewrite = Rewrite(model)
    add, constant, weights = rewrite.add, rewrite.constant, rewrite.weights
    products = filter(rewrite.product_matrix, model.graph.node)
    ranges = _ranges(model, sorted({node.input[0] for node in products}), calibration)

    def columns(name: str, levels: int) -> tuple[str, str]:
        scales = np.abs(weights[name]).max(axis=0).clip(1e-8) / levels
        whole = np.round(weights[name] / scales).astype(np.int8)
        return constant(f"{name}.int8", whole), constant(f"{name}.scales", scales)

    @cache  # a layer's queries, keys and values read one tensor
    def rounded(name: str) -> tuple[str, str, str]:
        low, high = ranges[name]
        size = np.array((high - low) / 255, np.float32)
        step = constant(f"{name}.step", size)
        zero = constant(f"{name}.zero", np.array(round(-low / float(size)), np.uint8))
        return add("QuantizeLinear", [name, step, zero], f"{name}.uint8"), step, zero

    absorbed = set()
    for node in model.graph.node:
        output = node.output[0]
        if name := rewrite.product_matrix(node):
            whole, step, zero = rounded(node.input[0])
            matrix, scales = columns(name, WEIGHT_LEVELS)
            inputs = [whole, matrix, step, scales, zero]
            if biased := rewrite.bias_after(node):
                bias, output = biased
                inputs += ["", bias]
                absorbed.add(output)
            # The standard MatMulInteger needs three more passes over its result.
            add("MatMulIntegerToFloat", inputs, output, domain=MICROSOFT)
        elif name := rewrite.embedding_table(node):
            matrix, scales = columns(name, EMBEDDING_LEVELS)
            if weights[name].size <= SMALL_TABLE:
                rounded_table = constant(f"{name}.rounded", weights[matrix] * weights[scales])
                add("Gather", [rounded_table, node.input[1]], output)
                continue
            whole = add("Gather", [matrix, node.input[1]], f"{output}.whole")
            real = add("Cast", [whole], f"{output}.real", to=onnx.TensorProto.FLOAT)
            add("Mul", [real, scales], output)
        elif output not in absorbed:
            rewrite.nodes.append(node)
    rewrite.finish()


def _ranges(
    model: onnx.ModelProto, names: list[str], calibration: Iterable[Feed]
) -> dict[str, tuple[float, float]]:
    probe = onnx.ModelProto()
    probe.CopyFrom(model)
    probe.graph.output.extend(helper.make_empty_tensor_value_info(name) for name in names)
    session = open_session(probe)
    wanted = [value.name for value in session.get_inputs()]
    ranges = dict.fromkeys(names, (0.0, 1e-6))
    for feed in calibration:
        for name, value in zip(
            names, session.run(names, {key: feed[key] for key in wanted}), strict=True
        ):
            ranges[name] = (
                min(ranges[name][0], float(value.min())),
                max(ranges[name][1], float(value.max())),
            )
    # Rounded, so that the last bits of a machine's arithmetic rarely reach the file.
    return {
        name: (float(f"{low:.2g}"), float(f"{high:.2g}")) for name, (low, high) in ranges.items()
    }


def open_session(model: onnx.ModelProto) -> onnxruntime.InferenceSession:
    """For a graph that is no bundle's, on one thread."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.log_severity_level = 1, 3
    graph = model.SerializeToString()
    return onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])
