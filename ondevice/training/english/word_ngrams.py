"""Count a corpus's bigrams and trigrams, over the words of a lexicon."""

import numpy as np

from ondevice.arrays import Arrays
from ondevice.core.tables import STEP, unpack_strings
from ondevice.training.english.corpus import Corpus
from ondevice.training.ngram_counts import count_ngrams

MOST_NGRAMS = (730_000, 1_230_000)  # about 3.6 MB of bigrams and 3.0 MB of trigrams


def add_ngrams(arrays: Arrays, corpus: Corpus) -> Arrays:
    name = "own" if "own.unigrams" in arrays else "ngrams"
    prior = np.exp(-STEP * arrays[f"{name}.unigrams"])
    words = corpus.numbers(unpack_strings(arrays["lexicon.words"]))[corpus.tokens]
    return arrays | count_ngrams(
        words, corpus.tokens == 0, corpus.token_weights(), prior / prior.sum(), MOST_NGRAMS, name
    )
