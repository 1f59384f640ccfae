"""What each common word may have been typed for, and at what cost."""

from collections import Counter
from collections.abc import Iterable, Mapping
from math import log

import numpy as np
from tqdm import tqdm

from ondevice.arrays import Arrays
from ondevice.core.english import COST_STEP, REGIONAL, UNKNOWN, ErrorModel, Lexicon, are_variants
from ondevice.training.english.folder import is_word
from ondevice.training.english.pronunciation import are_alike_in_haste, homophones
from ondevice.training.folder import Pair
from ondevice.training.packing import quantise

COMMON_WORDS = 16_000  # their confusions are stored; for the rest the runtime searches
SEARCHED, KEPT = 40, 12
MOST_COST = 10.0
RARITY_WEIGHT = 1.4  # of a confusion's log rank, against its cost
HOMOPHONE_COST = 3.5
APOSTROPHE_COST = 1.0
LEAST_RECORDED = 4
PLAUSIBLE_COST = 4.5
# Rates are rough, so they lower a cost by no more than the first, and to no less than the second.
MOST_DISCOUNT, LEAST_COST = 6.0, 0.5
# A cost is that of a slip in a word that is known to be misspelt, as about this share of words are.
MISSPELT_SHARE = 0.03

# By the word numbers of what was typed and what was meant.
Costs = dict[tuple[int, int], float]


def worth_checking(
    costs: Costs, recorded: Iterable[Pair], lexicon: Lexicon
) -> list[tuple[int, int]]:
    """The pairs to look for in real text: the plausible slips, and such as "of" for "have"."""
    mixed = {
        (lexicon.number(typed), lexicon.number(meant))
        for (typed, meant), count in Counter(recorded).items()
        if count >= LEAST_RECORDED
        and lexicon.can_produce(meant)
        and UNKNOWN < lexicon.number(typed) < COMMON_WORDS
        and are_alike_in_haste(typed, meant)
    }
    return sorted(mixed.union(pair for pair, cost in costs.items() if cost <= PLAUSIBLE_COST))


def possible_confusions(lexicon: Lexicon, errors: ErrorModel) -> Costs:
    """Words that are spelt or said alike."""
    alike = homophones(filter(lexicon.can_produce, lexicon.words[: 2 * COMMON_WORDS]))
    costs, common = Costs(), lexicon.words[:COMMON_WORDS]
    for typed in tqdm(list(filter(is_word, common)), "finding confusions", disable=None):
        near = {lexicon.words[number] for number in lexicon.search(typed, SEARCHED)}
        found = [
            word
            for word in sorted(near.union(alike.get(typed, ())))
            if not are_variants(typed, word) and not lexicon.flags[lexicon.numbers[word]] & REGIONAL
        ]
        for word, cost in zip(found, errors.costs(typed, found), strict=True):
            if word.replace("'", "") == typed:
                cost = min(cost, HOMOPHONE_COST if word.endswith("'s") else APOSTROPHE_COST)
            elif word in alike.get(typed, ()):
                cost = min(cost, HOMOPHONE_COST)
            if cost <= MOST_COST:
                costs[lexicon.numbers[typed], lexicon.numbers[word]] = cost
    return costs


def confusion_tables(costs: Costs, rates: Mapping[tuple[int, int], float], words: int) -> Arrays:
    """The likeliest of each common word. A rate in real text may lower a cost."""
    rows: list[list[tuple[int, float]]] = [[] for _ in range(min(words, COMMON_WORDS))]
    lowered = Costs()
    for pair, rate in rates.items():
        cost = costs.get(pair, MOST_COST)
        lowered[pair] = min(cost, max(log(MISSPELT_SHARE / rate), cost - MOST_DISCOUNT, LEAST_COST))
    for (typed, meant), cost in (costs | lowered).items():
        rows[typed].append((meant, cost))
    rows = [
        sorted(row, key=lambda item: item[1] + RARITY_WEIGHT * log(item[0] + 50))[:KEPT]
        for row in rows
    ]
    return {
        "confusions.bounds": np.cumsum([0, *map(len, rows)]).astype(np.uint32),
        "confusions.words": np.array([number for row in rows for number, _ in row], np.uint16),
        "confusions.costs": quantise([cost for row in rows for _, cost in row], COST_STEP),
    }
