"""A masked language model sets aside the errors that nobody marked."""

import numpy as np
import pytest
import torch
from fixtures import ROOT
from transformers import BertConfig, BertForMaskedLM, BertTokenizer

from ondevice.core.english import Proposer
from ondevice.core.ranking import Ranking
from ondevice.records import Change
from ondevice.training.bundles import built_in_tables
from ondevice.training.english import second_reader
from ondevice.training.english.ranker_fit import MEASURE, TypingStudy
from ondevice.training.english.ranker_sets import EDITED, EVERYDAY
from ondevice.training.study import THRESHOLDS, FitSet

PIECES = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "the", "cat", "hat", "##s", "sat"]


def test_a_gain_unmasks_the_pieces_from_the_left(tmp_path, monkeypatch):
    torch.manual_seed(0)
    sizes = {"hidden_size": 8, "intermediate_size": 8, "initializer_range": 0.5}
    model = BertForMaskedLM(
        BertConfig(vocab_size=len(PIECES), num_hidden_layers=1, num_attention_heads=1, **sizes)
    ).eval()
    model.save_pretrained(tmp_path)
    BertTokenizer({piece: at for at, piece in enumerate(PIECES)}).save_pretrained(tmp_path)
    monkeypatch.setattr(second_reader, "fast_products", lambda _: torch.no_grad())

    def log_prob(text, piece):
        row = ["[CLS]", *text.split(), "[SEP]"]
        logits = model(torch.tensor([list(map(PIECES.index, row))])).logits
        return logits[0, row.index("[MASK]")].log_softmax(-1)[PIECES.index(piece)].item()

    cats = log_prob("the [MASK] [MASK] sat", "cat") + log_prob("the cat [MASK] sat", "##s")
    gains = second_reader.SecondReader(str(tmp_path)).gains(
        [("The hat sat", Change(4, 7, "cats")), ("hat", Change(0, 3, "cat"))]
    )
    expected = [
        cats - log_prob("the [MASK] sat", "hat"),
        log_prob("[MASK]", "cat") - log_prob("[MASK]", "hat"),
    ]
    assert gains == pytest.approx(expected, abs=1e-3)


class Agreeing:
    def gains(self, changes):
        return np.full(len(changes), 20.0)


@pytest.mark.parametrize(
    ("line", "is_suspect"), [("the pakage", True), ("Pakage", True), ("the Pakage", False)]
)
def test_a_suspect_neither_teaches_nor_counts_as_harm(line, is_suspect):
    right = FitSet([("the", "the")] * 980 + [(line, line)] * 20, 1.0)
    study = TypingStudy(Proposer(built_in_tables("en")), {EVERYDAY: right, EDITED: right})
    sets = study.proposed.sets
    first = [Ranking([0.9] + [0] * (len(rivals.changes) - 1), 0.1) for rivals in sets]
    asked = [
        r if s.changes[0].end == len(line) else Ranking([0], 1)
        for s, r in zip(sets, first, strict=True)
    ]
    study.proofread(Agreeing(), asked)

    [*_, last] = zip(sets, study.proposed.answers, strict=True)
    assert study._teaches(*last) != is_suspect
    counts = [MEASURE.tally(text, text, text.replace("ak", "ack")) for text, _ in study.pairs]
    assert study.best_threshold(dict.fromkeys(THRESHOLDS, counts)) == (0.7 if is_suspect else 0.9)


def test_a_suspect_teaches_nothing_in_a_set_that_was_made_from_its_sentence():
    made = FitSet([(text, text) for text in ("take the pakage", "take a pakage")], 1.0)
    found = FitSet([("The pakage", "The pakage")], 1.0)
    study = TypingStudy(Proposer(built_in_tables("en")), {"(made)": made, EDITED: found})
    sets = study.proposed.sets
    study.proofread(Agreeing(), [Ranking([0.9] + [0] * len(s.changes[1:]), 0.1) for s in sets])

    last = {s.text: (s, answer) for s, answer in zip(sets, study.proposed.answers, strict=True)}
    assert [study._teaches(*last[text]) for text in range(3)] == [False, True, False]


def test_it_is_refused_for_chinese(ondevice, tmp_path):
    student = ROOT / "checkpoints" / "spellgcn-student.safetensors"
    flags = ["--data", tmp_path, "--init", student, "--second-reader", "any"]
    status, _, errors = ondevice("train", "ranker", *flags)
    assert status == 1
    assert "only for English" in errors
