r"""SRT and WebVTT.

Styling, voices, inner timestamps and ruby text stay, as in `<i>`, `{\an8}`, `<v Ann>`,
`<00:01.200>` and `<rt>`. So do WebVTT's header, its cue names, and its `NOTE`, `STYLE` and `REGION`
blocks. A merged word takes the first one's place, so tags and times between its parts come to stand
after it.

A replacement with a brace, a backslash or `--` is not made. SRT has no escapes, so neither is one
that would be a tag there.
"""

import html
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain, groupby, pairwise

from ondevice import Edit
from ondevice.formats.changes import changed
from ondevice.formats.piece import FormatError, Piece, verbatim
from ondevice.formats.speech import LABEL, NOT_SPEECH, Seams, Speech, markup
from ondevice.formats.timed_words import Timed, pauses

_TIME = r"(?:\d+:)?\d\d?:\d\d?(?:[.,:]\d+)?"
_TIMES = re.compile(rf"\s*{_TIME}\s*-->\s*{_TIME}(?!\S)")
_MEANT_AS_TIMES = re.compile(r"\s*\d+:\d+[:.,]\S{0,20}\s*[-–—]+\s?>")
_STAMP = re.compile(rf"<({_TIME})>")
_TAG = re.compile(r"<[^<>]*>|\{[^{}]*\}")
# whisper.cpp puts its guess of the speaker straight before a segment's text.
_DIARISED = re.compile(r"^(?:\(speaker [\d?]\)|<v Speaker[\d?]>)")
_SIGNATURE = re.compile(r"WEBVTT(?!\S)")
# Streamed WebVTT repeats its header.
_NO_CUE = re.compile(r"(?:WEBVTT|NOTE|STYLE|REGION)(?!\S)")

_STYLE = r"""(?i: <rt\b[^<>]*>[^<>]* | </?(?:[bcisu]|font|span|lang|ruby)\b[^<>]*> | </(?:v|rt)>
    | <\d[\d:.]+> | \{\\[^{}]*\} | \{/?[biu]\} )"""
_LINE_START = r"(?<=(?:^|[\r\n])(?:<[^<>]{1,80}>|\{[^{}]{1,80}\}|[\h–—-]|>>|&gt;){0,12})"
_MARKUP = markup(
    hidden=_STYLE,
    speaker=rf"""<v[.\s][^<>]*> | ^\(speaker[ ][\d?]\)
        | (?=[\p{{L}}\[]){_LINE_START}(?:{LABEL})""",
    turn=rf"(?=[–—>&-]){_LINE_START}(?:[–—-]|>>|&gt;&gt;)",
    # A word hyphenated over two lines keeps its break, so that it isn't read as two words.
    gap=rf"{NOT_SPEECH} | (?<!\p{{L}}-\r?)(?:\r\n?|\n) | \\[Nnh] | <br\s*/?>",
    entity=r"&\#?\w{1,32};",
)
# What would turn into markup, or could leave the empty line that ends a cue.
_UNSAFE = re.compile(r"[{}\\]|--|^\s*$")
_UNSAFE_IN_SRT = re.compile(rf"{_UNSAFE.pattern}|[<>]|&#?\w+;")


def read_srt(lines: Iterable[str]) -> Iterator[Piece]:
    return _read(lines, vtt=False)


def read_vtt(lines: Iterable[str]) -> Iterator[Piece]:
    return _read(lines, vtt=True)


def _read(lines: Iterable[str], vtt: bool) -> Iterator[Piece]:
    speaker, times, seams = "", "", Seams()
    for spoken, group in groupby(_classify(lines, vtt), key=lambda row: row[2]):
        rows = list(group)
        number, written = rows[0][0], "".join(line for _, line, _ in rows)
        if spoken:
            speech = Speech(written.rstrip(), _MARKUP, partial(_pauses, written, times))
            speaker = speech.speaker or speaker
            cue = _cue(number, written, speech, speaker, vtt)
            yield replace(cue, continues=seams.continues(_DIARISED.sub("", written)))
        else:
            times = next((line for _, line, _ in reversed(rows) if _TIMES.match(line)), times)
            yield verbatim(number, written)


