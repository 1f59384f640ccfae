"""SpellGCN's Tables 3 and 4 on SIGHAN13, 14 and 15, for the committed networks and the pipeline."""

import sys
from argparse import ArgumentParser
from functools import partial
from pathlib import Path

from harness.chinese import SYSTEMS, checkpoint, outputs_of
from harness.kept_rows import Row, claim, kept, print_markdown

from ondevice import bundle
from ondevice.cli.errors import run_command
from ondevice.core import MANIFEST
from ondevice.evaluation import chinese
from ondevice.files import read_pairs
from ondevice.training.chinese.folder import ChineseFolder

TESTS = ("sighan13", "sighan14", "sighan15")
TASKS, RATES = ("detection", "correction"), ("precision", "recall", "f1")
# The paper's rows, with their columns as `table_3` and `table_4` give ours.
TABLE_3 = {
    "sighan13": {
        "BERT": (80.6, 88.4, 84.3, 98.1, 87.2, 92.3, 79.0, 72.8, 75.8, 77.7, 71.6, 74.6),
        "SpellGCN": (82.6, 88.9, 85.7, 98.4, 88.4, 93.1, 80.1, 74.4, 77.2, 78.3, 72.7, 75.4),
    },
    "sighan14": {
        "BERT": (82.9, 77.6, 80.2, 96.8, 75.2, 84.6, 65.6, 68.1, 66.8, 63.1, 65.5, 64.3),
        "SpellGCN": (83.6, 78.6, 81.0, 97.2, 76.4, 85.5, 65.1, 69.5, 67.2, 63.1, 67.2, 65.3),
    },
    "sighan15": {
        "BERT": (87.5, 85.7, 86.6, 95.2, 81.5, 87.8, 73.7, 78.2, 75.9, 70.9, 75.2, 73.0),
        "SpellGCN": (88.9, 87.7, 88.3, 95.7, 83.9, 89.4, 74.8, 80.7, 77.7, 72.1, 77.7, 75.9),
    },
}
TABLE_4 = {
    "sighan14": {
        "BERT": (15.3, 76.8, 75.7, 81.9, 68.9, 74.9, 81.4, 66.7, 73.3),
        "SpellGCN": (14.1, 77.7, 76.9, 83.1, 69.5, 75.7, 82.8, 67.8, 74.5),
    },
    "sighan15": {
        "BERT": (13.6, 83.0, 81.5, 85.9, 78.9, 82.3, 85.5, 75.8, 80.5),
        "SpellGCN": (13.2, 83.7, 82.2, 85.9, 80.6, 83.1, 85.4, 77.6, 81.3),
    },
}
COLUMNS = [f"{task}-{rate}" for task in "DC" for rate in "PRF"]


def table_3(row: Row) -> list[float]:
    figures = row["spellgcn_table_3"]
    levels = ("character", "sentence")
    return [figures[f"{lv}_{task}"][rate] for lv in levels for task in TASKS for rate in RATES]


def table_4(row: Row) -> list[float]:
    figures = row["sighan_official"]
    tasks = [figures[f"sentence_{task}"] for task in TASKS]
    accuracies = [task["accuracy"] for task in tasks]
    return [figures["fpr"], *accuracies, *(task[rate] for task in tasks for rate in RATES)]


def report(rows: dict[str, dict[str, Row]]) -> None:
    by_level = [f"character {COLUMNS[0]}", *COLUMNS[1:], f"sentence {COLUMNS[0]}", *COLUMNS[1:]]
    for paper, ours, columns in (
        (TABLE_3, table_3, by_level),
        (TABLE_4, table_4, ["FPR", "D-A", "C-A", *COLUMNS]),
    ):
        lines: list[list[object]] = []
        for test, published in paper.items():
            name = test.upper()
            lines += [[name, f"the paper's {model}", *row] for model, row in published.items()]
            lines += [[name, system, *ours(row)] for system, row in rows[test].items()]
        print_markdown(["set", "system", *columns], lines)


def measure(system: str, path: Path) -> Row:
    pairs = read_pairs(path)
    return chinese.score(pairs, outputs_of(system, [source for source, _ in pairs]))


def main(arguments: list[str] | None = None) -> None:
    parser = ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("data", type=Path, metavar="DIR", help="with test/sighan13.tsv and so on")
    parser.add_argument("--out", type=Path, default=Path("runs/spellgcn-tables"), metavar="DIR")
    parser.add_argument("--systems", nargs="+", choices=SYSTEMS, default=SYSTEMS)
    options = parser.parse_args(arguments)

    paths = {test: ChineseFolder(options.data).path / "test" / f"{test}.tsv" for test in TESTS}
    made_of = {"teacher": checkpoint("teacher"), "student": checkpoint("student")}
    made_of |= {"pipeline": bundle.BUILT_IN / "zh" / MANIFEST, **paths}
    claim(options.out / "settings.json", {k: bundle.checksum(v) for k, v in made_of.items()})
    rows = {
        test: {
            system: kept(options.out / f"{system}-{test}.json", partial(measure, system, path))
            for system in options.systems
        }
        for test, path in paths.items()
    }
    report(rows)


if __name__ == "__main__":
    sys.exit(run_command("spellgcn_tables.py", main))
