"""That the speed benchmarks run, and report what they say. No time is asserted."""

import json
import os
import subprocess
import sys

import torch
import transformers
from fixtures import ROOT, own_text, tiny_hat

from ondevice.models.checkpoint import save_checkpoint
from ondevice.models.extractors import Bert, BertConfig
from ondevice.models.hat import PRESETS

BENCHMARKS = ROOT / "benchmarks"


def run(script, *arguments, env=None):
    command = [sys.executable, BENCHMARKS / script, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, env=env)


def latency(out, options, *more, env=None):
    done = run("latency.py", "--out", out, "--seconds", 0, *options.split(), *more, env=env)
    assert done.returncode == 0, done.stderr
    return json.loads((out / "latency.json").read_text()), done.stdout


def test_the_inputs_are_as_described():
    paths = sorted((BENCHMARKS / "inputs").glob("*.txt"))
    english, chinese = (path.read_text("utf-8").splitlines() for path in paths)
    assert len(set(english)) == len(set(chinese)) == 128
    assert {len(phrase.split()) for phrase in english} == {2, 3, 4, 5}
    assert set(map(len, chinese)) == {30}


def test_latency_works_with_the_runtime_alone(tmp_path):
    missing = ["torch", "onnx", "matplotlib", "safetensors", "transformers"]
    (tmp_path / "sitecustomize.py").write_text(
        f"import sys; sys.modules.update(dict.fromkeys({missing}))"
    )
    env = os.environ | {"PYTHONPATH": os.pathsep.join(map(str, (tmp_path, ROOT)))}
    report, printed = latency(tmp_path, "--sizes 8 --backends onnx-cpu torch-cpu", env=env)
    results = {result["model"]: result["batches"][0] for result in report["results"]}
    assert list(results) == ["hat", "spellgcn", "corrector-en", "corrector-zh"]
    assert all(0 < batch["median_ms"] <= batch["p95_ms"] for batch in results.values())
    assert results["hat"]["passes"] > 1
    assert all(r["nodes"]["taken"] == r["nodes"]["total"] > 100 for r in report["results"])
    assert [absent["reason"] for absent in report["not_run"]] == ["torch is not installed"] * 2
    assert "not run: hat on torch-cpu" in printed
    assert "no plot" in printed


def test_latency_holds_a_checkpoint_against_plain_decoding(tmp_path):
    save_checkpoint(tiny_hat(words=False, layers=1), path := tmp_path / "hat.safetensors")
    options = "--models hat --sizes 1 --backends torch-plain torch-fixed onnx-cpu --checkpoint"
    report, _ = latency(tmp_path, options, path)
    plain, fixed = (result["batches"][0] for result in report["results"])
    assert fixed["same_text"] == 1
    assert fixed["passes"] <= plain["passes"]
    assert [absent["backend"] for absent in report["not_run"]] == ["onnx-cpu"]
    assert (tmp_path / "latency.png").read_bytes().startswith(b"\x89PNG")


def test_no_word_is_remembered_between_timed_runs(monkeypatch):
    monkeypatch.syspath_prepend(BENCHMARKS)
    from harness import systems, timing

    calls = []
    monkeypatch.setattr(timing, "clear_caches", lambda: calls.append("clear"))
    system = systems.System("int8", lambda texts: calls.append("run"))
    batch = timing.time_batch(system, ["the pakage"], seconds=0)
    assert calls == ["run"] + ["clear", "run"] * batch["runs"]


def test_a_provider_that_takes_no_node_is_not_run(monkeypatch):
    monkeypatch.syspath_prepend(BENCHMARKS)
    from harness import backends, systems, timing

    # It is in the usual wheel, and has no operators.
    monkeypatch.setitem(systems.PROVIDERS, "onnx-xnnpack", "AzureExecutionProvider")
    monkeypatch.setattr(backends, "_onnx", lambda job: systems.System("int8", list))
    record = timing.measure(systems.Job("spellgcn", "onnx-xnnpack", 1, None), [1], seconds=0)
    assert "took none of the" in record["reason"]
    assert "batches" not in record


def test_paper_refuses_a_wrong_option_before_it_trains(tmp_path):
    done = run("paper.py", tmp_path, "--out", tmp_path / "run", "--sizes", 7)
    assert done.returncode == 2
    assert "--sizes" in done.stderr


def test_paper_times_what_it_trained(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(BENCHMARKS)
    import paper

    monkeypatch.setitem(PRESETS, "paper", tiny_hat(words=False, layers=1).config)
    (tmp_path / "notes.txt").write_text("\n".join(own_text()))
    options = "--minutes 0.0001 --backends torch-fixed --sizes 1 --seconds 0 --out"
    arguments = ["paper.py", tmp_path, *options.split(), tmp_path / "run"]
    monkeypatch.setattr(sys, "argv", list(map(str, arguments)))
    paper.main()
    report = json.loads((tmp_path / "run" / "latency.json").read_text())
    assert report["checkpoint"] == str(tmp_path / "run" / "checkpoint.safetensors")
    assert [result["backend"] for result in report["results"]] == ["torch-fixed"]

    # Again, from the pairs that it packs for another machine.
    monkeypatch.setattr(sys, "argv", ["paper.py", str(tmp_path), "--pack", str(tmp_path / "kit")])
    paper.main()
    assert list((tmp_path / "kit" / "ondevice").glob("core.*"))
    assert not (tmp_path / "kit" / "ondevice" / "bundled").exists()
    arguments[1], arguments[-1] = tmp_path / "kit", tmp_path / "again"
    monkeypatch.setattr(sys, "argv", list(map(str, arguments)))
    monkeypatch.delattr(paper, "cli")
    paper.main()
    assert json.loads((tmp_path / "again" / "latency.json").read_text())["results"]


def test_the_teacher_that_is_timed_has_its_results_and_no_adapters(tmp_path):
    torch.manual_seed(0)
    tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "公", "园"]
    transformers.BertTokenizer({t: n for n, t in enumerate(tokens)}).save_pretrained(tmp_path)
    sizes = {"num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 8}
    config = transformers.BertConfig(vocab_size=len(tokens), hidden_size=8, **sizes)
    transformers.BertForMaskedLM(config).save_pretrained(tmp_path)
    bert, rows = Bert(BertConfig(str(tmp_path), 2), "公园").eval(), torch.tensor([[1, 2, 3]])
    for weight in bert.parameters():
        torch.nn.init.normal_(weight, std=0.3)
    adapted = bert(rows, rows)
    bert.merge_adapters()
    assert [name for name, _ in bert.named_parameters()] == ["syllables.weight"]
    torch.testing.assert_close(bert(rows, rows), adapted, rtol=0, atol=1e-4)
