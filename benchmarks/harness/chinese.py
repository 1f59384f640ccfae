"""The outputs of the teacher alone, of the student alone and of the whole Chinese pipeline.

Alone, a network corrects as in the paper: every character becomes its likeliest.
"""

from collections.abc import Sequence
from itertools import groupby
from pathlib import Path

import torch

from ondevice import Corrector
from ondevice.core.chinese import FIRST_CHARACTER, Alphabet
from ondevice.models.checkpoint import load_checkpoint
from ondevice.models.spellgcn import Folded, SpellGcn
from ondevice.training.bundles import built_in_tables

CHECKPOINTS = Path(__file__).resolve().parents[2] / "checkpoints"
SYSTEMS = ("teacher", "student", "pipeline")
BATCH_TOKENS = 1000


@torch.no_grad()
def correct_alone(model: SpellGcn, alphabet: Alphabet, texts: Sequence[str]) -> list[str]:
    folded, outputs = Folded(model), list(map(list, texts))
    found = [(index, s) for index, text in enumerate(texts) for s in alphabet.sentences(text)]
    found.sort(key=lambda item: len(item[1].numbers))
    for length, same in groupby(found, lambda item: len(item[1].numbers)):
        group, size = list(same), BATCH_TOKENS // length
        for first in range(0, len(group), size):
            batch = group[first : first + size]
            tokens = torch.tensor([s.numbers for _, s in batch], device=model.bias.device)
            for (index, sentence), made in zip(
                batch, folded(tokens).argmax(-1).tolist(), strict=True
            ):
                for at in sentence.own:
                    if min(made[at], sentence.numbers[at]) >= FIRST_CHARACTER:
                        outputs[index][sentence.starts[at]] = alphabet.tokens[made[at]]
    return ["".join(characters) for characters in outputs]


def checkpoint(system: str) -> Path:
    return CHECKPOINTS / f"spellgcn-{system}.safetensors"


def outputs_of(system: str, texts: Sequence[str]) -> list[str]:
    if system == "pipeline":
        return [result.text for result in Corrector().correct_batch(texts)]
    model = load_checkpoint(checkpoint(system), SpellGcn)
    return correct_alone(model, Alphabet(built_in_tables("zh")), texts)
