"""The JSON of Whisper and its ports, Vosk and sherpa-onnx.

Segments are corrected, and the other copies of their text follow.

The segments are the list named `segments`, `transcription` or `chunks`, or the file itself if it is
a list. With no segments, the top-level `text` is corrected, or else each of Vosk's `alternatives`
by itself. A file may hold several results, one after another, and Vosk's `partial` ones stay as
they are. Where each segment is a single word, none are merged.

After an edit:

- The top-level `text`, `words`, `word_segments`, Vosk's `result`, and NeMo's `word` and
  `timestamps_word` get the same edit, except where they already differed from the segment.
- `tokens` with times, WhisperX's `chars` and NeMo's `segment` are respelt in their places, and may
  become empty. A respelt token's `id` becomes -1.
- The `tokens` without times of a changed segment or word become `[]`: they spell the old text, and
  only the recogniser can make them again.
- All else stays, with the file's layout and escapes.

whisper.cpp may cut a segment inside a word, as with `-ml 1` and without `-sow`. So where a file's
segments or cues begin with a space, one that doesn't is read as the rest of the word before it, and
that word is never changed. Older releases cut the bytes of a character between two tokens. Those
bytes come back as they were unless their character changes. A character that is cut between two
segments is an error.
"""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property, partial
from itertools import accumulate

from ondevice import Edit
from ondevice.files import ENCODING_ADVICE, UNDECODED
from ondevice.formats import copies
from ondevice.formats.changes import Changes
from ondevice.formats.confidences import Score
from ondevice.formats.json_nodes import Node, Patch, line_breaks, parse
from ondevice.formats.locate import locate
from ondevice.formats.piece import FormatError, Piece
from ondevice.formats.speech import Seams, Speech
from ondevice.formats.token_lists import stale
from ondevice.results import splice

# As Whisper, whisper.cpp and Transformers name the list.
_SEGMENTS = ("segments", "transcription", "chunks")


def read(lines: Iterable[str]) -> Iterator[Piece]:
    source = "".join(lines)
    if UNDECODED.search(source):
        _check_bytes(source)
    roots = parse(source)
    if manifest := next((r for r in roots if r.member(str, "audio_filepath", "pred_text")), None):
        advice = "name the field to correct, as in --field pred_text"
        raise _error(manifest, f"this is a NeMo manifest, in JSON Lines: {advice}")
    yield from pieces(roots, 1)


def is_nested(root: Node) -> bool:
    """Whether its text is in a list of segments or alternatives."""
    listed = root.member(list, *_SEGMENTS, "alternatives")
    return bool(listed and listed.value and all(s.member(str, "text") for s in listed.items))


def pieces(roots: Sequence[Node], line: int) -> Iterator[Piece]:
    """Of the values that make up one source, which starts on this line."""
    source, done = roots[0].source, 0
    transcripts = [transcript for root in roots for transcript in _transcripts(root)]
    for transcript in transcripts:
        seams = Seams()
        for at, segment in enumerate(transcript.segments):
            line, done = line + line_breaks(source[done : segment.start]), segment.start
            text = transcript.texts[at]
            speech = Speech(text, pauses=partial(transcript.pauses, at))
            speaker = repr(segment.value.get("speaker", speech.speaker))
            note, thread = partial(transcript.note, speech), (transcript, speaker)
            scores, continues = speech.scores(transcript.scores(at)), seams.continues(text)
            yield Piece(line, speech.text, note, speech.allows, thread, continues, scores=scores)

    # The whole text usually comes first, so nothing can be written until now.
    def write(edits: Sequence[Edit]) -> str:
        return splice(source, sorted(patch for t in transcripts for patch in t.patches()))

    yield Piece(line, "", write)


