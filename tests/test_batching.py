"""What is computed for many things at once, against the plain way for one."""

from concurrent.futures import ThreadPoolExecutor
from functools import cache

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rapidfuzz.distance import OSA

from ondevice.engine.bundle import BUILT_IN, TABLES, Bundle
from ondevice.engine.chinese.candidates import CandidateSource
from ondevice.engine.english import decoding, pipeline
from ondevice.engine.english.error_model import LONGEST_RULE, UNSEEN_EDIT_COST, _differing
from ondevice.engine.memo import Memo
from ondevice.engine.pipeline import Options
from ondevice.engine.rank import MOST_LEAD, Ranking, lead
from ondevice.engine.tables import map_arrays

WORD = st.text("aeinst1'", min_size=1, max_size=7)


@pytest.fixture(scope="module")
def english():
    return Bundle.open(BUILT_IN / "en").load(1).usual.language


def plain_cost(rules, typed, meant):
    typed, meant = _differing((typed, meant))

    @cache
    def cost(i, j):
        if min(i, j) < 0 or abs(i - j) > abs(len(typed) - len(meant)) + 2:
            return np.inf
        if not i or not j:
            ways = [(i + j) * UNSEEN_EDIT_COST]
        elif meant[i - 1] == typed[j - 1]:
            ways = [cost(i - 1, j - 1)]
        else:
            ways = [min(cost(i - 1, j - 1), cost(i - 1, j), cost(i, j - 1)) + UNSEEN_EDIT_COST]
        for a in range(min(i, LONGEST_RULE) + 1):
            for b in range(min(j, LONGEST_RULE) + 1):
                if (rule := rules.get(typed[j - b : j], {}).get(meant[i - a : i])) is not None:
                    ways.append(cost(i - a, j - b) + rule)
        return min(ways)

    return cost(len(meant), len(typed))


@settings(max_examples=40)
@given(pairs=st.lists(st.tuples(WORD, WORD), max_size=5))
def test_pairs_cost_what_each_costs_alone(english, pairs):
    errors = english.proposers["keyboard"].errors
    pairs = [*pairs, ("z" * 32, "a"), ("a", "q" * 32), ("fone", "phone")]
    assert errors.pair_costs(pairs) == [plain_cost(errors.rules, *pair) for pair in pairs]


@settings(max_examples=10)
@given(typed=WORD)
def test_the_search_misses_no_word_that_is_one_edit_away(english, typed):
    lexicon = english.proposers["keyboard"].lexicon
    near = {w for w in lexicon.words if OSA.distance(typed, w) == 1 and lexicon.can_produce(w)}
    assert near <= {lexicon.words[n] for n in lexicon.search(typed, len(lexicon.words))}


def test_a_word_whose_sound_is_longer_than_any_is_left_alone(corrector):
    assert corrector.correct(f"{'x' * 32} recieve").text == f"{'x' * 32} receive"


@given(st.lists(st.lists(st.integers(-12, 12), min_size=1, max_size=4), min_size=1, max_size=4))
def test_a_lead_is_over_the_rest_of_its_own_site(sites):
    expected = [
        score - max(site[:at] + site[at + 1 :], default=-np.inf)
        for site in sites
        for at, score in enumerate(site)
    ]
    found = lead(np.concatenate(sites, dtype=float), list(map(len, sites)))
    assert found.tolist() == np.clip(expected, -MOST_LEAD, MOST_LEAD).tolist()


@pytest.mark.parametrize("before", ["我们的", "天气", "饕", ""])
def test_the_next_characters_score_as_each_does_alone(before):
    source = CandidateSource(map_arrays(BUILT_IN / "zh" / TABLES))
    history = [-1, -1, -1, *map(source.alphabet.numbers.get, before)][-3:]
    rows = np.array([[*history, item] for item in range(len(source.alphabet.tokens))])
    expected = source.ngrams.score(rows, 4.0)[0][:, 0]
    assert source.ngrams.following(history, 4.0) == pytest.approx(expected)


@given(st.lists(st.lists(st.sampled_from("abcdef"))))
def test_a_memo_answers_whatever_it_has_forgotten(calls):
    memo = Memo(lambda keys: [key.upper() for key in keys], size=3)
    for keys in calls:
        assert memo(iter(keys)) == [key.upper() for key in keys]


def test_phrases_come_back_in_their_order(english):
    phrases = [["dont", "know"][: 1 + n % 2] + ["the"] * (n * 7 % 9) for n in range(20)]
    alone = [decoding.rewrite(english.network, [phrase])[0] for phrase in phrases]
    with ThreadPoolExecutor(2) as pool:
        assert decoding.rewrite(english.network, phrases, pool) == alone


def test_only_doubtful_sites_reach_the_network(english, monkeypatch):
    chances = [[0.001], [0.005], [0.5, 0.2], [0.01, 0.98], [pipeline.LEAST_DOUBTED]]
    assert pipeline.triage([Ranking(np.array(row), 0) for row in chances]) == ([1, 3], [2, 4])
    monkeypatch.setattr(english.network, "encode", None)
    [doubts] = english.doubts(["It is definately true."], Options())
    assert max(doubt.settled.best for doubt in doubts) >= pipeline.CERTAIN
