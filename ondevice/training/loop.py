"""The training loop: a budget, a learning-rate schedule, saved state, and several processes."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from time import monotonic
from typing import Protocol

import numpy as np
import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save
from torch import Tensor, distributed, nn
from tqdm import tqdm

from ondevice.files import write_bytes
from ondevice.training.optimiser import Optimiser
from ondevice.training.precision import fast_products

STATE_VERSION = 1
SAVE_SECONDS = 120.0
WARM_UP_STEPS = 100
COOL_DOWN_SHARE = 0.4


class Task(Protocol):
    name: str
    rate: float

    @property
    def model(self) -> nn.Module: ...

    def loss(self, rng: np.random.Generator) -> Tensor:
        """The loss on one batch, which depends on nothing but `rng`."""

    def dev_figures(self) -> dict[str, float]: ...


@dataclass(frozen=True)
class Budget:
    """Totals over every resumption. Training ends at whichever comes first."""

    minutes: float | None
    steps: int | None

    def spent(self, step: int, seconds: float) -> float:
        by_time = seconds / 60 / self.minutes if self.minutes else 0.0
        return max(by_time, step / self.steps if self.steps else 0.0)

    def share(self, share: float) -> "Budget":
        return Budget(
            self.minutes and self.minutes * share, self.steps and max(1, round(self.steps * share))
        )


def process_rank() -> int:
    return distributed.get_rank() if distributed.is_initialized() else 0


@contextmanager
def _without_denormals() -> Iterator[None]:
    """They are slow, and attention makes many."""
    torch.set_flush_denormal(True)
    try:
        yield
    finally:
        torch.set_flush_denormal(False)


@_without_denormals()
def train(task: Task, budget: Budget, seed: int, state_file: Path) -> None:
    """Train `task.model` in place, going on from `state_file` if there is one."""
    model, rank = task.model, process_rank()
    device = next(model.parameters()).device
    optimiser = Optimiser(model)
    step, seconds = _restore(state_file, model, optimiser) if state_file.exists() else (0, 0.0)
    if step and rank == 0:
        tqdm.write(f"{task.name}: resuming at step {step}, after {seconds / 60:.1f} minutes")
    saved_at = seconds
    layout = "{desc} {percentage:3.0f}%|{bar}| {elapsed}<{remaining}{postfix}"
    start = min(budget.spent(step, seconds), 1)
    with tqdm(
        desc=task.name, total=1, initial=start, bar_format=layout, disable=rank > 0, mininterval=1
    ) as bar:
        while (spent := budget.spent(step, seconds)) < 1:
            began = monotonic()
            # Data and dropout follow from the step number, so no generator's state needs saving.
            rng = np.random.default_rng([seed, step, rank])
            torch.manual_seed(int(rng.integers(2**62)))
            model.train()
            with fast_products(device):
                loss = task.loss(rng)
            torch.autograd.backward(loss)
            _average_gradients(optimiser.parameters)
            step += 1
            optimiser.step(task.rate * min(step / WARM_UP_STEPS, 1, (1 - spent) / COOL_DOWN_SHARE))
            # Reading the loss waits for a GPU to finish the step, so the clock comes after it.
            bar.set_postfix_str(f"step {step}, loss {loss.item():.3f}", refresh=False)
            seconds += _first_process_value(monotonic() - began, device)
            spent = min(budget.spent(step, seconds), 1)
            bar.update(spent - bar.n)
            if rank == 0 and (spent == 1 or seconds - saved_at >= SAVE_SECONDS):
                _save(state_file, model, optimiser, step, seconds)
                saved_at = seconds
                model.eval()
                with torch.no_grad():
                    figures = {name: round(value, 4) for name, value in task.dev_figures().items()}
                tqdm.write(
                    f"{task.name}: step {step}, {seconds / 60:.1f} min, {json.dumps(figures)}"
                )
    model.eval()


def _average_gradients(parameters: list[nn.Parameter]) -> None:
    if distributed.is_initialized():
        flat = torch.cat(
            [(torch.zeros_like(p) if p.grad is None else p.grad).flatten() for p in parameters]
        )
        distributed.all_reduce(flat)
        flat /= distributed.get_world_size()
        for p, gradient in zip(
            parameters, torch.split(flat, [p.numel() for p in parameters]), strict=True
        ):
            p.grad = gradient.view_as(p)


def _first_process_value(value: float, device: torch.device) -> float:
    """One clock for all processes, so that they take the same steps and stop together."""
    if not distributed.is_initialized():
        return value
    shared = torch.tensor(value, device=device)
    distributed.broadcast(shared, 0)
    return shared.item()


def _save(path: Path, model: nn.Module, optimiser: Optimiser, step: int, seconds: float) -> None:
    tensors = {f"model/{name}": value for name, value in model.state_dict().items()}
    tensors |= {f"optimiser/{name}": value for name, value in optimiser.state().items()}
    progress = {"version": STATE_VERSION, "step": step, "seconds": seconds}
    write_bytes(path, save(tensors, {"progress": json.dumps(progress)}))


def restore_weights(path: Path, model: nn.Module) -> None:
    """Those of a saved state."""
    _restore(path, model, Optimiser(model))


def _restore(path: Path, model: nn.Module, optimiser: Optimiser) -> tuple[int, float]:
    parts: dict[str, dict[str, Tensor]] = {"model": {}, "optimiser": {}}
    try:
        with safe_open(path, "pt") as file:
            progress = json.loads(file.metadata()["progress"])
            if progress["version"] > STATE_VERSION:
                raise ValueError(f"{path} was saved by a newer release of ondevice")
            for key in file.keys():  # noqa: SIM118 (not a dict)
                part, name = key.split("/")
                parts[part][name] = file.get_tensor(key).clone()
        model.load_state_dict(parts["model"])
    except (SafetensorError, KeyError, TypeError, RuntimeError) as error:
        raise ValueError(f"the run state {path} is damaged or belongs to another model") from error
    optimiser.restore(parts["optimiser"])
    return progress["step"], progress["seconds"]
