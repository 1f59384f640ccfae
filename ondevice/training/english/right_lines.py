"""Lines of a folder's text that a ranker may take to be right.

Chat has its writers' own errors, from which a ranker would learn that "its me" is right. So of a
file that nobody edited, a line is dropped if the tables find a likely error in it. Files that were
edited keep such lines, which are the ones that teach caution.
"""

from collections.abc import Callable
from random import Random

from ondevice.core import segment
from ondevice.core.english import Proposer
from ondevice.training.english.corpus import is_unedited
from ondevice.training.english.folder import EnglishFolder
from ondevice.training.english.table_sets import error_test
from ondevice.training.folder import is_held_out

LINES_PER_FILE = 700
# A false alarm is rare, so it takes much right text to learn from.
RIGHT_LINES_PER_FILE = 7000
LIKELY_ERROR = 2.0  # a candidate's score, in nats


def held_out_lines(
    data: EnglishFolder, proposer: Proposer, rng: Random, most: int = LINES_PER_FILE
) -> list[str]:
    return right_lines(data, proposer, rng, most, is_held_out)


def right_lines(
    data: EnglishFolder, proposer: Proposer, rng: Random, most: int, wanted: Callable[[str], object]
) -> list[str]:
    """At most so many of each file."""
    edited, unedited = right_lines_by_kind(data, proposer, rng, most, wanted)
    return edited + unedited


def right_lines_by_kind(
    data: EnglishFolder, proposer: Proposer, rng: Random, most: int, wanted: Callable[[str], object]
) -> tuple[list[str], list[str]]:
    """Those of the edited files, and of the others."""
    is_error, edited, unedited = error_test(data), list[str](), list[str]()
    for file in data.texts():
        chosen = list(dict.fromkeys(filter(wanted, file)))
        clean = [line for line in chosen if not any(map(is_error, segment.keys(line)))]
        lines = unedited if is_unedited(chosen) else edited
        lines += rng.sample(clean, min(len(clean), most))
    return edited, _without_likely_errors(unedited, proposer)


def _without_likely_errors(lines: list[str], proposer: Proposer) -> list[str]:
    stages = proposer.first_pass()
    score = stages.features().index("joint_score")
    doubted = {
        s.text for s in stages.candidates(lines) if s.features[:, score].max() > LIKELY_ERROR
    }
    return [line for at, line in enumerate(lines) if at not in doubted]
