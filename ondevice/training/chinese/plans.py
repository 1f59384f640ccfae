"""How fast, and on how much of what, each SpellGCN learns: on a CPU, and on a GPU."""

from typing import NamedTuple

from ondevice.training.optimiser import WEIGHT_DECAY


class Plan(NamedTuple):
    rate: float
    groups: int  # in a step
    group_tokens: int
    real_share: float
    dev_pairs: int
    # A right, unmasked character teaches little, and its logits cost a small model half its time.
    # So only one in so many is scored, and stands for the rest.
    plain_every: int = 1
    weight_decay: float = WEIGHT_DECAY


class GpuPlan(NamedTuple):
    """A GPU would learn the real pairs by heart, so most of them wait for a short finish."""

    first: Plan
    finish: Plan
    finish_share: float  # of the budget


TEACHER_PLAN = Plan(rate=8e-4, groups=5, group_tokens=400, real_share=0.45, dev_pairs=90)
STUDENT_PLAN = Plan(
    rate=2.5e-3, groups=8, group_tokens=512, real_share=0.1, dev_pairs=500, plain_every=4
)
TEACHER_GPU_PLAN = GpuPlan(
    Plan(1e-3, 1, 24_000, real_share=0.04, dev_pairs=1500, plain_every=2, weight_decay=0.05),
    Plan(4e-4, 1, 10_000, real_share=0.45, dev_pairs=1500),
    finish_share=0.09,
)
STUDENT_GPU_PLAN = GpuPlan(
    Plan(2e-3, 1, 36_000, real_share=0.02, dev_pairs=1500, plain_every=4, weight_decay=0.1),
    Plan(3e-4, 1, 16_000, real_share=0.25, dev_pairs=1500, plain_every=2),
    finish_share=0.025,
)
