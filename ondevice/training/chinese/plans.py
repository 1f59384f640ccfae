"""How fast, and on how much of what, each SpellGCN learns."""

from typing import NamedTuple


class Plan(NamedTuple):
    rate: float
    groups: int  # in a step
    group_tokens: int
    real_share: float
    dev_pairs: int
    # A right, unmasked character teaches little, and its logits cost a small model half its time.
    # So only one in so many is scored, and stands for the rest.
    plain_every: int = 1
    start_share: float = 0  # of the first weights, in the average that the checkpoint holds


TEACHER_PLAN = Plan(rate=8e-4, groups=5, group_tokens=400, real_share=0.45, dev_pairs=90)
STUDENT_PLAN = Plan(
    rate=2.5e-3, groups=8, group_tokens=512, real_share=0.1, dev_pairs=500, plain_every=4
)
# For a student that has learnt the language already. It takes an error that one pair shows for a
# rule, and spoils right text by it. The average undoes most of that, and keeps most of the gain.
REFINING_PLAN = STUDENT_PLAN._replace(rate=1e-3, real_share=0.15, dev_pairs=1500, start_share=0.5)
