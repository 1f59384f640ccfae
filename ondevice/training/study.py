"""Fit a ranker on the candidates of some pairs, and choose its thresholds by cross-validation."""

import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
import torch
from tqdm import tqdm

from ondevice.arrays import Arrays
from ondevice.core.ranking import Ranker, Ranking, Stages, choose
from ondevice.layout import Layout, Tap, core_layout
from ondevice.records import CandidateSet, Change, Choice, Touch
from ondevice.results import result
from ondevice.training.folder import Pair
from ondevice.training.perceptrons import USUAL_FITTING, fit_ranker

FOLDS = 4
THRESHOLDS = (
    [round(step / 50, 2) for step in range(10, 40)]
    + [step / 100 for step in range(80, 100)]
    + [0.999]
)
UNFITTED_ASR_THRESHOLD = 0.99
SURE = 0.9
TEXTS_AT_ONCE = 200  # between two steps of a progress bar

# For each of THRESHOLDS, the counts of each pair.
Tallies = dict[float, list[Counter[str]]]
Report = dict[str, dict[str, float]]


class FitSet(NamedTuple):
    pairs: list[Pair]
    weight: float
    layout: Layout | None = None
    taps: Sequence[list[Tap | None]] = ()  # for each pair, or for none


class Measure(NamedTuple):
    """A language's counts for (source, target, output), its figures, and what counts are worth."""

    tally: Callable[[str, str, str], Counter[str]]
    figures: Callable[[Iterable[Counter[str]]], dict[str, float]]
    worth: Callable[[Counter[str]], float]
    miscorrection: float = 1.0  # as in `Ranking.safety`


class Cases(NamedTuple):
    sets: list[CandidateSet]
    answers: list[int]  # as `fit_ranker` takes them
    columns: list[str]  # the names of the features

    def with_columns(self, is_kept: Callable[[str], bool]) -> "Cases":
        kept = [column for column, name in enumerate(self.columns) if is_kept(name)]
        sets = [s if s.settled else s._replace(features=s.features[:, kept]) for s in self.sets]
        return Cases(sets, self.answers, [self.columns[column] for column in kept])


class Fitted(NamedTuple):
    arrays: Arrays
    thresholds: dict[str, float]
    report: Report


def fold_of(target: str) -> int:
    """The same for every form of a sentence."""
    return zlib.crc32("".join(filter(str.isalpha, target.lower())).encode()) % FOLDS


def rank(ranker: Ranker, sets: Sequence[CandidateSet]) -> list[Ranking]:
    """A set that the first pass settled keeps its ranking."""
    ranked = iter(ranker.rank([rivals.features for rivals in sets if rivals.settled is None]))
    return [rivals.settled or next(ranked) for rivals in sets]


