"""SpellGCN's Table 5 and Figures 4 and 5, on the student: no graph against the paper's graphs.

The paper tunes a pretrained BERT on 10,000 pairs. A student from nothing learns little from so few,
and the shipped one has seen them all. So one student is first pretrained as BERT was, on text with
masked and random characters, which tells it nothing of who sounds or looks like whom. Every run
tunes that student on the same pairs, unmasked as in the paper.

A graph's weights start from the identity, as the authors' do, and "moved" is how far they end from
it, in units of its norm. Runs of one seed draw the same batches, so the gain over no graph is taken
seed by seed. The spread is the standard deviation over seeds of tuning, not of pretraining.

Each row is run with and without the student's sound gates and syllable embeddings. The paper lacks
those, and they tell some of what the pronunciation graph would.
"""

import sys
from argparse import ArgumentParser, Namespace
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from random import Random
from statistics import mean, stdev
from typing import Any, NamedTuple

import numpy as np
import torch
from harness.chinese import correct_alone
from harness.kept_rows import Row, claim, kept, positive, print_markdown, training_minutes
from harness.output_vectors import describe_vectors, plot_vectors

from ondevice.bundle import checksum
from ondevice.cli.errors import run_command
from ondevice.core.chinese import FIRST_CHARACTER, MASK, Alphabet
from ondevice.evaluation import chinese
from ondevice.files import read_pairs, write_bytes
from ondevice.models.character_graph import GraphConfig
from ondevice.models.checkpoint import load_checkpoint, save_checkpoint
from ondevice.models.extractors import BertConfig, Student, StudentConfig
from ondevice.models.spellgcn import SpellGcn
from ondevice.training.bundles import built_in_tables
from ondevice.training.chinese.corpus import Corpus
from ondevice.training.chinese.examples import Examples, Group
from ondevice.training.chinese.folder import ChineseFolder, as_learnt
from ondevice.training.chinese.noise import Noise
from ondevice.training.chinese.plans import STUDENT_PLAN
from ondevice.training.chinese.recipes import borrow_embeddings
from ondevice.training.chinese.table_sets import graph_edges
from ondevice.training.chinese.task import SpellGcnTask
from ondevice.training.folder import Pair
from ondevice.training.loop import Budget, train
from ondevice.training.run import choose_device

PAIRS, TEXT_LINES = 10_000, 250_000
PRETRAINING = STUDENT_PLAN._replace(groups=4, real_share=0)
TUNING = STUDENT_PLAN._replace(rate=1e-3, groups=4, real_share=1)
NO_GRAPH = GraphConfig(combination="none")
# The paper's Table 5: character-level correction F1 on SIGHAN13, the mean of four runs.
PAPER = {
    NO_GRAPH: 67.0,
    GraphConfig(combination="sum"): 66.3,
    GraphConfig(combination="mean"): 67.5,
    GraphConfig(beta=1): 67.8,
    GraphConfig(beta=3): 68.2,
    GraphConfig(beta=5): 68.0,
    GraphConfig(beta=10): 67.7,
}
COMBINATIONS = ("none", "sum", "mean", "attention")
MASK_RATE, RANDOM_RATE = 0.2, 0.03


class Variant(NamedTuple):
    graph: GraphConfig
    has_sounds: bool

    @property
    def name(self) -> str:
        beta = f"-beta{self.graph.beta:g}" * (self.graph.combination == "attention")
        sounds = "-sounds" * self.has_sounds
        return f"{self.graph.combination}-layers{self.graph.depth}{beta}{sounds}"


class MaskedText(Examples):
    def draw(self, rng: np.random.Generator, tokens: int, real_share: float) -> Group:
        meant = self.text.meant[self.text.sample(rng, tokens)].astype(int)
        lots = np.where(meant >= FIRST_CHARACTER, rng.random(meant.shape), 1)
        others = rng.choice(self.text.meant, meant.shape)
        chosen = [lots < MASK_RATE, lots < MASK_RATE + RANDOM_RATE]
        return Group(np.select(chosen, [MASK, others], meant), meant)


class PlainPairs(Examples):
    """Real pairs as they are, with no mask and no added noise."""

    def draw(self, rng: np.random.Generator, tokens: int, real_share: float) -> Group:
        places = self.pairs.sample(rng, tokens)
        return Group(self.pairs.typed[places].astype(int), self.pairs.meant[places].astype(int))


