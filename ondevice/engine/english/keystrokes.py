"""What the English word at a cursor may become, by the n-grams and the error model."""

from bisect import bisect_left
from collections.abc import Sequence
from functools import cached_property

import numpy as np
import regex
from numpy.typing import NDArray

from ondevice.engine import completions, markup
from ondevice.engine.apply import Change, Choice
from ondevice.engine.english import restore, segment
from ondevice.engine.english.candidates import LONGEST_SPAN
from ondevice.engine.english.entries import MOST_WORDS as PHRASE_WORDS
from ondevice.engine.english.lexicon import INFORMAL, UNKNOWN, Flag
from ondevice.engine.english.propose import Proposer
from ondevice.engine.english.segment import MAX_WORD
from ondevice.engine.ngrams import PLAUSIBLE_LIFT
from ondevice.engine.ragged import split

MOST_WORDS = 3000  # the commonest completions are the only ones that are scored
SLIP_NATS = 2.0  # the error model's costs take it as given that a slip was made
LETTER_NATS = 2.5  # of a word that the n-grams don't know
PHRASE_CHANCE = 0.3  # that one of the user's phrases goes on, once it is begun
_SHOUTING = regex.compile(r"(?r)\b\p{Lu}{2,} \p{Lu}{2,} $")
_PART = r"[\p{L}\p{M}\p{N}--\p{Han}]"
_HEAD = regex.compile(rf"(?rV1)(?:{_PART}+['’]?)*")
_CHUNK = regex.compile(rf"(?rV1){_PART}(?:{_PART}|[-.'’+#&/])*")
_SPELLABLE = regex.compile(r"[A-Za-z0-9'’]+")
_TAIL = regex.compile(rf"(?V1)(?:['’]?{_PART}+)*")


