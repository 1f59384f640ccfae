"""All the tables of a bundle: built anew around a word list, or the built-in ones extended."""

from collections.abc import Callable
from functools import cache
from itertools import chain

import numpy as np

from ondevice.arrays import Arrays
from ondevice.core.english import INFORMAL, PRODUCIBLE, ErrorModel, Lexicon
from ondevice.core.tables import STEP
from ondevice.training.bundles import built_in_tables
from ondevice.training.english import lexicon_tables, word_choice
from ondevice.training.english.abbreviations import abbreviated
from ondevice.training.english.confusions import (
    confusion_tables,
    possible_confusions,
    worth_checking,
)
from ondevice.training.english.corpus import Corpus, is_unedited
from ondevice.training.english.folder import EnglishFolder, is_word
from ondevice.training.english.mishearing_tables import mistakes, spoken
from ondevice.training.english.proofreading import Proofreader
from ondevice.training.english.rare_words import rare_table
from ondevice.training.folder import Pair, is_held_out
from ondevice.training.packing import quantise, word_cells
from ondevice.training.word_classes import class_tables

# A word of the user's text becomes one of theirs once it is seen this often.
OWN_SIGHTINGS = 2
OWN_LISTING = 30  # as common as an everyday word, in the word list and in English at large
MOST_OWN_WORDS = 50_000


def error_test(data: EnglishFolder) -> Callable[[str], bool]:
    """Tells the misspellings that a text's own writers made."""
    if data.word_list:
        lists = [*data.misspellings, data.run_together]
        return word_choice.known_errors(data.word_list, lists).__contains__
    lexicon = Lexicon(built_in_tables("en"))
    return cache(lambda word: bool(word not in lexicon.numbers and lexicon.recorded_fix(word)))


def misspellings(data: EnglishFolder, lexicon: Lexicon) -> list[list[Pair]]:
    """The folder's lists, or else the common misspellings among those that the lexicon records."""
    if data.misspellings:
        return data.misspellings
    words = [word for word in lexicon_tables.web_frequencies() if word not in lexicon.numbers]
    return [[(typed, meant) for typed in words if (meant := lexicon.recorded_fix(typed))]]


def read_text(data: EnglishFolder) -> tuple[Corpus, Arrays]:
    """The corpus, and all tables but its n-grams and the word context."""
    files = [[line for line in lines if not is_held_out(line)] for lines in data.texts()]
    if not data.word_list:
        corpus = Corpus.count(files, error_test(data))
        return corpus, with_safeguards(data, _extend(built_in_tables("en"), corpus))
    files = [[*lines, *abbreviated(lines)] if is_unedited(lines) else lines for lines in files]
    corpus = Corpus.count(files, error_test(data))
    return _proofread(data, corpus, _new_tables(data, corpus))


def _new_tables(data: EnglishFolder, corpus: Corpus) -> Arrays:
    web = lexicon_tables.web_frequencies()
    words, prior = lexicon_tables.choose_words(corpus, data.word_list, web)
    arrays = lexicon_tables.lexicon_tables(
        words, corpus, data.word_list, web, data.misspellings, data.run_together
    )
    rare = {name: table for name, table in built_in_tables("en").items() if name == "lexicon.rare"}
    return with_safeguards(
        data, rare | arrays | {"ngrams.unigrams": quantise(-np.log(prior), STEP)}
    )


def _proofread(data: EnglishFolder, corpus: Corpus, arrays: Arrays) -> tuple[Corpus, Arrays]:
    """The corpus without its writers' wrong real words, and the confusions that those show."""
    lexicon = Lexicon(arrays)
    costs = possible_confusions(lexicon, ErrorModel(arrays))
    heard = ((spoken(a).split(), spoken(b).split()) for a, b in data.transcripts)
    recorded = chain(*data.misspellings, *(mistakes(*pair) for pair in heard))
    reader = Proofreader(arrays, corpus)
    rates = reader.error_rates(worth_checking(costs, recorded, lexicon))
    # A common error vouches for itself, so more of it shows once most is mended.
    corpus = Proofreader(arrays, reader.mend(rates)).mend(rates)
    return corpus, arrays | confusion_tables(costs, rates, len(lexicon.words))


def with_safeguards(data: EnglishFolder, arrays: Arrays) -> Arrays:
    """With the classes of words, and the rare words if the folder has a dictionary."""
    return arrays | class_tables("en") | rare_table(data, Lexicon(arrays))


def _extend(base: Arrays, corpus: Corpus) -> Arrays:
    """New words go after the old, so that every stored word number still holds."""
    lexicon = Lexicon(base)
    seen = [
        word
        for word, count in zip(corpus.types, corpus.counts, strict=True)
        if count >= OWN_SIGHTINGS
    ]
    seen = [word for word in seen if is_word(word)]
    own = [
        word
        for word, listed in zip(seen, lexicon.frequencies(seen)[:, 0], strict=True)
        if listed < INFORMAL
    ]
    new = [word for word in own if word not in lexicon.numbers][:MOST_OWN_WORDS]
    capitals = dict(zip(corpus.types, corpus.capitals.tolist(), strict=True))
    added = lexicon_tables.word_columns(
        new, [PRODUCIBLE] * len(new), [capitals[word] for word in new]
    )
    added |= {
        "ngrams.unigrams": np.full(len(new), 255, np.uint8),
        "ngrams.backoffs": np.zeros(len(new), np.uint8),
    }
    arrays = base | {name: np.concatenate([base[name], more]) for name, more in added.items()}
    words = lexicon.words + new
    prior = np.bincount(corpus.numbers(words), corpus.frequencies, len(words)) + np.exp(
        -STEP * arrays["ngrams.unigrams"]
    )
    return arrays | {
        "own.listed": word_cells(dict.fromkeys(own, OWN_LISTING), np.uint32),
        "own.unigrams": quantise(-np.log(prior / prior.sum()), STEP),
    }
