"""The vectors that the Kotlin engine replays are those of today's engine and bundles."""

import json
import re
import subprocess
import sys

import numpy as np
import pytest
from conftest import ROOT
from onnxruntime import InferenceSession

from convert.vectors.agreement import SHAKE, shaken
from ondevice.engine.english import variants

VECTORS = ROOT / "android_demo/engine/src/test/resources/vectors.jsonl"


def check(path):
    command = [sys.executable, "-m", "convert.vectors", "--check", path]
    return subprocess.run(command, cwd=ROOT, capture_output=True, text=True)


def test_the_vectors_are_not_stale():
    result = check(VECTORS)
    assert result.returncode == 0, result.stderr


def test_both_engines_list_the_same_irregular_spellings():
    """The vectors hold only a few of them."""
    kotlin = ROOT / "android_demo/engine/src/main/kotlin/ondevice/engine/english/Variants.kt"
    listed = kotlin.read_text(encoding="utf-8").split('"""')[1]
    assert dict(re.findall(r"(\w+):(\w+)", listed)) == variants._IRREGULAR


def other_bundles(header, record):
    header["bundles"] = "0"


def other_text(header, record):
    record["correction"]["text"] += "s"


def other_feature(header, record):
    next(iter(record["doubts"].values()))[0][0]["features"][0] += 1


@pytest.mark.parametrize(
    ("change", "reason"),
    [(other_bundles, "bundles"), (other_text, "correction"), (other_feature, "doubts")],
)
def test_a_change_makes_them_stale(tmp_path, change, reason):
    header, *lines = VECTORS.read_bytes().splitlines()
    line = next(
        line
        for line in lines
        if b'"correction"' in line and b'"features"' in line and b":[]" not in line
    )
    records = json.loads(header), json.loads(line)
    change(*records)
    path = tmp_path / "vectors.jsonl"
    path.write_text("\n".join(map(json.dumps, records)))
    result = check(path)
    assert result.returncode == 1
    assert f'"{reason}"' in result.stderr
    assert "run python -m convert.vectors" in result.stderr


def test_a_shake_scales_scores_and_keeps_probabilities_adding_up(monkeypatch):
    chances, scores = np.float32([[0.99, 0.01]]), np.float32([[2, -3]])
    monkeypatch.setattr(InferenceSession, "run", lambda: [np.log(chances), scores, np.arange(2)])
    with shaken(None, SHAKE):
        log_chances, moved, numbers = InferenceSession.run()
    sharpened = chances ** (1 + SHAKE)
    np.testing.assert_allclose(np.exp(log_chances), sharpened / sharpened.sum(), rtol=1e-5)
    np.testing.assert_allclose(moved, scores * (1 + SHAKE), rtol=1e-6)
    assert numbers.tolist() == [0, 1]
