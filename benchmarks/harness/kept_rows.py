"""The rows of a paper's table: each is measured once, kept as JSON, and printed as Markdown."""

import argparse
import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from safetensors import safe_open

from ondevice.files import write_bytes

Row = dict[str, Any]


def positive(text: str) -> int:
    if not text.isdecimal() or not int(text):
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)


def kept(path: Path, measure: Callable[[], Row]) -> Row:
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        write_bytes(path, json.dumps(measure()).encode())
    try:
        return dict(json.loads(path.read_bytes()))
    except (ValueError, TypeError) as error:
        raise ValueError(f"{path} is damaged: delete it, and it is made anew") from error


def claim(path: Path, settings: Mapping[str, object]) -> None:
    """Keep the settings, or refuse if others are kept: one table must not mix them."""
    saved = kept(path, lambda: dict(settings))
    for name, value in json.loads(json.dumps(settings)).items():
        if saved.get(name) != value:
            raise ValueError(f"{path} has another {name} setting: choose another --out")


def training_minutes(state: Path) -> float:
    """Of the steps alone, over all resumptions."""
    with safe_open(state, "pt") as file:
        return float(json.loads(file.metadata()["progress"])["seconds"]) / 60


def print_markdown(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print()
    for row in (header, ["---"] * len(header), *rows):
        cells = (f"{cell:.1f}" if isinstance(cell, float) else str(cell) for cell in row)
        print("|", " | ".join(cells), "|")
