"""`convert/export.py` on tiny models: every format, the parity check, and what it refuses."""

import io
import json
import shutil
import subprocess
import sys
from contextlib import redirect_stdout
from pathlib import Path

import coremltools as ct
import onnx
import pytest
import torch
import transformers
from fixtures import ROOT, tiny_hat, tiny_spellgcn
from onnx import numpy_helper
from safetensors.numpy import load_file, save_file

from convert import artefacts, coreml_shapes, export, parity, targets
from convert.sources import Source
from ondevice import Corrector, bundle
from ondevice.bundle import BUILT_IN, checksum
from ondevice.core import MANIFEST, RANKER, Bundle, BundleError
from ondevice.core.chinese import MARKS
from ondevice.export.manifest import write_manifest
from ondevice.models.checkpoint import save_checkpoint

pytestmark = pytest.mark.usefixtures("few_sentences")

ONE = ("--format", "onnx", "--precision", "int8")


def contents(folder):
    return {path: checksum(path) for path in folder.rglob("*") if path.is_file()}


def report(out):
    entries = json.loads((out / "report.json").read_text())["artefacts"]
    return {entry["folder"]: entry for entry in entries}


@pytest.fixture(scope="module")
def exported(checkpoints, tmp_path_factory):
    out = tmp_path_factory.mktemp("exported")
    with redirect_stdout(io.StringIO()) as printed:
        assert export.main([*map(str, sorted(checkpoints.iterdir())), "--out", str(out)]) == 0
    yield out, printed.getvalue()
    shutil.rmtree(out)


@pytest.fixture
def command(capsys, tmp_path):
    """Exports to tmp_path/out, and gives the one line of its error, or "" for success."""

    def run(*arguments):
        try:
            status = export.main(["--out", str(tmp_path / "out"), *map(str, arguments)])
        except SystemExit as stop:
            status = stop.code
        errors = capsys.readouterr().err
        assert errors.count("\n") == (status != 0), errors
        return errors

    return run


@pytest.mark.parametrize("name", ["hat", "student"])
@pytest.mark.parametrize("target", targets.choose(), ids=str)
def test_every_target_is_a_whole_bundle_in_the_report(exported, checkpoints, name, target):
    out, printed = exported
    folder, entry = out / name / str(target), report(out)[f"{name}/{target}"]
    manifest = json.loads((folder / "manifest.json").read_text())
    assert (manifest["format"], manifest["precision"]) == target
    assert manifest["checkpoint"] == checksum(checkpoints / f"{name}.safetensors")
    assert manifest["files"] == {file: checksum(folder / file) for file in manifest["files"]}
    for file in (*bundle.FITTED, bundle.NOTICE):
        assert checksum(folder / file) == checksum(BUILT_IN / entry["language"] / file)
    assert entry["bundle_bytes"] == sum(path.stat().st_size for path in contents(folder))
    assert 0 < entry["largest_error"] <= parity.TOLERANCES[target.precision].largest_error
    replayed = target.format == "coreml" and sys.platform != "darwin"
    assert (entry["check"] == "replayed") == replayed == (entry["latency_ms"] is None)
    assert printed.count(f"  {target} ") == 2


def test_fewer_bits_make_smaller_networks(exported):
    entries = report(exported[0])
    for format, precisions in targets.FORMATS.items():
        sizes = [entries[f"student/{format}-{name}"]["network_bytes"] for name in precisions]
        # A block of 4-bit weights is wider than this model, so it gains little here.
        assert sizes[0] > 1.3 * max(sizes[1:])


def test_the_engine_runs_ort_bundles_and_names_what_it_cannot_run(exported):
    out, text = exported[0], "Please recieve the pakage. 他每天早上都去公圆跑步。"
    results = [
        Corrector(bundles=[out / "hat" / name, out / "student" / name]).correct(
            text, min_confidence=0
        )
        for name in ("onnx-fp32", "ort-fp32")
    ]
    assert results[0].text == results[1].text != text
    assert not list(out.glob("*/ort-*/*.onnx"))
    operators = (out / "hat" / "ort-int8" / "required_operators_and_types.config").read_text()
    assert "MatMulInteger" in operators
    assert "#" not in operators
    with pytest.raises(BundleError, match="in the coreml format"):
        Corrector(bundles=[out / "hat" / "coreml-int8"])


