"""All the tables of a Chinese bundle, and the corpora that they and the networks are made from."""

import numpy as np
from numpy.typing import NDArray

from ondevice.arrays import Arrays
from ondevice.core.chinese import FIRST_CHARACTER, PAD, START, Alphabet
from ondevice.core.tables import STEP
from ondevice.models.character_graph import GRAPHS
from ondevice.training.chinese.confusions import confusion_tables
from ondevice.training.chinese.corpus import Corpus
from ondevice.training.chinese.folder import ChineseFolder
from ondevice.training.chinese.word_tables import word_tables
from ondevice.training.folder import is_held_out
from ondevice.training.ngram_counts import count_ngrams
from ondevice.training.packing import quantise
from ondevice.training.word_classes import class_tables

MOST_NGRAMS = (620_000, 950_000, 1_200_000)  # with the student, they just fit 20 MB


def read_text(data: ChineseFolder, alphabet: Alphabet) -> Corpus:
    """The text files, and the right sides of the pairs as one more."""
    files = [[line for line in lines if not is_held_out(line)] for lines in data.lines()]
    files.append([target for pairs in data.pairs(held_out=False) for _, target in pairs])
    corpus = Corpus.read([zip(lines, lines, strict=True) for lines in files], alphabet)
    if not len(corpus.weights):
        raise ValueError(f"{data.path} holds no sentence in simplified Chinese")
    return corpus


def graph_edges(data: ChineseFolder, alphabet: Alphabet) -> NDArray[np.intp]:
    """[edges, 3]: the index in GRAPHS, and the two tokens, the lower first."""
    edges = np.array(
        [
            (index, *sorted(alphabet.numbers.get(end.strip(), PAD) for end in edge))
            for index, graph in enumerate(data.graphs)
            for edge in graph
        ]
    )
    return np.unique(edges[edges[:, 1] >= FIRST_CHARACTER], axis=0)


def character_tables(data: ChineseFolder, letters: Arrays, text: Corpus, pairs: Corpus) -> Arrays:
    """`letters`, which is the alphabet's, with all else but what `add_ngrams` counts."""
    alphabet = Alphabet(letters)
    counts = np.bincount(text.meant, text.token_weights(), len(alphabet.tokens))
    frequencies = (counts + text.weights.mean()) / (counts + text.weights.mean()).sum()
    edges = graph_edges(data, alphabet)
    shapes = edges[edges[:, 0] == GRAPHS.index("shape"), 1:]
    return (
        letters
        | word_tables(alphabet)
        | class_tables("zh")
        | confusion_tables(alphabet, frequencies, pairs, shapes)
        | {"ngrams.unigrams": quantise(-np.log(frequencies), STEP)}
    )


def add_ngrams(arrays: Arrays, text: Corpus) -> Arrays:
    prior = np.exp(-STEP * arrays["ngrams.unigrams"])
    return arrays | count_ngrams(
        text.meant,
        text.meant == START,
        text.token_weights(),
        prior / prior.sum(),
        MOST_NGRAMS,
        "ngrams",
    )
