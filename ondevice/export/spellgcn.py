"""Export SpellGCN, with its graph folded into the output matrix, as one ONNX graph.

It takes int64 `tokens` [batch, tokens], and gives float32 `log_probs` [batch, tokens, alphabet]:
the natural log probability that each token was meant as each token of the alphabet. A sentence has
at most 96 tokens, and ends after token 8, 9 or 10, or at a line break.

- 0: padding, at the end
- 1: the start, which opens every sentence
- 2: a masked character, in training
- 3: a Chinese character that is in neither list below
- 4: a character of `alphabet.traditional`, even if it is in `alphabet.characters` too; kana or
  hangul
- 5: a run that starts with a Latin letter, an address or code
- 6: a run that starts with a digit
- 7: any other symbol
- 8 to 20: `。？！，、：；"（）《》-` in that order, each with its ASCII and like forms
- from 21: the characters of `alphabet.characters` in `tables.safetensors`, in order

Spaces give no token, and a repeat of one of 5 to 20 gives one. core/src/segment/chinese/tokens.rs
has the rules.
"""

from pathlib import Path

import numpy as np
import onnx

from ondevice.arrays import pack_strings
from ondevice.bundle import SPELLGCN
from ondevice.core.chinese import FIRST_CHARACTER, Alphabet
from ondevice.export.precisions import SHIPPED, set_precision
from ondevice.export.tracing import trace
from ondevice.files import read_lines
from ondevice.models.checkpoint import load_checkpoint
from ondevice.models.spellgcn import Folded, SpellGcn

CALIBRATION_TEXT = Path(__file__).with_name("calibration_zh.txt")


def export_spellgcn(checkpoint: Path, folder: Path, precision: str = SHIPPED) -> None:
    model = load_checkpoint(checkpoint, SpellGcn)
    alphabet = _alphabet(model.characters)
    feeds = [
        {"tokens": np.array([sentence.numbers], np.int64)}
        for line in read_lines(CALIBRATION_TEXT)
        for sentence in alphabet.sentences(line)
    ]
    graph = folded_graph(model)
    set_precision(graph, precision, feeds)
    onnx.checker.check_model(graph)
    (folder / SPELLGCN).write_bytes(graph.SerializeToString())


def folded_graph(model: SpellGcn) -> onnx.ModelProto:
    feed = {"tokens": np.full((1, 8), FIRST_CHARACTER, np.int64)}
    axes = {name: {0: "batch", 1: "tokens"} for name in ("tokens", "log_probs")}
    return trace(Folded(model), feed, ["tokens"], ["log_probs"], axes)


def _alphabet(characters: list[str]) -> Alphabet:
    """A checkpoint has no tables, and to cut text into tokens its characters are enough."""
    size = FIRST_CHARACTER + len(characters)
    return Alphabet(
        {
            "alphabet.characters": pack_strings(characters),
            "alphabet.traditional": pack_strings([]),
            "alphabet.simplified": np.ones(size, np.uint8),
            "alphabet.syllables": pack_strings([""]),
            "alphabet.sounds": np.zeros((size, 3), np.uint16),
        }
    )
