"""One pass of the engine over a file of pairs, which keeps what each stage made of each text."""

import argparse
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from enum import Enum, auto
from pathlib import Path
from typing import NamedTuple

from harness.answer_key import AnswerKey
from ondevice.bundle import BUILT_IN
from ondevice.core import RANKER, TABLES, Bundle, appears_in, chinese, english, hat
from ondevice.core.ranking import Ranking, Stages, choose
from ondevice.files import read_pairs
from ondevice.records import CandidateSet, Change, Choice, Unpruned
from ondevice.results import Result, result

# Nobody would set a threshold below this share of a ranker's.
LEAST_SHARE = 0.01


class Rule(Enum):
    """What scores an option, for a threshold to judge."""

    SAFETY = auto()  # the engine's own rule
    CONFIDENCE = auto()  # that of `min_confidence`


class Step(Enum):
    """How far an option got."""

    FOUND = auto()
    KEPT = auto()
    RANKED = auto()
    FIRST = auto()


class Offer(NamedTuple):
    score: float
    choices: list[Choice]


class Trail:
    def __init__(self, language: str, source: str, target: str) -> None:
        self.source, self.target, self.key = source, target, AnswerKey(language, source, target)
        self.editable: set[int] = set()  # offsets
        self.offers: dict[Rule, list[Offer]] = defaultdict(list)
        # The right options alone, with the errors that each mends.
        self.reached: dict[Step, dict[Change, list[Change]]] = {step: {} for step in Step}

    def note(self, step: Step, changes: Iterable[Change]) -> None:
        for change in changes if self.key.errors else ():
            if mended := self.key.mended(change):
                self.reached[step][change] = mended

    def note_unpruned(self, unpruned: Unpruned) -> None:
        self.editable.update(at for start, end in unpruned.editable for at in range(start, end))
        self.note(Step.FOUND, unpruned.changes)

    def result(self, rule: Rule, threshold: float) -> Result:
        choices = [c for score, some in self.offers[rule] if score >= threshold for c in some]
        return result(self.source, choose(self.source, choices))


class Run(NamedTuple):
    language: str
    threshold: float
    proposer: english.Proposer | chinese.Proposer
    trails: list[Trail]


def new_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("pairs", type=Path, help="source<TAB>target lines")
    parser.add_argument("--bundle", type=Path, metavar="DIR", help="default: the built-in one")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="default: 1")
    return parser


def open_inputs(options: argparse.Namespace) -> tuple[Bundle, list[tuple[str, str]]]:
    if options.every < 1:
        raise ValueError("--every must be at least 1")
    pairs = read_pairs(options.pairs)[:: options.every]
    language = (
        "zh" if 2 * sum(appears_in("zh", target) for _, target in pairs) > len(pairs) else "en"
    )
    bundle = Bundle.open(options.bundle or BUILT_IN / language)
    if bundle.language != language:
        raise ValueError(f"the bundle is for {bundle.language!r}, and the pairs are {language!r}")
    return bundle, pairs


def graph_suffix(bundle: Bundle) -> str:
    return ".ort" if any(name.endswith(".ort") for name in bundle.checksums) else ".onnx"


def follow(bundle: Bundle, pairs: Sequence[tuple[str, str]]) -> Run:
    for name in bundle.checksums:
        bundle.verify_file(name)
    trails = [Trail(bundle.language, *pair) for pair in pairs]
    proposer = (_english if bundle.language == "en" else _chinese)(bundle, trails)
    return Run(bundle.language, bundle.thresholds["keyboard"], proposer, trails)


def _ranked(
    stages: Stages, bundle: Bundle, trails: list[Trail]
) -> Iterator[tuple[Trail, CandidateSet, Ranking]]:
    rank = stages.ranker(bundle.folder / RANKER, "ranker").rank
    for rivals in stages.candidates([trail.source for trail in trails]):
        yield trails[rivals.text], rivals, rivals.settled or rank([rivals.features])[0]


def _offer(trail: Trail, rule: Rule, score: float, rivals: CandidateSet, ranking: Ranking) -> None:
    if score >= LEAST_SHARE:
        trail.offers[rule].append(Offer(score, ranking.choices(rivals.changes)))


def _conclude(trail: Trail, rivals: CandidateSet, ranking: Ranking, miscorrection: float) -> None:
    trail.note(Step.RANKED, rivals.changes)
    trail.note(Step.FIRST, [rivals.changes[ranking.first]])
    _offer(trail, Rule.SAFETY, ranking.safety(miscorrection), rivals, ranking)
    _offer(trail, Rule.CONFIDENCE, ranking.safety(1), rivals, ranking)


def _english(bundle: Bundle, trails: list[Trail]) -> english.Proposer:
    proposer = english.Proposer(bundle.folder / TABLES)
    for trail in trails:
        trail.note_unpruned(proposer.unpruned(trail.source))
    for rivals in proposer.first_pass().candidates([trail.source for trail in trails]):
        trails[rivals.text].note(Step.KEPT, rivals.changes)

    network = hat.OnnxNetwork(bundle.folder, graph_suffix(bundle))
    both = proposer.both_passes(network, bundle.folder / RANKER, "screen")
    for trail, rivals, ranking in _ranked(both, bundle, trails):
        _conclude(trail, rivals, ranking, english.MISCORRECTION)
    return proposer


def _chinese(bundle: Bundle, trails: list[Trail]) -> chinese.Proposer:
    proposer = chinese.Proposer(bundle.folder / TABLES)
    network = chinese.OnnxNetwork(bundle.folder, graph_suffix(bundle))
    for trail in trails:
        if trail.key.errors:
            trail.note_unpruned(proposer.unpruned(trail.source, network))

    for trail, rivals, ranking in _ranked(proposer.stages(network), bundle, trails):
        trail.note(Step.KEPT, rivals.changes)
        _conclude(trail, rivals, ranking, 1)
    return proposer
