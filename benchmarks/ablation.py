"""What HAT adds: `fixed` at equal `broken`, against rankers that were refitted without it.

Every ranker is cross-validated, so no sentence is judged by one that was fitted on it.
"""

import argparse
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from harness.trails import graph_suffix
from numpy.typing import NDArray

from ondevice.bundle import BUILT_IN
from ondevice.core import TABLES, Bundle
from ondevice.core.english import Proposer
from ondevice.core.hat import OnnxNetwork
from ondevice.core.ranking import Ranking
from ondevice.training.english.folder import EnglishFolder
from ondevice.training.english.ranker_fit import TypingStudy
from ondevice.training.english.ranker_sets import fit_sets
from ondevice.training.study import THRESHOLDS, Cases, Study

# How the names of the word context's features begin.
CONTEXT = ("context_", "joint_")


def curve(
    study: Study, cases: Cases, rankings: Sequence[Ranking], sets: Sequence[str]
) -> NDArray[np.float64]:
    """[thresholds, 2]: `broken` and `fixed`, unrounded."""
    points = []
    for tallies in study.tallies(cases.sets, rankings).values():
        chosen = [counts for counts, name in zip(tallies, study.names, strict=True) if name in sets]
        broken, right, fixed, words = (
            sum(c[key] for c in chosen) for key in ("broken", "right", "fixed", "words")
        )
        points.append((100 * broken / right, 100 * fixed / (words - right)))
    return np.array(points)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--data", type=Path, required=True, help="the folder that the bundle was trained on"
    )
    parser.add_argument("--bundle", type=Path, default=BUILT_IN / "en")
    parser.add_argument("--sets", nargs="+", default=["web", "confusions"], help="of dev/")
    options = parser.parse_args()

    bundle = Bundle.open(options.bundle)
    proposer = Proposer(bundle.folder / TABLES)
    network = OnnxNetwork(bundle.folder, graph_suffix(bundle))
    study = TypingStudy(proposer, fit_sets(EnglishFolder(options.data), proposer))
    screened = study.cross_validate(study.proposed)
    bare = study.proposed.with_columns(lambda name: not name.startswith(CONTEXT))
    cases = study.rescore(network, screened)
    curves = {
        "no part of HAT": curve(study, bare, study.cross_validate(bare), options.sets),
        "its word context": curve(study, study.proposed, screened, options.sets),
        "all of HAT": curve(study, cases, study.cross_validate(cases), options.sets),
    }

    broken = curves["all of HAT"][THRESHOLDS.index(bundle.thresholds["keyboard"]), 0]
    print(f"fixed at broken = {broken:.3f}")
    for name, points in curves.items():
        # Where thresholds tie on `broken`, a ranker is credited with the best of them.
        levels = np.unique(points[:, 0])
        best = [points[points[:, 0] <= level, 1].max() for level in levels]
        print(f"{name:16} {np.interp(broken, levels, best):.2f}")


if __name__ == "__main__":
    main()
