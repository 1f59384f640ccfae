"""Public test sets by name: where each is published, and how its files become pairs."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from ondevice.evaluation.downloads import Published, fetch
from ondevice.evaluation.sighan import read_sighan
from ondevice.files import read_lines

Pairs = list[tuple[str, str]]


class PublicSet(NamedTuple):
    folder: str  # OWNER/REPOSITORY/COMMIT/PATH on GitHub
    files: dict[str, str]  # their SHA-256
    read: Callable[..., Pairs]
    source: str = "keyboard"

    def pairs(self) -> Pairs:
        files = [Published(f"{self.folder}/{name}", sha) for name, sha in self.files.items()]
        return self.read(*fetch(files))


def _line_by_line(sources: Path, targets: Path) -> Pairs:
    return [
        pair for pair in zip(read_lines(sources), read_lines(targets), strict=True) if any(pair)
    ]


def _records(path: Path) -> Pairs:
    return [(record["src"], record["tgt"]) for record in json.loads(path.read_bytes())]


def _by_utterance(heard: Path, said: Path) -> Pairs:
    outputs, references = (
        dict(line.split("\t")[:2] for line in read_lines(path) if line) for path in (heard, said)
    )
    return [(outputs[name], reference) for name, reference in references.items()]


def _sighan(name: str, inputs: str, truths: str) -> PublicSet:
    folder = f"ACL2020SpellGCN/SpellGCN/c992ece899b8c35854c4af92f81e63d5044cb19b/data/{name}"
    return PublicSet(folder, {"TestInput.txt": inputs, "TestTruth.txt": truths}, read_sighan)


SETS = {
    "jfleg": PublicSet(
        "ad-freiburg/text-correction-benchmarks/e09a3faf6467fff0d5b94562c5a8ba6285d20caa"
        "/benchmarks/test/sec/neuspell.jfleg",
        {
            "corrupt.txt": "e5f78038f535497165ef6ec620920b6bea0e82fa825e4c6cbba7648c63e531f0",
            "correct.txt": "a851c90d35ba6f834b7d38f68bc1c54cc26248eec374cc15081f7f0bc943402a",
        },
        _line_by_line,
    ),
    "sighan13": _sighan(
        "sighan13",
        "aece7f925a40d299889ab048b1fb8bbbd0fdaee43f18ff3bbaae0a214f097df8",
        "a70a52a0b3546e0123cd27c5c574f17329bd44677108d5e87d2227414324b61c",
    ),
    "sighan14": _sighan(
        "sighan14",
        "b10f346d68a40a857f5d9cdec3cae94b5b2e8e642141f67015501e168656f062",
        "005a50c9fe3f8319cc760758520088ab56a9d32c3be85416db2fdfb4b832204f",
    ),
    "sighan15": _sighan(
        "sighan15",
        "a2dc6c67e3eb5fff9ef26ee5ac0f0ace097862e8152168e4f5afc32680c4a4b8",
        "5ca7ca37897fa7ba5287007861813adafae963c3164f3206683f2d6f7864eeb7",
    ),
    "cscd-ns": PublicSet(
        "ktlKTL/C-LLM/7cd0d8c2207b78f2f0783ee865ea3310d0831a9f/dataset/test_data",
        {"cscd.json": "65e82d60785a22864d82f1aa17133efa7a60356cb09474a86cf9b155bf12c314"},
        _records,
    ),
    "librispeech": PublicSet(
        "facebookresearch/fbai-speech/43cdb3ca9644a755d5c6cc55cbcc91132f85ed44/is21_deep_bias",
        {
            "hyp/test-clean.b1.rnnt_baseline.tsv": (
                "2c5a8147782f6ca5e729099b128af4ad2200279509e012d0251e94c4bd681f41"
            ),
            "ref/test-clean.biasing_100.tsv": (
                "77f0be388c4f5821c71ee7cab65d1141b40b606e70053c18f0b11346a229d8e2"
            ),
        },
        _by_utterance,
        "asr",
    ),
}
