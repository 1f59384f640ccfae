"""Hold an exported bundle against its checkpoint, by logits and by final corrections.

The model-written sentences of parity_*.txt go through the bundle, as read back from its files, and
through the checkpoint in torch. Errors are in the network's log probabilities, and a correction is
equal if the whole sentence comes out the same. The check can't see a fault in an embedding that no
sentence uses, or one under its tolerance, such as a single wrong weight in int8.
"""

import statistics
import time
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from convert.runners import Runner
from convert.sources import Source
from convert.targets import Target
from ondevice.files import read_lines
from ondevice.models.checkpoint import TEACHER, checkpoint_kind

# Lower logits count as this one: they are chances of under one in 160,000, and rarely matter.
FLOOR = -12.0


class Tolerance(NamedTuple):
    largest_error: float
    mean_error: float
    equal_corrections: float  # the least share, in percent


# Room for other checkpoints: the errors of the shipped ones are well inside.
TOLERANCES = {
    "fp32": Tolerance(0.002, 0.0001, 100),
    "fp16": Tolerance(0.3, 0.02, 95),
    "int8": Tolerance(4, 0.25, 90),
    "palette": Tolerance(6, 0.5, 85),
    "int4": Tolerance(10, 0.8, 80),
}
# BERT has three times the student's layers, and a few very large activations that coarsen the rest.
TEACHER_SLACK = 2


@dataclass(frozen=True)
class Figures:
    check: str  # "run" or "replayed"
    sentences: int
    largest_error: float
    mean_error: float
    equal_corrections: float
    latency_ms: float | None

    def fault(self, tolerance: Tolerance) -> str | None:
        """Worded so that a NaN is one."""
        if not self.largest_error <= tolerance.largest_error:
            return f"its largest error is {self.largest_error:g}, past {tolerance.largest_error:g}"
        if not self.mean_error <= tolerance.mean_error:
            return f"its mean error is {self.mean_error:g}, past {tolerance.mean_error:g}"
        if not self.equal_corrections >= tolerance.equal_corrections:
            return (
                f"only {self.equal_corrections:g}% of its corrections are equal, "
                f"under {tolerance.equal_corrections:g}%"
            )
        return None


def sentences(language: str) -> list[str]:
    """None of them set the activation scales."""
    return list(filter(None, read_lines(Path(__file__).with_name(f"parity_{language}.txt"))))


class Reference:
    """What a checkpoint gives in torch."""

    def __init__(self, source: Source) -> None:
        self._source, self._texts = source, sentences(source.base.language)
        self._slack = TEACHER_SLACK if checkpoint_kind(source.checkpoint) == TEACHER else 1
        runner = Runner.of_checkpoint(source)
        self._logits = np.concatenate(list(map(runner.logits, self._texts))).clip(FLOOR)
        self._corrections = runner.correct(self._texts)

    def tolerance(self, precision: str) -> Tolerance:
        largest, mean, equal = TOLERANCES[precision]
        return Tolerance(self._slack * largest, self._slack * mean, equal)

    def compare(self, target: Target, folder: Path) -> Figures:
        runner = Runner.of_bundle(self._source, target, folder)
        equal = list(map(str.__eq__, runner.correct(self._texts), self._corrections))
        logits, seconds = [], []
        for text in self._texts:
            start = time.perf_counter()
            logits.append(runner.logits(text))
            seconds.append(time.perf_counter() - start)
        errors = np.abs(np.concatenate(logits).clip(FLOOR) - self._logits)
        return Figures(
            check="replayed" if runner.replayed else "run",
            sentences=len(self._texts),
            largest_error=float(f"{errors.max():.3g}"),
            mean_error=float(f"{errors[self._logits > FLOOR].mean():.3g}"),
            equal_corrections=round(100 * statistics.fmean(equal), 1),
            latency_ms=None if runner.replayed else round(1000 * statistics.median(seconds), 2),
        )
