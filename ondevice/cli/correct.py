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

from ondevice.cli import output
from ondevice.cli.corrector_flags import add_corrector_flags, correct_each
from ondevice.cli.terminal import difference, harmless
from ondevice.files import exact_encoding, stream_lines
from ondevice.formats import READERS, TYPED, jsonl, report
from ondevice.formats.context import Corrected, corrected, written
from ondevice.formats.names import format_of, other_than_prose
from ondevice.formats.piece import FormatError
from ondevice.formats.progress import with_bar
from ondevice.results import result

NAME = "correct"
SUMMARY = "Correct an argument, a text, a document, a transcript, or standard input."
DETAILS = """\
formats:
The input's extension picks the format, or for standard input the output's. One
format is never converted to another. A file whose name says that it isn't
prose, such as .py, .csv, .yaml, Makefile, .env, .tex, .rst or .docx, is
refused unless --format is given. --field makes a .json file, or one that would
be text, JSON Lines; a NeMo manifest needs it.

markdown, html, whisper, and plain text with --json are held in memory. The
rest stream at any size, with a progress bar if standard error is a terminal
and the output goes elsewhere. One paragraph, cue, segment, utterance or field
may have 1,000,000 characters. A malformed file stops the command with its line
number, and standard output may already have had the lines before it.

encodings:
Nothing is guessed. The output has the input's encoding, byte order and line
ends. Where an encoding has two codes for one character, as Big5 and cp932 have
for a few, the output has the usual one.

what -o protects:
The file is replaced whole or not at all. It keeps its permissions, and its
owner as far as the system allows. A new file is no more open than the input.
Ctrl-C, SIGTERM and SIGHUP leave the old file and no draft. These slips are
refused before anything is written:

- a file's name as the text, as when -i was forgotten
- empty standard input over a file that isn't empty
- --json over the input or, from a pipe, over any file but an empty one or an
  earlier report
- standard output into the input
- a read-only file, or the file of --words, as the output

the file of --words:
It is UTF-8, and is a list, a table, vCards (each card's name is taken) or a
saved vocabulary (all of it is taken).

A list has one entry a line, less its number, bullet or quotes. Headings with #
and lines that end in a colon are skipped. So is a title on the first line,
such as "Name", "Terms" or "My word list", and "Name" under it. Further lines
that look like titles are an error.

Markers such as "1 ", "1.1 ", "A. ", "ii. " and "-" are dropped only in a list
that is marked in that way, and whose numbers or letters count up. So "7 Up"
and "e. e. cummings" stay whole, and a lone "1. FC Bayern" among plain lines is
an error. An entry in double quotes keeps whatever looks like a marker.

Aliases follow an = that has a space on each side, and commas part them:

  nginx = engine x, engine ex

So E=mc2, and "F = ma" in its quotes, are entries without aliases. An empty
alias, one that two entries claim, an arrow, or an = with a space on one side
only is an error that names the line.

A table is parted by commas, semicolons, tabs or bars, and its header may stand
under a title. Entries come from the columns headed name, full name, word, term
or the like, in English or Chinese, or else from first name with last name.
Aliases come from a column headed aliases or alias.

"Rahman, Aisha" could be one entry or two, so a line of several values under no
header is an error: put such an entry in double quotes. A header such as
word,name could be two entries too. So it is an error unless its rows have
several values, and the file has two of these signs of a table: usual names of
columns, rows of one length, and no spaces after the header's commas.
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    given = parser.add_mutually_exclusive_group()
    given.add_argument("text", nargs="?", help="without it or -i, standard input is read")
    given.add_argument(
        "-i", "--input", type=_file, metavar="FILE", help="a text, document or transcript"
    )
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
    add_corrector_flags(parser, source="asr for transcripts, else keyboard")


def run(options: argparse.Namespace) -> None:
    output.refuse_slips(options)
    kind = _format(options)
    read = READERS[kind] if options.field is None else partial(jsonl.read, field=options.field)
    correct = correct_each(options, "keyboard" if kind in TYPED else "asr")
    on_terminal = options.output is None and sys.stdout.isatty()
    name = options.input or ("standard input" if options.text is None else "the text")
    # The input closes first, since Windows won't replace a file that is open.
    with ExitStack() as stack:
        out = stack.enter_context(output.opened(options))
        mark, lines, encoding = _open(options, kind, name, not on_terminal, stack)
        pieces = corrected(read(lines), correct)
        try:
            if options.json:
                records = report.whole(pieces) if kind in TYPED else report.each(pieces)
                _write(out, (harmless(r) + "\n" for r in records), "utf-8", "backslashreplace")
            elif on_terminal:
                _write(out, _shown(pieces, kind), sys.stdout.encoding, "backslashreplace")
            else:
                texts = (piece.write(edits) for piece, edits in pieces)
                ending = "" if options.text is None else "\n"
                _write(out, chain([mark], texts, [ending]), encoding, "surrogateescape")
        except FormatError as error:
            raise ValueError(f"{name}, {error}") from error


def _format(options: argparse.Namespace) -> str:
    kind: str = options.format or _format_by_name(options)
    if options.field is not None and kind != "jsonl":
        raise ValueError(f"--field is only for --format jsonl, and this is read as {kind}")
    return kind


def _format_by_name(options: argparse.Namespace) -> str:
    target = None if options.json else options.output
    # Standard input has no name, so the output's stands for it.
    named = options.input if options.input or options.text is not None else target
    found, wanted = format_of(named), format_of(target)
    if options.field is not None:  # NeMo names its JSON Lines .json
        found = "jsonl" if found in ("text", "whisper") else found
        wanted = "jsonl" if wanted == "whisper" else wanted
    elif what := other_than_prose(named):
        advice = "to correct all of it as prose, give --format text"
        raise ValueError(f"{named} is {what}, which correcting would damage: {advice}")
    if "text" not in (found, wanted) and found != wanted:
        raise ValueError(f"{target} would hold {found}: formats are not converted")
    return found


def _open(
    options: argparse.Namespace, kind: str, name: object, bar: bool, stack: ExitStack
) -> tuple[str, Iterator[str], str]:
    """The input's byte order mark, its lines, and the encoding that writes them as they were."""
    if options.text is not None:
        return "", io.StringIO(options.text, newline=""), options.encoding
    if options.input is None and sys.stdin is None:
        raise ValueError("standard input is closed: give a text, or -i FILE")
    file = stack.enter_context(options.input.open("rb")) if options.input else sys.stdin.buffer
    encoding = exact_encoding(cast(io.BufferedReader, file), options.encoding)
    # whisper.cpp's tokens may hold parts of characters, so its reader judges the bytes.
    lines = stream_lines(file, name, encoding, strict=kind != "whisper")
    if bar and sys.stderr and sys.stderr.isatty() and not file.isatty():
        size = os.fstat(file.fileno()).st_size
        lines = stack.enter_context(closing(with_bar(lines, encoding, size)))
    first = next(lines, "")
    if not first and not options.input:
        output.refuse_emptying(options.output)
    mark = "\ufeff" if first.startswith("\ufeff") else ""
    return mark, chain(filter(None, [first.removeprefix(mark)]), lines), encoding


def _shown(pieces: Corrected, kind: str) -> Iterator[str]:
    if kind in TYPED and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb":
        texts = (difference(text, result(text, edits)) for text, edits in written(pieces))
    else:
        texts = (harmless(piece.write(edits)) for piece, edits in pieces)
    last = ""
    for shown in texts:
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


def _file(name: str) -> Path | None:
    return None if name == "-" else Path(name)


def _encoding(name: str) -> str:
    try:
        "a".encode(name)
    except LookupError as error:
        raise argparse.ArgumentTypeError(f"{name!r} is no text encoding") from error
    return name