class Study:
    fitting = USUAL_FITTING

    def __init__(
        self, sets: Mapping[str, FitSet], measure: Measure, source: str = "keyboard"
    ) -> None:
        self.source = source
        self.pairs = [pair for found in sets.values() for pair in found.pairs]
        self.names = [name for name, found in sets.items() for _ in found.pairs]
        self._sets = sets
        self._weights = [sets[name].weight for name in self.names]
        self._measure = measure
        self._folds = [fold_of(target) for _, target in self.pairs]

    def batches(self) -> Iterator[tuple[int, list[str], Touch]]:
        """Some texts that share a layout, after the number of the first."""
        first = 0
        for pairs, _, layout, taps in self._sets.values():
            for at in range(0, len(pairs), TEXTS_AT_ONCE):
                some = slice(at, at + TEXTS_AT_ONCE)
                texts = [source for source, _ in pairs[some]]
                yield first + at, texts, (core_layout(layout), taps[some])
            first += len(pairs)

    def candidates(self, stages: Stages) -> list[CandidateSet]:
        sets, threads = list[CandidateSet](), torch.get_num_threads()
        for first, texts, touch in tqdm(list(self.batches()), desc="proposing", disable=None):
            found = stages.candidates(texts, self.source, threads=threads, touch=touch)
            sets += [rivals._replace(text=first + rivals.text) for rivals in found]
        return sets

    def fit(self, name: str, cases: Cases, left_out: int | None = None) -> Arrays:
        kept = [
            i
            for i, rivals in enumerate(cases.sets)
            if rivals.settled is None and self._folds[rivals.text] != left_out
            if self._teaches(rivals, cases.answers[i])
        ]
        if not kept:
            raise ValueError("there is too little text to fit a ranker")
        return fit_ranker(
            name,
            cases.columns,
            [cases.sets[i].features for i in kept],
            [cases.answers[i] for i in kept],
            [self._weights[cases.sets[i].text] for i in kept],
            self.fitting,
        )

    def _teaches(self, rivals: CandidateSet, answer: int) -> bool:
        """Whether an answer is sure enough to learn from."""
        return True

    def cross_validate(self, cases: Cases) -> list[Ranking]:
        """Each set's ranking, from a ranker that saw no form of its sentence."""
        found: dict[int, Ranking] = {}
        folds = np.array([self._folds[rivals.text] for rivals in cases.sets])
        for fold in tqdm(range(FOLDS), desc="cross-validating", unit="fold", disable=None):
            ranker = Ranker(self.fit("fold", cases, fold), "fold")
            held = np.flatnonzero(folds == fold).tolist()
            found.update(zip(held, rank(ranker, [cases.sets[i] for i in held]), strict=True))
        return [found[i] for i in range(len(cases.sets))]

    def tallies(self, sets: Sequence[CandidateSet], rankings: Sequence[Ranking]) -> Tallies:
        choices: list[list[tuple[float, Choice]]] = [[] for _ in self.pairs]
        for rivals, ranked in zip(sets, rankings, strict=True):
            ranking = ranked.discounted(rivals.cautions)
            if (safety := ranking.safety(self._measure.miscorrection)) >= THRESHOLDS[0]:
                choices[rivals.text] += [
                    (safety, choice) for choice in ranking.choices(rivals.changes)
                ]
        tallies: Tallies = {threshold: [] for threshold in THRESHOLDS}
        for (source, target), offered in zip(self.pairs, choices, strict=True):
            counts: dict[int, Counter[str]] = {}
            for threshold in THRESHOLDS:
                passing = [choice for safety, choice in offered if safety >= threshold]
                if len(passing) not in counts:
                    output = result(source, choose(source, passing)).text
                    counts[len(passing)] = self._measure.tally(source, target, output)
                tallies[threshold].append(counts[len(passing)])
        return tallies

    def best_threshold(self, tallies: Tallies) -> float:
        """The one whose fixes, less the cost of its harm, are worth the most."""

        def worth(threshold: float) -> tuple[float, float]:
            return np.dot(
                self._weights, list(map(self._measure.worth, tallies[threshold]))
            ), threshold

        return max(tallies, key=worth)

    def figures(self, tallies: Sequence[Counter[str]], *names: str) -> dict[str, float]:
        return self._measure.figures(
            counts for counts, name in zip(tallies, self.names, strict=True) if name in names
        )

    def validate(self, cases: Cases, least: float = 0) -> tuple[float, Report]:
        """The best threshold from `least` up, and each set's figures there."""
        rankings = self.cross_validate(cases)
        tallies = self.tallies(cases.sets, rankings)
        best, sure = max(self.best_threshold(tallies), least), self.sure_edits(cases, rankings)
        return best, {name: self.figures(tallies[best], name) | sure[name] for name in sure}

    def sure_edits(self, cases: Cases, rankings: Sequence[Ranking]) -> Report:
        """For each set, how many edits have a confidence over SURE, and how many are right."""
        edits: dict[str, dict[tuple[int, Change], bool]] = {name: {} for name in self.names}
        for rivals, answer, ranked in zip(cases.sets, cases.answers, rankings, strict=True):
            if (ranking := ranked.discounted(rivals.cautions)).best > SURE:
                at = ranking.first
                # The sets of neighbouring words may offer one edit.
                edits[self.names[rivals.text]][rivals.text, rivals.changes[at]] = at == answer
        return {
            name: {"sure_edits": len(found), "sure_and_right": sum(found.values())}
            for name, found in edits.items()
        }

    def conclude(self, cases: Cases, stages: Stages, speech: list[Pair], asr: Arrays) -> Fitted:
        """The ranker and both thresholds.

        `speech` serves only for that of "asr". `asr` is that source's ranker, or empty.
        """
        arrays = self.fit("ranker", cases) | asr
        threshold, report = self.validate(cases)
        thresholds = {"keyboard": threshold, "asr": UNFITTED_ASR_THRESHOLD}
        if speech:
            heard = self._speech_study({"speech": FitSet(speech, 1.0)})
            sets = heard.candidates(stages)
            ranked = rank(stages.ranker(arrays, "asr" if asr else "ranker", "asr"), sets)
            tallies = heard.tallies(sets, ranked)
            thresholds["asr"] = heard.best_threshold(tallies)
            report["speech"] = heard.figures(tallies[thresholds["asr"]], "speech")
        return Fitted(arrays, thresholds, report)

    def _speech_study(self, sets: Mapping[str, FitSet]) -> "Study":
        return Study(sets, self._measure, "asr")


class JoinedStudy(Study):
    """FOLDS studies of one kind as one, of which each is a fold."""

    def __init__(self, parts: Sequence[Study]) -> None:
        super().__init__({}, parts[0]._measure, parts[0].source)
        self.fitting, self._firsts = parts[0].fitting, []
        for fold, part in enumerate(parts):
            self._firsts.append(len(self.pairs))
            self.pairs += part.pairs
            self.names += part.names
            self._weights += part._weights
            self._folds += [fold] * len(part.pairs)

    def join(self, parts: Sequence[Cases]) -> Cases:
        return Cases(
            [
                rivals._replace(text=first + rivals.text)
                for first, cases in zip(self._firsts, parts, strict=True)
                for rivals in cases.sets
            ],
            [answer for cases in parts for answer in cases.answers],
            parts[0].columns,
        )