def choose_pairs(data: ChineseFolder) -> list[Pair]:
    """SIGHAN's, which are the paper's, and then a fixed sample of the others."""
    sighan = data.path / "train" / "sighan.tsv"
    others = [pair for pairs in data.pair_files for pair in pairs]
    Random(0).shuffle(others)
    pairs = [*(read_pairs(sighan) if sighan.exists() else []), *others]
    return list(dict.fromkeys(map(as_learnt, pairs)))[:PAIRS]


class Ablation:
    def __init__(self, options: Namespace, data: ChineseFolder) -> None:
        self.options, self.data, self.tables = options, data, built_in_tables("zh")
        self.alphabet, self.device = Alphabet(self.tables), choose_device(options.device)
        self.tests = {path.stem: read_pairs(path) for path in options.tests}
        self.edges = torch.from_numpy(graph_edges(data, self.alphabet))
        self.nothing = Corpus.read([], self.alphabet)
        self.noise = Noise(self.tables)  # which neither kind of examples draws on
        self.pairs = Corpus.read([choose_pairs(data)], self.alphabet)
        self.start = options.out / "pretrained.safetensors"
        if not self.start.exists():
            self._pretrain()

    def measure(self, variant: Variant, seed: int) -> Row:
        start = load_checkpoint(self.start, SpellGcn)
        assert isinstance(start.extractor, Student)
        model = self._model(start.extractor, variant)
        model.bias, first = start.bias, model.graph.weights.detach().clone()
        name = f"{variant.name}-seed{seed}"
        state = self.options.out / f"{name}.state"
        examples = PlainPairs(self.nothing, self.pairs, self.noise)
        task = SpellGcnTask(name, model.to(self.device), TUNING, examples, self.nothing)
        train(task, Budget(None, self.options.steps), seed, state)
        scores = {
            test: chinese.score(pairs, correct_alone(model, self.alphabet, [a for a, _ in pairs]))
            for test, pairs in self.tests.items()
        }
        vectors = describe_vectors(model.cpu(), self.alphabet)
        moved = float((model.graph.weights.detach() - first).norm() / first.norm().clamp(min=1))
        minutes = training_minutes(state)
        state.unlink()
        return {"minutes": minutes, "moved": moved, "scores": scores, "vectors": vectors}

    def _pretrain(self) -> None:
        text, state = self.options.out / "text.safetensors", self.start.with_suffix(".state")
        if not text.exists():
            files = self.data.lines()
            every = 1 + sum(map(len, files)) // TEXT_LINES
            sample = [[(line, line) for line in lines[::every]] for lines in files]
            write_bytes(text, Corpus.read(sample, self.alphabet).to_bytes())
        torch.manual_seed(0)
        student = Student(StudentConfig(), len(self.alphabet.tokens))
        model = self._model(student, Variant(NO_GRAPH, has_sounds=False))
        borrow_embeddings(model, BertConfig(self.options.bert), self.tables)
        examples = MaskedText(Corpus.load(text), self.nothing, self.noise)
        model.to(self.device)
        task = SpellGcnTask("pretraining", model, PRETRAINING, examples, self.nothing)
        train(task, Budget(None, self.options.pretraining_steps), 0, state)
        save_checkpoint(model, self.start)

    def _model(self, extractor: Student, variant: Variant) -> SpellGcn:
        sounds = torch.from_numpy(self.alphabet.sounds)
        model = SpellGcn(extractor, variant.graph, self.alphabet.characters, sounds, self.edges)
        if not variant.has_sounds:
            for weight in (*model.gates.parameters(), extractor.syllables.weight):
                weight.requires_grad_(False).zero_()
        return model


def variants(options: Namespace) -> list[Variant]:
    """Depth means nothing without a graph, and β nothing without attention."""
    found = []
    for combination in options.rows:
        graph = GraphConfig(combination=combination)
        for layers in [graph.layers] if combination == "none" else options.layers:
            betas = options.betas if combination == "attention" else [graph.beta]
            found += [replace(graph, layers=layers, beta=beta) for beta in betas]
    return [Variant(graph, sounds) for sounds in (False, True) for graph in dict.fromkeys(found)]


