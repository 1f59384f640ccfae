"""What the Chinese ranker is fitted on: real errors, seeded synthetic ones, and right text."""

from collections.abc import Mapping
from pathlib import Path
from random import Random

import numpy as np

from ondevice.core.chinese import FIRST_CHARACTER
from ondevice.files import read_lines
from ondevice.results import splice
from ondevice.training.chinese.folder import ChineseFolder, as_learnt
from ondevice.training.chinese.noise import Noise
from ondevice.training.folder import Pair, is_held_out
from ondevice.training.study import FitSet

RIGHT_TEXT = Path(__file__).with_name("right_text")
SPEECH = ("speech", "aishell")  # a dev set of such a name sets the "asr" threshold alone
LINES_PER_FILE, PAIRS_PER_FILE, LEAST_LINES = 300, 2500, 2000
ERROR_RATE = 0.02
DEV_WEIGHT, RIGHT_TEXT_WEIGHT = 2.0, 2.0
# Synthetic errors are those that the network learnt from, so they flatter it and count for less.
SYNTHETIC_WEIGHT = 0.4
ENOUGH_REAL_ERRORS = 1000
LEAST_RIGHT_SHARE = 0.02  # of the pairs of a file that shows how often text is right


def fit_sets(data: ChineseFolder, noise: Noise) -> dict[str, FitSet]:
    """No table or network was made from any of their sentences."""
    rng, generator = Random(0), np.random.default_rng(0)
    sets = {
        name: FitSet(list(map(as_learnt, pairs)), DEV_WEIGHT)
        for name, pairs in data.dev.items()
        if name not in SPEECH
    }
    sets["(held-out pairs)"] = FitSet(natural_pairs(data.pairs(held_out=True)), 1.0)
    errors = sum(_errors(found.pairs) for found in sets.values())
    weight = SYNTHETIC_WEIGHT if errors >= ENOUGH_REAL_ERRORS else RIGHT_TEXT_WEIGHT

    right, lines, unchanged = right_text(), [], []
    for file in data.lines():
        found = list(dict.fromkeys(filter(is_held_out, file)))
        rng.shuffle(found)
        lines += found[:LINES_PER_FILE]
        unchanged += [as_learnt((line, line)) for line in found[LINES_PER_FILE:][:LINES_PER_FILE]]
    # A small folder holds out too few lines to learn from, so ours make up the number.
    lines += rng.choices(right, k=max(0, LEAST_LINES - len(lines)))
    rng.shuffle(lines)
    typed, stumbled = lines[: -len(lines) // 6], lines[-len(lines) // 6 :]
    sets["(pinyin typing)"] = FitSet([_mistype(line, noise, generator) for line in typed], weight)
    sets["(stumbles)"] = FitSet([_stumble(line, noise, rng) for line in stumbled], weight)
    sets["(right text)"] = FitSet([(line, line) for line in right], RIGHT_TEXT_WEIGHT)
    sets["(held-out text)"] = FitSet(unchanged, RIGHT_TEXT_WEIGHT)
    return {name: found for name, found in sets.items() if found.pairs}


def natural_pairs(files: list[list[Pair]]) -> list[Pair]:
    """A file of nothing but errors makes a ranker rash, so it serves only if others have few."""
    files = [pairs[:PAIRS_PER_FILE] for pairs in files]
    mixed = [pairs for pairs in files if _errors(pairs) <= (1 - LEAST_RIGHT_SHARE) * len(pairs)]
    chosen = mixed if sum(map(_errors, mixed)) >= ENOUGH_REAL_ERRORS else files
    return [pair for pairs in chosen for pair in pairs]


def speech_sets(data: ChineseFolder, typed: Mapping[str, FitSet]) -> dict[str, FitSet]:
    """For a ranker of the "asr" source's own; none if the folder has too few transcripts.

    One recogniser makes only some kinds of error, so the sound-alikes of `typed` add the rest.
    """
    if not data.has_enough_transcripts():
        return {}
    heard = {"(transcripts)": FitSet(list(map(as_learnt, data.transcripts)), 1.0)}
    shared = {"(pinyin typing)": 0.2, "(held-out pairs)": 0.2, "(right text)": 1.0}
    return heard | {
        name: FitSet(typed[name].pairs, weight) for name, weight in shared.items() if name in typed
    }


def right_text() -> list[str]:
    return [line for path in sorted(RIGHT_TEXT.glob("*.txt")) for line in read_lines(path) if line]


def _errors(pairs: list[Pair]) -> int:
    return sum(source != target for source, target in pairs)


def _mistype(line: str, noise: Noise, rng: np.random.Generator) -> Pair:
    changes = {}
    for sentence in noise.alphabet.sentences(line):
        [typed] = noise.corrupt(np.array([sentence.numbers]), np.array([ERROR_RATE]), rng)
        for at in sentence.own:
            if typed[at] != sentence.numbers[at]:
                changes[sentence.starts[at]] = noise.alphabet.tokens[typed[at]]
    return as_learnt((splice(line, [(at, at + 1, c) for at, c in changes.items()]), line))


def _stumble(line: str, noise: Noise, rng: Random) -> Pair:
    """One character doubled, added, or swapped with the next."""
    known = [noise.alphabet.numbers.get(character, 0) >= FIRST_CHARACTER for character in line]
    places = [at for at in range(len(line) - 1) if known[at] and known[at + 1]]
    if not places:
        return line, line
    at = rng.choice(places)
    a, b = line[at], line[at + 1]
    stray = noise.stray(rng)
    written = rng.choices([a + a + b, a + stray + b, b + a], [3, 1, 2])[0]
    return as_learnt((splice(line, [(at, at + 2, written)]), line))
