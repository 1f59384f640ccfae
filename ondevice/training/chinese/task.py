"""Train a SpellGCN on its labels (equation 7) and, for the student, on the teacher's lessons."""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

from ondevice.core.chinese import FIRST_CHARACTER, READING
from ondevice.models.spellgcn import SpellGcn
from ondevice.training.chinese.batches import Batch, as_batches
from ondevice.training.chinese.corpus import Corpus
from ondevice.training.chinese.examples import Examples
from ondevice.training.chinese.lessons import Lessons
from ondevice.training.chinese.plans import Plan
from ondevice.training.precision import fast_products, for_products

LESSON_SHARE = 0.12  # of the groups
TEACHER_WEIGHT = 0.8  # in a lesson's loss, against the label
HINT_LOGIT = 8.0  # added to each character that has a masked one's syllable, if that is given


def scored_logits(model: SpellGcn, batch: Batch, classifier: Tensor) -> Tensor:
    """[scored characters, alphabet]"""
    vectors, typed, spoken = (
        values.flatten(0, 1).index_select(0, batch.places)
        for values in (model.vectors(batch.tokens, batch.spoken), batch.tokens, batch.spoken)
    )
    logits, hinted = model.logits(vectors, typed, classifier), typed != spoken
    if not hinted.any():
        return logits
    readings = model.gates.sounds[:, READING].contiguous()
    hints = readings[spoken].where(hinted, -1)
    return logits.add(hints[:, None] == readings, alpha=HINT_LOGIT)


@dataclass
class SpellGcnTask:
    name: str
    model: SpellGcn
    plan: Plan
    examples: Examples
    dev: Corpus
    lessons: Lessons | None = None

    def __post_init__(self) -> None:
        self.rate = self.plan.rate

    def loss(self, rng: np.random.Generator) -> Tensor:
        batches = [batch.to(self.model.bias.device) for batch in self._batches(rng)]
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
        plan = self.plan
        groups = [
            self.lessons.draw(rng, plan.group_tokens)
            if self.lessons and rng.random() < LESSON_SHARE
            else self.examples.draw(rng, plan.group_tokens, plan.real_share)
            for _ in range(plan.groups)
        ]
        return as_batches(groups, plan.plain_every, rng)
