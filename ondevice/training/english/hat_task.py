"""Train the shipped HAT on two losses: writing the right text, and ranking the options."""

from collections.abc import Sequence
from itertools import accumulate
from random import Random
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional as F

from ondevice.arrays import Rows, pad
from ondevice.core import segment
from ondevice.core.english import Proposer
from ondevice.core.hat import END, PAD, characters
from ondevice.models.hat import Hat
from ondevice.models.layers import MASKED
from ondevice.records import Branch, Rivals, Tree
from ondevice.training.english.alignment import answers
from ondevice.training.english.corpus import Corpus
from ondevice.training.english.drills import drill
from ondevice.training.english.grammar import loosen
from ondevice.training.english.noise import MIXED, Noise, Piece

WINDOWS, DRILLS = 24, 240
PARTS = 3  # windows are run in parts of like length, to waste less on padding, and so are drills
LENGTH_STEP = 4  # in bfloat16, a CPU compiles a kernel for each new shape
LONGEST_WINDOW = 14
CLEAN_SHARE, UNPUNCTUATED_SHARE, REAL_PAIR_SHARE = 0.08, 0.12, 0.2
LOOSE_SHARE = 0.25
ERROR_RATES = (0.12, 0.5)
RIVALS = 4
RANKING_WEIGHT = 1.5
# Where the first pass is right by this many nats there is little to learn, so most are skipped.
EASY_MARGIN, EASY_SHARE = 3.5, 0.3
# The features that the judge reads, each with its scale. The kinds of candidate come last.
_JUDGED = {"joint_score": 1, "gain": 5, "cost": 5, "new_unigram": 8, "old_is_listed": 1}
_JUDGED |= {
    "old_web": 30,
    "old_unigram": 8,
    "is_word": 1,
    "is_split": 1,
    "is_merge": 1,
    "is_moved_space": 1,
}
_CLUES = len(_JUDGED)


class Choice(NamedTuple):
    """The branches of one site. The first of `new` leaves the text alone."""

    new: list[int]
    old: list[int]
    clues: NDArray[np.float32]
    answer: int


class Example(NamedTuple):
    source: list[Rows]
    tree: Tree
    target: list[int]
    choices: list[Choice]


class RankingHat(nn.Module):
    """HAT beside a small judge of the cheap evidence, so that HAT learns what the judge misses."""

    def __init__(self, hat: Hat) -> None:
        super().__init__()
        self.hat = hat
        self.judge = nn.Sequential(nn.Linear(_CLUES - 1, 16), nn.ReLU(), nn.Linear(16, 1))
        self.weights = nn.Parameter(torch.tensor([0.5, 0.1, 0.3]))  # score, writing, fit