def _pauses(written: str, times: str) -> set[int]:
    """By the timestamps inside a cue. `times` is the line that says when it starts."""
    stamps = list(_STAMP.finditer(written))
    bare = _TAG.sub(lambda tag: " " * len(tag[0]), written)
    # Automatic captions repeat the last cue on a line above the new words.
    first = max(bare.rfind(end, 0, stamps[0].start()) for end in "\r\n") + 1 if stamps else 0
    edges = pairwise([first, *(stamp.end() for stamp in stamps), len(bare)])
    clocks = [times.partition("-->")[0], *(stamp[1] for stamp in stamps)]
    words: list[Timed] = []
    for (start, end), clock in zip(edges, clocks, strict=True):
        if (said := bare[start:end]).strip():
            span = end - len(said.lstrip()), start + len(said.rstrip())
            words.append(Timed(span, _seconds(clock), None))
        elif words and words[-1].end is None:  # a time with no word ends the one before it
            words[-1] = words[-1]._replace(end=_seconds(clock))
    return pauses(bare, words)


def _seconds(clock: str) -> float:
    """Of `1:02:03.5`, `02:03,5`, or `1:02:03:500` as some editors write it."""
    fields = re.sub(r",|(?<=:\d\d:\d\d):", ".", clock).split(":")
    return sum(float(field) * 60.0**power for power, field in enumerate(reversed(fields)))


def _classify(lines: Iterable[str], vtt: bool) -> Iterator[tuple[int, str, bool]]:
    """Each line's number, the line, and whether it is the text of a cue."""
    example = f"00:00:01{'.' if vtt else ','}000 --> 00:00:02{'.' if vtt else ','}500"
    in_cue, in_comment, opens_block = False, False, True
    for number, (line, following) in enumerate(pairwise(chain(lines, [""])), 1):
        text, spoken = line.strip(), False
        if vtt and number == 1 and not _SIGNATURE.match(line):
            raise FormatError(1, "a WebVTT file starts with WEBVTT")
        if not text:
            # A line of spaces does not end a cue, and automatic captions rely on that.
            in_cue, in_comment = in_cue and bool(line.strip("\r\n")), False
        elif _TIMES.match(line):
            in_cue, in_comment = True, False
        elif in_comment or (vtt and opens_block and _NO_CUE.match(line)):
            in_cue, in_comment = False, True
        elif _MEANT_AS_TIMES.match(line):
            raise FormatError(number, f"a cue's times should look like {example}")
        elif (text.isdigit() or (vtt and opens_block)) and "-->" in following:
            in_cue = False  # the next cue's number or name
        elif in_cue:
            spoken = True
        elif not (opens_block and text.isdigit() and following.strip()):
            raise FormatError(number, _stray(text, opens_block, example))
        opens_block = not text
        yield number, line, spoken


def _stray(text: str, opens_block: bool, example: str) -> str:
    if text.isdigit():
        return f"the cue {text[:20]} has no times on its next line"
    cause = ", as an empty line ends a cue" if opens_block else ""
    return f"expected a cue's times, like {example}{cause}; found {text[:40]!r}"


def _cue(number: int, written: str, speech: Speech, speaker: str, vtt: bool) -> Piece:
    def escaped(text: str) -> str:
        return html.escape(text, quote=False) if vtt else text  # SRT has no escapes

    def write(edits: Sequence[Edit]) -> str:
        return changed(written, {at: escaped(new) for at, new in speech.changes(edits).items()})

    def allows(edit: Edit) -> bool:
        return speech.allows(edit) and not (_UNSAFE if vtt else _UNSAFE_IN_SRT).search(
            edit.replacement
        )

    return Piece(number, speech.text, write, allows, thread=speaker)
