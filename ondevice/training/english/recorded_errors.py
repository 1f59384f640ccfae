"""Real misspellings for the rankers to learn from, planted in held-out text.

Tables that know a misspelling by heart would flatter it, so the rankers are fitted beside tables
that were made without these. One that people made again is still known, as it would be in use.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import chain
from random import Random

from rapidfuzz.distance import OSA

from ondevice.arrays import Arrays
from ondevice.core.tables import unpack_strings
from ondevice.training.english.folder import EnglishFolder
from ondevice.training.english.lexicon_tables import misspelling_table
from ondevice.training.folder import Pair

MOST_OF_A_LIST = 3000
_WORD = re.compile(r"(?<![\w'’-])[a-z']+(?![\w'’-])", re.IGNORECASE | re.ASCII)


def held_out_misspellings(data: EnglishFolder) -> list[list[Pair]]:
    """Of each list. None, unless the tables are made from this folder's lists."""
    lists = data.misspellings if data.word_list else []
    return [Random(0).sample(pairs, min(len(pairs), MOST_OF_A_LIST)) for pairs in lists]


def without_held_out(data: EnglishFolder, tables: Arrays) -> Arrays:
    rest = Counter(chain(*data.misspellings)) - Counter(chain(*held_out_misspellings(data)))
    if not (data.word_list and rest):
        return tables
    words = unpack_strings(tables["lexicon.words"])
    return tables | misspelling_table(words, data.word_list, [*rest.elements(), *data.run_together])


def planted(misspellings: Sequence[Pair], lines: Sequence[str], rng: Random) -> list[Pair]:
    """Each in a line that has its word, if there is one."""
    places = defaultdict(list)
    for word in chain.from_iterable(map(_WORD.finditer, lines)):
        places[word[0].lower()].append(word)
    pairs = []
    for typed, meant in misspellings:
        is_unfinished = meant[:-1].startswith(typed) and len(meant) - len(typed) > 1
        if places[meant] and OSA.distance(typed, meant) <= len(meant) / 2 and not is_unfinished:
            word = rng.choice(places[meant])
            line, cased = word.string, typed.capitalize() if word[0].istitle() else typed
            pairs.append((line[: word.start()] + cased + line[word.end() :], line))
    return pairs