class HatTask:
    name = "hat"
    rate = 2.5e-3

    def __init__(
        self,
        hat: Hat,
        corpus: Corpus,
        proposer: Proposer,
        noise: Noise,
        pairs: Sequence[list[Piece]],
        dev: Sequence[list[Piece]],
    ) -> None:
        """The proposer's n-grams must not have been counted on `corpus`."""
        self._device = hat.output.weight.device
        self.model = RankingHat(hat).to(self._device)
        self._corpus, self._proposer, self._noise, self._pairs = corpus, proposer, noise, pairs
        self._columns = list(map(proposer.first_pass().features().index, _JUDGED))
        rng = Random(0)
        windows = [_window(pieces, rng) for pieces in dev]
        self._dev = self._examples(windows or self._windows(np.random.default_rng(0), rng), None)

    def loss(self, rng: np.random.Generator) -> Tensor:
        random = Random(int(rng.integers(2**62)))
        totals = self._totals(self._examples(self._windows(rng, random), random))
        writing = totals["writing"] + self._totals(self._drills(rng, random), DRILLS)["writing"]
        return (writing + RANKING_WEIGHT * totals["ranking"]) / (10 * WINDOWS)

    def dev_figures(self) -> dict[str, float]:
        totals = {name: value.item() for name, value in self._totals(self._dev).items()}
        sites = max(sum(len(example.choices) for example in self._dev), 1)
        return {
            "loss_per_character": totals["writing"]
            / sum(len(example.target) for example in self._dev),
            "written_right": totals["written"] / len(self._dev),
            "ranking_loss": totals["ranking"] / sites,
            "ranked_first": totals["first"] / sites,
        }

    def _windows(self, rng: np.random.Generator, random: Random) -> list[list[Piece]]:
        return [
            _window(random.choice(self._pairs), random)
            if self._pairs and random.random() < REAL_PAIR_SHARE
            else self._spoil([self._corpus.types[t] for t in sentence.tolist()], random)
            for sentence in self._corpus.sample(rng, WINDOWS)
        ]

    def _drills(self, rng: np.random.Generator, random: Random) -> list[Example]:
        examples = []
        for sentence in self._corpus.sample(rng, DRILLS):
            words = [self._corpus.types[t] for t in sentence.tolist()]
            pieces = drill(words, self._proposer.lexicon, self._noise, random)
            examples.append(self._example(pieces, [], None))
        return examples

    def _spoil(self, words: list[str], rng: Random) -> list[Piece]:
        if rng.random() < UNPUNCTUATED_SHARE:
            words = [w for w in words if w not in (segment.STOP, segment.QUESTION, segment.PAUSE)]
        if rng.random() < LOOSE_SHARE:
            loose = loosen(words, self._proposer.lexicon, rng)
            words = [word for part in loose for word in part] or words
        size = rng.randint(2, LONGEST_WINDOW) if rng.random() < 0.2 else LONGEST_WINDOW
        start = max(0, min(rng.randint(-2, max(len(words) - size + 2, 0)), len(words) - size))
        rate = 0.0 if rng.random() < CLEAN_SHARE else rng.uniform(*ERROR_RATES)
        return self._noise.corrupt(words[start : start + size], rate, MIXED, rng)

    def _examples(self, windows: Sequence[list[Piece]], rng: Random | None) -> list[Example]:
        return [
            self._example(pieces, self._proposer.rivals(keys), rng)
            for pieces in windows
            if (keys := _typed(pieces))
        ]

    def _example(self, pieces: list[Piece], sets: list[Rivals], rng: Random | None) -> Example:
        keys = _typed(pieces)
        meant = [word for piece in pieces for word in piece.meant]
        truth = answers(pieces)
        starts = accumulate((len(piece.meant) for piece in pieces), initial=0)
        before = [start for piece, start in zip(pieces, starts, strict=False) for _ in piece.typed]
        branches: dict[Branch, int] = {}

        def branch(start: int, words: Sequence[str]) -> int:
            return branches.setdefault(Branch(before[start], start, tuple(words)), len(branches))

        choices = []
        for token, candidates, features in sets:
            (first, piece), rivals = truth[token], candidates[:RIVALS]
            right = [rival == (first, len(piece.typed), piece.meant) for rival in rivals]
            if piece.typed != piece.meant and not any(right):
                continue
            answer = right.index(True) + 1 if any(right) else 0
            clues = np.zeros((1 + RIVALS, _CLUES), np.float32)
            clues[1 : 1 + len(rivals)] = features[:RIVALS, self._columns] / list(_JUDGED.values())
            scores = clues[: 1 + len(rivals), 0].tolist()
            margin = scores.pop(answer) - max(scores)
            if rng and margin > EASY_MARGIN and rng.random() > EASY_SHARE:
                continue
            new = [0] + [branch(start, words) for start, _, words in rivals]
            old = [0] + [branch(start, keys[start : start + span]) for start, span, _ in rivals]
            choices.append(Choice(new, old, clues, answer))
        inputs = self.model.hat.inputs
        return Example(
            inputs.source(keys),
            inputs.tree(meant, list(branches)),
            [*characters(meant), END],
            choices,
        )

    def _totals(self, examples: Sequence[Example], batch: int = WINDOWS) -> dict[str, Tensor]:
        examples = sorted(examples, key=lambda example: len(example.tree.rows))
        size = batch // PARTS
        parts = [self._run(examples[at : at + size]) for at in range(0, len(examples), size)]
        return {name: torch.stack([part[name] for part in parts]).sum() for name in parts[0]}

    def _run(self, examples: Sequence[Example]) -> dict[str, Tensor]:
        def tensor(values: object) -> Tensor:
            return torch.as_tensor(np.asarray(values), device=self._device)

        hat, trees = self.model.hat, [example.tree for example in examples]
        memory = hat.encode(
            *(tensor(_padded(rows)) for rows in zip(*(e.source for e in examples), strict=True))
        )
        rows = tensor(_padded([tree.rows for tree in trees]))
        log_probs, judged = (output.float().flatten(0, 1) for output in hat.decode(rows, *memory))
        length = rows.shape[1]
        targets = tensor(pad([np.array(example.target) for example in examples], length))
        writing = F.nll_loss(log_probs, targets.flatten(), ignore_index=PAD, reduction="sum")
        agreed = (log_probs.argmax(1).view_as(targets) == targets) | (targets == PAD)
        totals = {"writing": writing, "written": agreed.all(1).sum().float()}
        firsts = list(accumulate((len(tree.ends) for tree in trees), initial=0))
        choices = [
            (firsts[i], choice) for i, example in enumerate(examples) for choice in example.choices
        ]
        if not choices:
            return totals | {"ranking": writing * 0, "first": writing * 0}

        reads = tensor(
            np.concatenate(
                [tree.reads + np.array([firsts[i], i * length, 0]) for i, tree in enumerate(trees)]
            )
        )
        written = log_probs.new_zeros(firsts[-1]).index_add(
            0, reads[:, 0], log_probs[reads[:, 1], reads[:, 2]]
        )
        verdict, fit = judged[
            tensor(np.concatenate([tree.ends + i * length for i, tree in enumerate(trees)]))
        ].T
        weights = self.model.weights
        merit = verdict + weights[1] * written + weights[2] * fit
        new = tensor(pad([np.array(choice.new) + first for first, choice in choices], 1 + RIVALS))
        old = tensor(pad([np.array(choice.old) + first for first, choice in choices], 1 + RIVALS))
        clues = tensor([choice.clues for _, choice in choices])
        offered = clues[..., 7:].sum(-1)
        cheap = (
            weights[0] * clues[..., 0] + self.model.judge(clues[..., 1:].float())[..., 0].float()
        )
        logits = torch.where(offered > 0, cheap + merit[new] - merit[old], MASKED)
        logits = F.pad(logits[:, 1:], (1, 0))
        truth = tensor([choice.answer for _, choice in choices])
        ranking = F.cross_entropy(logits, truth, reduction="sum")
        return totals | {"ranking": ranking, "first": (logits.argmax(1) == truth).sum().float()}


def _typed(pieces: list[Piece]) -> list[str]:
    return [word for piece in pieces for word in piece.typed]


def _padded(rows: Sequence[Rows]) -> Rows:
    return pad(rows, -(-max(map(len, rows)) // LENGTH_STEP) * LENGTH_STEP)


def _window(pieces: list[Piece], rng: Random) -> list[Piece]:
    """A stretch of a real pair around one of its errors."""
    wrong = [at for at, piece in enumerate(pieces) if piece.typed != piece.meant]
    start = rng.choice(wrong or range(len(pieces))) - rng.randint(3, LONGEST_WINDOW - 4)
    start = max(0, min(start, len(pieces) - LONGEST_WINDOW))
    return pieces[start : start + LONGEST_WINDOW]
