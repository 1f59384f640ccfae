"""The ONNX graphs, and what ships."""

import json

import numpy as np
import onnx
import pytest
import torch
from fixtures import CHECKPOINT, ROOT, encode, tiny_hat
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from onnx import numpy_helper
from safetensors.numpy import load_file

from convert.export import SHIPPED
from convert.parity import TOLERANCES, Reference, sentences
from convert.sources import Source
from convert.targets import INSTALLED
from ondevice import export
from ondevice.bundle import BUILT_IN, FITTED, checksum
from ondevice.core.hat import HatInputs, OnnxNetwork
from ondevice.export import four_bits
from ondevice.export.hat import export_hat, source_names
from ondevice.export.precisions import set_precision
from ondevice.export.quantise import open_session
from ondevice.export.tracing import trace
from ondevice.files import read_lines
from ondevice.models.checkpoint import load_checkpoint, save_checkpoint
from ondevice.models.hat import Hat
from ondevice.models.torch_network import TorchNetwork
from ondevice.records import Branch

PHRASES = [["the", "cta", "sat", "on", "teh", "mat"], ["we", "shoud", "go"]]
GRAPHS = sorted(BUILT_IN.glob("*/*.onnx"))


def probabilities(network, phrases):
    rows = np.stack([network.inputs.target(PHRASES[0])] * len(phrases))
    return np.exp(network.decode(rows, encode(network, phrases))[0])


@pytest.mark.parametrize("words", [True, False])
def test_a_padded_batch_survives_export(tmp_path, words):
    save_checkpoint(tiny_hat(words), tmp_path / "hat")
    export_hat(tmp_path / "hat", tmp_path)
    exported = OnnxNetwork(tmp_path)
    source = TorchNetwork(load_checkpoint(tmp_path / "hat", Hat))
    assert probabilities(exported, PHRASES) == pytest.approx(
        probabilities(source, PHRASES), abs=0.02
    )


@pytest.mark.parametrize("checkpoint", SHIPPED, ids=lambda path: path.stem)
def test_what_ships_is_its_checkpoint(checkpoint):
    source = Source.open(checkpoint)
    manifest = json.loads((source.base.folder / "manifest.json").read_text())
    assert manifest["checkpoint"] == checksum(checkpoint), "run convert/export.py --install"
    figures = Reference(source).compare(INSTALLED, source.base.folder)
    assert figures.fault(TOLERANCES[INSTALLED.precision]) is None


@pytest.mark.parametrize("path", GRAPHS, ids=lambda path: path.stem)
def test_what_ships_is_int8_with_fixed_scales_and_cannot_saturate(path):
    graph = onnx.load(path).graph
    weights = {tensor.name: numpy_helper.to_array(tensor) for tensor in graph.initializer}
    assert not any(node.op_type == "DynamicQuantizeLinear" for node in graph.node)
    assert not any(node.op_type == "MatMul" and node.input[1] in weights for node in graph.node)
    matrices = [weights[node.input[1]] for node in graph.node if "MatMulInteger" in node.op_type]
    # Without VNNI, two products of an unsigned byte and a weight are added in 16 bits.
    assert 2 * 255 * max(np.abs(matrix.astype(int)).max() for matrix in matrices) < 2**15


@pytest.mark.parametrize("precision", ["int8", "int4"])
def test_no_result_depends_on_its_batch(tmp_path, precision):
    export_hat(CHECKPOINT, tmp_path, precision)
    network = OnnxNetwork(tmp_path)
    together = probabilities(network, [PHRASES[0], ["zzz", "qqq", "xxx", "jj", "kkk", "vvv"]])
    assert np.array_equal(together[0], probabilities(network, PHRASES[:1])[0])


def unpacked(rows):
    packed, scales = four_bits.pack(rows)
    codes = np.stack([packed & 15, packed >> 4], axis=-1).reshape(*scales.shape, -1)
    return ((codes - 8.0) * scales[..., None]).reshape(len(rows), -1)[:, : rows.shape[1]]


@given(
    arrays(
        np.float32,
        array_shapes(min_dims=2, max_dims=2, max_side=70),
        elements=st.floats(-100, 100, width=16),
    )
)
def test_four_bits_round_at_least_as_well_as_fifteen_even_steps(rows):
    steps = np.abs(rows).max(axis=1) / 7
    errors = np.sqrt(np.square(unpacked(rows) - rows).mean(axis=1))
    assert (errors <= steps / 2 + 1e-6).all()


def test_onnx_runtime_reads_four_bits_as_they_were_packed():
    """The width is no whole number of blocks."""
    torch.manual_seed(0)
    table, linear = torch.nn.Embedding(200, 42), torch.nn.Linear(42, 150, bias=False)
    feed = {"tokens": np.array([[0, 7, 199]])}
    axes = {"tokens": {1: "tokens"}, "out": {1: "tokens"}}
    graph = trace(torch.nn.Sequential(table, linear), feed, ["tokens"], ["out"], axes)
    set_precision(graph, "int4", [])
    assert [node.op_type for node in graph.graph.node] == ["GatherBlockQuantized", "MatMulNBits"]
    [made] = open_session(graph).run(None, feed)
    vectors, matrix = (unpacked(layer.weight.detach().numpy()) for layer in (table, linear))
    np.testing.assert_allclose(made, vectors[feed["tokens"]] @ matrix.T, atol=0.02)


@pytest.mark.parametrize("language", ["en", "zh"])
def test_parity_is_checked_on_sentences_that_set_no_scale(language):
    calibration = read_lines(ROOT / "ondevice" / "export" / f"calibration_{language}.txt")
    assert len(sentences(language)) >= 40
    assert set(sentences(language)).isdisjoint(calibration)


def test_the_documented_example_is_what_the_engine_makes():
    inputs, typed = HatInputs(3, 3072, ["a", "cat"]), ["a", "cta"]
    made = dict(zip(source_names(3), inputs.source(typed, ["a", "cat"]), strict=True))
    made["rows"] = inputs.tree(typed, [Branch(1, 1, ("cat",))]).rows
    example = json.loads(export.__doc__.split("\n\n")[-1])
    assert {name: rows.tolist() for name, rows in made.items()} == example


@pytest.mark.parametrize("language", ["en", "zh"])
def test_every_table_is_documented(language):
    manual = (ROOT / "core" / "src" / "bundle" / "tensors.rs").read_text(encoding="utf-8")
    names = {name for file in FITTED for name in load_file(BUILT_IN / language / file)}
    tables = {
        name for name in names if name.count(".") < 2 and ".features" not in name
    }  # less the rankers
    assert {name for name in tables if f"`{name}`" not in manual} == set()
