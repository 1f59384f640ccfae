import numpy as np
import pytest
import torch

from ondevice.bundle import BUILT_IN
from ondevice.core import segment
from ondevice.core.english import Lexicon, Proposer
from ondevice.core.hat import ENDINGS, OnnxNetwork
from ondevice.core.ranking import Ranking
from ondevice.models.word_context import WordContext
from ondevice.training.bundles import built_in_tables
from ondevice.training.english.context_tables import with_context
from ondevice.training.english.look_alikes import word_rows

FITS = ["context_new_fit", "context_old_fit"]


@pytest.fixture(scope="module")
def tables():
    return {k: v for k, v in built_in_tables("en").items() if not k.startswith("context.")}


@pytest.fixture(scope="module")
def words(tables):
    """In another order than the lexicon's."""
    return Lexicon(tables).words[:3000][::-1]


@pytest.fixture(scope="module")
def model(words):
    torch.manual_seed(0)
    model = WordContext(1 + ENDINGS + len(words), 10, 21, 2)
    for weight in model.parameters():
        torch.nn.init.normal_(weight, std=0.4)
    return model


def fits(proposer, text):
    """Of each candidate: its first token, span, words and two features."""
    keys = [segment.START, *segment.keys(text)]
    columns = list(map(proposer.first_pass().features().index, FITS))
    return keys, [
        (*candidate, row[columns])
        for rivals in proposer.rivals(keys)
        for candidate, row in zip(rivals.candidates, rivals.features, strict=True)
    ]


@torch.no_grad()
def test_the_core_gives_the_models_fits(tables, model, words):
    def mean_fit(keys, start, count):
        rows = torch.tensor([list(map(word_rows(words), keys))])
        return (model(rows) * model.vectors(rows)).sum(-1)[0, start : start + count].mean().item()

    proposer = Proposer(with_context(tables, model, words))
    text = "Their is some thing in the pantry that I want too show you, and its alot."
    keys, found = fits(proposer, text)
    guessed = keys.index("alot") - 4
    checked = [
        (start, span, new, row) for start, span, new, row in found if start + span <= guessed
    ]
    assert {(span, len(new)) for _, span, new, _ in checked} >= {(1, 1), (2, 1)}
    for start, span, new, row in checked:
        mended = [*keys[:start], *new, *keys[start + span :]]
        expected = [mean_fit(mended, start, len(new)), mean_fit(keys, start, span)]
        assert row == pytest.approx(np.clip(expected, -30, 30), abs=0.25, rel=0.03)


def test_tables_without_one_give_fits_of_zero(tables):
    _, found = fits(Proposer(tables), "Their is a hosue here.")
    assert found
    assert not np.any([row for *_, row in found])


@pytest.mark.parametrize("name", ["vectors.scales", "gather.weight", "blocks.1.value.bias"])
def test_a_damaged_one_is_refused(tables, model, words, name):
    whole = with_context(tables, model, words)
    with pytest.raises(ValueError, match="doesn't fit"):
        Proposer(whole | {f"context.{name}": whole[f"context.{name}"][:-1]})


@torch.no_grad()
def test_the_second_pass_gets_the_fits_of_the_neighbours(tables, model, words):
    def fits_of(keys):
        rows = torch.tensor([list(map(word_rows(words), [segment.START, *keys]))])
        return np.pad((model(rows) * model.vectors(rows)).sum(-1)[0, 1:].numpy(), 2)

    proposer, text = Proposer(with_context(tables, model, words)), "their is a lot too see hear"
    proposed = proposer.first_pass().candidates([text])
    doubts = [Ranking([0.5] + [0] * (len(rivals.changes) - 1), 0.5) for rivals in proposed]
    found = proposer.rescore([text], "keyboard", OnnxNetwork(BUILT_IN / "en"), doubts, (None, []))
    columns = [proposer.rescored_features().index(f"hat_{n}_gain") for n in ("beside", "further")]
    checked = 0
    for rivals in found:
        start, end, new = rivals.changes[0]
        if rivals.settled is None and " " not in text[start:end] + new:
            at = 2 + text.count(" ", 0, start)
            gains = fits_of(f"{text[:start]}{new}{text[end:]}".split()) - fits_of(text.split())
            expected = np.clip([gains[at - far] + gains[at + far] for far in (1, 2)], -30, 30)
            assert rivals.features[0, columns] == pytest.approx(expected, abs=0.6, rel=0.03)
            checked += 1
    assert checked >= 2