def test_core_ml_packages_are_described_programs_for_ios_17(exported):
    packages = list(exported[0].glob("*/coreml-*/*.mlpackage"))
    assert len(packages) == 9
    for package in packages:
        spec = ct.utils.load_spec(str(package))
        assert spec.specificationVersion == ct.target.iOS17
        described = [*spec.description.input, *spec.description.output, spec.description.metadata]
        assert all(feature.shortDescription for feature in described)
        kinds = [
            f.type.multiArrayType.WhichOneof("ShapeFlexibility") for f in spec.description.input
        ]
        assert list(filter(None, kinds)) == ["enumeratedShapes"]
        [block] = spec.mlProgram.functions["main"].block_specializations.values()
        compressed = any(operation.type.startswith("constexpr") for operation in block.operations)
        if package.name != coreml_shapes.DECODER:  # whose tensors are all small
            assert compressed == (package.parent.name != "coreml-fp16")


def test_the_papers_kind_of_hat_exports(command, tmp_path):
    save_checkpoint(tiny_hat(words=False, encoders=1, layers=2), tmp_path / "paper.safetensors")
    assert command(tmp_path / "paper.safetensors", "--precision", "fp16", "int4") == ""
    assert len(report(tmp_path / "out")) == 4


def test_a_teacher_exports(command, tmp_path):
    tokens = dict.fromkeys([*MARKS, "[SEP]", *"".join(parity.sentences("zh"))])
    transformers.BertTokenizer({t: n for n, t in enumerate(tokens)}).save_pretrained(tmp_path)
    sizes = {"num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 32}
    config = transformers.BertConfig(vocab_size=len(tokens), hidden_size=24, **sizes)
    torch.manual_seed(0)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sys, "stderr", io.StringIO())  # its progress bar
        transformers.BertForMaskedLM(config).save_pretrained(tmp_path)
    save_checkpoint(tiny_spellgcn(bert=tmp_path), tmp_path / "teacher.safetensors")
    assert command(tmp_path / "teacher.safetensors", "--precision", "int8") == ""
    assert len(report(tmp_path / "out")) == 3
    graph = onnx.load(tmp_path / "out" / "teacher" / "onnx-int8" / "spellgcn.onnx").graph
    assert sum(node.op_type == "MatMul" for node in graph.node) == 2  # those of attention


def test_rankers_beside_a_checkpoint_are_used_only_if_made_from_it(command, tmp_path):
    checkpoint, own = tmp_path / "large.safetensors", tmp_path / "large"
    save_checkpoint(tiny_spellgcn(), checkpoint)
    shutil.copytree(BUILT_IN / "zh", own)
    arrays = load_file(own / RANKER)
    save_file(arrays | {"ranker.2.bias": arrays["ranker.2.bias"] + 9}, own / RANKER)
    write_manifest(own, "zh", checkpoint, {"keyboard": 0.3, "asr": 0.4})
    for path in own.iterdir():
        if path.name not in (MANIFEST, RANKER):
            path.unlink()

    assert command(checkpoint, *ONE) == ""
    made = Bundle.open(tmp_path / "out" / "large" / "onnx-int8")
    assert made.thresholds == {"keyboard": 0.3, "asr": 0.4}
    assert made.checksums[RANKER] == checksum(own / RANKER)
    assert Source.open(checkpoint).rankers.thresholds == made.thresholds

    retrained = tiny_spellgcn()
    retrained.bias.data += 1
    save_checkpoint(retrained, checkpoint)
    assert Source.open(checkpoint).rankers.folder == BUILT_IN / "zh"


def corrupt_onnx(folder):
    """One weight: that of the first feature in the output layer's first column."""
    graph = onnx.load(folder / "decoder.onnx")
    [tensor] = [t for t in graph.graph.initializer if list(t.dims) == [16, 38]]
    weights = numpy_helper.to_array(tensor).copy()
    weights[0, 5] += 0.1
    tensor.CopyFrom(numpy_helper.from_array(weights, tensor.name))
    onnx.save(graph, folder / "decoder.onnx")


def test_one_corrupted_weight_fails_the_command_and_keeps_earlier_output(
    command, hat, tmp_path, monkeypatch
):
    choices = (hat, "--format", "onnx", "--precision", "fp32")
    assert command(*choices) == ""
    before, honest = contents(tmp_path), artefacts.EXPORTERS["en"]

    def faulty(checkpoint, folder, precision):
        honest(checkpoint, folder, precision)
        corrupt_onnx(folder)

    monkeypatch.setitem(artefacts.EXPORTERS, "en", faulty)
    assert "onnx-fp32 of hat differs from its checkpoint: its largest error" in command(*choices)
    assert "ort-fp32 of hat differs" in command(hat, "--format", "ort")
    assert contents(tmp_path) == before


def test_unequal_corrections_are_a_fault():
    figures = parity.Figures("run", 60, 0, 0, 98.3, 1)
    assert "98.3% of its corrections" in figures.fault(parity.TOLERANCES["fp32"])
    assert figures.fault(parity.TOLERANCES["int8"]) is None


