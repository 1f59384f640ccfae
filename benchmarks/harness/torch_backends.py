"""The torch back ends of latency.py."""

from collections.abc import Callable, Sequence

import numpy as np
import torch
from numpy.typing import NDArray

from harness.systems import Absent, Job, System, hat_system, spellgcn_system
from ondevice.arrays import pad
from ondevice.core.hat import ALPHABET, END, GAP, GROWTH, characters
from ondevice.models.checkpoint import load_checkpoint
from ondevice.models.extractors import Bert
from ondevice.models.hat import Hat
from ondevice.models.replayed import ReplayedHat
from ondevice.models.spellgcn import Folded, SpellGcn
from ondevice.models.torch_network import TorchNetwork


def prepare(job: Job) -> Callable[[Job], System]:
    if job.backend == "torch-cuda" and not torch.cuda.is_available():
        raise Absent("torch finds no GPU")
    torch.set_num_threads(job.threads)
    torch.set_grad_enabled(False)
    return _hat if job.model == "hat" else _spellgcn


def _hat(job: Job) -> System:
    hat = load_checkpoint(job.weights, Hat)
    if job.backend == "torch-plain":
        return _step_by_step(TorchNetwork(hat))
    if job.backend == "torch-cpu":
        return hat_system("fp32", TorchNetwork(hat))
    on_gpu = job.backend == "torch-cuda"
    replayed = ReplayedHat(
        hat, torch.device("cuda" if on_gpu else "cpu"), torch.float16 if on_gpu else torch.float32
    )
    return System(
        "fp16" if on_gpu else "fp32",
        lambda texts: list(map(" ".join, replayed.rewrite([text.split() for text in texts]))),
        lambda: replayed.passes,
    )


def _step_by_step(network: TorchNetwork) -> System:
    """The baseline: encode once, then one pass over the whole batch for each character."""
    passes, gap = 0, ALPHABET[GAP]

    def run(texts: Sequence[str]) -> list[str]:
        nonlocal passes
        phrases = [text.split() for text in texts]
        memory = network.encode(
            [pad(rows) for rows in zip(*map(network.inputs.source, phrases), strict=True)]
        )
        outputs, active, step = [""] * len(texts), set(range(len(texts))), 0
        limits = [len(characters(phrase)) + GROWTH for phrase in phrases]
        while active:
            rows = pad([network.inputs.target(text.split(gap))[: step + 1] for text in outputs])
            chosen = network.decode(rows, memory)[0][:, step].argmax(-1).tolist()
            active = {at for at in active if chosen[at] > END and step < limits[at]}
            for at in active:
                outputs[at] += ALPHABET[chosen[at]]
            step, passes = step + 1, passes + 1
        return [" ".join(text.replace(gap, " ").split()) for text in outputs]

    return System("fp32", run, lambda: passes)


def _spellgcn(job: Job) -> System:
    device = "cuda" if job.backend == "torch-cuda" else "cpu"
    model = Folded(load_checkpoint(job.weights, SpellGcn)).to(device)
    if isinstance(model.extractor, Bert):
        model.extractor.merge_adapters()

    def likeliest(rows: NDArray[np.intp]) -> list[list[int]]:
        return list(model(torch.as_tensor(rows, device=device)).argmax(-1).tolist())

    return spellgcn_system("fp32", likeliest)