class _Transcript:
    """Segments that follow one another, and the object that may repeat them all."""

    def __init__(self, segments: Sequence[Node], whole: Node | None = None) -> None:
        self.segments, self._whole = segments, whole
        self.texts: list[str] = []
        for segment in segments:
            if not (text := segment.member(str, "text")):
                raise _error(segment, 'a segment has no "text" string')
            self.texts.append(text.value)
        self._joined = " ".join(self.texts)
        self._starts = list(accumulate((len(text) + 1 for text in self.texts), initial=0))
        self._made: list[Changes] = []

    def pauses(self, at: int) -> set[int]:
        text, start = self.texts[at], self._starts[at]
        shared = {offset for offset in range(len(text)) if start + offset in self._whole_pauses}
        return shared | copies.pauses(self.segments[at], text)

    @cached_property
    def _whole_pauses(self) -> set[int]:
        return copies.pauses(self._whole, self._joined) if self._whole else set()

    def scores(self, at: int) -> list[Score]:
        return copies.scores(self.segments[at], self.texts[at]) or self._whole_scores[at]

    @cached_property
    def _whole_scores(self) -> list[list[Score]]:
        shared: list[list[Score]] = [[] for _ in self.segments]
        for score in copies.scores(self._whole, self._joined) if self._whole else ():
            at = bisect_right(self._starts, score.start) - 1
            shared[at].append(score.moved(-self._starts[at]))
        return shared

    def note(self, speech: Speech, edits: Sequence[Edit]) -> str:
        self._made.append(speech.changes(edits))
        return ""

    def patches(self) -> Iterator[Patch]:
        joined: dict[int, str] = {}
        for at, changes in enumerate(self._made):
            if changes:
                yield self.segments[at].members["text"].change(changes)
                yield from stale(self.segments[at])
                yield from copies.patches(self.segments[at], self.texts[at], changes)
                joined |= {self._starts[at] + offset: new for offset, new in changes.items()}
        if joined and self._whole:
            yield from copies.patches(self._whole, self._joined, joined)
            if text := self._whole.member(str, "text"):
                yield text.change(_carried(self.texts, self._made, text.value))


def _transcripts(root: Node) -> Iterator[_Transcript]:
    if isinstance(root.value, list):
        results = [item for item in root.items if not item.member(str, "partial")]
        if any(map(is_nested, results)):
            yield from (transcript for result in results for transcript in _results(result))
        else:
            yield _Transcript(results)
    elif not root.member(str, "partial"):  # Vosk's partial results are only drafts
        yield from _results(root)


def _results(root: Node) -> Iterator[_Transcript]:
    listed = root.member(list, *_SEGMENTS)
    if listed and listed.value:
        yield _Transcript(listed.items, root)
        return
    alternatives = root.member(list, "alternatives")
    if root.member(str, "text"):
        yield _Transcript([root])
    elif not (listed or alternatives):
        lacks = 'it has no "segments", "alternatives" or "text"'
        raise _error(root, f"not a transcript of Whisper, Vosk or sherpa-onnx: {lacks}")
    elif alternatives:
        yield from (_Transcript([alternative]) for alternative in alternatives.items)


def _carried(texts: Sequence[str], made: Sequence[Changes], whole: str) -> Changes:
    """The changes to each text, at its place in the whole."""
    carried: dict[int, str] = {}
    for text, changes, span in zip(texts, made, locate(texts, whole), strict=True):
        if span:
            shift = span[0] - (len(text) - len(text.lstrip()))
            carried |= {
                at + shift: new for at, new in changes.items() if at + shift in range(*span)
            }
    return carried


def _check_bytes(source: str) -> None:
    """whisper.cpp may cut a character between two tokens. No other bytes may be undecoded."""
    segments: list[Node] = []
    with suppress(FormatError):  # another encoding can break the JSON too
        listed = (root.member(list, "transcription") for root in parse(source))
        segments = [segment for found in listed if found for segment in found.items]
    tokens = filter(None, (segment.member(list, "tokens") for segment in segments))
    rest = splice(source, [t.replace(UNDECODED.sub("?", t.written)) for t in tokens])
    if not (byte := UNDECODED.search(rest)):
        return
    problem = f"not text in this encoding: {ENCODING_ADVICE}"
    texts = "".join(text.value for s in segments if (text := s.member(str, "text")))
    if UNDECODED.search(texts):
        with suppress(UnicodeError):
            texts.encode("utf-8", "surrogateescape").decode()
            problem = "whisper.cpp cut a character between two segments: run it with -sow"
    raise FormatError(1 + line_breaks(source[: byte.start()]), problem)


def _error(node: Node, problem: str) -> FormatError:
    return FormatError(1 + line_breaks(node.source[: node.start]), problem)
