import json
import os
import subprocess
import sys
from dataclasses import asdict

import pytest
import torch
from fixtures import CHECKPOINT, ROOT, own_text, tiny_hat
from safetensors.torch import load_file, save

from ondevice import Corrector
from ondevice.arrays import PREFIX
from ondevice.core.english import Proposer
from ondevice.core.hat import ALPHABET
from ondevice.models.checkpoint import load_checkpoint, save_checkpoint
from ondevice.models.hat import PRESETS, Hat, HatConfig
from ondevice.training import loop, run
from ondevice.training.bundles import built_in_tables
from ondevice.training.english import hat_task, ranker_sets, recipes, word_task
from ondevice.training.english.corpus import Corpus
from ondevice.training.english.hat_task import HatTask
from ondevice.training.english.noise import Noise
from ondevice.training.english.phrase_task import PhraseTask
from ondevice.training.english.priming import prime_embeddings
from ondevice.training.english.word_task import WordTask
from ondevice.training.loop import Budget, train
from ondevice.training.optimiser import Optimiser

PAIRS = [("teh cat", "the cat"), ("cat szt", "cat sat"), ("the cat", "the cat")]


@pytest.fixture
def data(tmp_path):
    folder = tmp_path / "data"
    folder.mkdir()
    (folder / "notes.txt").write_text("\n".join(own_text()))
    (folder / "errors.tsv").write_text("Paint teh flumber.\tPaint the flumber.\n")
    return folder


@pytest.fixture(scope="module", params=["words", "phrases", "ranking"])
def new_task(request):
    corpus = Corpus.count([own_text(30)], lambda _: False)
    proposer = Proposer(built_in_tables("en"))
    if request.param == "words":
        return lambda: WordTask(tiny_hat().embeddings.context, tiny_hat().words, corpus, proposer)
    if request.param == "phrases":
        return lambda: PhraseTask(tiny_hat(words=False), PAIRS, PAIRS[:1], 4)
    noise = Noise(proposer)
    return lambda: HatTask(tiny_hat(), corpus, proposer, noise, [], [])


def test_a_killed_run_resumes_exactly(new_task, tmp_path, monkeypatch):
    monkeypatch.setattr(loop, "SAVE_SECONDS", 0)
    monkeypatch.setattr(word_task, "SENTENCES", 8)
    monkeypatch.setattr(hat_task, "DRILLS", 6)
    whole = new_task()
    train(whole, Budget(None, 4), 1, tmp_path / "whole")

    # Each of the next two runs has the time for two steps, and dies at a third.
    step = Optimiser.step
    monkeypatch.setattr(Optimiser, "step", lambda *given: next(steps)(*given))
    steps = iter([step] * 2)
    with pytest.raises(StopIteration):
        train(new_task(), Budget(None, 4), 1, tmp_path / "state")
    steps, resumed = iter([step] * 2), new_task()
    train(resumed, Budget(None, 4), 1, tmp_path / "state")
    torch.testing.assert_close(resumed.model.state_dict(), whole.model.state_dict(), rtol=0, atol=0)


def test_primed_prefixes_point_to_the_letters_that_follow():
    torch.manual_seed(0)
    hat = Hat(PRESETS["mobile"], ["window", "wagon"])
    prime_embeddings(hat, Corpus.count([own_text(30)], lambda _: False))
    prefixes = torch.tensor(hat.inputs.target(["window"])[1:-1, PREFIX])
    ranked = hat.output(hat.embeddings.prefixes(prefixes)).topk(2).indices.tolist()
    assert {ALPHABET[token] for token in ranked[0]} == {"a", "i"}
    assert "".join(ALPHABET[first] for first, _ in ranked[1:]) == "ndow#"


def test_training_learns(tmp_path):
    task = PhraseTask(tiny_hat(words=False, layers=1), PAIRS, PAIRS, 8)
    task.rate = 0.02
    assert task.dev_figures()["ser"] == 100
    train(task, Budget(None, 200), 0, tmp_path / "state")
    assert task.dev_figures()["ser"] == 0


def test_the_time_budget_spans_resumptions(tmp_path, monkeypatch):
    clock = iter(range(0, 10**6, 10))
    monkeypatch.setattr(loop, "monotonic", lambda: next(clock))
    task = PhraseTask(tiny_hat(words=False), PAIRS, PAIRS[:1], 2)
    steps, loss = [], task.loss
    task.loss = lambda rng: steps.append(1) or loss(rng)
    for minutes, total in ((0.5, 3), (0.5, 3), (1, 6)):
        train(task, Budget(minutes, None), 0, tmp_path / "state")
        assert len(steps) == total


