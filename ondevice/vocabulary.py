"""The user's own words, the corrections that they undid, and the words that they block or keep."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from ondevice import core
from ondevice.arguments import require, require_short, strings
from ondevice.results import Edit


class Vocabulary:
    """Words and phrases that are never corrected away, and that near misses are corrected to.

    It holds up to 100,000 entries, and is safe to share between threads.

    Aliases, rejections and blocked words count towards that limit. A new entry or alias is indexed
    by itself, but to remove an entry or change its capitals indexes its part of the list again.

    A listed word is kept in any case, across a line break, and as a possessive, a plural or another
    regular form. The longer the list, the nearer a miss must be. An entry is written in its own
    capitals, but text in capitals stays so. Case alone is changed only for an entry that is no
    common word: "kubernetes" becomes "Kubernetes", and "bill" doesn't become "Bill". A word that is
    nearly always a name counts as one, so a listed Turkey also capitalises the bird. `suggest`
    completes a listed email address too, and its first word is never corrected away.

    Right text that resembles an entry stays, with these exceptions:

    - Typed, a common word one slip from the entry gives way where its context is clearly against
      it.
    - Heard, a known word or name gives way if it sounds the same and the context agrees, or if it
      is short and the recogniser was unsure. Beside Jim, "I spoke to gym" changes, and "the gym is
      closed" doesn't. A fluent phrase gives way only if the context is against it.
    - Heard, a Chinese word gives way to a name where the context asks for one. A likely Chinese
      name gives way if it has the same sounds, in any tones, or if the recogniser was unsure.

    An unknown word that is two or more edits away, with other consonants, stays if it was typed. If
    it was heard, it stays where it shares a long ending with the entry, as drugs of one family do.
    A garble that is nearer to another long word always stays, as "pravastatn" does beside
    lovastatin. So do ordinary words and counts beside an entry with digits, such as "one password",
    "5 g" and "GPT four times".
    """

    def __init__(self, words: Iterable[str] = ()) -> None:
        self._core = core.Vocabulary(strings("words", words, core.MAX_WORDS))

    def add(self, word: str, *, aliases: Iterable[str] = ()) -> None:
        """List a word or phrase, and lift any block of it. It takes these capitals.

        It replaces each of `aliases` wherever that is whole words, in any case, and keeps those
        that it had. An alias that is empty, or is another entry's, raises `ValueError`.

        An alias matches with a space or a hyphen between its words. It is left alone inside an
        address, code or a longer entry, and in Chinese where it would cut a known word. `suggest`
        offers the entry from the first letters of a one-word alias, and makes it `automatic` once
        the alias is whole. In speech an alias gives a sound too: with "shiv on", near misses of
        that become Siobhan.
        """
        require("word", word, str)
        self._core.add(word, strings("aliases", aliases, core.MAX_WORDS))

    def aliases(self, word: str) -> list[str]:
        """Those of a listed word, in any capitals."""
        require("word", word, str)
        return self._core.aliases(word)

    def block(self, word: str) -> None:
        """Never suggest a word or phrase, in any capitals, and never correct to it.

        That holds for its possessive, for one word of a split, for the entry of an alias, and for a
        phrase or Chinese word that an edit would complete. Other forms, such as its plural, need
        blocks of their own. The next best correction is made only if it is sure enough by itself,
        so the typo usually stays. The word is not changed where the user types it.
        """
        require("word", word, str)
        self._core.block(word)

    def learn(self, text: str) -> None:
        """Count the words and word pairs of a text that the user kept, such as a sent message.

        A word that was kept three times is suggested and left alone. Numbers, addresses and code
        are skipped.

        A common word, or a Chinese character, is left alone only beside the neighbours that it was
        kept with, so "form" can still become "from". After a pair was kept three times, `suggest`
        offers its second word after its first. Nothing is corrected to a word because it was
        learnt.

        Only words, pairs and counts are stored, in alphabetical order and without times. The pairs
        of only a few texts can still be chained together. Past 20,000 words or 40,000 pairs, the
        rarest quarter is forgotten.
        """
        require("text", text, str)
        require_short([text])
        self._core.learn(text)

    def remove(self, word: str) -> None:
        """Forget a word in any capitals: its entry, aliases, counts, rejections and block."""
        require("word", word, str)
        self._core.remove(word)

    def reject(self, edit: Edit) -> None:
        """Stop automatic edits of `edit.original`: beside `edit.neighbours`, or else anywhere.

        It holds in any case. A neighbour that is missing, as at the end of a text that is still
        being typed, matches any. `suggest` may still offer the fix.
        """
        require("edit", edit, Edit)
        self._core.reject(edit.original, edit.neighbours or None)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Make this vocabulary's changes in the file, and keep those of other programs.

        The file is written whole or not at all, and one that `load` would refuse is not replaced.

        Where two programs gave one alias to different entries, the later save holds. What both
        learnt is added up, and no text is counted twice. Only the file's owner can read it, unless
        it was already open to a group and to nobody else. A read-only file is refused. A save holds
        a lock on `.NAME.lock` beside the file, and on Unix removes that afterwards.
        """
        self._core.save(Path(path))

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> "Vocabulary":
        """Raises `ValueError` if the file is damaged, or from a newer release."""
        vocabulary = cls()
        vocabulary._core = core.Vocabulary.load(Path(path))
        return vocabulary

    def __iter__(self) -> Iterator[str]:
        return iter(self._core.words())

    def __len__(self) -> int:
        return len(self._core)

    def __contains__(self, word: object) -> bool:
        return isinstance(word, str) and word in self._core

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (), self._core.to_state()

    def __setstate__(self, state: list[str]) -> None:
        self._core = core.Vocabulary.from_state(state)
