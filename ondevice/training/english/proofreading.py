"""Find the wrong real words that the writers of unedited text left in it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from math import log

import numpy as np
from numpy.typing import NDArray

from ondevice.arrays import Arrays
from ondevice.core.english import ALWAYS_CAPITAL, Lexicon, Proposer
from ondevice.training.english.abbreviations import short_forms
from ondevice.training.english.corpus import Corpus
from ondevice.training.english.word_ngrams import add_ngrams

# What unedited text counts for in the n-grams that judge it. To tell which words are mixed up, they
# must know its idiom. To mend those, they must not have learnt its commonest errors.
COUNTING_WEIGHT, MENDING_WEIGHT = 0.3, 0.04
SAMPLED = 40_000  # of a word's uses
# An error is clear if the n-grams favour the other word by so many nats, beyond their frequencies
# and in all.
CLEAR, LEAST_GAIN = 4.0, 5.0
LEAST_ERRORS = 6
# Two words are mixed up if unedited text has so many times the clear errors that edited text has.
LEAST_RATIO = 4.5
LEAST_RECALL = 0.2
NEVER_RIGHT = 0.02  # a contraction's uses in edited text without its apostrophe, to those with
# The log odds of an error from which a word is mended, and from which its sentence is dropped.
SURE, DOUBTFUL = 1.0, -0.5

Rates = dict[tuple[int, int], float]
Places = NDArray[np.uintp]


class Proofreader:
    def __init__(self, tables: Arrays, corpus: Corpus) -> None:
        self._tables, self._corpus = tables, corpus
        self._halves = np.repeat(np.arange(len(corpus.weights)) % 2 == 1, np.diff(corpus.bounds))
        self._lexicon = Lexicon(tables)
        numbers = corpus.numbers(self._lexicon.words)
        self._words = numbers.astype(np.uint32)[corpus.tokens]
        self._unedited = np.repeat(corpus.unedited, np.diff(corpus.bounds))
        # Sorted by word, then by kind of text: edited first.
        keys = 2 * self._words + self._unedited
        self._order = np.argsort(keys, kind="stable").astype(np.uintp)
        self._ends = np.cumsum([0, *np.bincount(keys, minlength=2 * len(self._lexicon.words))])

    @cached_property
    def _judges(self) -> list[Proposer]:
        return self._new_judges(COUNTING_WEIGHT)

    @cached_property
    def _unigrams(self) -> NDArray[np.float64]:
        return self._judges[0].unigrams

    def error_rates(self, pairs: Iterable[tuple[int, int]]) -> Rates:
        """Of the (typed, meant) word numbers that writers mix up: how often the one is typed so."""
        meant_so = set(map(self._lexicon.number, short_forms()))
        meant_so.update(np.flatnonzero(self._lexicon.capitals >= ALWAYS_CAPITAL).tolist())
        pairs = [pair for pair in pairs if pair[0] not in meant_so]
        always = {pair: 1.0 for pair in pairs if self._lacks_its_apostrophe(*pair)}
        wrong = {typed for typed, _ in always}
        rates = {pair: self._error_rate(*pair) for pair in pairs if wrong.isdisjoint(pair)}
        return always | {pair: rate for pair, rate in rates.items() if rate}

    def mend(self, rates: Mapping[tuple[int, int], float]) -> Corpus:
        corpus, words = self._corpus, self._lexicon.words
        judges = self._new_judges(MENDING_WEIGHT)
        types = {word: number for number, word in enumerate(corpus.types)}
        tokens, best = corpus.tokens.copy(), np.full(len(corpus.tokens), DOUBTFUL, np.float32)
        for (typed, meant), rate in rates.items():
            places = self._places(typed, True)
            odds = self._gains(places, meant, judges) + log(rate)
            better = odds > best[places]
            tokens[places[better]], best[places[better]] = types[words[meant]], odds[better]
        doubted = np.logical_or.reduceat((best > DOUBTFUL) & (best < SURE), corpus.bounds[:-1])
        return replace(corpus, tokens=tokens).select(~doubted)

    def _lacks_its_apostrophe(self, typed: int, meant: int) -> bool:
        """As with "whats" and "wont", which the word list has, and edited text hardly ever."""
        if self._lexicon.words[meant].replace("'", "") != self._lexicon.words[typed]:
            return False
        (edited, unedited), (right_edited, right_unedited) = (
            [len(self._places(word, kind)) + 1 for kind in (False, True)] for word in (typed, meant)
        )
        is_rare = edited < NEVER_RIGHT * right_edited and unedited > LEAST_ERRORS
        return is_rare and unedited / right_unedited > LEAST_RATIO * edited / right_edited

    def _error_rate(self, typed: int, meant: int) -> float:
        """Count the clear errors, take off the false alarms, and allow for the unclear ones."""
        uses, right = self._places(typed, True), self._places(meant, True)
        if min(len(uses), len(right)) < LEAST_ERRORS:
            return 0
        prior = self._unigrams[meant] - self._unigrams[typed]
        least = max(prior + CLEAR, LEAST_GAIN)
        found = self._gains(_sample(uses), meant) > least
        if found.sum() < LEAST_ERRORS:
            return 0
        edited = self._gains(_sample(self._places(typed, False)), meant) > least
        chance = len(found) * (edited.sum() + 1) / (len(edited) + 1)
        if found.sum() < LEAST_RATIO * chance:
            return 0
        recall = max(np.mean(-self._gains(_sample(right), typed) > least), LEAST_RECALL)
        errors = min((found.sum() - chance) / len(found) / recall, 1) * len(uses)
        return float(errors / (errors + len(right)))

    def _new_judges(self, weight: float) -> list[Proposer]:
        """N-grams know their own text too well, so each half is judged by those of the other."""
        corpus = self._corpus
        weights = corpus.weights * np.where(corpus.unedited, weight, 1).astype(np.float32)
        halves = (replace(corpus, weights=weights).half(1 - half) for half in (0, 1))
        return [Proposer(add_ngrams(self._tables, half)) for half in halves]

    def _gains(
        self, places: Places, other: int, judges: Sequence[Proposer] = ()
    ) -> NDArray[np.float64]:
        gains, halves = np.empty(len(places)), self._halves[places]
        for half, judge in enumerate(judges or self._judges):
            gains[halves == half] = judge.gains(self._words, places[halves == half], other)
        return gains

    def _places(self, word: int, unedited: bool) -> Places:
        key = 2 * word + unedited
        return self._order[self._ends[key] : self._ends[key + 1]]


def _sample(places: Places) -> Places:
    return places[:: 1 + len(places) // SAMPLED]
