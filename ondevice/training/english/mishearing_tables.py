"""Count what recognisers hear for what, as a bundle's `heard.*` tables."""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np
from rapidfuzz.distance import Levenshtein

from ondevice.arrays import Arrays, pack_strings
from ondevice.core import segment
from ondevice.core.english import LONGEST_SPAN, Lexicon, Pronouncer
from ondevice.training.english.alignment import align
from ondevice.training.english.transcript_style import is_style
from ondevice.training.folder import Pair

SOUNDED_WORDS = 16_000  # a rarer word is seldom likelier than what was heard
LEAST_LIKENESS = 0.3
MOST_MISTAKES, MOST_RUNS = 24_000, 40_000
LONGEST_STRETCH = 6  # of wrong words; in a longer one, nothing can be lined up
_TOP = np.iinfo(np.uint16).max

Words = Sequence[str]


def mishearing_tables(pairs: Sequence[Pair], lexicon: Lexicon, pronouncer: Pronouncer) -> Arrays:
    """`pairs` are what was heard and what was said, as `spoken` writes them."""
    split = [(heard.split(), said.split()) for heard, said in pairs]
    counts = Counter(mistake for pair in split for mistake in mistakes(*pair))

    def worth(heard: Words, said: Words) -> float:
        """0 for a difference of style, and for words that are too unlike to be a mishearing."""
        if (
            not all(map(lexicon.can_produce, said))
            or not set(heard).isdisjoint(segment.MARKS)
            or is_style(heard, said, lexicon)
        ):
            return 0
        alike = pronouncer.likeness(heard, said)
        return alike * (alike >= LEAST_LIKENESS)

    worths = {pair: n * worth(*map(str.split, pair)) for pair, n in counts.items()}
    kept = sorted(filter(worths.get, worths), key=lambda pair: -worths[pair])[:MOST_MISTAKES]

    heard_counts, wrong_counts, said_counts = Counter[str](), Counter[str](), Counter[str]()
    wanted = {run for pair in kept for run in pair}
    for heard, said in split:
        right = right_words(heard, said)
        said_counts.update(run for _, run in _runs(said) if run in wanted or " " not in run)
        for places, run in _runs(heard):
            if run in wanted or len(places) == 1:
                heard_counts[run] += 1
                wrong_counts[run] += not right.issuperset(places)
    others = [run for run, _ in heard_counts.most_common() if run not in wanted]
    runs = sorted([*wanted, *others[: max(MOST_RUNS - len(wanted), 0)]])
    numbers = {run: number for number, run in enumerate(runs)}
    sightings = [[c[run] for c in (heard_counts, wrong_counts, said_counts)] for run in runs]
    numbered = sorted([numbers[a], numbers[b], counts[a, b]] for a, b in kept)
    return {
        "heard.runs": pack_strings(runs),
        "heard.sightings": np.clip(sightings, 0, _TOP).astype(np.uint16),
        "heard.mistakes": np.clip(numbered, 0, _TOP).astype(np.uint16),
        "heard.phonemes": pack_strings(
            pronouncer.phonemes(word) if lexicon.can_produce(word) else ""
            for word in lexicon.words[:SOUNDED_WORDS]
        ),
    }


def spoken(text: str) -> str:
    """In lower case, with no punctuation."""
    found = segment.tokens(text, heard=True)
    return " ".join(text[token.start : token.end].lower() for token in found).replace("’", "'")


def right_words(heard: Words, said: Words) -> set[int]:
    """The places of those that were heard as they were said."""
    blocks = Levenshtein.opcodes(heard, said).as_matching_blocks()
    return {block.a + step for block in blocks for step in range(block.size)}


def mistakes(heard: Words, said: Words) -> Iterator[Pair]:
    """Each short stretch between right words, and its parts."""
    a = b = 0
    for block in Levenshtein.opcodes(heard, said).as_matching_blocks():
        old, new = tuple(heard[a : block.a]), tuple(said[b : block.b])
        a, b = block.a + block.size, block.b + block.size
        if max(len(old), len(new)) <= LONGEST_STRETCH:
            for typed, meant in dict.fromkeys([(old, new), *align(old, new)]):
                sizes = len(typed), len(meant)
                if min(sizes) and max(sizes) <= LONGEST_SPAN and set(typed).isdisjoint(meant):
                    yield " ".join(typed), " ".join(meant)


def _runs(words: Words) -> Iterator[tuple[range, str]]:
    for size in range(1, LONGEST_SPAN + 1):
        for at in range(len(words) - size + 1):
            yield range(at, at + size), " ".join(words[at : at + size])
