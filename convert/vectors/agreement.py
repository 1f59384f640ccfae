"""When two records agree, and which would not on another processor."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any
from unittest.mock import patch

import numpy as np
from numpy.typing import NDArray
from onnxruntime import InferenceSession

from convert.vectors.stages import Json

# Int8 kernels differ by processor and by release. The networks' outputs are shaken by this share of
# themselves, and a record that then changes is a near-tie.
SHAKE = 0.025
# Opposite shakes: whichever way a tie would break, one of the two pushes it that way.
# A random one may barely move the output that decides, so the last two move all alike.
SHAKES = [(seed, share) for seed in (0, 1, None) for share in (SHAKE, -SHAKE)]


@dataclass(frozen=True)
class Tolerances:
    confidence: float
    already_right: float
    feature: float
    network_feature: float
    network_columns: dict[str, list[int]]  # by pipeline: the features that a network moves

    def agree(self, a: Json, b: Json, name: str = "", columns: Sequence[int] = ()) -> bool:
        """`name` is the key that holds them."""
        if name in ("confidence", "already_right"):
            return bool(abs(a - b) <= getattr(self, name))
        if name == "features":
            return self._rows_agree(a, b, columns)
        if isinstance(a, dict):
            return a.keys() == b.keys() and all(
                self.agree(a[key], b[key], key, self.network_columns.get(key, columns)) for key in a
            )
        if isinstance(a, list):
            return len(a) == len(b) and all(
                self.agree(x, y, "", columns) for x, y in zip(a, b, strict=True)
            )
        return bool(a == b)

    def _rows_agree(self, a: list[float], b: list[float], columns: Sequence[int]) -> bool:
        return len(a) == len(b) and all(
            abs(x - y) <= (self.network_feature if column in columns else self.feature)
            for column, (x, y) in enumerate(zip(a, b, strict=True))
        )


@contextmanager
def shaken(seed: int | None, share: float) -> Iterator[None]:
    run = InferenceSession.run
    size = 1 << 20
    draws = np.ones(size) if seed is None else np.random.default_rng(seed).standard_normal(size)
    noise = (1 + share * draws).astype(np.float32)

    def shake(output: NDArray[np.float32]) -> NDArray[np.float32]:
        moved = output * np.resize(noise[: output.size], output.shape)
        if not np.allclose(_log_total(output), 0, atol=1e-3):
            return moved
        # A near-certain token's log probability is about 0, so it moves only by way of its rivals'.
        return (moved - _log_total(moved)).astype(np.float32)

    def shaken_run(*arguments: Any, **options: Any) -> list[Any]:
        return [shake(o) if o.dtype == np.float32 else o for o in run(*arguments, **options)]

    with patch.object(InferenceSession, "run", shaken_run):
        yield


def _log_total(output: NDArray[np.float32]) -> NDArray[np.float64]:
    """Along the last axis. It is 0 for log probabilities."""
    return np.asarray(np.log(np.exp(output, dtype=float).sum(-1, keepdims=True)))
