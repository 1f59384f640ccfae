"""Find the spoken words in a stretch of transcript, and carry their edits back to it.

These are not speech, so a typo stays in them:

- a speaker label that opens a line, such as `JOHN:`, `Speaker 2:` or `[SPEAKER_00]:`; it is up to
  three capitalised words or four Chinese characters, and a colon
- square brackets, as in `[noise]` and `【音乐】`
- except in JSON Lines, other brackets and recognisers' marks, such as `<unk>`, `{NOISE}`,
  `(laughs)`, `%HESITATION`, `!SIL` and `sil`

No edit crosses a cue, a line of a cue, a segment or an utterance. A change of speaker ends the
context.

Chinese is read without any spaces between its words or characters, and they stay where they were.
Only an entry in Latin letters joins the words that it replaces.
"""

import html
from collections.abc import Callable, Iterable, Set
from functools import cache

import regex

from ondevice import Edit
from ondevice.formats.changes import Changes
from ondevice.formats.reading import Part, Reading

_NAME = r"\p{Lu}[\w.'’-]{0,24}"
LABEL = rf"""(?: {_NAME}(?:,?[ ](?:{_NAME}|\d+)){{0,2}}(?:[ ]\([^()]{{1,40}}\))?
    | \[[^\[\]]{{1,40}}\] | (?i:speaker|spk)[ _]?\w{{1,8}} ) :(?!\S)
    | \p{{Han}}{{1,4}}[ ]?[A-Z\d]{{0,2}}[：:]"""
NOISE = r"\[[^\[\]]{1,200}\](?!\() | 【[^【】]{1,200}】"
NOT_SPEECH = rf"""{NOISE} | <[^\s<>][^<>]{{0,200}}> | \{{[^{{}}]{{1,200}}\}}
    | \([^()]{{1,200}}\) | （[^（）]{{1,200}}）
    | (?<!\S)(?:[%!]\p{{L}}+ | \+\+\w+\+\+ | -\w+- | sil | SIL | spn | SPN | @)(?!\S)"""
_WORD_SPACE = r"(?<=\p{Han})[ ](?=\p{Han})"
_HAN = regex.compile(r"\p{Han}")
_NOT_HAN = regex.compile(r"\P{Han}")
# If fewer of a file's segments begin with a space, those are slips, and say nothing of the rest.
_SPACED_SHARE = 0.125


def gap_after(text: str) -> str:
    """A break that the corrector reads on across, and joins no words over."""
    # Chinese transcripts break where a comma would stand, and it is corrected better with one.
    return "，" if _HAN.match(text.rstrip()[-1:]) else "  "


def markup(**kinds: str) -> regex.Pattern[str]:
    """A format's pattern for all that is not plain words. Earlier kinds win.

    hidden: read as nothing, and may stand inside an edit.
    entity: an HTML character reference.
    gap: read as a break that no edit crosses.
    turn: a new speaker with no name, and so a new sentence.
    speaker: a label; at the start, it names the speaker, and elsewhere it is a turn.
    """
    groups = (f"(?P<{kind}>{pattern})" for kind, pattern in kinds.items())
    return regex.compile("|".join([*groups, f"(?P<hidden>{_WORD_SPACE})"]), regex.VERBOSE)


RECOGNISED = markup(speaker=rf"^\s*(?:{LABEL})", gap=NOT_SPEECH)


class Speech(Reading):
    """`text` is what is spoken in `written`. No edit joins words where `pauses` says."""

    def __init__(
        self,
        written: str,
        pattern: regex.Pattern[str] = RECOGNISED,
        pauses: Callable[[], Set[int]] = frozenset,
    ) -> None:
        self.speaker = ""
        self._written, self._pauses = written, cache(pauses)
        parts, done = [], 0
        for match in pattern.finditer(written):
            parts.append(Part(done, match.start(), written[done : match.start()]))
            done, text = match.end(), ""
            if match.lastgroup == "entity":
                text = html.unescape(match[0])
            elif match.lastgroup == "gap":
                text = gap_after("".join(part.text for part in parts[-3:]))
            elif match.lastgroup == "speaker" and not (
                self.speaker or any(part.text.strip() for part in parts)
            ):
                self.speaker = match[0].strip()
            elif match.lastgroup != "hidden":
                text = "\n"
            parts.append(Part(*match.span(), text, match.lastgroup == "entity" and len(text) == 1))
        super().__init__([*parts, Part(done, len(written), written[done:])])

    def allows(self, edit: Edit) -> bool:
        if not super().allows(edit):
            return False
        if not (_leaves_chinese(edit) or any(map(str.isspace, edit.original))):
            return True
        first = () if edit.original[0].isspace() else self.places[edit.start] or ()
        return self._pauses().isdisjoint(self.changes([edit]).keys() - first)

    def changes(self, edits: Iterable[Edit]) -> Changes:
        changes: dict[int, str] = {}
        for edit in edits:
            changes |= self._as_one(edit) if _leaves_chinese(edit) else super().changes([edit])
        return changes

    def _as_one(self, edit: Edit) -> Changes:
        """The replacement stands whole at the start, and the spaces inside the original go."""
        places = list(filter(None, self.places[edit.start : edit.end]))
        spaces = regex.finditer(
            _WORD_SPACE, self._written, pos=places[0].start, endpos=places[-1].stop
        )
        gone = [*(at for place in places for at in place), *(space.start() for space in spaces)]
        return dict.fromkeys(gone, "") | {places[0].start: edit.replacement}


def _leaves_chinese(edit: Edit) -> bool:
    """Characters can be shared out among the old words, but a word in Latin letters can't."""
    return bool(_HAN.search(edit.original) and _NOT_HAN.search(edit.replacement))


class Seams:
    """Tells, of a file's segments in turn, which go on with the word before them.

    Whisper writes a word's space before it, and whisper.cpp may cut a segment at any token.
    """

    def __init__(self) -> None:
        self._seen = self._spaced = 0

    def continues(self, written: str) -> bool:
        if not written or _HAN.match(written):  # Chinese has no spaces to tell by
            return False
        spaced = written.startswith(" ")
        usual = self._spaced > 0 and self._spaced >= _SPACED_SHARE * self._seen
        self._seen, self._spaced = self._seen + 1, self._spaced + spaced
        return usual and not spaced
