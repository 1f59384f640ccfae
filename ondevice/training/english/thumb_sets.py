"""What the rankers learn of typing on a phone: simulated taps, given or withheld."""

from collections.abc import Sequence
from random import Random

from ondevice.layout import Layout, Tap
from ondevice.training.english.typists import (
    AZERTY,
    DIGITS,
    DVORAK,
    QWERTY,
    Typist,
    keyboard,
    neighbours,
)
from ondevice.training.folder import Pair
from ondevice.training.study import FitSet

# Each with its share of the tapped sentences.
KEYBOARDS = {
    "QWERTY": (keyboard(QWERTY, 135, 206), 0.45),
    "QWERTY with digits": (keyboard((DIGITS, *QWERTY), 36, 42), 0.3),
    "AZERTY": (keyboard(AZERTY, 0.1, 0.25), 0.15),
    "Dvorak": (keyboard(DVORAK, 19, 19), 0.1),
}
# Of the sentences on a layout: those whose taps are withheld, wholly or but for the last few.
WITHHELD, PARTLY_WITHHELD = 0.12, 0.12
RUN_ON_SHARE = 0.04
TAPPED_WEIGHT, UNTAPPED_WEIGHT = 0.5, 0.5
MARK_BOOST = 25  # only one letter lies beside the full stop, which is too few to learn from


def tapped_sets(
    lines: Sequence[str], spelt: Sequence[Pair], rng: Random, kind: str
) -> dict[str, FitSet]:
    """Typists tap out `lines`. They also hit every key of `spelt`, whose errors are no slips."""
    sets = {}
    for name, (keys, share) in KEYBOARDS.items():
        pairs, taps = list[Pair](), list[list[Tap | None]]()
        for line in rng.sample(lines, round(share * len(lines))):
            typed, made = Typist.draw(keys, rng).type(_run_on(line, rng), rng)
            pairs.append((typed, line))
            taps.append(made)
        for pair in rng.sample(spelt, round(share * len(spelt))):
            pairs.append(pair)
            taps.append(Typist.draw(keys, rng).true_taps(pair[0], rng))
        given = [_given(made, rng) for made in taps]
        sets[f"({kind} on {name})"] = FitSet(pairs, TAPPED_WEIGHT, Layout(keys), given)
    return sets


def untapped_set(lines: Sequence[str], rng: Random) -> FitSet:
    boards = [keys for name, (keys, _) in KEYBOARDS.items() if name.startswith("QWERTY")]
    typed = (Typist.draw(rng.choice(boards), rng).type(_run_on(x, rng), rng)[0] for x in lines)
    return FitSet(list(zip(typed, lines, strict=True)), UNTAPPED_WEIGHT)


def careful_set(lines: Sequence[str], rng: Random) -> FitSet:
    """One tap of each line lands on the next key, so that nothing around it looks hasty."""
    keys, pairs = KEYBOARDS["QWERTY with digits"][0], []
    beside = {name: neighbours(keys, name) for name in keys if name.isalpha()}
    for line in lines:
        slips = [(at, hit) for at, meant in enumerate(line) for hit in beside.get(meant, ())]
        if slips:
            boosts = [MARK_BOOST if hit == "." else 1 for _, hit in slips]
            [(at, hit)] = rng.choices(slips, boosts)
            pairs.append((line[:at] + hit + line[at + 1 :], line))
    return FitSet(pairs, UNTAPPED_WEIGHT)


def _run_on(line: str, rng: Random) -> str:
    """Now and then, without several spaces in a row."""
    words = line.split(" ")
    first = rng.randrange(len(words))
    run = slice(first, first + rng.randint(2, 6))
    if rng.random() < RUN_ON_SHARE and "".join(words[run]).isalpha():
        words[run] = ["".join(words[run])]
    return " ".join(words)


def _given(taps: list[Tap | None], rng: Random) -> list[Tap | None]:
    lot = rng.random()
    if lot < WITHHELD:
        return []
    return taps[-rng.randint(1, 20) :] if lot < WITHHELD + PARTLY_WITHHELD else taps
