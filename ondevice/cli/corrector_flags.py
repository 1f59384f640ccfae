"""The flags that `correct` and `evaluate` share."""

import argparse
import re
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

from ondevice import Corrector, Result, Vocabulary
from ondevice.engine.bundle import SOURCES
from ondevice.files import read_lines
from ondevice.formats.context import Correct

# A comma and a space may stand in a name, but no list has these on every line.
_COLUMNS = re.compile(r"[,;](?! )|[，、；]|[,;].*[,;]|[,;] [\d.]+$")


def add_corrector_flags(parser: argparse.ArgumentParser, source: str = "keyboard") -> None:
    """`source` tells the reader of --help which one is the default."""
    parser.add_argument(
        "--source", choices=SOURCES, help=f"where the text came from (default: {source})"
    )
    parser.add_argument(
        "--min-confidence", type=float, metavar="P", help="from 0 to 1; replaces the threshold"
    )
    parser.add_argument(
        "--words", type=Path, metavar="FILE", help="one entry a line, or a saved vocabulary"
    )
    parser.add_argument(
        "--bundle",
        type=Path,
        action="append",
        default=[],
        metavar="DIR",
        help="use this bundle for its language",
    )


def correct_all(texts: Sequence[str], options: argparse.Namespace) -> list[Result]:
    return _corrector(options).correct_batch(texts, **_settings(options, "keyboard"))


def correct_each(options: argparse.Namespace, source: str) -> Correct:
    """`Corrector.correct` as the flags set it, with `source` unless they name one."""
    return partial(_corrector(options).correct, **_settings(options, source))


def _corrector(options: argparse.Namespace) -> Corrector:
    return Corrector(bundles=options.bundle, vocabulary=options.words and _words(options.words))


def _words(path: Path) -> Vocabulary:
    lines = read_lines(path)
    filled = list(filter(None, map(str.strip, lines)))
    advice = "put each entry on a line of its own"
    if re.match(r'\[\s*"', "".join(filled)):
        raise ValueError(f"{path} is a JSON array: {advice}")
    if path.suffix.lower() == ".json" or "".join(filled).startswith("{"):
        return Vocabulary.load(path)
    if filled and all(map(_COLUMNS.search, filled)):
        raise ValueError(f"{path} has commas or semicolons between its values: {advice}")
    vocabulary = Vocabulary()
    for number, line in enumerate(lines, 1):
        try:
            if "\t" in line.strip():
                raise ValueError("expected one entry, found several columns")
            if line.strip():
                vocabulary.add(line)
        except ValueError as error:
            raise ValueError(f"{path}, line {number}: {error}") from error
    return vocabulary


def _settings(options: argparse.Namespace, source: str) -> dict[str, Any]:
    return {"source": options.source or source, "min_confidence": options.min_confidence}
