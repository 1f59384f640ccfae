"""Chinese examples for the ranker of custom words: typing and transcripts, beside lists."""

import re
from collections.abc import Iterator
from random import Random

import numpy as np

from ondevice.arrays import Arrays
from ondevice.core import SOURCES
from ondevice.core.chinese import FIRST_CHARACTER, LONGEST_WORD, NEAR, PAD, READING, Proposer
from ondevice.training.chinese.alphabet_tables import reading_tables, word_frequencies
from ondevice.training.chinese.folder import ChineseFolder
from ondevice.training.chinese.ranker_sets import PAIRS_PER_FILE, right_text
from ondevice.training.custom_ranker import Example, fit_custom_ranker
from ondevice.training.folder import is_held_out
from ondevice.training.word_classes import word_classes

COMMON_ZIPF = 4.3  # nobody lists a commoner word
MOST_ENTRIES = 2  # of one text
MISTYPED_SHARE, DOUBLED_SHARE = 0.3, 0.05
# Texts whose list has a word that sounds like a part of theirs, and isn't meant: 高欣 for 高兴.
TRAP_SHARE = 0.25
SAME_SOUND_SHARE = 0.8
# Right text is far commoner than these sets have it.
RIGHT_TEXT_WEIGHT = 2.0
LINES_PER_FILE = 700
WORD_SHARE, WORDS = 0.5, 5000
# Where one of these stands for a person, a name may.
_PRONOUN = re.compile("(?<![其吉])[他她](?![们人])")


def fit_vocabulary(data: ChineseFolder, source: Proposer) -> Arrays:
    sounds, examples = reading_tables(), list(_examples(data, source))
    rng, terms = Random(0), {word for example in examples for word in example.words}
    strangers = sorted(terms | {draw_name(rng) for _ in terms})
    examples += _with_names(data, source, rng)
    return sounds | fit_custom_ranker(source.custom(sounds), examples, strangers, list)


def _examples(data: ChineseFolder, tables: Proposer) -> Iterator[Example]:
    rng = Random(0)
    written = [pair for pairs in data.pairs(held_out=True) for pair in pairs[:PAIRS_PER_FILE]]
    written += [(line, line) for line in right_text()] * 2
    for source, pairs in (("asr", data.transcripts), ("keyboard", written)):
        for typed, meant in pairs:
            terms = _terms(meant, tables)
            words = rng.sample(terms, min(len(terms), MOST_ENTRIES))
            words += [term for term in terms if term not in typed][:1]
            if words and rng.random() < MISTYPED_SHARE:
                typed = typed.replace(words[0], _sound_alike(words[0], tables, rng, commonness=1))
            elif words and len(words[0]) > 2 and rng.random() < DOUBLED_SHARE:
                at = rng.randrange(2, len(words[0]))
                typed = typed.replace(words[0], words[0][:at] + words[0][at - 1 :])
            if len(meant) > 3 and rng.random() < TRAP_SHARE:
                at = rng.randrange(len(meant) - 2)
                part = meant[at : at + rng.choice([2, 2, 2, 3])]
                if part not in terms:
                    words.append(_sound_alike(part, tables, rng, commonness=0.3))
            yield Example(typed, meant, words, source)


def _with_names(data: ChineseFolder, tables: Proposer, rng: Random) -> Iterator[Example]:
    """Right text beside names that sound like a part of it, and names that are written wrongly."""
    alphabet = tables.alphabet
    by_sound: list[dict[int, list[str]]] = [{}, {}]
    for sounding, characters in zip(by_sound, _name_characters(), strict=True):
        for c in filter(alphabet.numbers.__contains__, characters):
            sounding.setdefault(alphabet.sounds[alphabet.numbers[c], NEAR], []).append(c)

    def names_like(text: str) -> list[str]:
        sounds = [alphabet.sounds[alphabet.numbers.get(c, PAD), NEAR] for c in text]
        parts = (sounds[at : at + size] for size in (2, 3) for at in range(len(text) - size + 1))
        choices = ([by_sound[at > 0].get(s, []) for at, s in enumerate(part)] for part in parts)
        names = ("".join(map(rng.choice, choice)) for choice in choices if all(choice))
        return [name for name in names if name not in text]

    words = [word for word in word_frequencies() if len(word) == 2][:WORDS]
    files = [list(dict.fromkeys(filter(is_held_out, lines))) for lines in data.lines()]
    for held_out in [*files, right_text()]:
        for line in rng.sample(held_out, min(len(held_out), LINES_PER_FILE)):
            traps = names_like(line)
            traps = rng.sample(traps, min(len(traps), 2))
            yield Example(line, line, traps, rng.choice(SOURCES), RIGHT_TEXT_WEIGHT)
            if place := _PRONOUN.search(line):
                name, (start, end) = draw_name(rng), place.span()
                wrong = _sound_alike(name, tables, rng, commonness=0.8)
                # A recogniser writes a word, where one has the name's sound.
                if rng.random() < WORD_SHARE and (alike := names_like(word := rng.choice(words))):
                    name, wrong = alike[0], word
                typed, meant = (line[:start] + written + line[end:] for written in (wrong, name))
                yield Example(typed, meant, [name], rng.choice(SOURCES), RIGHT_TEXT_WEIGHT)


def _name_characters() -> list[list[str]]:
    return [word_classes("zh")[f"classes.{name}"] for name in ("surnames", "given_names")]


def draw_name(rng: Random) -> str:
    surnames, given = _name_characters()
    surname = surnames[int(len(surnames) * rng.random() ** 2)]
    return surname + "".join(rng.choices(given, k=rng.choice([1, 2, 2])))


def _terms(text: str, tables: Proposer) -> list[str]:
    """Its uncommon words, and the runs that are like names: no n-gram and no word explains them."""
    numbers = np.array([tables.alphabet.numbers.get(c, PAD) for c in text] + [PAD] * LONGEST_WORD)
    zipfs = {size: tables.lexicon.zipfs(numbers, size) for size in range(2, LONGEST_WORD + 1)}
    terms = [
        text[at : at + size]
        for size, found in zipfs.items()
        for at in np.flatnonzero((found > 0) & (found < COMMON_ZIPF))
    ]
    strange = np.minimum(numbers[:-1], numbers[1:]) >= FIRST_CHARACTER
    strange &= ~tables.has_bigrams(numbers) & (zipfs[2] == 0)
    return terms + [text[at - at % 2 : at + 2] for at in np.flatnonzero(strange)]


def _sound_alike(word: str, tables: Proposer, rng: Random, commonness: float) -> str:
    """With some characters replaced, by others as likely as this power of their frequency."""
    alphabet, characters = tables.alphabet, list(word)
    for at in rng.sample(range(len(word)), min(rng.choice([1, 1, 2, 3]), len(word))):
        if (number := alphabet.numbers.get(word[at], PAD)) >= FIRST_CHARACTER:
            sounds = alphabet.sounds[:, READING if rng.random() < SAME_SOUND_SHARE else NEAR]
            alike = np.flatnonzero(sounds == sounds[number])
            weights = np.exp(commonness * tables.unigrams[alike]) * (alike != number) + 1e-12
            characters[at] = alphabet.tokens[rng.choices(alike.tolist(), weights.tolist())[0]]
    return "".join(characters)
