"""The edits of a file, as lines of JSON.

A text or a document gives one result, whose offsets count the file's code points, markup included.
A transcript gives a line for each cue or utterance, with `line`, `original`, `text` and `edits`.
`line` is where it starts in the input. `original` is what the corrector read: the spoken words,
with spaces or a Chinese comma for line breaks and noises. The edits count its code points.
"""

import json
from collections.abc import Iterator
from dataclasses import asdict

from ondevice import Edit
from ondevice.formats.context import Corrected, moved, written
from ondevice.results import result


def each(pieces: Corrected) -> Iterator[str]:
    """A record for each cue or utterance that has words."""
    for piece, edits in pieces:
        if piece.text.strip():
            fields = {"line": piece.line, "original": piece.text}
            yield json.dumps(fields | asdict(result(piece.text, edits)), ensure_ascii=False)


def whole(pieces: Corrected) -> Iterator[str]:
    """One `Result` for all of a plain text or a document."""
    texts: list[str] = []
    made: list[Edit] = []
    start = 0
    for text, edits in written(pieces):
        texts.append(text)
        made += (moved(edit, start) for edit in edits)
        start += len(text)
    yield json.dumps(asdict(result("".join(texts), made)), ensure_ascii=False)
