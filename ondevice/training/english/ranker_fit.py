"""Fit the English bundle's two rankers and its thresholds."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import compress

from ondevice.core import segment
from ondevice.core.english import MISCORRECTION, Proposer, american
from ondevice.core.ranking import Ranking
from ondevice.evaluation import english
from ondevice.records import CandidateSet, Change, HatNetwork
from ondevice.results import splice
from ondevice.training.english.alignment import align
from ondevice.training.english.ranker_sets import CHAT, EDITED, EVERYDAY
from ondevice.training.english.second_reader import SecondReader
from ondevice.training.folder import Pair
from ondevice.training.perceptrons import ALREADY_RIGHT, UNMENDED, Fitting
from ondevice.training.study import Cases, FitSet, Fitted, Measure, Study, Tallies

# Right text made wrong is what users fear most: it costs as much as this many fixes gain.
DAMAGE = 3.0
MEASURE = Measure(
    english.tally, english.figures, lambda c: c["fixed"] - DAMAGE * c["broken"], MISCORRECTION
)
# The typing threshold may change so many of the sentences of each kind of right text, in percent.
# Without a second reader, their own errors count too.
MOST_CHANGED = {EVERYDAY: 0.35, EDITED: 0.75}
ENOUGH_RIGHT_LINES = 1000
# Those limits allow only a handful of sentences, so chance alone can pass too low a threshold.
LOWEST_THRESHOLD, HIGHEST_THRESHOLD = 0.7, 0.9
# A word may be an unmarked error if the first pass finds a change so likely, and the second reader
# favours that by so many nats.
WORTH_READING, SUSPECT = 0.15, 7.0
# How the names begin of the features for typing's second pass, which would overfit on the rest.
RESCORED = (
    *("hat_", "first_pass_", "old_is_listed", "others_mended", "tapped"),
    *("is_word", "only_apostrophe", "same_root"),
)
_COUNTED = re.compile(r"\d+[a-z]{5,}")


class EnglishStudy(Study):
    """Keeps what the proposer found, so that any ranker can be tried as the first pass."""

    source, measure = "keyboard", MEASURE
    fitting = Fitting(most_steps=4000)

    def __init__(self, proposer: Proposer, sets: Mapping[str, FitSet]) -> None:
        super().__init__(sets, self.measure, self.source)
        self._proposer, first_pass = proposer, proposer.first_pass()
        self.proposed = self._cases(self.candidates(first_pass), first_pass.features())

    def rescore(self, network: HatNetwork, first: Sequence[Ranking]) -> Cases:
        """What the second pass would rank, given the first's ranking of each proposed set."""
        owners, sets = [rivals.text for rivals in self.proposed.sets], list[CandidateSet]()
        for start, texts, touch in self.batches():
            own = first[bisect_left(owners, start) : bisect_left(owners, start + len(texts))]
            found = self._proposer.rescore(texts, self.source, network, own, touch)
            sets += [rivals._replace(text=start + rivals.text) for rivals in found]
        return self._cases(sets, self._proposer.rescored_features())

    def _cases(self, sets: list[CandidateSet], columns: list[str]) -> Cases:
        return Cases(sets, list(map(self._answer, sets)), columns)

    def _answer(self, rivals: CandidateSet) -> int:
        source, target = self.pairs[rivals.text]
        errors = _errors(source, target)
        for index, (start, end, replacement) in enumerate(rivals.changes if errors else ()):
            inside = [error for error in errors if error.start < end and start < error.end]
            if inside and start <= inside[0].start and inside[-1].end <= end:
                meant = splice(source[start:end], [(a - start, b - start, c) for a, b, c in inside])
                if _american(meant.rstrip("'")) == _american(replacement):
                    return index
        is_wrong = any(error.start <= rivals.start < error.end for error in errors)
        return UNMENDED if is_wrong else ALREADY_RIGHT