def test_own_text_becomes_a_bundle(ondevice, corrector, data, tmp_path, monkeypatch):
    monkeypatch.setattr(ranker_sets, "LEAST_LINES", 500)
    command = ["train", "hat-mobile", "--data", data, "--out", tmp_path / "run", "--steps", 2]
    assert ondevice(*command, "--init", CHECKPOINT)[0] == 0
    own = Corrector(bundles=[tmp_path / "run" / "bundle"])
    typed = "Please paint the yellow flumbre befor lunch."
    assert own.correct(typed).text == "Please paint the yellow flumber before lunch."
    assert "flumber" not in corrector.correct(typed).text
    assert own.correct("I beleive the goverment.").text == "I believe the government."

    status, _, errors = ondevice(*command, "--init", CHECKPOINT, "--seed", 1)
    assert status == 1
    assert "another seed" in errors


def test_a_run_folder_of_version_1_resumes_with_its_own_model(
    ondevice, data, tmp_path, monkeypatch
):
    monkeypatch.setattr(recipes, "make_bundle", lambda *_: None)
    monkeypatch.setattr(word_task, "SENTENCES", 8)
    monkeypatch.setattr(hat_task, "DRILLS", 6)
    command = ["train", "hat-mobile", "--data", data, "--out", tmp_path / "run", "--steps"]
    with monkeypatch.context() as released:
        released.setattr(run, "RUN_VERSION", 1)
        assert ondevice(*command, 5)[0] == 0
    corpus = load_file(tmp_path / "run" / "corpus.safetensors")
    del corpus["unedited"]
    (tmp_path / "run" / "corpus.safetensors").write_bytes(save(corpus))

    status, output, _ = ondevice(*command, 10)
    assert status == 0
    assert b"hat: resuming at step 2" in output
    config = load_checkpoint(tmp_path / "run" / "checkpoint.safetensors", Hat).config
    assert config == HatConfig(128, 4, 256, (1, 1, 2), 1, 0.0, 16384, True, 96, 384, 2, 16, 32)


def test_a_checkpoint_of_version_1_opens(tmp_path):
    hat = tiny_hat()
    config = {k: v for k, v in asdict(hat.config).items() if k != "narrow_word_width"}
    about = {"format_version": 1, "model": "hat", "config": config, "words": hat.words}
    (tmp_path / "old").write_bytes(save(hat.state_dict(), {"ondevice": json.dumps(about)}))
    torch.testing.assert_close(
        load_checkpoint(tmp_path / "old", Hat).state_dict(), hat.state_dict()
    )


def test_a_folder_of_other_files_is_refused(ondevice, data):
    status, _, errors = ondevice("train", "hat-paper", "--data", data, "--out", data)
    assert status == 1
    assert "no training run" in errors


def test_the_paper_recipe_takes_its_number_of_encoders(ondevice, data, tmp_path, monkeypatch):
    monkeypatch.setitem(PRESETS, "paper", tiny_hat(words=False).config)
    command = ["train", "hat-paper", "--data", data, "--out", tmp_path / "run", "--steps", 2]
    status, output, _ = ondevice(*command, "--encoders", 2)
    assert status == 0
    assert b'test: {"cer"' in output
    assert len(load_checkpoint(tmp_path / "run" / "checkpoint.safetensors", Hat).encoders) == 2


def test_two_processes_share_the_work(ondevice, data, tmp_path):
    save_checkpoint(tiny_hat(words=False), tmp_path / "start")
    command = ["train", "hat-paper", "--data", data, "--steps", "3", "--device", "cpu"]
    command += ["--init", tmp_path / "start"]
    torchrun = [sys.executable, "-m", "torch.distributed.run", "--nproc-per-node=2"]
    torchrun += ["--rdzv-backend=c10d", "--rdzv-endpoint=127.0.0.1:0", "--local-addr=127.0.0.1"]
    loopback = {"GLOO_SOCKET_IFNAME": "lo" if sys.platform == "linux" else "lo0"}
    output = subprocess.check_output(
        [*torchrun, "-m", "ondevice", *command, "--out", tmp_path / "two"],
        cwd=ROOT,
        env=os.environ | loopback,
        timeout=300,
    )
    assert output.count(b"wrote") == 1
    ondevice(*command, "--out", tmp_path / "one")
    one, two = (load_file(tmp_path / name / "hat.safetensors") for name in ("one", "two"))
    # The first process draws the same batches in both runs; only the second's can part them.
    assert not torch.allclose(
        one["optimiser/muon.0.momentum"], two["optimiser/muon.0.momentum"], rtol=0.01
    )
