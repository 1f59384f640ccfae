"""SpellGCN against the paper's equations, and its folding and export."""

import json
from math import exp, sqrt

import numpy as np
import onnx
import pytest
import torch
from fixtures import ROOT

from convert import sources
from ondevice.bundle import BUILT_IN, SPELLGCN, checksum
from ondevice.core import Bundle
from ondevice.core.chinese import FIRST_CHARACTER, PAD, OnnxNetwork
from ondevice.export.quantise import open_session
from ondevice.export.spellgcn import folded_graph
from ondevice.models.character_graph import CharacterGraph, GraphConfig
from ondevice.models.checkpoint import load_checkpoint, save_checkpoint
from ondevice.models.extractors import Student, StudentConfig
from ondevice.models.hat import Hat
from ondevice.models.spellgcn import Folded, SoundGates, SpellGcn

STUDENT = ROOT / "checkpoints" / "spellgcn-student.safetensors"
# By sound 0-1 and 1-2, with one edge listed twice; by shape 0-2. Token 3 is in neither graph.
EDGES = torch.tensor([[0, 0, 1], [0, 1, 0], [0, 2, 1], [1, 0, 2]])
EMBEDDINGS = torch.tensor([[1.0], [2.0], [4.0], [7.0]])


def by_sound(h):
    """The degrees, with self-loops, are 2, 3 and 2."""
    return [
        h[0] / 2 + h[1] / sqrt(6),
        (h[0] + h[2]) / sqrt(6) + h[1] / 3,
        h[1] / sqrt(6) + h[2] / 2,
    ]


def by_shape(h):
    return [(h[0] + h[2]) / 2, h[1], (h[0] + h[2]) / 2]


def attend(p, s):
    """With w_a = 0.6 and beta = 3."""
    return (exp(0.2 * p) * p + exp(0.2 * s) * s) / (exp(0.2 * p) + exp(0.2 * s))


@pytest.mark.parametrize(
    ("combination", "combine"),
    [("attention", attend), ("mean", lambda p, s: (p + s) / 2), ("sum", lambda p, s: p + s)],
)
def test_two_layers_worked_out_from_the_equations(combination, combine):
    graph = CharacterGraph(GraphConfig(2, 3.0, combination), 1, EDGES)
    graph.weights.data = torch.tensor([[2.0, -1.0], [0.5, 3.0]]).reshape(2, 2, 1, 1)
    graph.attention.data.fill_(0.6)
    h0 = [1, 2, 4]
    h1 = [combine(2 * by_sound(h0)[i], -by_shape(h0)[i]) + h0[i] for i in range(3)]
    h2 = [combine(by_sound(h1)[i] / 2, 3 * by_shape(h1)[i]) + h0[i] + h1[i] for i in range(3)]
    assert graph(EMBEDDINGS).flatten().tolist() == pytest.approx([*h2, 7], rel=1e-5)


def test_a_new_graph_adds_each_characters_neighbours():
    graph, h0 = CharacterGraph(GraphConfig(1, 3.0, "sum"), 1, EDGES), [1, 2, 4]
    h1 = [by_sound(h0)[i] + by_shape(h0)[i] + h0[i] for i in range(3)]
    assert graph(EMBEDDINGS).flatten().tolist() == pytest.approx([*h1, 7], rel=1e-5)


def test_no_graph_leaves_the_embeddings():
    assert CharacterGraph(GraphConfig(combination="none"), 1, EDGES)(EMBEDDINGS).equal(EMBEDDINGS)


def test_the_graphs_gradient():
    graph = CharacterGraph(GraphConfig(), 1, EDGES).double()
    assert torch.autograd.gradcheck(graph, EMBEDDINGS.double().requires_grad_())


def test_gates_follow_the_sound():
    sounds = torch.tensor([[1, 2, 1], [1, 1, 1], [2, 2, 2], [3, 1, 3], [4, 4, 1], [5, 5, 5]])
    gates = SoundGates(2, sounds, [0.0, 1.0, 2.0, 3.0])
    assert gates(torch.ones(1, 2), torch.tensor([0])).tolist() == [[3, 2, 2, 2, 1, 0]]


@pytest.fixture
def model():
    torch.manual_seed(0)
    size = FIRST_CHARACTER + 4
    edges = EDGES + torch.tensor([0, FIRST_CHARACTER, FIRST_CHARACTER])
    student = Student(StudentConfig(16, 2, 32, 2), size)
    made = SpellGcn(student, GraphConfig(), "公园圆跑", torch.randint(4, (size, 3)), edges)
    for weight in (*made.graph.parameters(), made.gates.weight, made.bias):
        torch.nn.init.normal_(weight, std=0.3)
    return made.eval()


@pytest.fixture
def tokens():
    return torch.randint(1, FIRST_CHARACTER + 4, (3, 11), generator=torch.manual_seed(1))


@torch.no_grad()
def test_folding_keeps_the_logits(model, tokens):
    unfolded = model(tokens).log_softmax(-1)
    torch.testing.assert_close(Folded(model)(tokens), unfolded)
    session = open_session(folded_graph(model))
    [exported] = session.run(None, {"tokens": tokens.numpy()})
    np.testing.assert_allclose(exported, unfolded, atol=1e-4)
    model.graph.weights.zero_()
    assert not torch.allclose(model(tokens).log_softmax(-1), unfolded, atol=0.01)


@torch.no_grad()
def test_padding_changes_nothing(model, tokens):
    padded = torch.nn.functional.pad(tokens, (0, 5), value=PAD)
    torch.testing.assert_close(model(padded)[:, :-5], model(tokens))


def test_a_checkpoint_restores_the_model(model, tokens, tmp_path):
    save_checkpoint(model, tmp_path / "model")
    loaded = load_checkpoint(tmp_path / "model", SpellGcn)
    torch.testing.assert_close(loaded(tokens), model(tokens), atol=0.03, rtol=0.01)
    with pytest.raises(ValueError, match="spellgcn-student"):
        load_checkpoint(tmp_path / "model", Hat)


@torch.no_grad()
def test_the_shipped_network_is_the_checkpoints_with_no_graph_in_it():
    folder, model = BUILT_IN / "zh", load_checkpoint(STUDENT, SpellGcn)
    assert json.loads((folder / "manifest.json").read_text())["checkpoint"] == checksum(STUDENT)
    assert model.graph.weights.abs().max() > 0
    tokens = [1, *(FIRST_CHARACTER + model.characters.index(c) for c in "他每天早上都去公圆跑步")]
    shipped = np.exp(OnnxNetwork(folder).log_probs(np.array(tokens)))
    np.testing.assert_allclose(
        shipped[1:], model(torch.tensor([tokens]))[0, 1:].softmax(-1), atol=0.1
    )

    graph = onnx.load(folder / SPELLGCN).graph
    shapes = {tensor.name: tensor.dims for tensor in graph.initializer}
    nodes, edges = len(model.graph.members), len(model.graph.edges)
    assert not graph.sparse_initializer
    assert not any("graph" in name or {nodes, edges} & set(dims) for name, dims in shapes.items())
    assert not any(node.op_type == "MatMul" and node.input[1] in shapes for node in graph.node)


def test_the_teachers_rankers_still_go_with_it_and_with_the_shipped_tables():
    teacher = STUDENT.with_stem("spellgcn-teacher")
    shipped = Bundle.open(BUILT_IN / "zh")
    assert sources._own_rankers(teacher, shipped).folder == teacher.with_suffix("")
