"""HAT's Table 4: one, two and three encoders, for equal steps on the paper's kind of phrases.

A model of the paper's size needs a GPU to get beyond copying, so the default has half its width
and depth. It has no dropout, since a short run sees no pair twice, and no word embeddings.
"""

import sys
from argparse import ArgumentParser, Namespace
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

import torch
from harness.kept_rows import Row, claim, kept, positive, print_markdown, training_minutes

from ondevice.cli.errors import run_command
from ondevice.evaluation import english
from ondevice.models.hat import PRESETS, Hat
from ondevice.training.english.folder import EnglishFolder
from ondevice.training.english.phrase_task import BATCH, TEST_PAIRS, PhraseTask
from ondevice.training.english.phrases import folder_pairs
from ondevice.training.folder import Pair
from ondevice.training.loop import Budget, train
from ondevice.training.run import choose_device

SIZES = {
    "half": replace(
        PRESETS["paper"],
        width=128,
        heads=4,
        inner=256,
        encoder_layers=(2, 2, 2),
        decoder_layers=2,
        dropout=0.0,
        buckets=8192,
    ),
    "paper": PRESETS["paper"],
}
RATES = ("cer", "wer", "ser")
# By encoders: the name, test CER, WER and SER, megabytes, and training time against three's.
PAPER = {
    1: ("unigrams", 3.86, 10.87, 23.14, 98, 0.46),
    2: ("+ bigrams", 2.93, 8.13, 17.83, 135, 0.64),
    3: ("+ trigrams", 2.48, 6.86, 14.53, 166, 1.0),
}


def measure(options: Namespace, splits: dict[str, list[Pair]], encoders: int) -> Row:
    device, state = choose_device(options.device), options.out / f"encoders{encoders}.state"
    torch.manual_seed(options.seed)
    hat = Hat(SIZES[options.size].with_encoders(encoders)).to(device)
    task = PhraseTask(hat, splits["train"], splits["dev"], BATCH[device.type])
    train(task, Budget(None, options.steps), options.seed, state)
    test = splits["test"][:: max(1, len(splits["test"]) // TEST_PAIRS)]
    untouched = english.score(test, [source for source, _ in test])
    row = {
        "pairs": {"train": len(splits["train"]), "test": len(test)},
        "untouched": {name: untouched[name] for name in RATES},
        "test": task.error_rates(test),
        "megabytes": sum(parameter.nbytes for parameter in hat.parameters()) / 1e6,
        "minutes": training_minutes(state),
    }
    state.unlink()
    return row


def report(rows: dict[int, Row]) -> None:
    def rates(figures: dict[str, float]) -> list[str]:
        return [f"{figures[name]:.2f}" for name in RATES]

    first = next(iter(rows.values()))
    print(
        f"\n{first['pairs']['train']:,} pairs to train on, and {first['pairs']['test']:,} to test"
    )
    lines: list[list[object]] = [["no correction", *rates(first["untouched"]), *[""] * 7]]
    for encoders, row in rows.items():
        name, *published = PAPER[encoders]
        ours = [*rates(row["test"]), row["megabytes"], row["minutes"]]
        lines.append([name, *ours, *map(str, published)])
    ours = ["encoders", "CER", "WER", "SER", "MB", "minutes"]
    print_markdown([*ours, "the paper's CER", "WER", "SER", "MB", "relative time"], lines)


def new_parser() -> ArgumentParser:
    parser = ArgumentParser(description=__doc__, allow_abbrev=False)
    add = parser.add_argument
    add("data", type=Path, metavar="DIR", help="English text")
    add("--out", type=Path, default=Path("runs/hat-encoders"), metavar="DIR")
    add("--encoders", nargs="+", type=int, choices=PAPER, default=list(PAPER))
    add("--size", choices=SIZES, default="half")
    add("--steps", type=positive, default=6000, metavar="N", help="a row (default: %(default)s)")
    add("--phrases", type=positive, default=150_000, metavar="N", help="(default: %(default)s)")
    add("--seed", type=int, default=0, metavar="N")
    add("--device", choices=("auto", "cpu", "cuda"), default="auto")
    return parser


def main(arguments: list[str] | None = None) -> None:
    options = new_parser().parse_args(arguments)
    data = EnglishFolder(options.data)
    data.check()
    settings = {name: vars(options)[name] for name in ("size", "steps", "phrases", "seed")}
    settings |= {"batch": BATCH[choose_device(options.device).type], "data": data.checksum()}
    claim(options.out / "settings.json", settings)

    splits = cache(lambda: folder_pairs(data, options.phrases, options.seed))

    def row(encoders: int) -> Row:
        return measure(options, splits(), encoders)

    report({n: kept(options.out / f"encoders{n}.json", partial(row, n)) for n in options.encoders})


if __name__ == "__main__":
    sys.exit(run_command("hat_encoders.py", main))
