"""Fit the Chinese bundle's ranker and its thresholds."""

from collections import Counter
from collections.abc import Mapping

from rapidfuzz.distance import OSA

from ondevice.core.ranking import Stages
from ondevice.evaluation import chinese
from ondevice.records import CandidateSet
from ondevice.results import splice
from ondevice.training.folder import Pair
from ondevice.training.perceptrons import ALREADY_RIGHT, Fitting
from ondevice.training.study import Cases, FitSet, Fitted, Measure, Study, Tallies

# A right character made wrong costs as much as this many fixes gain.
DAMAGE = 1.5
# A threshold may change so many of a dev set's right sentences, in percent. A set that has
# errors leaves some unmarked, and so is allowed more than one of right text alone.
MOST_CHANGED, MOST_CHANGED_BESIDE_ERRORS = 2.0, 7.5
ENOUGH_RIGHT_LINES, LOWEST_THRESHOLD, HIGHEST_THRESHOLD = 300, 0.58, 0.9


def _worth(counts: Counter[str]) -> float:
    """Each change takes the text a step nearer its target, or doesn't."""
    gain = counts["cer_before"] - counts["cer"]
    return gain - (DAMAGE - 1) * (counts["character_changed"] - gain) / 2


MEASURE = Measure(chinese.tally, chinese.figures, _worth)


class LimitedStudy(Study):
    # Real errors are few, so a ranker would learn them by heart without more decay.
    fitting = Fitting(weight_decay=1.4, sites=512)

    def best_threshold(self, tallies: Tallies) -> float:
        """The lowest that each dev set's limit on harm allows; with none, that of most worth.

        Near its top the worth is so flat that chance would choose among several thresholds.
        """
        named = zip(self.names, self.pairs, strict=True)
        right = Counter(name for name, (source, target) in named if source == target)
        limits = {
            name: MOST_CHANGED if count == self.names.count(name) else MOST_CHANGED_BESIDE_ERRORS
            for name, count in right.items()
            if count >= ENOUGH_RIGHT_LINES and not name.startswith("(")
        }

        def is_harmless(threshold: float) -> bool:
            counts = tallies[threshold]
            return all(self.figures(counts, name)["fpr"] <= most for name, most in limits.items())

        best = super().best_threshold(tallies)
        if not limits:
            return best
        # Transcripts may be too few for a limit, and yet show that a low threshold harms them.
        lowest = max(LOWEST_THRESHOLD, best) if self.source == "asr" else LOWEST_THRESHOLD
        allowed = (t for t in tallies if lowest <= t <= HIGHEST_THRESHOLD)
        return next(filter(is_harmless, allowed), max(lowest, HIGHEST_THRESHOLD))

    def _speech_study(self, sets: Mapping[str, FitSet]) -> Study:
        """A dev set may hold far more errors than users' speech, so right text joins it."""
        right = {
            name: FitSet(found.pairs, 0.0)
            for name, found in self._sets.items()
            if not name.startswith("(") and all(source == target for source, target in found.pairs)
        }
        return LimitedStudy({**sets, **right}, MEASURE, "asr")


def fit_ranker(
    stages: Stages, sets: Mapping[str, FitSet], heard: Mapping[str, FitSet], speech: list[Pair]
) -> Fitted:
    """`heard`, unless it is empty, gives the "asr" source a ranker of its own."""
    study, own = LimitedStudy(sets, MEASURE), Study(heard, MEASURE, "asr")
    asr = own.fit("asr", cases(own, stages)) if heard else {}
    return study.conclude(cases(study, stages), stages, speech, asr)


def cases(study: Study, stages: Stages) -> Cases:
    sets = study.candidates(stages)
    answers = [_answer(rivals, *study.pairs[rivals.text]) for rivals in sets]
    return Cases(sets, answers, stages.features(study.source))


def _answer(rivals: CandidateSet, source: str, target: str) -> int:
    """The change that gets nearest the target, among those of which no part is wasted."""
    if source == target:
        return ALREADY_RIGHT
    before, best, answer = OSA.distance(source, target), 0, ALREADY_RIGHT
    for index, change in enumerate(rivals.changes):
        changed = splice(source, [change])
        gain = before - OSA.distance(changed, target)
        if gain > best and gain == OSA.distance(source, changed):
            best, answer = gain, index
    return answer