class EnglishKeystrokes:
    def __init__(self, proposer: Proposer) -> None:
        self._proposer, self._lexicon = proposer, proposer.lexicon

    def are_valid(self, texts: Sequence[str]) -> list[bool]:
        keys = list(map(segment.keys, texts))
        listed = self._lexicon.facts([key for words in keys for key in words])[:, 0]
        return [bool(values.all()) for values in split(listed, map(len, keys))]

    def word_at(self, text: str, cursor: int, lists: tuple[frozenset[str], ...]) -> range | None:
        """Empty before a new word, and None where no word may be offered."""
        head = _HEAD.match(text, max(cursor - 2 * MAX_WORD, 0), cursor)
        tail = _TAIL.match(text, cursor, cursor + 2 * MAX_WORD)
        chunk = _CHUNK.match(text, max(cursor - 2 * MAX_WORD, 0), cursor)
        assert head and tail
        # One of the user's words is completed whole, whatever it holds: Coca-Cola, Müller, Node.js.
        if chunk and lists and not _SPELLABLE.fullmatch(typed := text[chunk.start() : tail.end()]):
            before = markup.recent(text[: chunk.start()])
            if completions.complete(typed, lists) or _rest_of_phrases(before, typed, lists):
                return range(chunk.start(), tail.end())
        start, end = head.start(), tail.end() if head[0] or tail[0][:1].isalpha() else cursor
        if start == end and text[start - 1 : start].strip():
            return None
        before, word = markup.recent(text[:start]), text[start:end].rstrip("'’") or "a"
        span = len(before), len(before) + len(word)
        tokens = segment.tokens(before + word + text[end : end + markup.BEFORE_LENGTH])
        whole = any(token[:2] == span and token.key not in segment.MARKS for token in tokens)
        return range(start, end) if whole else None

    def choices(
        self, text: str, word: range, lists: tuple[frozenset[str], ...], limit: int
    ) -> list[Choice]:
        lexicon, typed = self._lexicon, text[word.start : word.stop]
        key, before = typed.lower().replace("’", "'"), markup.recent(text[: word.start])
        *_, sentence = segment.sentences(before + " a")
        context = [-1, *(lexicon.number(token.key) for token in sentence[:-1])][-2:]

        numbers = self._completions(key)
        slips = []
        if (
            key[-1:].isalpha()
            and _SPELLABLE.fullmatch(key)
            and lexicon.facts([key])[0, 0] < INFORMAL
        ):
            slips = self._proposer.source.for_word(key).options
        table = self._proposer.source.pack(slips).table
        rows = np.full((len(numbers) + len(slips) + 1, 2 + LONGEST_SPAN), -1)
        rows[:, :2], rows[:, 2] = context, UNKNOWN
        rows[: len(numbers), 2], rows[len(numbers) : -1, 2:] = numbers, table[:, 2:]
        scores = self._proposer.ngrams.score(rows if slips else rows[:, :3], PLAUSIBLE_LIFT)[0].sum(
            1
        )
        scores[len(numbers) :] -= np.append(table[:, 0] + SLIP_NATS, LETTER_NATS * len(key))
        chances = np.exp(scores)

        cased = any(map(str.isupper, before[sentence[0].start :] + typed))
        opens = len(sentence) == 2 and (not before.strip() or not before.islower())
        like = typed or ("AA" if _SHOUTING.search(before) else "A" if opens else "a")
        apostrophe = restore.usual_apostrophe(before)
        own = completions.complete(key, lists) if key else []
        spelt = {entry.casefold(): restore.write_own(entry, like, opens) for entry in own}
        found = dict.fromkeys(spelt.values(), completions.own_chance(lists))
        found |= dict.fromkeys(_rest_of_phrases(before, typed, lists), PHRASE_CHANCE)
        found = {_unwritten(entry, text, word.stop): chance for entry, chance in found.items()}
        total = (chances.sum() if key else 1) + sum(found.values())
        for row in np.argsort(-chances[:-1], kind="stable")[: 2 * limit + 1].tolist():
            listed = row < len(numbers)
            words = [lexicon.words[numbers[row]]] if listed else slips[row - len(numbers)].words
            written = spelt.get(" ".join(words)) or restore.write(
                words, like, cased, apostrophe, lexicon
            )
            found[written] = found.get(written, 0) + float(chances[row])
        return [
            Choice(round(float(chance / total), 4), Change(word.start, word.stop, written))
            for written, chance in sorted(found.items(), key=lambda item: -item[1])
        ]

    def _completions(self, prefix: str) -> NDArray[np.intp]:
        words, numbers = self._alphabetical
        found = numbers[bisect_left(words, prefix) : bisect_left(words, prefix + "~")]
        return np.sort(found)[:MOST_WORDS] if prefix else self._commonest

    @cached_property
    def _commonest(self) -> NDArray[np.intp]:
        return np.sort(self._alphabetical[1])[:MOST_WORDS].copy()

    @cached_property
    def _alphabetical(self) -> tuple[list[str], NDArray[np.intp]]:
        words = self._lexicon.words
        producible = np.flatnonzero(self._lexicon.flags & Flag.PRODUCIBLE.value).tolist()
        numbers = sorted(producible, key=words.__getitem__)
        return [words[number] for number in numbers], np.array(numbers, np.int32)


def _rest_of_phrases(before: str, typed: str, lists: tuple[frozenset[str], ...]) -> list[str]:
    """The entries that began before the word at the cursor, from that word on."""
    words = before.split()[1 - PHRASE_WORDS :] if before.endswith(" ") else []
    return [
        entry.split(" ", count)[-1]
        for count in range(1, len(words) + 1)
        for entry in completions.complete(" ".join([*words[-count:], typed]), lists)
    ]


def _unwritten(entry: str, text: str, end: int) -> str:
    """The entry's first word alone, if the text has the rest already."""
    first, space, rest = entry.partition(" ")
    return first if text[end : end + 1 + len(rest)].lower() == space + rest.lower() else entry
