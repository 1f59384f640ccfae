"""Plot gain against harm as the threshold moves, beside other systems' outputs.

English has two curves: the engine's own threshold is on an edit's safety, and `min_confidence` is
on its confidence. In Chinese the two are one.
"""

import sys
from collections.abc import Mapping
from pathlib import Path

from harness.outputs import add_outputs_flag, read_outputs
from harness.sweep import Point, measure, point_at, print_table, sweep
from harness.trails import Rule, Run, follow, new_parser, open_inputs
from matplotlib import rc_context
from matplotlib.figure import Figure

from ondevice.cli.errors import run_command
from ondevice.files import new_file

MARKED = (0.3, 0.5, 0.7, 0.9)
# Each curve's label, rule and figure. The first has the bundle's threshold marked.
CURVES = {
    "en": (
        ("threshold of safety", Rule.SAFETY, "fixed"),
        ("min_confidence", Rule.CONFIDENCE, "fixed"),
    ),
    "zh": (("F1", Rule.SAFETY, "f1"), ("precision", Rule.SAFETY, "precision")),
}
AXES = {
    "en": ("broken", "broken: % of right words", "fixed: % of wrong words"),
    "zh": ("fpr", "fpr: % of right sentences changed", "% of sentences"),
}


def plot(run: Run, peers: Mapping[str, Point], title: str) -> Figure:
    (x, xlabel, ylabel), curves = AXES[run.language], CURVES[run.language]
    figure = Figure((6.4, 4.2), layout="constrained")
    panel = figure.subplots()
    panel.set(title=title, xlabel=xlabel, ylabel=ylabel)
    panel.grid(alpha=0.3)

    def mark(point: Point, y: str, style: str, text: str, shift: tuple[int, int]) -> None:
        place = point.figures[x], point.figures[y]
        [dot] = panel.plot(*place, style)
        panel.annotate(
            text, place, shift, textcoords="offset points", ha="center", size=8, c=dot.get_color()
        )

    default = point_at(run, Rule.SAFETY, run.threshold)
    for number, (label, rule, y) in enumerate(curves):
        points = [point.figures for point in sweep(run, rule)[1:]]  # the first makes no edit
        panel.plot([p[x] for p in points], [p[y] for p in points], f"C{number}", label=label)
        for threshold in MARKED:
            shift = (10, -10) if number else (-10, 4)
            mark(point_at(run, rule, threshold), y, f"C{number}.", str(threshold), shift)
    gain = curves[0][2]
    for name, point in peers.items():
        mark(point, gain, "C7s", name, (0, -12))
    label = f"default, {run.threshold}"
    panel.plot(default.figures[x], default.figures[gain], "k*", markersize=11, label=label)
    figure.legend(loc="outside lower center", ncols=3, frameon=False)

    # The curves' far ends would leave no room for the part that anyone would choose from.
    shown = [point.figures for point in (default, *peers.values())]
    widest = max(3 * default.figures[x], *(1.25 * figures[x] for figures in shown))
    panel.set_xlim(0, widest or None)
    panel.set_ylim(0.7 * min(figures[gain] for figures in shown), 100)
    return figure


def main() -> None:
    parser = new_parser(__doc__)
    parser.add_argument("--out", type=Path, required=True, metavar="FILE", help="a .png or .svg")
    parser.add_argument("--title", help="default: the name of the pairs' file")
    add_outputs_flag(parser)
    options = parser.parse_args()
    if options.out.suffix not in (".png", ".svg"):
        raise ValueError(f"--out must end in .png or .svg, which {options.out} doesn't")
    bundle, pairs = open_inputs(options)
    peers = {
        name: measure(bundle.language, pairs, lines)
        for name, lines in read_outputs(options).items()
    }

    # With no date and no random ids, the same figures give the same file.
    with new_file(options.out) as file, rc_context({"svg.hashsalt": "", "svg.fonttype": "none"}):
        run = follow(bundle, pairs)
        figure = plot(run, peers, options.title or options.pairs.stem)
        figure.savefig(file, format=options.out.suffix[1:], dpi=120, metadata={"Date": None})
    rows = {"default": point_at(run, Rule.SAFETY, run.threshold)}
    for rule in dict.fromkeys(rule for _, rule, _ in CURVES[run.language]):
        rows |= {f"{rule.name.lower()} {bar}": point_at(run, rule, bar) for bar in MARKED}
    print_table(run.language, rows | peers)


if __name__ == "__main__":
    sys.exit(run_command("thresholds.py", main))
