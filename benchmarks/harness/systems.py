"""What latency.py times: each model on each back end, from strings to strings."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ondevice.arrays import Floats, Rows
from ondevice.bundle import BUILT_IN
from ondevice.core import TABLES, hat
from ondevice.core.chinese import FIRST_CHARACTER, Alphabet
from ondevice.records import HatNetwork

ROOT = Path(__file__).resolve().parents[2]
PROVIDERS = {
    "onnx-cpu": "CPUExecutionProvider",
    "onnx-xnnpack": "XnnpackExecutionProvider",
    "onnx-cuda": "CUDAExecutionProvider",
    "onnx-coreml": "CoreMLExecutionProvider",
}
_NETWORK_BACKENDS = (*PROVIDERS, "torch-cpu", "torch-cuda", "coreml")
BACKENDS = {
    "hat": ("torch-plain", *_NETWORK_BACKENDS, "torch-fixed"),
    "spellgcn": _NETWORK_BACKENDS,
    "corrector-en": ("onnx-cpu",),
    "corrector-zh": ("onnx-cpu",),
    "teacher": ("torch-cpu",),
}
CHECKPOINTS = {"hat": "hat-mobile", "spellgcn": "spellgcn-student", "teacher": "spellgcn-teacher"}


class Absent(Exception):
    """Why a back end can't run here."""


class Job(NamedTuple):
    model: str
    backend: str
    threads: int
    checkpoint: str | None  # a HAT in place of the shipped one

    @property
    def language(self) -> str:
        return "en" if self.model in ("hat", "corrector-en") else "zh"

    @property
    def weights(self) -> Path:
        own = self.checkpoint if self.model == "hat" else None
        return Path(own or ROOT / "checkpoints" / f"{CHECKPOINTS[self.model]}.safetensors")


class System(NamedTuple):
    precision: str
    run: Callable[[Sequence[str]], list[str]]
    passes: Callable[[], int] | None = None  # of the decoder, so far


def hat_system(precision: str, network: HatNetwork, workers: int = 1) -> System:
    """With more workers, batches of like length run side by side."""
    counted = _Counted(network)

    def run(texts: Sequence[str]) -> list[str]:
        return list(map(" ".join, hat.rewrite(counted, [t.split() for t in texts], workers)))

    return System(precision, run, counted.calls.__len__)


def spellgcn_system(
    precision: str, likeliest: Callable[[NDArray[np.intp]], Sequence[Sequence[int]]]
) -> System:
    """Every character becomes its likeliest. The sentences are all of one length."""
    alphabet = Alphabet(BUILT_IN / "zh" / TABLES)

    def run(texts: Sequence[str]) -> list[str]:
        found = [(at, s) for at, text in enumerate(texts) for s in alphabet.sentences(text)]
        outputs = list(map(list, texts))
        chosen = likeliest(np.array([sentence.numbers for _, sentence in found]))
        for (at, sentence), made in zip(found, chosen, strict=True):
            for typed, meant, start in zip(sentence.numbers, made, sentence.starts, strict=True):
                if min(typed, meant) >= FIRST_CHARACTER:
                    outputs[at][start] = alphabet.tokens[meant]
        return list(map("".join, outputs))

    return System(precision, run)


class _Counted:
    def __init__(self, network: HatNetwork) -> None:
        self.inputs, self._network = network.inputs, network
        self.calls: list[None] = []  # threads can append safely, and can't add

    def encode(self, source: Sequence[Rows]) -> list[Floats]:
        return self._network.encode(source)

    def decode(self, rows: Rows, memory: Sequence[Floats]) -> tuple[Floats, Floats]:
        self.calls.append(None)
        return self._network.decode(rows, memory)
