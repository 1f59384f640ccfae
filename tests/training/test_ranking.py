"""The ranker's three answers: an option, the text as it is, or neither."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ondevice.core.english import Proposer
from ondevice.core.ranking import Ranker, Ranking
from ondevice.records import CandidateSet, Change
from ondevice.training.bundles import built_in_tables
from ondevice.training.chinese import ranker_fit as chinese
from ondevice.training.english.ranker_fit import MEASURE, TypingStudy
from ondevice.training.english.ranker_sets import EDITED, EVERYDAY
from ondevice.training.perceptrons import ALREADY_RIGHT, UNMENDED, fit_ranker
from ondevice.training.study import THRESHOLDS, Cases, FitSet, Study

share = st.floats(0.01, 1)


@given(share, share, share, share)
def test_safety_is_at_least_the_probability(option, right, unmended, miscorrection):
    whole = option + right + unmended
    ranking = Ranking(np.array([option / whole]), right / whole)
    assert ranking.safety(1) == pytest.approx(ranking.best, abs=1e-4)
    assert (
        ranking.safety(1) - 1e-4
        <= ranking.safety(miscorrection)
        <= option / (option + right) + 1e-4
    )


def fitted(answers):
    """Each answer is told by a feature of its own, on the first of two options."""
    sites = [np.eye(4)[[kind, 3]] for kind in range(len(answers))]
    arrays = fit_ranker("r", list("abcd"), sites * 900, answers * 900, [1.0] * (900 * len(answers)))
    return Ranker(arrays, "r").rank(sites)


def test_a_ranker_learns_all_three_answers():
    mended, right, unmended = fitted([0, ALREADY_RIGHT, UNMENDED])
    assert mended.probabilities[0] > 0.95
    assert right.already_right > 0.95
    assert sum(unmended.probabilities) + unmended.already_right < 0.05


def test_a_ranker_that_saw_nothing_unmended_leaves_it_no_share():
    for ranking in fitted([0, ALREADY_RIGHT]):
        assert sum(ranking.probabilities) + ranking.already_right == pytest.approx(1)


def test_sure_edits_are_counted_once_and_by_set():
    study = Study({"a": FitSet([("x y", "z y")], 1), "b": FitSet([("y", "y")], 1)}, MEASURE)

    def rivals(text, start):
        return CandidateSet(text, start, [Change(start, start + 1, "z")], np.zeros((1, 1)))

    cases = Cases([rivals(0, 0), rivals(0, 0), rivals(0, 2), rivals(1, 0)], [0, 0, -1, -1], ["a"])
    rankings = [Ranking(np.array([chance]), 1 - chance) for chance in (0.95, 0.99, 0.91, 0.9)]
    assert study.sure_edits(cases, rankings) == {
        "a": {"sure_edits": 2, "sure_and_right": 1},
        "b": {"sure_edits": 0, "sure_and_right": 0},
    }


def test_figures_count_an_edit_only_if_it_outweighs_its_caution():
    study = Study({"a": FitSet([("x", "z")] * 2, 1)}, MEASURE)
    sets = [
        CandidateSet(text, 0, [Change(0, 1, "z")], np.zeros((1, 1)), None, [nats])
        for text, nats in enumerate([0.1, 3])
    ]
    rankings = [Ranking([0.95], 0.05)] * 2
    assert [counts["fixed"] for counts in study.tallies(sets, rankings)[0.8]] == [1, 0]
    assert study.sure_edits(Cases(sets, [0, 0], ["a"]), rankings)["a"]["sure_edits"] == 1


@pytest.mark.parametrize(("harmless_from", "chosen"), [(0.2, 0.7), (0.8, 0.8), (0.999, 0.9)])
def test_the_typing_threshold_is_the_lowest_that_spares_right_text(harmless_from, chosen):
    right = FitSet([("the cat", "the cat")] * 1000, 1.0)
    study = TypingStudy(Proposer(built_in_tables("en")), {EVERYDAY: right, EDITED: right})
    kept, spoilt = (MEASURE.tally("the cat", "the cat", made) for made in ("the cat", "the hat"))
    tallies = {t: [kept] * 1980 + [kept if t >= harmless_from else spoilt] * 20 for t in THRESHOLDS}
    assert study.best_threshold(tallies) == chosen


@pytest.mark.parametrize(
    ("name", "spoilt", "chosen"), [("clean", 4, 0.58), ("clean", 12, 0.7), ("(made)", 12, 0.5)]
)
def test_harm_to_a_dev_set_raises_the_chinese_threshold(name, spoilt, chosen):
    right, wrong = ("公园", "公园"), ("公圆", "公园")
    sets = {name: FitSet([right] * 400, 1.0), "errors": FitSet([wrong] * 100, 1.0)}
    kept, harmed, missed, mended = (
        chinese.MEASURE.tally(*pair, made)
        for pair, made in ((right, "公园"), (right, "公圆"), (wrong, "公圆"), (wrong, "公园"))
    )
    tallies = {
        t: [kept] * (400 - spoilt)
        + [harmed if t < 0.7 else kept] * spoilt
        + [mended if t <= 0.5 else missed] * 100
        for t in THRESHOLDS
    }
    study = chinese.LimitedStudy(sets, chinese.MEASURE)
    assert study.best_threshold(tallies) == chosen

    heard = study._speech_study({"speech": sets["errors"]})
    for_speech = {
        t: (counts[400:] + counts[:400])[: len(heard.pairs)] for t, counts in tallies.items()
    }
    assert heard.best_threshold(for_speech) == chosen


def test_harm_to_a_few_transcripts_raises_the_chinese_threshold_for_speech():
    right = ("公园", "公园")
    study = chinese.LimitedStudy({"clean": FitSet([right] * 400, 1.0)}, chinese.MEASURE)
    heard = study._speech_study({"speech": FitSet([right] * 10, 1.0)})
    kept, harmed = (chinese.MEASURE.tally(*right, made) for made in ("公园", "公圆"))
    tallies = {t: [harmed if t < 0.8 else kept] * 10 + [kept] * 400 for t in THRESHOLDS}
    assert heard.best_threshold(tallies) >= 0.8
