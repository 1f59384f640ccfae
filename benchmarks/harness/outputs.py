"""Files of another system's outputs: one corrected line for each pair, in the pairs' order."""

import argparse
from pathlib import Path

from ondevice.files import read_lines, read_pairs


def add_outputs_flag(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--outputs",
        nargs=2,
        action="append",
        default=[],
        metavar=("NAME", "FILE"),
        help="another system's outputs, a line for each pair; may be repeated",
    )


def read_outputs(options: argparse.Namespace) -> dict[str, list[str]]:
    """By name, for the pairs that `--every` picks."""
    outputs, size = {}, len(read_pairs(options.pairs))
    for name, path in options.outputs:
        lines = read_lines(Path(path))
        if not lines[-1]:
            lines.pop()
        # An empty line may be a system's output, so only those past the last pair are dropped.
        while len(lines) > size and not lines[-1].strip():
            lines.pop()
        if len(lines) != size:
            raise ValueError(f"{path} has {len(lines)} lines, and {options.pairs} {size} pairs")
        if name in outputs:
            raise ValueError(f"--outputs names {name} twice")
        outputs[name] = lines[:: options.every]
    return outputs
