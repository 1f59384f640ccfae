"""Train a SpellGCN on its labels (equation 7) and, for the student, on what the teacher says."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

from ondevice.core.chinese import FIRST_CHARACTER, MASK, READING
from ondevice.models.spellgcn import SpellGcn
from ondevice.training.chinese.batches import Batch, as_batches, drawn_ahead
from ondevice.training.chinese.corpus import Corpus
from ondevice.training.chinese.examples import Examples
from ondevice.training.chinese.lessons import TOP, Lessons
from ondevice.training.chinese.plans import Plan
from ondevice.training.precision import fast_products, for_products

LESSON_SHARE = 0.12  # of the groups
TEACHER_WEIGHT = 0.8  # in the loss of what it has read, against the label
HINT_LOGIT = 8.0  # added to each character that has a masked one's syllable, if that is given


def scored_logits(model: SpellGcn, batch: Batch, classifier: Tensor) -> Tensor:
    """[scored characters, alphabet]"""
    vectors, typed, spoken = (
        values.flatten(0, 1).index_select(0, batch.places)
        for values in (model.vectors(batch.tokens, batch.spoken), batch.tokens, batch.spoken)
    )
    readings = model.gates.sounds[:, READING].contiguous()
    hints = readings[spoken].where((typed == MASK) & (spoken != MASK), -1)
    logits = model.logits(vectors, typed, classifier)
    return logits.add(hints[:, None] == readings, alpha=HINT_LOGIT)


class Tutor:
    """A teacher that reads every batch, which only a GPU has time for. It spoils `model`."""

    @torch.no_grad()
    def __init__(self, model: SpellGcn) -> None:
        with fast_products(model.bias.device):
            self._classifier = for_products(model.classifier())
        # Autocast would keep the sums and norms in float32, and move twice the bytes.
        self._model = model.to(self._classifier.dtype)

    @torch.no_grad()
    def read(self, batch: Batch) -> Batch:
        with torch.autocast(batch.tokens.device.type, enabled=False):
            logits = scored_logits(self._model, batch, self._classifier)
        chances, tops = logits.softmax(-1).topk(TOP, sorted=False)
        return batch._replace(tops=tops, chances=chances)


@dataclass
class SpellGcnTask:
    name: str
    model: SpellGcn
    plan: Plan
    examples: Examples
    dev: Corpus
    teacher: Lessons | Tutor | None = None
    # If so, a resumed run doesn't draw what an unbroken one would have.
    draws_ahead: bool = False

    def __post_init__(self) -> None:
        self.rate = self.plan.rate
        self._ahead: Iterator[list[Batch]] | None = None

    def loss(self, rng: np.random.Generator) -> Tensor:
        batches = [batch.to(self.model.bias.device) for batch in self._batches(rng)]
        if isinstance(self.teacher, Tutor):
            batches = list(map(self.teacher.read, batches))
        classifier = for_products(self.model.classifier())
        return torch.stack([self._loss(batch, classifier) for batch in batches]).sum()

    def dev_figures(self) -> dict[str, float]:
        classifier = self.model.classifier()
        loss = characters = fixed = changed = wrong = 0.0
        for places in self.dev.groups():
            typed, meant = (
                torch.as_tensor(tokens[places].astype(int), device=classifier.device)
                for tokens in (self.dev.typed, self.dev.meant)
            )
            counted = (meant >= FIRST_CHARACTER) & (typed >= FIRST_CHARACTER)
            with fast_products(typed.device):
                logits = self.model.logits(self.model.vectors(typed), typed, classifier)[counted]
            typed, meant, made = typed[counted], meant[counted], logits.argmax(1)
            loss += float(F.cross_entropy(logits, meant, reduction="sum"))
            characters += len(meant)
            fixed += int(((made == meant) & (typed != meant)).sum())
            changed += int((made != typed).sum())
            wrong += int((meant != typed).sum())
        if not characters:
            return {}
        return {"loss": loss / characters, "character_f1": 2 * fixed / max(changed + wrong, 1)}

    def _loss(self, batch: Batch, classifier: Tensor) -> Tensor:
        answers, shares = batch.meant[:, None], torch.ones_like(batch.weights)[:, None]
        if batch.tops is not None and batch.chances is not None:
            taught = TEACHER_WEIGHT * batch.chances
            answers = torch.cat([answers, batch.tops], 1)
            # What the teacher gave to tokens that weren't kept goes to the label.
            shares = torch.cat([shares - taught.sum(1, keepdim=True), taught], 1)
        log_probs = scored_logits(self.model, batch, classifier).log_softmax(-1)
        return -(log_probs.gather(1, answers) * shares * batch.weights[:, None]).sum()

    def _batches(self, rng: np.random.Generator) -> list[Batch]:
        lessons = self.teacher if isinstance(self.teacher, Lessons) else None
        draw = partial(_draw, self.plan, self.examples, lessons)
        if not self.draws_ahead:
            return draw(rng)
        if self._ahead is None:
            self._ahead = drawn_ahead(draw, rng)
        return next(self._ahead)


def _draw(
    plan: Plan, examples: Examples, lessons: Lessons | None, rng: np.random.Generator
) -> list[Batch]:
    groups = [
        lessons.draw(rng, plan.group_tokens)
        if lessons and rng.random() < LESSON_SHARE
        else examples.draw(rng, plan.group_tokens, plan.real_share)
        for _ in range(plan.groups)
    ]
    return as_batches(groups, plan.plain_every, rng)
