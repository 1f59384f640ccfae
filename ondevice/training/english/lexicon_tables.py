"""Build the lexicon and the error model from text, word lists and misspellings."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from itertools import chain
from math import log10
from pathlib import Path
from random import Random

import numpy as np
import wordfreq
from anyascii import anyascii
from numpy.typing import NDArray

from ondevice.arrays import Arrays, pack_strings
from ondevice.core import segment
from ondevice.core.english import (
    INFORMAL,
    OFFENSIVE,
    PRODUCIBLE,
    REGIONAL,
    are_variants,
    signature,
    sound_key,
)
from ondevice.core.tables import ZIPF_STEP
from ondevice.files import read_lines
from ondevice.training.english import keyboard
from ondevice.training.english.confusions import COMMON_WORDS, confusion_tables
from ondevice.training.english.corpus import Corpus
from ondevice.training.english.error_rules import fit_rules
from ondevice.training.english.folder import Entry, is_word
from ondevice.training.english.respelling import Respeller
from ondevice.training.folder import Pair
from ondevice.training.packing import quantise, word_cells

INFORMAL_WORDS = Path(__file__).with_name("informal_words.txt")
LISTED_STEP = 4  # of the word list's frequencies, in one of the table's
MAX_WORDS = 65_000  # numbers are stored in 16 bits
# A word on no list is produced only if the text has it this often.
UNLISTED_SIGHTINGS = 12
# The share of the unigram model that comes from English at large.
WEB_SHARE = 0.25
WEB_ZIPF, FOREIGN_ZIPF = 1.2, 3.7
FOREIGN_LANGUAGES = [
    "ca",
    "cs",
    "da",
    "de",
    "es",
    "fi",
    "fil",
    "fr",
    "hu",
    "id",
    "it",
    "nb",
    "nl",
    "pl",
    "pt",
    "ro",
    "sv",
    "tr",
    "vi",
]
THUMB_PAIRS, WORDS_BY_EAR = 30_000, 40_000


@cache
def web_frequencies() -> dict[str, float]:
    return {
        w: f for w, f in wordfreq.get_frequency_dict("en").items() if w.isascii() and is_word(w)
    }


def choose_words(
    corpus: Corpus, listed: Mapping[str, Entry], web: Mapping[str, float]
) -> tuple[list[str], NDArray[np.float64]]:
    """The numbered words, and the probability of each."""
    own: dict[str, float] = dict(zip(corpus.types, corpus.frequencies.tolist(), strict=True))
    seen = dict(zip(corpus.types, corpus.counts.tolist(), strict=True))

    def probability(word: str) -> float:
        return (1 - WEB_SHARE) * own.get(word, 0) + WEB_SHARE * web.get(word, 0) + 1e-9

    pool = {word for word, count in seen.items() if count >= UNLISTED_SIGHTINGS and is_word(word)}
    words = sorted(pool.union(listed), key=lambda word: (-probability(word), word))
    words = [*segment.MARKS, "", *words][:MAX_WORDS]
    prior = np.array([probability(word) for word in words])
    prior[words.index("")] = max(1 - prior.sum(), 1e-3)
    return words, prior / prior.sum()


def lexicon_tables(
    words: Sequence[str],
    corpus: Corpus,
    listed: Mapping[str, Entry],
    web: Mapping[str, float],
    misspellings: Sequence[Sequence[Pair]],
    run_together: Sequence[Pair],
) -> Arrays:
    """With no confusions yet."""
    capitals = dict(zip(corpus.types, corpus.capitals.tolist(), strict=True))
    informal = dict.fromkeys(filter(None, read_lines(INFORMAL_WORDS)), INFORMAL)

    def flags(word: str) -> int:
        entry = listed.get(word)
        if entry is None:
            return PRODUCIBLE * (is_word(word) and len(word) > 3)
        return PRODUCIBLE * (not entry.offensive) | REGIONAL * entry.regional

    def listing(entry: Entry) -> int:
        return (
            OFFENSIVE if entry.offensive else min(1 + entry.frequency // LISTED_STEP, INFORMAL - 1)
        )

    return {
        **word_columns(
            words,
            [flags(word) for word in words],
            [capitals.get(word, word in listed and listed[word].capitalised) for word in words],
        ),
        "lexicon.listed": word_cells(
            informal | {w: listing(entry) for w, entry in listed.items()}, np.uint16
        ),
        "lexicon.web": word_cells(_zipf_steps(web, WEB_ZIPF), np.uint16),
        "lexicon.foreign": word_cells(_zipf_steps(_foreign_frequencies(), FOREIGN_ZIPF), np.uint16),
        **misspelling_table(words, listed, chain(*misspellings, run_together)),
        **fit_rules([*misspellings, _thumb_pairs(corpus), _pairs_by_ear(corpus, words)]),
        **confusion_tables({}, {}, 0),
    }


def misspelling_table(
    words: Sequence[str], listed: Mapping[str, Entry], pairs: Iterable[Pair]
) -> Arrays:
    """What each misspelling was most often meant as, unless that is several words."""
    numbers = {word: number for number, word in enumerate(words)}
    fixes: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for typed, meant in pairs:
        if " " in meant or (
            meant in numbers and not (typed in listed and are_variants(typed, meant))
        ):
            fixes[typed][meant] += 1
    commonest = {
        typed: min(meant, key=lambda word: (-meant[word], numbers.get(word, 0)))
        for typed, meant in fixes.items()
    }
    usual = {typed: numbers[meant] for typed, meant in commonest.items() if meant in numbers}
    return {"lexicon.misspellings": word_cells(usual, np.uint32)}


def word_columns(words: Sequence[str], flags: Sequence[int], capitals: Sequence[float]) -> Arrays:
    """The arrays that have an item for each word."""
    sounds = [sound_key(word) for word in words]
    return {
        "lexicon.words": pack_strings(words),
        "lexicon.flags": np.array(flags, np.uint8),
        "lexicon.capitals": quantise(capitals, 1 / 255),
        "lexicon.signatures": np.array([signature(word) for word in words], np.uint32),
        "lexicon.sounds": pack_strings(sounds),
        "lexicon.sound_signatures": np.array([signature(sound) for sound in sounds], np.uint32),
    }


def _zipf_steps(frequencies: Mapping[str, float], least: float) -> dict[str, int]:
    zipfs = ((word, 9 + log10(frequency)) for word, frequency in frequencies.items())
    return {word: min(round(zipf / ZIPF_STEP), 63) for word, zipf in zipfs if zipf >= least}


def _foreign_frequencies() -> dict[str, float]:
    """Each word's highest frequency in another language, as typed without accents."""
    highest: dict[str, float] = {}
    for language in FOREIGN_LANGUAGES:
        for word, frequency in wordfreq.get_frequency_dict(language, "small").items():
            if 9 + log10(frequency) >= FOREIGN_ZIPF and (bare := anyascii(word)).isalpha():
                highest[bare] = max(frequency, highest.get(bare, 0))
    return highest


def _thumb_pairs(corpus: Corpus) -> list[Pair]:
    rng = Random(0)
    words = rng.choices(corpus.types, np.sqrt(corpus.frequencies).tolist(), k=THUMB_PAIRS)
    return [(keyboard.slip(word, rng), word) for word in words if is_word(word)]


def _pairs_by_ear(corpus: Corpus, words: Sequence[str]) -> list[Pair]:
    rng, common = Random(0), words[:COMMON_WORDS]
    weights = np.bincount(corpus.numbers(words), corpus.frequencies, len(words))[: len(common)]
    respeller = Respeller(common)
    drawn = rng.choices(common, np.sqrt(weights).tolist(), k=WORDS_BY_EAR)
    return [(typed, word) for word in drawn if (typed := respeller.respell(word, rng)) != word]
