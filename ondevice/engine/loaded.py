"""One language, loaded: its corrections, its pulls to the user's words, and its suggestions."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import compress
from typing import Protocol

from ondevice.engine import markup, rejections
from ondevice.engine.apply import Choice
from ondevice.engine.pipeline import Options, Pipeline
from ondevice.engine.results import Edit

LEAST_SUGGESTED_PULL = 0.05
# Characters before the cursor in which an edit is still of the word that is being typed.
RECENT = 2


class Keystrokes(Protocol):
    def are_valid(self, texts: Sequence[str]) -> list[bool]:
        """Whether each is right in some context."""

    def word_at(
        self, text: str, cursor: int, lists: tuple[frozenset[str], ...]
    ) -> range | None: ...

    def choices(
        self, text: str, word: range, lists: tuple[frozenset[str], ...], limit: int
    ) -> list[Choice]:
        """Best first."""


@dataclass(frozen=True)
class Loaded:
    usual: Pipeline
    own: Pipeline
    keystrokes: Keystrokes

    def edits(
        self, texts: Sequence[str], options: Options, least: float | None
    ) -> list[list[Edit]]:
        """Where a pull to one of the user's words meets another edit, the pull wins."""
        found = self.usual.edits(texts, options, least)
        if options.words:
            found = list(map(_overrule, found, self.own.edits(texts, options, least)))
        return self._place(found, texts, markup.recent(options.before))

    def suggestions(self, text: str, cursor: int, options: Options, limit: int) -> list[Edit]:
        word = self.keystrokes.word_at(text, cursor, options.words)
        if word is None:
            return []
        typed = [text[word.start : word.stop] + " "]  # the word is finished, and its phrase isn't
        options = replace(options, before=markup.recent(text[: word.start]), partial=True)
        [made] = self.edits(typed, options, None)
        [pulls] = self.own.edits(typed, options, LEAST_SUGGESTED_PULL) if options.words else [[]]
        found = [
            Edit(*change[:2], text[change.start : change.end], change.replacement, chance, False)
            for chance, change in self.keystrokes.choices(text, word, options.words, limit)
        ]
        found += [
            replace(edit, start=edit.start + word.start, end=edit.end + word.start, alternatives=())
            for edit in (*made, *(replace(pull, automatic=False) for pull in pulls))
            if len(word) - edit.end < RECENT
        ]
        best: dict[tuple[int, int, str], Edit] = {}
        for edit in sorted(found, key=lambda edit: (not edit.automatic, -edit.confidence)):
            if edit.replacement != edit.original:
                best.setdefault((edit.start, edit.end, edit.replacement), edit)
        return self._place([list(best.values())[:limit]], [text], "")[0]

    def _place(
        self, found: list[list[Edit]], texts: Sequence[str], before: str
    ) -> list[list[Edit]]:
        """Give their neighbours to the edits of valid words."""
        originals = list({edit.original for edits in found for edit in edits if edit.original})
        valid = set(compress(originals, self.keystrokes.are_valid(originals)))
        for edits, text in zip(found, texts, strict=True):
            whole, shift = rejections.after(before, text)
            for index, edit in enumerate(edits):
                if edit.original in valid:
                    beside = rejections.neighbours(whole, edit.start + shift, edit.end + shift)
                    others = tuple(replace(other, neighbours=beside) for other in edit.alternatives)
                    edits[index] = replace(edit, neighbours=beside, alternatives=others)
        return found


def _overrule(usual: list[Edit], pulls: list[Edit]) -> list[Edit]:
    taken = {at for pull in pulls for at in range(pull.start, pull.end)}
    return pulls + [edit for edit in usual if taken.isdisjoint(range(edit.start, edit.end))]
