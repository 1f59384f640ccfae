"""The ranker's three answers: an option, the text as it is, or neither."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ondevice.engine.apply import Change
from ondevice.engine.pipeline import Doubt, Options, Pipeline
from ondevice.engine.rank import Ranker, Ranking
from ondevice.training.english.ranker_fit import MEASURE
from ondevice.training.perceptrons import ALREADY_RIGHT, UNMENDED, fit_ranker
from ondevice.training.study import Cases, FitSet, Study

share = st.floats(0.01, 1)


@given(share, share, share, share)
def test_safety_is_at_least_the_probability(option, right, unmended, misfire):
    whole = option + right + unmended
    ranking = Ranking(np.array([option / whole]), right / whole)
    assert ranking.safety(1) == pytest.approx(ranking.best, abs=1e-4)
    assert ranking.safety(1) - 1e-4 <= ranking.safety(misfire) <= option / (option + right) + 1e-4


def fitted(answers):
    """Each answer is told by a feature of its own, on the first of two options."""
    sites = [np.eye(4)[[kind, 3]] for kind in range(len(answers))]
    arrays = fit_ranker("r", sites * 900, answers * 900, [1.0] * (900 * len(answers)))
    return Ranker(arrays, "r").rank(sites)


def test_a_ranker_learns_all_three_answers():
    mended, right, unmended = fitted([0, ALREADY_RIGHT, UNMENDED])
    assert mended.chances[0] > 0.95
    assert right.already_right > 0.95
    assert unmended.chances.sum() + unmended.already_right < 0.05


def test_a_ranker_that_saw_nothing_unmended_leaves_it_no_share():
    for ranking in fitted([0, ALREADY_RIGHT]):
        assert ranking.chances.sum() + ranking.already_right == pytest.approx(1)


class Doubting:
    """An even chance for each word's option. The first word is surely wrong, the second not."""

    def doubts(self, texts, options):
        yield [
            Doubt(0, None, lambda: [Change(0, 3, "the")], Ranking(np.array([0.5]), 0.0)),
            Doubt(0, None, lambda: [Change(4, 7, "car")], Ranking(np.array([0.5]), 0.5)),
        ]

    def rank(self, features):
        return []


@pytest.mark.parametrize(("least", "made"), [(None, ["the"]), (0.5, ["the", "car"]), (0.6, [])])
def test_the_threshold_judges_safety_and_min_confidence_judges_confidence(least, made):
    pipeline = Pipeline(Doubting(), {"keyboard": Doubting()}, {"keyboard": 0.8}, misfire=0.1)
    [edits] = pipeline.edits(["teh cat"], Options(), least)
    assert [(edit.replacement, edit.confidence) for edit in edits] == [(new, 0.5) for new in made]


def test_sure_edits_are_counted_once_and_by_set():
    study = Study({"a": FitSet([("x y", "z y")], 1), "b": FitSet([("y", "y")], 1)}, MEASURE)

    def doubt(text, start):
        return Doubt(text, np.zeros((1, 1)), lambda: [Change(start, start + 1, "z")])

    cases = Cases([doubt(0, 0), doubt(0, 0), doubt(0, 2), doubt(1, 0)], [0, 0, -1, -1])
    rankings = [Ranking(np.array([chance]), 1 - chance) for chance in (0.95, 0.99, 0.91, 0.9)]
    assert study.sure_edits(cases, rankings) == {
        "a": {"sure_edits": 2, "sure_and_right": 1},
        "b": {"sure_edits": 0, "sure_and_right": 0},
    }
