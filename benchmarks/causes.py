"""A dev set's errors by what became of them, and the wrong edits, each by kind.

withheld: the text there may not be edited. never proposed: no source has the right option.
pruned: the proposer dropped it. screened out: the English first pass did. ranked too low: another
option beat it. under the threshold: it came first, and no edit was made.
A false alarm is an edit of right text. A misfire is a wrong edit of an error, which is also a miss.
"""

import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from random import Random
from typing import NamedTuple

from harness.trails import Rule, Run, Step, Trail, follow, new_parser, open_inputs

from ondevice.cli.errors import run_command
from ondevice.cli.terminal import harmless
from ondevice.core import chinese, segment
from ondevice.core.chinese import NEAR, Alphabet
from ondevice.core.english import Lexicon
from ondevice.records import Change

MENDED, WITHHELD, NEVER, PRUNED, SCREENED, TOO_LOW, UNDER, FALSE_ALARM, MISFIRE = CAUSES = (
    "mended",
    "withheld",
    "never proposed",
    "pruned",
    "screened out",
    "ranked too low",
    "under the threshold",
    "false alarm",
    "misfire",
)
# By the last step that the right option reached.
_LOST_AFTER = {Step.FIRST: UNDER, Step.RANKED: TOO_LOW, Step.KEPT: SCREENED, Step.FOUND: PRUNED}
REACH = 30  # characters on either side of an example


class Case(NamedTuple):
    kind: str
    example: str


def causes(trail: Trail, threshold: float) -> Iterator[tuple[str, Change, str]]:
    """Each error and each wrong edit, with its cause and a note of what else happened there."""
    mended, misfired = set[Change](), dict[Change, str]()
    for edit in trail.result(Rule.SAFETY, threshold).edits:
        change = Change(edit.start, edit.end, edit.replacement)
        if errors := trail.key.mended(change):
            mended.update(errors)
        else:
            errors = trail.key.touched(change)
            misfired |= dict.fromkeys(errors, f"became {edit.replacement!r}")
            yield MISFIRE if errors else FALSE_ALARM, change, f"confidence {edit.confidence:.2f}"
    for error in trail.key.errors:
        cause = MENDED if error in mended else _cause_of_miss(trail, error)
        if cause == UNDER and error in misfired:  # an overlapping edit won
            cause = TOO_LOW
        yield cause, error, misfired.get(error, "")


def _cause_of_miss(trail: Trail, error: Change) -> str:
    for step, cause in _LOST_AFTER.items():
        if any(error in errors for errors in trail.reached[step].values()):
            return cause
    letters = (at for at in range(error.start, error.end) if not trail.source[at].isspace())
    return NEVER if trail.editable.issuperset(letters) else WITHHELD


def _english_kind(lexicon: Lexicon, typed: str, written: str) -> str:
    words = segment.keys(typed)
    if len(words) != 1 or " " in written:
        return "spacing"
    if lexicon.frequencies(words)[0, 0]:
        return "real word"
    return "capitalised non-word" if typed[0].isupper() else "non-word"


def _chinese_kind(alphabet: Alphabet, typed: str, written: str) -> str:
    if len(typed) == len(written) and set(typed + written) <= alphabet.numbers.keys():
        old, new = (alphabet.sounds[[alphabet.numbers[c] for c in t]] for t in (typed, written))
        if (old[:, :NEAR, None] == new[:, None, :NEAR]).any((1, 2)).all():
            return "same sound"
        if (old[:, NEAR] == new[:, NEAR]).all():
            return "near sound"
    return "other"


def _kind(run: Run, typed: str, written: str) -> str:
    if not (typed and written):
        return "missing or extra"
    if isinstance(run.proposer, chinese.Proposer):
        return _chinese_kind(run.proposer.alphabet, typed, written)
    return _english_kind(run.proposer.lexicon, typed, written)


def sort_cases(run: Run) -> dict[str, list[Case]]:
    cases = defaultdict(list)
    for trail in run.trails:
        for cause, (start, end, written), note in causes(trail, run.threshold):
            before, typed, after = trail.source[:start], trail.source[start:end], trail.source[end:]
            example = f"{before[-REACH:]}[{typed}>{written}]{after[:REACH]}  {note}"
            cases[cause].append(Case(_kind(run, typed, written), example.strip()))
    return {cause: cases[cause] for cause in CAUSES}


def main() -> None:
    parser = new_parser(__doc__)
    parser.add_argument("--examples", type=int, default=0, metavar="N", help="of each cause")
    options = parser.parse_args()
    cases = sort_cases(follow(*open_inputs(options)))

    kinds = sorted({case.kind for some in cases.values() for case in some})
    width = max(map(len, CAUSES))
    print(" " * width, "   all", *kinds, sep="  ")
    for cause, some in cases.items():
        counts = Counter(case.kind for case in some)
        cells = (str(counts[kind]).rjust(len(kind)) for kind in kinds)
        print(cause.ljust(width), f"{len(some):6}", *cells, sep="  ")
    for cause, some in cases.items():
        if cause != MENDED and (size := min(options.examples, len(some))) > 0:
            print(f"\n{cause}")
            for kind, example in sorted(Random(0).sample(some, size)):
                print(f"  {kind}: {harmless(example)}")


if __name__ == "__main__":
    sys.exit(run_command("causes.py", main))
