"""`ondevice evaluate`"""

import argparse
import json
from pathlib import Path

from ondevice.bundle import BUILT_IN
from ondevice.cli.corrector_flags import add_corrector_flags, correct_all
from ondevice.core import TABLES, appears_in
from ondevice.core.chinese import Alphabet
from ondevice.evaluation import chinese, english
from ondevice.evaluation.public_sets import SETS
from ondevice.evaluation.sighan import read_sighan
from ondevice.files import read_pairs

NAME = "evaluate"
SUMMARY = "Correct a public test set or a pairs file, and print the accuracy figures as JSON."
DETAILS = """\
Empty rows are skipped, and so is a first row of column names such as source
and target. A SIGHAN truth file must be in simplified characters, as SpellGCN's
authors publish it.

A public set is downloaded from a fixed commit on GitHub, checked against its
SHA-256, and kept in ~/.cache/ondevice, or under XDG_CACHE_HOME. Offline, the
error says which file to put where. The sets have terms of their own. For
librispeech the source is by default asr.

measures, in percent:
  fixed, broken     English: wrong words made right, and right words made
                    wrong; case and punctuation are ignored
  wer, cer, ser     word, character and sentence error rates, of which Chinese
                    has only cer; each has a _before, for the input
  fpr               right sentences that were changed in any way
  precision, recall, f1
                    Chinese: of sentences that come out equal to their target
  spellgcn_table_3  Chinese: detection and correction, by character and by
                    sentence; any wrong change is a false positive
  sighan_official   Chinese: the SIGHAN tool's counts, in which only a change
                    to a right sentence is a false positive
"""

_SCORERS = {"en": english.score, "zh": chinese.score}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "pairs",
        type=Path,
        help=f"a UTF-8 file of source<TAB>target lines, or a set to download: {', '.join(SETS)}",
    )
    parser.add_argument(
        "--truth", type=Path, metavar="FILE", help="a SIGHAN truth file; `pairs` is its input file"
    )
    parser.add_argument(
        "--language", choices=_SCORERS, help="whose measures to use (default: that of most lines)"
    )
    add_corrector_flags(parser)


def run(options: argparse.Namespace) -> None:
    if options.truth:
        pairs = read_sighan(options.pairs, options.truth)
    elif (public := SETS.get(str(options.pairs).lower())) and not options.pairs.is_file():
        pairs, options.source = public.pairs(), options.source or public.source
    elif options.pairs.exists():
        pairs = read_pairs(options.pairs)
    else:
        raise ValueError(f"{options.pairs} is no file, and none of the sets {', '.join(SETS)}")
    if all(source.startswith("(") and source.endswith(")") for source, _ in pairs):
        raise ValueError(f"{options.pairs} has ids for sources: name its SIGHAN --truth file")
    lines = {
        language: sum(appears_in(language, target) for _, target in pairs) for language in _SCORERS
    }
    # Chinese often has Latin letters in it, and English seldom has characters.
    language = options.language or ("zh" if 2 * lines["zh"] > len(pairs) else "en")
    if not lines[language]:
        raise ValueError(f"{options.pairs} has no text that the {language!r} measures can score")
    if language == "zh" and not _is_simplified([target for _, target in pairs]):
        raise ValueError(f"{options.pairs} is mostly traditional Chinese: convert it to simplified")
    results = correct_all([source for source, _ in pairs], options)
    print(json.dumps(_SCORERS[language](pairs, [result.text for result in results])))


def _is_simplified(texts: list[str]) -> bool:
    alphabet = Alphabet(BUILT_IN / "zh" / TABLES)
    return 2 * sum(any(alphabet.sentences(text)) for text in texts) >= len(texts)
