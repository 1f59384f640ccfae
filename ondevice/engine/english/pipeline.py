"""English from text to doubts: segment, propose, screen, and ask HAT."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

import numpy as np

from ondevice.engine.apply import Change
from ondevice.engine.english import protect, restore, segment
from ondevice.engine.english.consult import windows
from ondevice.engine.english.features import describe
from ondevice.engine.english.network import Network
from ondevice.engine.english.place import Place
from ondevice.engine.english.propose import Proposer, Sentence, Site
from ondevice.engine.pipeline import Doubt, Options
from ondevice.engine.rank import Floats, Ranker, Ranking

# Sentences are handled this many tokens at a time, so that memory does not grow with a text.
BATCH_TOKENS = 1000
# An option that the screen finds less likely than this never reaches the network.
LEAST_SCREENED = 0.004
# Nor does a site whose best option is outside this range: the network seldom overturns those.
LEAST_DOUBTED, CERTAIN = 0.08, 0.97
# The network writes its own option for an unlisted word unless the screen is this sure.
SURE = 0.7
# A wrong word in place of a wrong one does this share of the harm of one in place of a right one.
MISFIRE = 0.12

Item = TypeVar("Item")


@dataclass(frozen=True)
class English:
    network: Network
    # By source:
    proposers: Mapping[str, Proposer]
    screens: Mapping[str, Ranker]

    def doubts(self, texts: Sequence[str], options: Options) -> Iterator[list[Doubt]]:
        proposer, screen = self.proposers[options.source], self.screens[options.source]
        for places, sentences in batches(proposer, texts, options):
            sites = proposer.propose(sentences)
            features = describe(proposer, sentences, sites)
            screened = screen.rank(features)
            settled, doubted = triage(screened)
            doubts = as_doubts(
                proposer, places, sentences, _pick(sites, settled), _pick(features, settled)
            )
            doubts = [
                d._replace(settled=screened[at]) for d, at in zip(doubts, settled, strict=True)
            ]
            examined = examine(
                proposer, self.network, sentences, _pick(sites, doubted), _pick(screened, doubted)
            )
            yield doubts + as_doubts(proposer, places, sentences, *examined)


def triage(screened: Sequence[Ranking]) -> tuple[list[int], list[int]]:
    """The sites for which the screen's ranking stands, and those to `examine`."""
    settled, doubted = list[int](), list[int]()
    for at, ranking in enumerate(screened):
        if (best := ranking.best) >= LEAST_SCREENED:
            (doubted if LEAST_DOUBTED <= best < CERTAIN else settled).append(at)
    return settled, doubted


def _pick(items: Sequence[Item], places: Sequence[int]) -> list[Item]:
    return [items[at] for at in places]


def batches(
    proposer: Proposer, texts: Sequence[str], options: Options
) -> Iterator[tuple[list[Place], list[Sentence]]]:
    phrases = [protect.index_phrases(words, options.heard) for words in options.words]
    places: list[Place] = []
    sentences: list[Sentence] = []
    size = 0
    for index, text in enumerate(texts):
        lead_in = options.before and protect.lead_in(
            options.before, text, proposer.lexicon, phrases
        )
        whole, apostrophe = lead_in + text, restore.usual_apostrophe(text)
        finished = (
            len(whole.removesuffix("'").removesuffix("’")) if options.partial else len(whole) + 1
        )
        for tokens in segment.sentences(whole, options.heard):
            if tokens[-1].end >= finished and tokens[-1].key not in segment.MARKS:
                tokens.pop()
            sentence = protect.read(whole, tokens, len(lead_in), phrases, options, proposer.lexicon)
            if any(sentence.editable):
                places.append(Place(index, text, apostrophe, -len(lead_in), tokens))
                sentences.append(sentence)
                size += len(tokens)
            if size >= BATCH_TOKENS:
                yield places, sentences
                places, sentences, size = [], [], 0
    if sentences:
        yield places, sentences


def examine(
    proposer: Proposer,
    network: Network,
    sentences: Sequence[Sentence],
    sites: Sequence[Site],
    screened: Sequence[Ranking],
) -> tuple[list[Site], list[Floats]]:
    """The sites that pass the screen, and their features with the network's opinions."""
    doubted, unsure = [], set()
    for site, ranking in zip(sites, screened, strict=True):
        if len(kept := np.flatnonzero(ranking.chances >= LEAST_SCREENED)):
            doubted.append(site.only(kept.tolist()))
            if not sentences[site.sentence].facts[site.word, 0] and ranking.best < SURE:
                unsure.add((site.sentence, site.word))
    opinions = []
    for window in windows(network, sentences, doubted):
        if open_sites := [site for site in window.sites if (site.sentence, site.word) in unsure]:
            rewrites = window.rewrites(proposer)
            for site in open_sites:
                if site.word in rewrites:
                    proposer.extend(sentences[site.sentence], site, rewrites[site.word])
        opinions += window.opinions()
    features = describe(proposer, sentences, doubted)
    return doubted, [np.hstack(pair) for pair in zip(features, opinions, strict=True)]


def as_doubts(
    proposer: Proposer,
    places: Sequence[Place],
    sentences: Sequence[Sentence],
    sites: Sequence[Site],
    features: Sequence[Floats],
) -> list[Doubt]:
    def changes(site: Site) -> list[Change]:
        place = places[site.sentence]
        capitals = (word[:1].isupper() for word in sentences[site.sentence].typed)
        cased = any(capitals) or not place.written().islower()
        write = partial(
            restore.write, cased=cased, apostrophe=place.apostrophe, lexicon=proposer.lexicon
        )
        return [
            place.change(first, first + option.span - 1, partial(write, option.words))
            for first, option in zip(site.starts, site.options, strict=True)
        ]

    return [
        Doubt(places[site.sentence].number, rows, partial(changes, site))
        for site, rows in zip(sites, features, strict=True)
    ]
