from collections import Counter
from dataclasses import replace
from functools import partial

import numpy as np
import pytest
import torch
import transformers
from fixtures import ROOT
from safetensors.torch import load_file

from ondevice import Corrector
from ondevice.core.chinese import FIRST_CHARACTER, MARKS, MASK, NEAR
from ondevice.files import read_lines
from ondevice.models.checkpoint import load_checkpoint
from ondevice.models.extractors import StudentConfig
from ondevice.models.spellgcn import SpellGcn
from ondevice.training.bundles import built_in_tables
from ondevice.training.chinese import ranker_sets, recipes, task
from ondevice.training.chinese.batches import as_batches
from ondevice.training.chinese.corpus import Corpus
from ondevice.training.chinese.examples import REFINING_MIX, Examples, Group
from ondevice.training.chinese.folder import as_learnt
from ondevice.training.chinese.lessons import TOP
from ondevice.training.chinese.noise import Noise
from ondevice.training.chinese.plans import TEACHER_PLAN, Plan
from ondevice.training.chinese.replanting import MOST_CHANCE, Replanter

LINES = [
    f"{who}{when}去{where}{what}。"
    for who in ("我们", "他", "老师")
    for when in ("今天", "每天早上")
    for where in ("公园", "学校", "图书馆")
    for what in ("跑步", "看书")
]


@pytest.fixture(scope="module")
def noise():
    return Noise(built_in_tables("zh"))


@pytest.fixture(scope="module")
def examples(noise):
    text = Corpus.read([zip(LINES, LINES, strict=True)], noise.alphabet)
    return Examples(text, Corpus.read([[("他去公圆跑步", "他去公园跑步")]], noise.alphabet), noise)


def spell(alphabet, numbers):
    tokens = alphabet.tokens
    return "".join(tokens[number] for number in numbers)


def test_noise_is_mostly_by_sound_and_sometimes_a_whole_word(noise):
    [sentence] = noise.alphabet.sentences("她说，这个地区的形势和他的意义一样")
    meant = np.array([sentence.numbers] * 3000)
    typed = noise.corrupt(meant, np.full(len(meant), 0.03), np.random.default_rng(0))
    # The particles are confused far more than other characters, and by a second reading.
    is_particle = np.isin(meant, [noise.alphabet.numbers[particle] for particle in "的地"])
    wrong, near = (typed != meant) & ~is_particle, noise.alphabet.sounds[:, NEAR]
    assert 0.015 < wrong.mean() < 0.06
    assert typed[wrong].min() >= FIRST_CHARACTER <= meant[wrong].min()
    assert 0.6 < (near[typed[wrong]] == near[meant[wrong]]).mean() < 0.98
    rows = [spell(noise.alphabet, row[1:]) for row in typed.tolist()]
    assert Counter(row[8:10] for row in rows if row[8:10] != "形势").most_common(1)[0][0] == "形式"
    assert any("异议" in row for row in rows)
    assert not any(row[0] in "他它" for row in rows)


def test_only_right_characters_are_masked(examples, noise):
    rng = np.random.default_rng(0)
    typed, meant, *_ = examples.draw(rng, 3000, real_share=1)
    assert 0.08 < (typed == MASK).mean() < 0.3
    assert (typed[meant == noise.alphabet.numbers["园"]] == noise.alphabet.numbers["圆"]).all()


@pytest.mark.parametrize(("boost", "rate"), [(0, 0), (1, 1 / 11), (100, MOST_CHANCE)])
def test_a_real_error_is_made_again_only_beside_its_neighbour(examples, noise, boost, rate):
    [sentence] = noise.alphabet.sentences("公园比花园大")
    meant, rng = np.array([sentence.numbers] * 4000), np.random.default_rng(0)
    typed = Replanter(examples.pairs).corrupt(meant, np.full(len(meant), boost), rng)
    made = Counter(spell(noise.alphabet, row[1:]) for row in typed.tolist())
    assert set(made) <= {"公园比花园大", "公圆比花园大"}
    assert made["公圆比花园大"] / len(meant) == pytest.approx(rate, abs=0.02)


