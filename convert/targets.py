"""The forms in which a network can be exported.

- fp32 is the checkpoint's arithmetic.
- fp16 halves weights and arithmetic, but for Core ML's last log-softmax. A CPU without fp16 kernels
  computes in fp32.
- int8 has weights with a scale for each column, and activations with fixed scales. In Core ML only
  the weights are quantised, with a scale for each row.
- int4 has weights with a scale for each block of 32.
- palette has weights that are one of 64 values for each tensor.

Embeddings are quantised with the other weights. The ONNX graphs are of opset 17, and the quantised
ones also use ONNX Runtime's `com.microsoft` operators.
"""

from collections.abc import Sequence
from typing import NamedTuple

# The ORT format fixes the kernels when it is made, and a CPU would put fp32 ones in for fp16.
FORMATS = {
    "onnx": ("fp32", "fp16", "int8", "int4"),
    "ort": ("fp32", "int8", "int4"),
    "coreml": ("fp16", "int8", "palette"),
}
PRECISIONS = tuple(dict.fromkeys(name for names in FORMATS.values() for name in names))


class Target(NamedTuple):
    format: str
    precision: str

    def __str__(self) -> str:
        return f"{self.format}-{self.precision}"


INSTALLED = Target("onnx", "int8")


def choose(formats: Sequence[str] = (), precisions: Sequence[str] = ()) -> list[Target]:
    """Every pair that exists. An empty list stands for all."""
    targets = [
        Target(format, precision)
        for format, known in FORMATS.items()
        for precision in known
        if format in (formats or FORMATS) and precision in (precisions or PRECISIONS)
    ]
    for name in (*formats, *precisions):
        if not any(name in target for target in targets):
            offers = "; ".join(f"{key} has {', '.join(known)}" for key, known in FORMATS.items())
            raise ValueError(f"{name} goes with none of the other choices: {offers}")
    return targets
