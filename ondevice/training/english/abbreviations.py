"""Chat's short forms, which text has too seldom for a model to learn what stands beside them."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random

from ondevice.files import read_pairs

ABBREVIATIONS = Path(__file__).with_name("abbreviations.tsv")
# Of a word's uses in a file, and then at most so many of them.
SHARE, MOST_USES = 0.05, 200
_WORD = re.compile(r"[a-z']+")


def short_forms() -> list[str]:
    return [short for _, short in read_pairs(ABBREVIATIONS)]


def abbreviated(lines: Sequence[str]) -> Iterator[str]:
    """Copies of some of the lines, each with one word cut short."""
    rng, forms, uses = Random(0), defaultdict(list), defaultdict(list)
    for word, short in read_pairs(ABBREVIATIONS):
        forms[word].append(short)
    for line in lines:
        for found in _WORD.finditer(line.lower() if line.isascii() else ""):
            if found[0] in forms:
                uses[found[0]].append((line, *found.span()))
    for word, places in uses.items():
        for line, start, end in rng.sample(places, min(round(SHARE * len(places)), MOST_USES)):
            yield line[:start] + rng.choice(forms[word]) + line[end:]
