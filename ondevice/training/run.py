"""One training run: its settings, its folder, and the processes that share it."""

import json
import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from datetime import timedelta
from pathlib import Path
from typing import Generic, TypeVar

import torch
from torch import distributed
from tqdm import tqdm

from ondevice.bundle import checksum
from ondevice.files import write_bytes
from ondevice.models.character_graph import GraphConfig
from ondevice.models.extractors import BertConfig
from ondevice.training.folder import DataFolder
from ondevice.training.loop import Budget, process_rank

SETTINGS, CHECKPOINT = "run.json", "checkpoint.safetensors"
RUN_VERSION = (
    2  # which has another shape for a new mobile HAT, and another plan to refine a student
)
# The other processes wait this long while the first prepares the data.
PATIENCE = timedelta(hours=6)

Data = TypeVar("Data", bound=DataFolder)


@dataclass(frozen=True)
class Run(Generic[Data]):
    recipe: str
    data: Data
    folder: Path
    budget: Budget
    seed: int
    init: Path | None
    device: torch.device
    # Only for HAT:
    encoders: int | None
    second_reader: str | None
    # Only for SpellGCN:
    bert: BertConfig
    graph: GraphConfig
    teacher: Path | None
    teacher_tokens: int

    @property
    def version(self) -> int:
        """Of its folder, once that is claimed."""
        return int(json.loads((self.folder / SETTINGS).read_bytes())["format_version"])

    def claim(self) -> None:
        """Start a run in an empty folder, or check that the one there is this one."""
        settings = {
            "recipe": self.recipe,
            "data": self.data.checksum(),
            "seed": self.seed,
            "encoders": self.encoders,
            "init": self.init and checksum(self.init),
            "bert": self.bert.name,
            "graph": asdict(self.graph),
            "teacher": self.teacher and checksum(self.teacher),
        }
        path = self.folder / SETTINGS
        if not path.exists():
            if any(self.folder.glob("[!.]*")):
                raise ValueError(
                    f"{self.folder} holds files and is no training run: choose another --out"
                )
            self.folder.mkdir(parents=True, exist_ok=True)
            write_bytes(
                path, json.dumps({"format_version": RUN_VERSION} | settings, indent=2).encode()
            )
            return
        try:
            saved = dict(json.loads(path.read_bytes()))
        except (ValueError, TypeError) as error:
            raise ValueError(f"{path} is damaged: {error}") from error
        if saved.get("format_version") not in range(1, RUN_VERSION + 1):
            raise ValueError(f"{path} was saved by a newer release of ondevice")
        if changed := [name for name, value in settings.items() if saved.get(name) != value]:
            raise ValueError(
                f"the run in {self.folder} has another {changed[0]} setting: choose another --out"
            )

    def prepare(self, name: str, make: Callable[[], bytes]) -> Path:
        """A file of the run's folder, which the first process makes once."""
        path = self.folder / name
        _on_first_process(lambda: None if path.exists() else write_bytes(path, make()))
        return path

    def prepare_all(self, makers: Mapping[str, Callable[[], bytes]]) -> list[Path]:
        """As `prepare`, with the files shared out among the processes."""
        processes = distributed.get_world_size() if distributed.is_initialized() else 1
        own = list(makers)[process_rank() :: processes]
        for name in tqdm(own, desc="preparing", unit="file", disable=process_rank() > 0):
            if not (self.folder / name).exists():
                write_bytes(self.folder / name, makers[name]())
        if distributed.is_initialized():
            distributed.barrier()
        return [self.folder / name for name in makers]


def choose_device(name: str) -> torch.device:
    if name == "cuda" and not torch.cuda.is_available():
        raise ValueError("--device cuda was asked for, but torch finds no CUDA device")
    if name == "cpu" or not torch.cuda.is_available():
        return torch.device("cpu")
    return torch.device("cuda", int(os.environ.get("LOCAL_RANK", 0)))


@contextmanager
def joined(run: Run[Data]) -> Iterator[None]:
    """Join the other processes that torchrun started, if any, and claim the run's folder."""
    if run.device.type == "cuda":
        torch.cuda.set_device(run.device)
    if int(os.environ.get("WORLD_SIZE", 1)) > 1:
        distributed.init_process_group(
            "nccl" if run.device.type == "cuda" else "gloo", timeout=PATIENCE
        )
    try:
        _on_first_process(run.claim)
        yield
        # A process that exits straight after its last exchange may abort, and torchrun would then
        # stop the first one before it has written the results.
        if distributed.is_initialized():
            distributed.barrier()
    finally:
        if distributed.is_initialized():
            distributed.destroy_process_group()


def _on_first_process(action: Callable[[], None]) -> None:
    if process_rank() == 0:
        action()
    if distributed.is_initialized():
        distributed.barrier()