def report(results: dict[Variant, list[Row]]) -> None:
    def f1(rows: list[Row], test: str, level: str = "character") -> list[float]:
        return [r["scores"][test]["spellgcn_table_3"][f"{level}_correction"]["f1"] for r in rows]

    tests = list(next(iter(results.values()))[0]["scores"])
    header = ["sounds", "graph", "layers", "β", "moved", "the paper's C-F, sighan13"]
    for test in tests:
        header += [f"C-F, {test}", "gain", "sentence C-F"]
    lines = []
    for (graph, has_sounds), rows in results.items():
        line: list[Any] = ["yes" if has_sounds else "no", graph.combination, graph.depth or ""]
        line += [f"{graph.beta:g}" * (graph.combination == "attention")]
        line += [f"{mean(row['moved'] for row in rows):.2f}" * (graph.depth > 0)]
        line += ["" if has_sounds else PAPER.get(graph, "")]
        plain_rows = results.get(Variant(NO_GRAPH, has_sounds))
        for test in tests:
            gain = ""
            if graph.depth and plain_rows:
                both = zip(f1(rows, test), f1(plain_rows, test), strict=True)
                gain = _spread([own - plain for own, plain in both], "+")
            line += [_spread(f1(rows, test)), gain, _spread(f1(rows, test, "sentence"))]
        lines.append([*line, mean(row["minutes"] for row in rows)])
    print_markdown([*header, "minutes a run"], lines)


def new_parser() -> ArgumentParser:
    parser = ArgumentParser(description=__doc__, allow_abbrev=False)
    add = parser.add_argument
    add("data", type=Path, metavar="DIR", help="with text/, train/, graph/ and test/")
    add("--out", type=Path, default=Path("runs/spellgcn-graphs"), metavar="DIR")
    add("--rows", nargs="+", choices=COMBINATIONS, default=["none", "attention"])
    add("--layers", nargs="+", type=positive, default=[GraphConfig.layers], metavar="N")
    add("--betas", nargs="+", type=positive, default=[GraphConfig.beta], metavar="B")
    add("--seeds", nargs="+", type=int, default=[0, 1, 2], metavar="N")
    add("--steps", type=positive, default=900, metavar="N", help="a run (default: %(default)s)")
    add("--pretraining-steps", type=positive, default=3000, metavar="N", help="(%(default)s)")
    add("--tests", nargs="+", type=Path, metavar="FILE", help="(default: SIGHAN13 and 15)")
    add("--bert", default=BertConfig.name, metavar="NAME", help="gives the first embeddings")
    add("--device", choices=("auto", "cpu", "cuda"), default="auto")
    return parser


def main(arguments: list[str] | None = None) -> None:
    options = new_parser().parse_args(arguments)
    data = ChineseFolder(options.data)
    if not (data.text_files and data.pair_files and data.graphs):
        raise ValueError(f"{data.path} needs text/, train/ and graph/")
    options.tests = options.tests or [data.path / "test" / f"sighan{n}.tsv" for n in (13, 15)]
    settings = {name: vars(options)[name] for name in ("steps", "pretraining_steps", "bert")}
    settings |= {"data": data.checksum(), "tests": list(map(checksum, options.tests))}
    claim(options.out / "settings.json", settings)

    ablation = cache(lambda: Ablation(options, data))

    def measure(variant: Variant, seed: int) -> Row:
        return ablation().measure(variant, seed)

    results: dict[Variant, list[Row]] = {variant: [] for variant in variants(options)}
    for seed in dict.fromkeys(options.seeds):
        for variant, rows in results.items():
            path = options.out / f"{variant.name}-seed{seed}.json"
            rows.append(kept(path, partial(measure, variant, seed)))
    report(results)
    shown = {"no graph": Variant(NO_GRAPH, False), "attention": Variant(GraphConfig(), False)}
    if all(variant in results for variant in shown.values()):
        plot_vectors({k: results[v][0]["vectors"] for k, v in shown.items()}, options.out)


def _spread(values: list[float], sign: str = "") -> str:
    return f"{mean(values):{sign}.1f}" + (f" ± {stdev(values):.1f}" if len(values) > 1 else "")


if __name__ == "__main__":
    sys.exit(run_command("spellgcn_graphs.py", main))
