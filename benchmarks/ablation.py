"""What HAT adds: `fixed` at equal `broken`, against rankers that were refitted without it.

Every ranker is cross-validated, so no sentence is judged by one that was fitted on it.
"""

import argparse
from collections.abc import Sequence
from pathlib import Path
from unittest.mock import patch

import numpy as np

from ondevice.engine.bundle import BUILT_IN, Bundle
from ondevice.engine.english import pipeline
from ondevice.engine.english.consult import OPINIONS
from ondevice.engine.rank import Floats, Ranking
from ondevice.training.english.folder import EnglishFolder
from ondevice.training.english.ranker_fit import EnglishStudy
from ondevice.training.english.ranker_sets import fit_sets
from ondevice.training.study import THRESHOLDS, Cases, Study

# The network's three outputs, in the order of `decoding.score`.
OUTPUTS = ("writing", "verdict", "fit")


def curve(study: Study, cases: Cases, rankings: Sequence[Ranking], sets: Sequence[str]) -> Floats:
    """[thresholds, 2]: `broken` and `fixed`, unrounded."""
    points = []
    for tallies in study.tallies(cases.doubts, rankings).values():
        chosen = [counts for counts, name in zip(tallies, study.names, strict=True) if name in sets]
        broken, right, fixed, words = (
            sum(c[key] for c in chosen) for key in ("broken", "right", "fixed", "words")
        )
        points.append((100 * broken / right, 100 * fixed / (words - right)))
    return np.array(points)


def hearing_only(cases: Cases, output: str | None) -> Cases:
    deaf = [column for column in range(-OPINIONS, 0) if OUTPUTS[column % len(OUTPUTS)] != output]
    doubts = [d._replace(features=np.delete(d.features, deaf, axis=1)) for d in cases.doubts]
    return Cases(doubts, cases.answers)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--data", type=Path, required=True, help="the folder that the bundle was trained on"
    )
    parser.add_argument("--bundle", type=Path, default=BUILT_IN / "en")
    parser.add_argument("--sets", nargs="+", default=["wi_errors", "wi_confusions"], help="of dev/")
    options = parser.parse_args()

    bundle = Bundle.open(options.bundle)
    english = bundle.load(threads=1).usual.language
    assert isinstance(english, pipeline.English)
    proposer = english.proposers["keyboard"]
    study = EnglishStudy(proposer, fit_sets(EnglishFolder(options.data), proposer))
    screened = study.cross_validate(study.proposed)
    # The control keeps the second ranker, which would otherwise be counted as HAT's gain.
    with patch.object(pipeline, "SURE", 0):
        undecoded = study.examine(english.network, screened)
    cases = study.examine(english.network, screened)
    curves = {"screen alone": curve(study, study.proposed, screened, options.sets)}
    rivals = {"no network": hearing_only(undecoded, None), "no scores": hearing_only(cases, None)}
    rivals |= {f"{output} alone": hearing_only(cases, output) for output in OUTPUTS}
    for name, heard in (rivals | {"HAT": cases}).items():
        curves[name] = curve(study, heard, study.cross_validate(heard), options.sets)

    broken = curves["HAT"][THRESHOLDS.index(bundle.thresholds["keyboard"]), 0]
    print(f"fixed at broken = {broken:.3f}")
    for name, points in curves.items():
        # Where thresholds tie on `broken`, a ranker is credited with the best of them.
        levels = np.unique(points[:, 0])
        best = [points[points[:, 0] <= level, 1].max() for level in levels]
        print(f"{name:15} {np.interp(broken, levels, best):.2f}")


if __name__ == "__main__":
    main()
