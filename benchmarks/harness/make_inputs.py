"""Write the inputs of latency.py. They are committed, so that it needs no training code.

English: noisy key phrases of any text, by the HAT paper's recipe. The committed ones are from
Common Voice's sentences (CC0). Chinese: the project's own model-written sentences, joined by commas
and cut to one length. In benchmarks/, run `python -m harness.make_inputs TEXT`.
"""

import argparse
import re
from itertools import islice
from pathlib import Path
from random import Random

from ondevice.files import read_lines, write_bytes
from ondevice.training import chinese
from ondevice.training.english import phrases

INPUTS = Path(__file__).parent.with_name("inputs")
COUNT, CHARACTERS = 128, 30
LINES = 4000


def noisy_phrases(lines: list[str], rng: Random) -> list[str]:
    sounds, found = phrases.SoundAlikes(), list(dict.fromkeys(phrases.key_phrases(lines)))
    rng.shuffle(found)
    noisy = (rng.choice(phrases.noisy_forms(phrase, sounds, rng)) for phrase in found)
    fitting = (text for text in noisy if phrases.SHORTEST <= len(text.split()) <= phrases.LONGEST)
    return list(islice(fitting, COUNT))


def chinese_sentences(rng: Random) -> list[str]:
    paths = sorted(Path(chinese.__file__).with_name("right_text").glob("*.txt"))
    lines = [line for path in paths for line in read_lines(path)]
    clauses = [line[:-1] for line in lines if re.fullmatch("[\u4e00-\u9fff，]+。", line)]
    return ["，".join(rng.sample(clauses, 5))[: CHARACTERS - 1] + "。" for _ in range(COUNT)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("text", type=Path, help="English, one sentence a line")
    lines, rng = read_lines(parser.parse_args().text), Random(0)
    english = noisy_phrases(rng.sample(lines, min(LINES, len(lines))), rng)
    for language, texts in (("en", english), ("zh", chinese_sentences(rng))):
        write_bytes(INPUTS / f"{language}.txt", "".join(f"{text}\n" for text in texts).encode())


if __name__ == "__main__":
    main()
