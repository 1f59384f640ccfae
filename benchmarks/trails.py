"""One pass of the engine over a file of pairs, which keeps what each stage made of each text."""

import argparse
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from enum import Enum, auto
from itertools import compress
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from answer_key import AnswerKey
from numpy.typing import NDArray

from ondevice.engine import apply
from ondevice.engine.apply import Change, Choice
from ondevice.engine.bundle import BUILT_IN, TABLES, Bundle
from ondevice.engine.chinese import candidates
from ondevice.engine.chinese.pipeline import Chinese, passages
from ondevice.engine.chinese.propose import propose
from ondevice.engine.corrector import SCRIPTS
from ondevice.engine.english.candidates import Kind
from ondevice.engine.english.features import describe
from ondevice.engine.english.pipeline import English, as_doubts, batches
from ondevice.engine.english.propose import SCORE, _free
from ondevice.engine.pipeline import Doubt, Options, Pipeline, rank
from ondevice.engine.results import Result
from ondevice.engine.tables import map_arrays
from ondevice.files import read_pairs

OPTIONS = Options()
# Nobody would set a threshold below these: a ranker's share, and a model's log odds.
LEAST_SHARE, LEAST_ODDS = 0.01, -2.0


class Rule(Enum):
    """What scores an option, for a threshold to judge."""

    ERROR_MODEL = auto()
    NGRAMS = auto()
    SCREEN = auto()
    NETWORK = auto()
    MEAN = auto()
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

    def offer(self, rule: Rule, score: float, change: Change) -> None:
        self.offers[rule].append(Offer(score, [Choice(score, change)]))

    def result(self, rule: Rule, threshold: float) -> Result:
        choices = [c for score, some in self.offers[rule] if score >= threshold for c in some]
        return apply.result(self.source, apply.choose(self.source, choices))


class Run(NamedTuple):
    language: str
    pipeline: Pipeline
    trails: list[Trail]

    @property
    def threshold(self) -> float:
        return self.pipeline.thresholds[OPTIONS.source]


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
    chinese = sum(bool(SCRIPTS["zh"].search(target)) for _, target in pairs)
    language = "zh" if 2 * chinese > len(pairs) else "en"
    bundle = Bundle.open(options.bundle or BUILT_IN / language)
    if bundle.language != language:
        raise ValueError(f"the bundle is for {bundle.language!r}, and the pairs are {language!r}")
    return bundle, pairs


def follow(bundle: Bundle, pairs: Sequence[tuple[str, str]]) -> Run:
    pipeline = bundle.load(threads=1).usual
    trails = [Trail(bundle.language, *pair) for pair in pairs]
    if isinstance(language := pipeline.language, Chinese):
        found = _chinese(language, _Watched(map_arrays(bundle.folder / TABLES)), trails)
    else:
        assert isinstance(language, English)
        found = _english(language, pipeline.misfire, trails)
    for doubts in found:
        rankings = rank(pipeline.rankers[OPTIONS.source], doubts)
        for doubt, ranking in zip(doubts, rankings, strict=True):
            trail, changes = trails[doubt.text], doubt.changes()
            trail.note(Step.RANKED, changes)
            trail.note(Step.FIRST, [changes[ranking.chances.argmax()]])
            for rule, misfire in ((Rule.SAFETY, pipeline.misfire), (Rule.CONFIDENCE, 1.0)):
                if (score := ranking.safety(misfire)) >= LEAST_SHARE:
                    trail.offers[rule].append(Offer(score, doubt.choices(ranking)))
    return Run(bundle.language, pipeline, trails)


def _english(language: English, misfire: float, trails: list[Trail]) -> Iterable[list[Doubt]]:
    """The cheap stages run here and again in the engine, whose doubts are then truly its own."""
    proposer, screen = language.proposers[OPTIONS.source], language.screens[OPTIONS.source]
    texts = [trail.source for trail in trails]
    for places, sentences in batches(proposer, texts, OPTIONS):
        sites = proposer.propose(sentences)
        for place, sentence in zip(places, sentences, strict=True):
            trail, free = trails[place.number], _free(sentence)
            for token in compress(place.tokens, free):
                trail.editable.update(range(token.start, token.end))
            for word, (options, _) in proposer._options(sentence, free):
                found = {
                    Change(
                        *place.span(word, word + option.span - 1), " ".join(option.words)
                    ): option
                    for option in options
                }
                trail.note(Step.FOUND, found)
                spelt = [(-o.cost, change) for change, o in found.items() if o.kind == Kind.WORD]
                if spelt and not sentence.facts[word, 0]:
                    trail.offer(Rule.ERROR_MODEL, *max(spelt))

        features = describe(proposer, sentences, sites)
        doubts = as_doubts(proposer, places, sentences, sites, features)
        for site, doubt, ranking in zip(sites, doubts, screen.rank(features), strict=True):
            trail, changes = trails[doubt.text], doubt.changes()
            trail.note(Step.KEPT, changes)
            if (score := site.evidence.item(0, SCORE)) >= LEAST_ODDS:
                trail.offer(Rule.NGRAMS, score, changes[0])
            if (score := ranking.safety(misfire)) >= LEAST_SHARE:
                trail.offers[Rule.SCREEN].append(Offer(score, doubt.choices(ranking)))
    return language.doubts(texts, OPTIONS)


class _Watched(candidates.CandidateSource):
    """Keeps what the engine saw of a sentence, so that the network need not run twice."""

    def __init__(self, arrays: Mapping[str, NDArray[Any]]) -> None:
        super().__init__(arrays)
        self.seen: list[tuple[NDArray[np.bool_], candidates.Options, NDArray[np.float32]]] = []

    def options(
        self,
        tokens: NDArray[np.intp],
        editable: NDArray[np.bool_],
        joinable: NDArray[np.bool_],
        log_probs: NDArray[np.float32],
    ) -> candidates.Options:
        options = super().options(tokens, editable, joinable, log_probs)
        self.seen.append((editable, options, log_probs))
        return options


def _chinese(language: Chinese, source: _Watched, trails: list[Trail]) -> Iterable[list[Doubt]]:
    language.source, texts = source, [trail.source for trail in trails]
    for passage, doubts in zip(
        passages(source.alphabet, texts, OPTIONS), language.doubts(texts, OPTIONS), strict=True
    ):
        if not source.seen:
            continue
        trail, (editable, options, log_probs) = trails[passage.text], source.seen.pop()
        trail.editable.update(passage.starts[editable].tolist())
        if trail.key.errors:
            trail.note(Step.FOUND, language._changes(passage.starts, options))
        trail.note(Step.KEPT, (change for doubt in doubts for change in doubt.changes()))

        proposal = propose(source, passage.tokens, options, log_probs)
        kinds, ngrams = proposal.options["kind"], proposal.gains - proposal.options["cost"]
        changes = language._changes(passage.starts, proposal.options)
        for rule, scores, own in (
            (Rule.NGRAMS, ngrams, kinds != candidates.Kind.NETWORK),
            (Rule.NETWORK, proposal.odds, kinds <= candidates.Kind.NETWORK),
            (Rule.MEAN, (ngrams + proposal.odds) / 2, True),
        ):
            for row in np.flatnonzero(own & (scores >= LEAST_ODDS)).tolist():
                trail.offer(rule, scores.item(row), changes[row])
        yield doubts