def test_a_later_export_keeps_other_targets(command, hat, tmp_path):
    assert command(hat, *ONE) == ""
    assert command("--precision", "fp32", "--format", "onnx", "--", hat) == ""
    assert list(report(tmp_path / "out")) == ["hat/onnx-int8", "hat/onnx-fp32"]
    shutil.rmtree(tmp_path / "out" / "hat" / "onnx-fp32")
    assert command(hat, *ONE) == ""
    assert list(report(tmp_path / "out")) == ["hat/onnx-int8"]


def test_a_runs_checkpoint_gets_the_rankers_of_its_run(command, hat, tmp_path):
    own = shutil.copytree(BUILT_IN / "en", tmp_path / "my-run" / "bundle")
    checkpoint = Path(shutil.copyfile(hat, own.with_name("checkpoint.safetensors")))
    assert not Source.open(checkpoint).fitted
    write_manifest(own, "en", checkpoint, {"keyboard": 0.25, "asr": 0.5})
    assert command(checkpoint, *ONE) == ""
    assert report(tmp_path / "out")["my-run/onnx-int8"]["rankers_fitted"]
    assert Bundle.open(tmp_path / "out" / "my-run" / "onnx-int8").thresholds["keyboard"] == 0.25


def test_install_replaces_a_stale_network_and_keeps_the_rest(command, hat, tmp_path, monkeypatch):
    installed = shutil.copytree(BUILT_IN / "en", tmp_path / "bundled" / "en")
    monkeypatch.setattr(bundle, "BUILT_IN", installed.parent)
    monkeypatch.setattr(export, "SHIPPED", [hat])
    assert command("--install", *ONE) == ""
    made = tmp_path / "out" / "hat" / "onnx-int8"
    assert sorted(contents(installed).values()) == sorted(contents(made).values())
    assert json.loads((installed / "manifest.json").read_text())["checkpoint"] == checksum(hat)
    assert checksum(installed / RANKER) == checksum(BUILT_IN / "en" / RANKER)
    (installed / "mine.txt").write_text("mine")
    assert "mine.txt, which is no part of a bundle" in command("--install", *ONE)


@pytest.mark.parametrize(
    "name", ["notes.txt", "report.json", "hat/notes.txt", "hat/onnx-int8/notes.txt"]
)
def test_someone_elses_files_are_left_alone(command, exported, hat, tmp_path, name):
    out = tmp_path / "out"
    shutil.copytree(exported[0] / "hat" / "onnx-int8", out / "hat" / "onnx-int8")
    shutil.copy(exported[0] / "report.json", out)
    (out / name).write_text('{"mine": true}')
    before = contents(out)
    error = command(hat, *ONE)
    assert name in error
    assert "move it away" in error
    assert contents(out) == before


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--formats", "onnx"], "unrecognized arguments"),
        (["--format", "tflite"], "invalid choice"),
        (["--format", "onnx", "--precision", "palette"], "onnx has fp32, fp16"),
        (["--format", "onnx", "coreml", "--precision", "int4"], "coreml goes with none"),
        (["--install", "--format", "ort"], "--install needs onnx-int8"),
        (["--install", "mine.safetensors"], "--install takes no CHECKPOINT"),
        (["absent.safetensors"], "does not exist"),
        ([ROOT / "checkpoints"], "is a folder"),
        (["--out", __file__], "is no folder"),
    ],
)
def test_a_wrong_command_is_one_line(command, tmp_path, arguments, message):
    assert message in command(*arguments)
    assert not list(tmp_path.iterdir())


def test_a_wrong_checkpoint_is_one_line(command, hat, tmp_path):
    path, model = tmp_path / "wrong.safetensors", tiny_hat()
    for damaged in (b"", b"no checkpoint", hat.read_bytes()[:-100]):
        path.write_bytes(damaged)
        assert "is damaged" in command(hat, path)
    model.output.weight.data[0, 0] = torch.nan
    save_checkpoint(model, path)
    assert "a weight is not finite" in command(path)
    save_checkpoint(tiny_spellgcn(known=50), path)
    assert "has other characters" in command(path)
    assert "two checkpoints would be exported as hat" in command(hat, hat)
    assert not (tmp_path / "out").exists()


def test_only_core_ml_needs_coremltools(command, hat, monkeypatch):
    monkeypatch.setitem(sys.modules, "coremltools", None)
    assert 'coremltools is not installed: run pip install ".[export]"' in command(hat)
    assert command(hat, *ONE) == ""


def test_a_clone_with_nothing_installed_says_what_to_install():
    script = ROOT / "convert" / "export.py"
    ran = subprocess.run([sys.executable, "-S", script], capture_output=True, text=True)
    assert ran.returncode == 1
    assert ran.stderr.count("\n") == 1
    assert 'pip install ".[export]"' in ran.stderr
