"""`ondevice correct`"""

import argparse
import codecs
import io
import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, closing
from functools import partial
from itertools import chain
from pathlib import Path
from typing import BinaryIO, cast

from ondevice.cli.corrector_flags import add_corrector_flags, correct_each
from ondevice.cli.terminal import difference, harmless
from ondevice.engine import apply
from ondevice.files import exact_encoding, new_file, stream_lines
from ondevice.formats import READERS, format_of, jsonl, report
from ondevice.formats.context import Corrected, corrected
from ondevice.formats.piece import FormatError
from ondevice.formats.progress import with_bar

NAME = "correct"
SUMMARY = "Correct an argument, a text or transcript file, or standard input."


def add_arguments(parser: argparse.ArgumentParser) -> None:
    given = parser.add_mutually_exclusive_group()
    given.add_argument("text", nargs="?", help="without it or -i, standard input is read")
    given.add_argument("-i", "--input", type=_file, metavar="FILE", help="a text or a transcript")
    parser.add_argument(
        "-o", "--output", type=_file, metavar="FILE", help="it may be the input file"
    )
    parser.add_argument(
        "--format", choices=READERS, help="of the input (default: by its extension, or text)"
    )
    parser.add_argument(
        "--field", metavar="NAME", help=f"what to correct in JSON Lines (default: {jsonl.FIELD})"
    )
    parser.add_argument(
        "--encoding", type=_encoding, default="utf-8", help="of the input and the corrected text"
    )
    parser.add_argument("--json", action="store_true", help="print the text and its edits as JSON")
    add_corrector_flags(parser, source="keyboard for plain text, asr for transcripts")


def run(options: argparse.Namespace) -> None:
    kind = _format(options)
    if options.json and options.input and options.output and _same(options.input, options.output):
        raise ValueError("--json would replace the input with JSON: give -o another file")
    if options.words and options.output and _same(options.words, options.output):
        raise ValueError("-o would replace the list of --words: give it another file")
    read = READERS[kind] if options.field is None else partial(jsonl.read, field=options.field)
    correct = correct_each(options, "keyboard" if kind == "text" else "asr")
    on_terminal = options.output is None and sys.stdout.isatty()
    name = options.input or ("standard input" if options.text is None else "the text")
    # The input closes first, since Windows won't replace a file that is open.
    with ExitStack() as stack:
        out = stack.enter_context(new_file(options.output)) if options.output else sys.stdout.buffer
        mark, lines, encoding = _open(options, name, not on_terminal, stack)
        pieces = corrected(read(lines), correct)
        try:
            if options.json:
                records = report.whole(pieces) if kind == "text" else report.each(pieces)
                _write(out, (harmless(r) + "\n" for r in records), "utf-8", "backslashreplace")
            elif on_terminal:
                _write(out, _shown(pieces, kind), sys.stdout.encoding, "backslashreplace")
            else:
                written = (piece.write(edits) for piece, edits in pieces)
                ending = "" if options.text is None else "\n"
                _write(out, chain([mark], written, [ending]), encoding, "surrogateescape")
        except FormatError as error:
            raise ValueError(f"{name}, {error}") from error


def _format(options: argparse.Namespace) -> str:
    wanted = "text" if options.json else format_of(options.output)
    found = format_of(options.input) if options.input or options.text is not None else wanted
    if not options.format and "text" not in (found, wanted) and found != wanted:
        raise ValueError(f"{options.output} would hold {found}: formats are not converted")
    kind: str = options.format or found
    if options.field is not None and kind != "jsonl":
        raise ValueError(f"--field is only for --format jsonl, and this is read as {kind}")
    return kind


def _open(
    options: argparse.Namespace, name: object, bar: bool, stack: ExitStack
) -> tuple[str, Iterator[str], str]:
    """The input's byte order mark, its lines, and the encoding that writes them as they were."""
    if options.text is not None:
        return "", io.StringIO(options.text, newline=""), options.encoding
    if options.input is None and sys.stdin is None:
        raise ValueError("standard input is closed: give a text, or -i FILE")
    file = stack.enter_context(options.input.open("rb")) if options.input else sys.stdin.buffer
    encoding = exact_encoding(cast(io.BufferedReader, file), options.encoding)
    lines = stream_lines(file, name, encoding)
    if bar and sys.stderr and sys.stderr.isatty() and not file.isatty():
        size = os.fstat(file.fileno()).st_size
        lines = stack.enter_context(closing(with_bar(lines, encoding, size)))
    first = next(lines, "")
    mark = "\ufeff" if first.startswith("\ufeff") else ""
    return mark, chain(filter(None, [first.removeprefix(mark)]), lines), encoding


def _shown(pieces: Corrected, kind: str) -> Iterator[str]:
    coloured = (
        kind == "text" and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    )
    last = ""
    for piece, edits in pieces:
        if coloured:
            shown = difference(piece.text, apply.result(piece.text, edits))
        else:
            shown = harmless(piece.write(edits))
        yield shown
        last = shown or last
    if not last.endswith("\n"):
        yield "\n"


def _write(out: BinaryIO, texts: Iterator[str], encoding: str, errors: str) -> None:
    encoder = codecs.getincrementalencoder(encoding)(errors)
    try:
        for text in texts:
            out.write(encoder.encode(text))
            out.flush()
        out.write(encoder.encode("", final=True))
    except UnicodeEncodeError as error:
        lacking = error.object[error.start : error.end]
        raise ValueError(f"{encoding} has no {lacking!r}: save the input as UTF-8") from error


def _same(first: Path, second: Path) -> bool:
    return second.exists() and first.samefile(second)


def _file(name: str) -> Path | None:
    return None if name == "-" else Path(name)


def _encoding(name: str) -> str:
    try:
        "a".encode(name)
    except LookupError as error:
        raise argparse.ArgumentTypeError(f"{name!r} is no text encoding") from error
    return name