@pytest.mark.parametrize("pairs", [[], [("他去公园跑步",) * 2]])
def test_refining_needs_no_real_error(examples, noise, pairs):
    refining = replace(examples, pairs=Corpus.read([pairs], noise.alphabet), mix=REFINING_MIX)
    typed, _, _, hinted = refining.draw(np.random.default_rng(0), 3000, real_share=0.15)
    assert (typed[hinted] == MASK).all()
    assert 0.5 < hinted.sum() / (typed == MASK).sum() < 0.8


def test_a_hint_tells_the_syllable_and_not_the_character(noise):
    model = load_checkpoint(ROOT / "checkpoints" / "spellgcn-student.safetensors", SpellGcn)

    def logits(character):
        [sentence] = noise.alphabet.sentences(f"他去公{character}了")
        meant = np.array([sentence.numbers])
        hinted = meant == noise.alphabet.numbers[character]
        group = Group(np.where(hinted, MASK, meant), meant, hinted=hinted)
        [batch] = as_batches([group], 1, np.random.default_rng(0))
        logits = task.scored_logits(model, batch, model.classifier())
        return logits[hinted.ravel()[batch.places]]

    assert torch.equal(logits("园"), logits("圆"))
    assert [noise.alphabet.tokens[logits(c).argmax()] for c in "圆丝"] == ["园", "司"]


def test_pairs_teach_no_pronoun_and_no_ending():
    assert as_learnt(("他在公圆。", "她在公园。"))[1].startswith("他在公园")
    for ending in ("", "。"):
        learnt = [as_learnt((line[:-1] + ending,) * 2)[1] for line in LINES]
        assert 0.2 < np.mean([line.endswith("。") for line in learnt]) < 0.8


@pytest.fixture
def train(ondevice, tmp_path, monkeypatch):
    """`ondevice train` on a small folder, with a tiny BERT and a tiny student."""
    data, bert = tmp_path / "data", tmp_path / "bert"
    (data / "graph").mkdir(parents=True)
    files = {
        "text.txt": "\n".join(LINES),
        "pairs.tsv": "他去公圆跑步\t他去公园跑步",
        "graph/pronunciation.tsv": "园\t圆\n馆\t官",
        "graph/shape.tsv": "园\t图",
    }
    for name, text in files.items():
        (data / name).write_bytes(text.encode())
    right = "".join(read_lines(ranker_sets.RIGHT_TEXT / "valid.txt"))
    tokens = dict.fromkeys([*MARKS, "[SEP]", *"".join(LINES), *"圆官", *right])
    transformers.BertTokenizer({t: n for n, t in enumerate(tokens)}).save_pretrained(bert)
    torch.manual_seed(0)
    config = transformers.BertConfig(
        vocab_size=len(tokens),
        hidden_size=24,
        num_hidden_layers=1,
        num_attention_heads=2,
        intermediate_size=32,
    )
    transformers.BertForMaskedLM(config).save_pretrained(bert)
    monkeypatch.setattr(recipes, "StudentConfig", partial(StudentConfig, 16, 2, 32, 1))
    monkeypatch.setattr(recipes, "STUDENT_PLAN", Plan(0.1, 2, 200, 0.2, 10))
    monkeypatch.setattr(ranker_sets, "LEAST_LINES", 300)

    def run(recipe, out, *flags):
        flags = flags if "--init" in flags else (*flags, "--bert", bert)
        return ondevice("train", recipe, "--data", data, "--out", tmp_path / out, *flags)

    return run


