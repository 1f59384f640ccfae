"""JSON Lines: each line is an object, one of whose fields is corrected.

A `null` field is skipped, and a missing one is an error. A record's timed words and tokens follow
`pred_text` if it has one, and otherwise `text`; its own `tokens` without times stay. Without
another `--field`, a record that has segments or alternatives is read as whisper.py reads a result.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial

from ondevice import Edit
from ondevice.formats import copies, whisper
from ondevice.formats.json_nodes import Node, parse
from ondevice.formats.piece import FormatError, Piece, verbatim
from ondevice.formats.speech import LABEL, NOISE, Speech, markup
from ondevice.results import splice

FIELD = "text"

# A field may be typed text, so its tags, code and parentheses are for the corrector to judge.
_MARKUP = markup(speaker=rf"(?m:^)(?:{LABEL})", gap=NOISE)


def read(lines: Iterable[str], field: str = FIELD) -> Iterator[Piece]:
    for number, line in enumerate(lines, 1):
        record = _parse(number, line) if line.strip() else None
        if not record:
            yield verbatim(number, line)
        elif field == FIELD and whisper.is_nested(record):
            yield from whisper.pieces([record], number)
        else:
            yield _field(number, record, field)


def _parse(number: int, line: str) -> Node:
    opening = line.strip()
    values = parse(line, number) if opening.startswith("{") and opening != "{" else []
    if len(values) != 1:
        problem = f"in JSON Lines, each line is one JSON object; found {opening[:40]!r}"
        if opening == "{" or opening.startswith("["):
            problem += ": read a whole JSON document with --format whisper and no --field"
        raise FormatError(number, problem)
    return values[0]


def _field(number: int, record: Node, field: str) -> Piece:
    if field not in record.members:
        names = ", ".join(map(repr, record.members))[:200] or "none"
        raise FormatError(number, f"no field {field!r}: give --field one of its fields ({names})")
    node = record.members[field]
    if node.value is None:
        return verbatim(number, record.source)
    if not isinstance(node.value, str):
        raise FormatError(number, f"the field {field!r} is not a string")
    # The record's words and tokens are of what was heard. In NeMo's, "text" is the reference.
    heard = field == ("pred_text" if "pred_text" in record.members else FIELD)
    pauses = partial(copies.pauses, record, node.value) if heard else frozenset
    speech = Speech(node.value, _MARKUP, pauses)

    def write(edits: Sequence[Edit]) -> str:
        changes = speech.changes(edits)
        others = copies.patches(record, node.value, changes) if heard and changes else ()
        return splice(record.source, sorted([node.change(changes), *others]))

    scores = speech.scores(copies.scores(record, node.value) if heard else [])
    return Piece(number, speech.text, write, speech.allows, scores=scores)
