"""NIST's CTM: each line is `recording channel start duration word [confidence [type speaker]]`.

CTM has no utterances of its own: one ends at a pause of a second, after 1,000 words, or where the
recording, channel or speaker changes. So a file whose channels are interleaved gives its words
little context, unless it is sorted first. Comments (`;;`) and alternatives (`<ALT_BEGIN>` to
`<ALT_END>`) stay.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, pairwise

from ondevice import Edit
from ondevice.formats.confidences import least_first, scores
from ondevice.formats.piece import FormatError, Piece, verbatim
from ondevice.formats.speech import Speech
from ondevice.formats.timed_words import Timed, pauses, regroup, share

# CTM doesn't mark utterances, so a pause of this many seconds ends one.
LONG_PAUSE = 1.0
MAX_WORDS = 1000

_START, _DURATION, _WORD, _CONFIDENCE, _TYPE, _SPEAKER = range(2, 8)
_NUMBER = re.compile(r"[-+]?(?:\d{1,12}\.?\d*|\.\d+)(?:[eE][-+]?\d\d?)?")


@dataclass
class _Row:
    number: int
    line: str
    fields: list[str]
    below: list[str] = field(default_factory=list)  # empty lines and comments

    @property
    def start(self) -> float:
        return float(self.fields[_START])

    @property
    def end(self) -> float:
        return self.start + float(self.fields[_DURATION])

    @property
    def voice(self) -> tuple[str, ...]:
        return *self.fields[:_START], *self.fields[_SPEAKER : _SPEAKER + 1]

    @property
    def confidence(self) -> float | None:
        written = "".join(self.fields[_CONFIDENCE:_TYPE])
        return float(written) if _NUMBER.fullmatch(written) else None


def read(lines: Iterable[str]) -> Iterator[Piece]:
    rows: list[_Row] = []
    alternatives: list[int] = []  # the lines of the <ALT_BEGIN>s that are open
    for number, line in enumerate(lines, 1):
        fields = line.split()
        if not fields or fields[0].startswith(";;"):
            if rows:
                rows[-1].below.append(line)
            else:
                yield verbatim(number, line)
            continue
        word = "".join(fields[_WORD:_CONFIDENCE]).upper()
        if word == "<ALT_BEGIN>":
            alternatives.append(number)
        row = None if alternatives else _parse(number, line, fields)
        if word == "<ALT_END>":
            del alternatives[-1:]
        if rows and not (row and _continues(rows[-1], row) and len(rows) < MAX_WORDS):
            yield _utterance(rows)
            rows = []
        if row:
            rows.append(row)
        else:
            yield verbatim(number, line)
    if alternatives:
        raise FormatError(alternatives[-1], "<ALT_BEGIN> has no <ALT_END>")
    if rows:
        yield _utterance(rows)


def _parse(number: int, line: str, fields: list[str]) -> _Row:
    if len(fields) <= _WORD:
        columns = "recording, channel, start, duration and word"
        raise FormatError(number, f"expected {columns}, found {len(fields)} column(s)")
    for name, written in zip(("start", "duration"), fields[_START:_WORD], strict=True):
        if not _NUMBER.fullmatch(written):
            raise FormatError(number, f"the {name} {written[:40]!r} is not seconds, like 1.25")
    return _Row(number, line, fields)


def _continues(last: _Row, row: _Row) -> bool:
    return row.voice == last.voice and last.start <= row.start < last.end + LONG_PAUSE


def _utterance(rows: Sequence[_Row]) -> Piece:
    words = [row.fields[_WORD] for row in rows]
    written = " ".join(words)
    starts = accumulate((len(word) + 1 for word in words), initial=0)
    spans = [(start, following - 1) for start, following in pairwise(starts)]
    timed = (Timed(span, row.start, row.end) for span, row in zip(spans, rows, strict=True))
    speech = Speech(written, pauses=lambda: pauses(written, timed))

    def write(edits: Sequence[Edit]) -> str:
        lines = []
        for old, new in regroup(written, speech.changes(edits), spans):
            group = rows[old.start : old.stop]
            lines += [group[0].line] if new is None else _lines(group, new)
            lines += (line for row in group for line in row.below)
        # Only the last line of a file has no end, and splitting it puts lines above it.
        ending = _ending(rows[0].line) or "\n"
        *above, last = lines or [""]
        text = "".join(line if _ending(line) else line + ending for line in above) + last
        return text if _ending([rows[-1].line, *rows[-1].below][-1]) else text.rstrip("\r\n")

    heard = speech.scores(scores(spans, [row.confidence for row in rows]))
    return Piece(rows[0].number, speech.text, write, speech.allows, rows[0].voice, scores=heard)


def _lines(rows: Sequence[_Row], words: Sequence[str]) -> list[str]:
    if len(rows) == len(words):
        return [_fill(row.line, {_WORD: word}) for row, word in zip(rows, words, strict=True)]
    if not words:
        return []
    decimals = (time.partition(".")[2] for row in rows for time in row.fields[_START:_WORD])
    places = max(2, *map(len, decimals))
    start, end = rows[0].start, max(row.end for row in rows)
    times = pairwise([start, *share(start, end, words, places), end])
    model = min(rows, key=lambda row: least_first(row.confidence)).line
    return [
        _fill(model, {_START: f"{a:.{places}f}", _DURATION: f"{b - a:.{places}f}", _WORD: word})
        for word, (a, b) in zip(words, times, strict=True)
    ]


def _fill(line: str, fields: dict[int, str]) -> str:
    parts = re.split(r"(\S+)", line)
    for column, value in fields.items():
        parts[2 * column + 1] = value
    return "".join(parts)


def _ending(line: str) -> str:
    return line[len(line.rstrip("\r\n")) :]
