"""`ondevice train`"""

import argparse
import math
from pathlib import Path

NAME = "train"
SUMMARY = "Train a model. The same command again resumes it."
DETAILS = """\
the data folder:
Files are UTF-8. If the folder holds en/ or zh/, that is read instead.

- text/, or the folder itself, has clean text as .txt or .txt.xz. A file's
  weight grows as its size to the power 0.6, or 0.3 in Chinese. English
  sentences that hold a known misspelling are dropped. With lexicon/, an
  English file in which over 2% of the lines lack a closing mark counts as
  unedited. Its writers' wrong real words are found and mended, if there is
  edited text to compare it with.
- train/, or the folder itself, has .tsv sentence pairs. Their right sides
  count as text. A Chinese file of very short pairs counts for less.
- dev/ has .tsv sentence pairs, for dev figures, rankers and thresholds.
  speech.tsv, or aishell.tsv for Chinese, sets only the asr threshold. English
  with an asr ranker cross-validates that instead.
- asr_train/ has .tsv pairs of what was heard and what was said, and in English
  the .jsonl files of the dictation recipe. With 2,000 pairs or more, the
  ranker for the user's words is fitted anew, and the asr source gets its own.
  With fewer, it shares the keyboard's.
- misspellings/ has English .tsv word pairs, for noise and, with lexicon/, for
  the error model and the rankers.
- lexicon/ has English .tsv rows: a word, its log frequency up to 255, and
  optionally "offensive". If it is present, all tables are built anew. Words
  outside its largest file are regional spellings.
- names/ has .txt or .tsv files with an English name at the start of each line,
  for the ranker of the user's words and for dictation.
- dictionary/ has .txt files with an English word or name on each line, such as
  SCOWL's lists (Debian's wamerican-huge, wbritish-huge and wamerican-insane).
  If it is present, the table of rare words is built anew from it and names/. A
  word that only one list has counts for less.
- graph/ has pronunciation.tsv and shape.tsv, which are pairs of Chinese
  characters. A run without --init needs it. If it is present, all tables are
  built anew.

One line in a hundred, and one Chinese pair in four, is held out for the
rankers. A recipe that fits them prints each set's cross-validated figures:
sure_edits counts the edits with a confidence over 0.9, and sure_and_right
those of them that are right.

Held-out text and dev sets have errors that nobody marked, which make a ranker
timid and its threshold high. With --second-reader, such as
distilbert/distilbert-base-uncased, a word that both it and the ranker would
change is left out of the fit and of the threshold's count of harm. The printed
figures still count it.

the budget:
It counts training over all resumptions, and not the building of tables or the
fitting of rankers. If the folder has lexicon/, hat-mobile gives 60% of it to
the word context, and otherwise keeps the built-in one. The learning rate falls
over the last 40%. With --minutes that follows the clock, so only a run with
--steps alone repeats bit for bit. bfloat16 is used where it is faster.

dictation:
It puts names and jargon into held-out sentences, has two Piper voices speak
them at varied pace, pitch and noise, and recognises them with Whisper tiny and
either Whisper base or wav2vec2. All are downloaded. A step is 8 clips of 3
sentences, and a fifth of the steps go to dev/. Each line of its files has
heard, said, confidences and the terms that were put in. Copy the run's
asr_train/ and dev/ into your English data folder.
"""

_HAT, _SPELLGCN = ("hat-mobile", "hat-paper"), ("spellgcn-teacher", "spellgcn-student")
_OTHERS = ("ranker", "speech-en", "speech-zh", "dictation")
# The flags that shape a new model, which --init therefore excludes, and the recipes of each.
_SHAPES = {"encoders": _HAT} | dict.fromkeys(
    ("bert", "graph_layers", "beta", "combination"), _SPELLGCN
)
_RECIPES = _SHAPES | dict.fromkeys(("teacher", "teacher_tokens"), _SPELLGCN[1:])
_RECIPES["second_reader"] = ("hat-mobile", "ranker")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("recipe", choices=(*_HAT, *_SPELLGCN, *_OTHERS))
    parser.add_argument(
        "--data", type=Path, required=True, metavar="DIR", help="a folder of text and pairs"
    )
    parser.add_argument(
        "--out", type=Path, metavar="DIR", help="the run's folder (default: runs/RECIPE)"
    )
    parser.add_argument(
        "--minutes",
        type=float,
        metavar="N",
        help="training time in all (default: 120, unless --steps is given)",
    )
    parser.add_argument("--steps", type=int, metavar="N", help="training steps in all")
    parser.add_argument("--seed", type=int, default=0, metavar="N")
    parser.add_argument("--device", choices=("auto", "cpu", "cuda"), default="auto")
    parser.add_argument("--init", type=Path, metavar="CHECKPOINT", help="start from these weights")
    parser.add_argument(
        "--encoders", type=int, choices=range(1, 6), help="HAT's n-gram encoders (default: 3)"
    )
    parser.add_argument(
        "--second-reader",
        metavar="NAME",
        help="an English masked language model on the hub, or a folder",
    )
    chinese = parser.add_argument_group("SpellGCN")
    chinese.add_argument("--bert", metavar="NAME", help="a model on the hub, or a folder")
    chinese.add_argument("--graph-layers", type=int, choices=range(1, 5), help="default: 2")
    chinese.add_argument("--beta", type=float, metavar="B", help="of the attention (default: 3)")
    chinese.add_argument(
        "--combination",
        choices=("attention", "mean", "sum", "none"),
        help="of the two graphs (default: attention)",
    )
    chinese.add_argument("--teacher", type=Path, metavar="CHECKPOINT", help="distil from it")
    chinese.add_argument(
        "--teacher-tokens", type=int, metavar="N", help="how many it reads (default: 1000000)"
    )


def run(options: argparse.Namespace) -> None:
    for name in ("minutes", "steps", "beta", "teacher_tokens"):
        if (value := getattr(options, name)) is not None and not 0 < value < math.inf:
            raise ValueError(f"{_flag(name)} must be above 0, not {value}")
    for name, recipes in _RECIPES.items():
        if getattr(options, name) is not None and options.recipe not in recipes:
            raise ValueError(f"{_flag(name)} is only for {' and '.join(recipes)}")
        if getattr(options, name) is not None and options.init and name in _SHAPES:
            raise ValueError(f"{_flag(name)} shapes a new model, so it can't go with --init")
    if options.teacher_tokens and not options.teacher:
        raise ValueError("--teacher-tokens needs --teacher CHECKPOINT")
    if not 0 <= options.seed < 2**63:
        raise ValueError(f"--seed must be from 0 to 2**63 - 1, not {options.seed}")
    if options.recipe == "ranker" and not options.init:
        raise ValueError("the ranker recipe needs --init CHECKPOINT")

    # Imported here, so that the other commands need no torch.
    from ondevice.training.launch import launch

    launch(options)


def _flag(name: str) -> str:
    return "--" + name.replace("_", "-")
