"""Train a SpellGCN on its labels (equation 7) and, for the student, on the teacher's lessons."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from ondevice.core.chinese import FIRST_CHARACTER, READING
from ondevice.models.spellgcn import SpellGcn
from ondevice.training.chinese.corpus import Corpus
from ondevice.training.chinese.examples import Examples, Group
from ondevice.training.chinese.lessons import TOP, Lessons
from ondevice.training.precision import fast_products, for_products

LESSON_SHARE = 0.12  # of the groups
TEACHER_WEIGHT = 0.7  # in a lesson's loss, against the label
HINT_LOGIT = 8.0  # added to each character that has a masked one's syllable, if that is given


class Plan(NamedTuple):
    rate: float
    groups: int
    group_tokens: int
    real_share: float
    dev_pairs: int
    # A right, unmasked character teaches little, and its logits cost a small model half its time.
    # So only one in so many is scored, and stands for the rest.
    plain_every: int = 1


TEACHER_PLAN = Plan(rate=8e-4, groups=5, group_tokens=400, real_share=0.45, dev_pairs=90)
STUDENT_PLAN = Plan(
    rate=2.5e-3, groups=8, group_tokens=512, real_share=0.1, dev_pairs=500, plain_every=4
)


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
        classifier, losses, characters = for_products(self.model.classifier()), [], 0
        for group in self._groups(rng):
            counted = group.meant >= FIRST_CHARACTER
            characters += int(counted.sum())
            every = np.where(group.typed == group.meant, self.plan.plain_every, 1)
            counted &= rng.integers(every) == 0
            answers = np.repeat(group.meant[counted, None], 1 + TOP, axis=1)
            weights = np.zeros(answers.shape, np.float32)
            if group.taught:
                answers[:, 1:], weights[:, 1:] = (part[counted] for part in group.taught)
                weights *= TEACHER_WEIGHT
            # What the teacher gave to tokens that weren't kept goes to the label.
            weights[:, 0] = 1 - weights.sum(1)
            weights *= every[counted, None]
            log_probs = self._logits(group, counted, classifier).log_softmax(-1)
            losses.append(
                (log_probs.gather(1, self._tensor(answers)) * self._tensor(weights)).sum()
            )
        return -torch.stack(losses).sum() / characters

    def dev_figures(self) -> dict[str, float]:
        classifier = self.model.classifier()
        loss = characters = fixed = changed = wrong = 0.0
        for places in self.dev.groups():
            typed, meant = self.dev.typed[places].astype(int), self.dev.meant[places].astype(int)
            counted = (meant >= FIRST_CHARACTER) & (typed >= FIRST_CHARACTER)
            tokens = self._tensor(typed)
            with fast_products(tokens.device):
                logits = self.model.logits(self.model.vectors(tokens), tokens, classifier)
            log_probs = logits.log_softmax(-1).cpu().numpy()[counted]
            typed, meant, made = typed[counted], meant[counted], log_probs.argmax(1)
            loss -= float(log_probs[np.arange(len(meant)), meant].sum())
            characters += len(meant)
            fixed += int(((made == meant) & (typed != meant)).sum())
            changed += int((made != typed).sum())
            wrong += int((meant != typed).sum())
        if not characters:
            return {}
        return {"loss": loss / characters, "character_f1": 2 * fixed / max(changed + wrong, 1)}

    def _logits(self, group: Group, counted: NDArray[np.bool_], classifier: Tensor) -> Tensor:
        model, tokens, chosen = self.model, self._tensor(group.typed), self._tensor(counted)
        if group.hinted is None:
            return model.logits(model.vectors(tokens)[chosen], tokens[chosen], classifier)
        hinted, readings = self._tensor(group.hinted), model.gates.sounds[:, READING]
        spoken = self._tensor(group.meant).where(hinted, tokens)
        logits = model.logits(model.vectors(tokens, spoken)[chosen], tokens[chosen], classifier)
        fitting = readings[spoken[chosen], None].where(hinted[chosen, None], -1) == readings
        return logits + HINT_LOGIT * fitting

    def _groups(self, rng: np.random.Generator) -> Iterator[Group]:
        for _ in range(self.plan.groups):
            if self.lessons and rng.random() < LESSON_SHARE:
                yield self.lessons.draw(rng, self.plan.group_tokens)
            else:
                yield self.examples.draw(rng, self.plan.group_tokens, self.plan.real_share)

    def _tensor(self, values: NDArray[np.generic]) -> Tensor:
        return torch.as_tensor(values, device=self.model.bias.device)