def test_from_bert_to_a_bundle(train, tmp_path, monkeypatch):
    teacher = tmp_path / "teacher" / "checkpoint.safetensors"
    assert train("spellgcn-teacher", "teacher", "--steps", 3, "--graph-layers", 1)[0] == 0
    saved = load_file(teacher)
    assert not any("frozen" in name or "word_embeddings" in name for name in saved)
    assert all(saved[name].any() for name in saved if name.endswith(("up.weight", "graph.weights")))
    assert load_checkpoint(teacher, SpellGcn).graph.config.layers == 1

    flags = ["--steps", 60, "--teacher", teacher, "--teacher-tokens", 1000]
    code, _, errors = train("spellgcn-student", "student", *flags)
    assert code == 0, errors
    # So little text can't calibrate a ranker, but it can put the right character first.
    own = Corrector(bundles=[tmp_path / "student" / "bundle"])
    assert own.correct("老师今天去公圆看书。", min_confidence=0).text == "老师今天去公园看书。"
    student = tmp_path / "student" / "checkpoint.safetensors"
    monkeypatch.setattr(recipes, "REFINING_PLAN", Plan(0.1, 2, 200, 0.2, 10, start_share=0.5))
    assert train("spellgcn-student", "refined", "--init", student, "--steps", 2)[0] == 0
    refined = load_file(tmp_path / "refined" / "checkpoint.safetensors")
    first = load_file(student)["bias"]
    last = load_file(tmp_path / "refined" / recipes.STATE)["model/bias"]
    assert abs(last - first).max() > 0.002
    assert refined["bias"] == pytest.approx((first + last) / 2, rel=1e-3, abs=1e-4)
    assert "can't start" in train("spellgcn-student", "other", "--init", teacher)[2]


@pytest.mark.parametrize("share", [0, 0.3, 1])
def test_real_pairs_get_their_share_of_the_tokens(examples, noise, share):
    lines = ["甲乙丙丁", "甲" + "乙丙丁" * 3]  # only the second is as long as any of the text
    pairs = Corpus.read([zip(lines, lines, strict=True)], noise.alphabet)
    mixed, rng = replace(examples, pairs=pairs), np.random.default_rng(0)
    groups = [mixed.draw(rng, 100, share).meant for _ in range(400)]
    real = [(meant[:, 1] == noise.alphabet.numbers["甲"]).mean() for meant in groups]
    assert np.mean(real) == pytest.approx(share, abs=0.06)
    assert any(0 < part < 1 for part in real) == (0 < share < 1)


@pytest.mark.parametrize(("errors", "is_used"), [(999, True), (1000, False)])
def test_a_file_of_errors_alone_teaches_the_ranker_only_if_others_are_few(errors, is_used):
    mixed, faulty = [("公圆", "公园"), ("公园", "公园")] * errors, [("图书官", "图书馆")] * 50
    assert ranker_sets.natural_pairs([mixed, [], faulty]) == mixed + faulty * is_used


def test_a_lesson_pulls_the_student_towards_the_teacher(examples, monkeypatch):
    model = load_checkpoint(ROOT / "checkpoints" / "spellgcn-student.safetensors", SpellGcn)
    tokens, favourite = np.array([[1, 100, 101]]), 200
    taught = np.full((1, 3, TOP), favourite), np.full((1, 3, TOP), 1 / TOP, np.float32)
    student = task.SpellGcnTask("", model, TEACHER_PLAN, examples, examples.pairs)
    rng, pulls = np.random.default_rng(0), []
    for group in (Group(tokens, tokens), Group(tokens, tokens, taught)):
        monkeypatch.setattr(student, "_batches", partial(as_batches, [group], 1))
        pulls.append(torch.autograd.grad(student.loss(rng), model.bias)[0][favourite].item())
    assert pulls == pytest.approx([0, -task.TEACHER_WEIGHT], abs=0.01)


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["spellgcn-teacher", "--encoders", 2], "only for hat"),
        (["spellgcn-teacher", "--beta", 0], "above 0"),
        (["spellgcn-student", "--teacher-tokens", 5], "needs --teacher"),
        (["spellgcn-student", "--init", "a", "--combination", "sum"], "--init"),
        (["spellgcn-student"], "no graph/"),
    ],
)
def test_bad_flags_name_the_cause(ondevice, tmp_path, flags, cause):
    (tmp_path / "text.txt").write_bytes(LINES[0].encode())
    assert cause in ondevice("train", *flags, "--data", tmp_path, "--out", tmp_path / "run")[2]
