"""The errors of a pair's source, as the changes that would turn it into its target."""

from collections.abc import Sequence

from rapidfuzz.distance import Hamming, Levenshtein

from ondevice.evaluation.english import _WORD
from ondevice.formats.locate import lower_case
from ondevice.records import Change, Token
from ondevice.results import splice
from ondevice.training.english.alignment import align


class AnswerKey:
    """In English, case and punctuation are no errors, as in the measures."""

    def __init__(self, language: str, source: str, target: str) -> None:
        self._source, self._english = source, language == "en"
        if self._english:
            words = [Token(*m.span(), m[0], True) for m in _WORD.finditer(_folded(source))]
            self.errors = word_changes(words, self._read(target), 0)
        else:
            self.errors = _character_changes(source, target)

    def touched(self, change: Change) -> list[Change]:
        return [e for e in self.errors if e.start < change.end and change.start < e.end]

    def mended(self, change: Change) -> list[Change]:
        """The errors that a change puts right, if it does nothing else."""
        # Either of two like characters may be the one to go, so an error may lie next to it.
        near = [[e] for e in self.errors if e.start <= change.end and change.start <= e.end]
        if near:
            made = self._read(splice(self._source, [change]))
            for errors in filter(None, [self.touched(change), *near]):
                if self._read(splice(self._source, errors)) == made:
                    return errors
        return []

    def _read(self, text: str) -> Sequence[str]:
        return _WORD.findall(_folded(text)) if self._english else text


def word_changes(words: Sequence[Token], meant: Sequence[str], start: int) -> list[Change]:
    """What turns `words`, which stand from `start` on, into `meant`."""
    changes, done, end = [], 0, start
    for piece in align([word.key for word in words], meant):
        written = " ".join(piece.meant)
        if piece.typed:
            start, done = words[done].start, done + len(piece.typed)
            end = words[done - 1].end
            if piece.typed != piece.meant:
                changes.append(Change(start, end, written))
        else:
            changes.append(Change(end, end, f" {written} "))
    return changes


def _character_changes(source: str, target: str) -> list[Change]:
    operations = (Hamming if len(source) == len(target) else Levenshtein).editops(source, target)
    return [
        Change(place, place + (tag != "insert"), "" if tag == "delete" else target[origin])
        for tag, place, origin in operations
    ]


def _folded(text: str) -> str:
    return lower_case(text).replace("’", "'")
