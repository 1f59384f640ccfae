"""What may follow the Chinese characters at a cursor, by the n-grams and the user's words."""

from collections.abc import Sequence

import numpy as np

from ondevice.engine import completions, markup
from ondevice.engine.apply import Change, Choice
from ondevice.engine.chinese.candidates import ORDER, CandidateSource
from ondevice.engine.chinese.lexicon import LONGEST_WORD
from ondevice.engine.chinese.near_misses import LONGEST_ENTRY
from ondevice.engine.chinese.segment import FIRST_CHARACTER, HAN, UNKNOWN, sentences
from ondevice.engine.ngrams import PLAUSIBLE_LIFT


class ChineseKeystrokes:
    def __init__(self, source: CandidateSource) -> None:
        self._source = source

    def are_valid(self, texts: Sequence[str]) -> list[bool]:
        return list(map(self._is_valid, texts))

    def _is_valid(self, text: str) -> bool:
        if len(text) > LONGEST_WORD:
            return False
        row = np.array([self._source.alphabet.numbers.get(c, UNKNOWN) for c in text])
        return len(text) == 1 or bool(self._source.lexicon.zipfs(row, len(text))[0])

    def word_at(self, text: str, cursor: int, lists: tuple[frozenset[str], ...]) -> range | None:
        """The run of characters before the cursor, as far back as a word can reach."""
        start = cursor
        while start > max(cursor - LONGEST_ENTRY, 0) and ord(text[start - 1]) in HAN:
            start -= 1
        return range(start, cursor)

    def choices(
        self, text: str, word: range, lists: tuple[frozenset[str], ...], limit: int
    ) -> list[Choice]:
        alphabet, cursor = self._source.alphabet, word.stop
        before = markup.recent(text[:cursor])[-4 * LONGEST_ENTRY :]
        *_, sentence = [None, *sentences(before + "的", alphabet.numbers)]
        if not sentence or sentence.starts[-1] != len(before):
            return []
        tokens = np.array([-1] * (ORDER - 1) + sentence.numbers[:-1])
        history = tokens[1 - ORDER :].tolist()
        chances = np.exp(self._source.ngrams.following(history, PLAUSIBLE_LIFT))
        chances /= chances.sum()
        # Sorting only those that can be among the best is several times faster.
        characters = chances[FIRST_CHARACTER:]
        best = np.flatnonzero(characters >= np.sort(characters)[-limit:][0])
        likeliest = FIRST_CHARACTER + best[np.argsort(-characters[best], kind="stable")[:limit]]
        found = {}
        if alphabet.is_simplified(sentence):
            found = {Change(cursor, cursor, alphabet.tokens[n]): chances[n] for n in likeliest}

        typed, own = self._source.ngrams.score(tokens[None])[0][0], {}
        for start in word if lists else ():
            # How much likelier the characters are as the start of an entry than as any text.
            odds = completions.own_chance(lists) / np.exp(typed[start - cursor :].sum())
            for entry in completions.complete(text[start:cursor], lists):
                if len(entry) > cursor - start:
                    own[Change(start, cursor, entry)] = odds
        total = 1 + sum(own.values())
        ranked = sorted((found | own).items(), key=lambda item: -item[1])
        return [Choice(round(float(chance / total), 4), change) for change, chance in ranked]