class TypingStudy(EnglishStudy):
    fitting = Fitting(most_steps=4000, weight_decay=0.15, sites=768)

    def __init__(self, proposer: Proposer, sets: Mapping[str, FitSet]) -> None:
        super().__init__(proposer, sets)
        self._suspects = set[tuple[int, int]]()  # the text and the start of each
        self._unmarked = set[tuple[str, str, str]]()

    def rescore(self, network: HatNetwork, first: Sequence[Ranking]) -> Cases:
        return super().rescore(network, first).with_columns(lambda name: name.startswith(RESCORED))

    def proofread(self, reader: SecondReader, first: Sequence[Ranking]) -> None:
        """Set aside the likely errors that people's own text has, and that nobody marked.

        A word with a capital stays, as the reader takes any rare name for a commoner one.
        """
        asked = {}
        for rivals, answer, ranking in zip(*self.proposed[:2], first, strict=True):
            (source, _), is_found = self.pairs[rivals.text], self._is_as_found(rivals)
            if is_found and answer == ALREADY_RIGHT and ranking.best > WORTH_READING:
                change = rivals.changes[ranking.first]
                if source[max(change.start, 1) : change.end].islower():
                    asked[rivals.text, rivals.start] = source, change
        gains = reader.gains(list(asked.values()))
        self._suspects = set(compress(asked, gains > SUSPECT))
        self._unmarked = {_in_place(*asked[place]) for place in self._suspects}

    def _is_as_found(self, rivals: CandidateSet) -> bool:
        name = self.names[rivals.text]
        return name in (EVERYDAY, EDITED, CHAT) or not name.startswith("(")

    def _teaches(self, rivals: CandidateSet, answer: int) -> bool:
        """Beside real errors, a word that no table knows is likely one more, left unmarked."""
        if (rivals.text, rivals.start) in self._suspects:
            return False
        if answer != ALREADY_RIGHT:
            return True
        source, target = self.pairs[rivals.text]
        if not self._is_as_found(rivals):
            # Most such sets are made from the others' sentences, and have their errors.
            return self._unmarked.isdisjoint(_in_place(source, c) for c in rivals.changes)
        if source == target or self.names[rivals.text].startswith("("):
            return True
        word = source[rivals.start :].split(maxsplit=1)[0]
        return not word.islower() or all(map(self._proposer.is_known, segment.keys(word)[:1]))

    def best_threshold(self, tallies: Tallies) -> float:
        """The lowest that harm to right text allows, if there is enough of that to tell.

        Sets of real errors leave some unmarked, so what they count as harm would ask for more.
        """
        if min(map(self.names.count, MOST_CHANGED)) < ENOUGH_RIGHT_LINES:
            return super().best_threshold(tallies)

        doubted = {text for text, _ in self._suspects}

        def is_harmless(threshold: float) -> bool:
            sure = [Counter() if i in doubted else c for i, c in enumerate(tallies[threshold])]
            return all(self.figures(sure, n)["fpr"] <= most for n, most in MOST_CHANGED.items())

        allowed = (t for t in tallies if LOWEST_THRESHOLD <= t <= HIGHEST_THRESHOLD)
        return next(filter(is_harmless, allowed), HIGHEST_THRESHOLD)


def fit_rankers(
    proposer: Proposer,
    network: HatNetwork,
    sets: Mapping[str, FitSet],
    speech: list[Pair],
    reader: SecondReader | None,
) -> Fitted:
    study = TypingStudy(proposer, sets)
    first = study.cross_validate(study.proposed)
    if reader:
        study.proofread(reader, first)
    screen, cases = study.fit("screen", study.proposed), study.rescore(network, first)
    fitted = study.conclude(cases, proposer.both_passes(network, screen, "screen"), speech, {})
    return fitted._replace(arrays=screen | fitted.arrays)


def _in_place(text: str, change: Change) -> tuple[str, str, str]:
    """A change, after the word that it follows."""
    before = "".join(text[: change.start].split()[-1:])
    return before.lower(), text[change.start : change.end].lower(), change.replacement.lower()


def _american(text: str) -> list[str]:
    """Either spelling mends an error, whichever a set has."""
    return list(map(american, segment.keys(text)))


@lru_cache(1)
def _errors(source: str, target: str) -> list[Change]:
    """Each span of wrong words, with the keys of what was meant."""
    if source == target:
        return []
    tokens = [token for token in segment.tokens(source) if token.key != segment.START]
    errors, at = list[Change](), 0
    # A number that has lost the space after it is no number yet.
    keys = [
        source[t.start : t.end] if _COUNTED.fullmatch(source, t.start, t.end) else t.key
        for t in tokens
    ]
    for typed, meant in align(keys, segment.keys(target)):
        if typed and typed != meant:
            errors.append(
                Change(tokens[at].start, tokens[at + len(typed) - 1].end, " ".join(meant))
            )
        at += len(typed)
    return errors
