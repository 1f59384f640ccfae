"""Fit the English bundle's two rankers and its thresholds."""

from collections.abc import Mapping, Sequence
from functools import lru_cache

from tqdm import tqdm

from ondevice.engine.english import pipeline, segment
from ondevice.engine.english.features import describe
from ondevice.engine.english.network import Network
from ondevice.engine.english.pipeline import English
from ondevice.engine.english.place import Place
from ondevice.engine.english.propose import Proposer, Sentence, Site
from ondevice.engine.pipeline import Doubt
from ondevice.engine.rank import Floats, Ranker, Ranking
from ondevice.evaluation import english
from ondevice.training.english.alignment import align, answers
from ondevice.training.folder import Pair
from ondevice.training.perceptrons import ALREADY_RIGHT, UNMENDED
from ondevice.training.study import Cases, FitSet, Fitted, Measure, Study

# Right text made wrong is what users fear most: it costs as much as this many fixes gain.
DAMAGE = 3.0
MEASURE = Measure(
    english.tally, english.figures, lambda c: c["fixed"] - DAMAGE * c["broken"], pipeline.MISFIRE
)


class EnglishStudy(Study):
    """Keeps what the proposer found, so that any screen can be tried on it."""

    source, measure = "keyboard", MEASURE

    def __init__(self, proposer: Proposer, sets: Mapping[str, FitSet]) -> None:
        super().__init__(sets, self.measure, self.source)
        self._proposer = proposer
        self._places: list[Place] = []
        self._sentences: list[Sentence] = []
        self._sites: list[Site] = []
        features = []
        batches = pipeline.batches(proposer, [source for source, _ in self.pairs], self.options)
        for places, sentences in tqdm(batches, desc="proposing", unit="batch", disable=None):
            sites = proposer.propose(sentences)
            features += describe(proposer, sentences, sites)
            for site in sites:
                site.sentence += len(self._sentences)
            self._sites += sites
            self._places += places
            self._sentences += sentences
        self.proposed = self._cases(self._sites, features)

    def examine(self, network: Network, screened: Sequence[Ranking]) -> Cases:
        """The doubts that the engine would have, given these rankings from the screen."""
        settled, doubted = pipeline.triage(screened)
        sites, features = pipeline.examine(
            self._proposer,
            network,
            self._sentences,
            [self._sites[at] for at in doubted],
            [screened[at] for at in doubted],
        )
        cases = self._cases(
            [self._sites[at] for at in settled] + sites,
            [self.proposed.doubts[at].features for at in settled] + features,
        )
        for place, at in enumerate(settled):
            cases.doubts[place] = cases.doubts[place]._replace(settled=screened[at])
        return cases

    def _cases(self, sites: Sequence[Site], features: Sequence[Floats]) -> Cases:
        doubts = pipeline.as_doubts(self._proposer, self._places, self._sentences, sites, features)
        return Cases(doubts, list(map(self._answer, sites, doubts)))

    def _answer(self, site: Site, doubt: Doubt) -> int:
        place, truths = self._places[site.sentence], _truths(*self.pairs[doubt.text])
        for index, (start, option) in enumerate(zip(site.starts, site.options, strict=True)):
            if truths.get(place.tokens[start].start) == (option.span, option.words):
                return index
        return UNMENDED if place.tokens[site.word].start in truths else ALREADY_RIGHT


def fit_rankers(
    proposer: Proposer, network: Network, sets: Mapping[str, FitSet], speech: list[Pair]
) -> Fitted:
    study = EnglishStudy(proposer, sets)
    screen = study.fit("screen", study.proposed)
    cases = study.examine(network, study.cross_validate(study.proposed))
    language = English(network, {"asr": proposer}, {"asr": Ranker(screen, "screen")})
    fitted = study.conclude(cases, language, speech, {})
    return fitted._replace(arrays=screen | fitted.arrays)


@lru_cache(1)
def _truths(source: str, target: str) -> dict[int, tuple[int, tuple[str, ...]] | None]:
    """By the offset of each wrong word: how many words its error spans, and what was meant.

    For all but the first word of an error, that is None.
    """
    if source == target:
        return {}
    tokens = [token for token in segment.tokens(source) if token.key != segment.START]
    pieces = answers(align([token.key for token in tokens], segment.keys(target)))
    return {
        tokens[at].start: (len(piece.typed), piece.meant) if at == first else None
        for at, (first, piece) in enumerate(pieces)
        if piece.typed != piece.meant
    }
