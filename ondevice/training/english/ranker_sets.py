"""What the rankers are fitted on: real errors, seeded synthetic ones, and right text."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from random import Random

from ondevice.core import segment
from ondevice.core.english import Lexicon, Proposer, match_case
from ondevice.files import read_lines
from ondevice.results import splice
from ondevice.training.english.folder import EnglishFolder
from ondevice.training.english.grammar import loosen
from ondevice.training.english.noise import LEARNERS, MIXED, THUMBS, Noise
from ondevice.training.english.recorded_errors import held_out_misspellings, planted
from ondevice.training.english.right_lines import (
    LINES_PER_FILE,
    RIGHT_LINES_PER_FILE,
    held_out_lines,
    right_lines,
    right_lines_by_kind,
)
from ondevice.training.english.table_sets import misspellings
from ondevice.training.english.thumb_sets import careful_set, tapped_sets, untapped_set
from ondevice.training.folder import Pair, is_held_out
from ondevice.training.study import FitSet

RIGHT_TEXT = Path(__file__).with_name("right_text")
SPEECH = "speech"  # the dev set of this name sets the "asr" threshold, and nothing else
WHISPER = "whisper"  # this one was heard too, and is not fitted on as typing
PHONE = "phone"  # the errors of the dev set of this name are slips, so no taps are made up for it
# Right text: short lines of edited files, their longer lines, and unedited files.
EVERYDAY, EDITED, CHAT = "(everyday text)", "(edited text)", "(chat)"
EVERYDAY_WORDS, BRIEF_WORDS = 12, 5
LEAST_LINES = 3000
UNFINISHED_SHARE, SO_FAR_WEIGHT = 0.4, 0.5
_WITH_UNIT = re.compile(r" (\d[a-z]{2,4}|[a-z]{2,}\d)\b")
ENOUGH_REAL_ERRORS = 1000
CASUAL_SHARE = 0.3
# Synthetic errors are those that HAT learnt from, so they flatter it and count for less.
SYNTHETIC_WEIGHT = 0.4
RIGHT_TEXT_WEIGHT = 2.0
# The dev sets have an error in most sentences, and real text in few.
HELD_OUT_WEIGHT = 1.5
REAL_WEIGHT, RECORDED_WEIGHT, BRIEF_WEIGHT = 1.5, 1.0, 2.0
_WORD = re.compile(r"[^\s.,;:!?\"()]+")
FRAMES = (*["{}"] * 4, "{}!", "{}?", "{}.", "({})", "字{}", "{}字", "字{}字", "字{}字")


def fit_sets(data: EnglishFolder, proposer: Proposer) -> dict[str, FitSet]:
    """No table or network was made from their sentences, though the informal words overlap."""
    rng, lexicon = Random(0), proposer.lexicon
    sets = {name: FitSet(pairs, REAL_WEIGHT) for name, pairs in typed_dev(data).items()}
    real = [pair for found in sets.values() for pair in found.pairs]
    sets["(held-out pairs)"] = FitSet([pair for pair in data.pairs if is_held_out(pair[1])], 1.0)
    right, lines = right_text(), held_out_lines(data, proposer, rng)
    # A small folder holds out too few lines to learn from, so ours make up the number.
    foreign = set(read_lines(RIGHT_TEXT / "foreign.txt"))
    english = [line for line in right if line not in foreign] * 3
    lines += rng.sample(english, max(0, LEAST_LINES - len(lines)))

    # The lexicon knows the recorded misspellings by heart, so they only stand in for real errors.
    enough = sum(source != target for source, target in real) >= ENOUGH_REAL_ERRORS
    noise = Noise(proposer, [] if enough else misspellings(data, lexicon))
    weight = SYNTHETIC_WEIGHT if enough else RIGHT_TEXT_WEIGHT

    def spoilt(texts: Sequence[str], mix: Mapping[str, int], low: float, high: float) -> FitSet:
        texts = [_casual(text) if rng.random() < CASUAL_SHARE else text for text in texts]
        pairs = [(spoil(text, noise, rng.uniform(low, high), mix, rng), text) for text in texts]
        return FitSet(pairs, weight)

    writing = [target for _, target in real] + lines
    loose = [_loosen(text, lexicon, rng) for text in rng.sample(writing, len(lines) // 2)]
    sets["(thumb typing)"] = spoilt(lines[::2], THUMBS, 0.03, 0.25)
    sets["(poor spelling)"] = spoilt(lines[::2], LEARNERS, 0.1, 0.5)
    sets["(poor grammar)"] = spoilt(loose, LEARNERS, 0, 0.15)._replace(weight=max(weight, 1.0))
    edited, chat = right_lines_by_kind(data, proposer, rng, RIGHT_LINES_PER_FILE, is_held_out)
    plenty = edited + chat if enough else lines
    short, long = ([x for x in edited if _is_short(x) == kind] for kind in (True, False))
    kinds = {EVERYDAY: short, EDITED: long, CHAT: chat} if enough else {"(held-out text)": lines}
    for name, texts in kinds.items():
        sets[name] = spoilt(texts, THUMBS, 0, 0)._replace(weight=max(weight, HELD_OUT_WEIGHT))
    sets["(wrong words)"] = spoilt(plenty[::2], {"confusion": 1}, 0.05, 0.2)
    brief = [_casual(x) for x in plenty if len(x.split()) <= BRIEF_WORDS]
    sets["(brief messages)"] = spoilt(brief, {"confusion": 1}, 0.1, 0.4)._replace(
        weight=BRIEF_WEIGHT
    )
    sets["(right text)"] = FitSet([(line, line) for line in right], 2 * RIGHT_TEXT_WEIGHT)
    parts = spoilt([_fragment(text, rng) for text in lines], MIXED, 0, 0.6).pairs
    parts += [(fragment, fragment) for fragment in (_fragment(text, rng) for text in right)]
    parts += [found for pair in real if (found := _around_an_error(pair, lexicon, rng))]
    sets["(fragments)"] = FitSet([_embed(pair, rng) for pair in parts], 1.0)

    messages = [_casual(x) if rng.random() < CASUAL_SHARE else x for x in lines + right[::2]]
    messages = [_so_far(x, rng) if rng.random() < UNFINISHED_SHARE else x for x in messages]
    spelt = sets["(poor spelling)"].pairs[::3] + [(line, line) for line in right + lines[::3]]
    spelt += [pair for name, pairs in typed_dev(data).items() if name != PHONE for pair in pairs]
    sets |= tapped_sets(messages, spelt, rng, "taps")
    rare = [part for line in edited if (part := _around_a_rare_word(line, lexicon, rng))]
    sets |= tapped_sets(rare, [], rng, "rare words")
    sets["(taps withheld)"] = untapped_set(messages, rng)
    sets["(one slip)"] = careful_set(messages[::2] + [_fragment(x, rng) for x in lines[::2]], rng)
    typing = real + [(line, line) for line in right + lines[::2]]
    for number, recorded in enumerate(held_out_misspellings(data), 1):
        pairs = planted(recorded, plenty, rng)
        sets[f"(misspellings, list {number})"] = FitSet(pairs, RECORDED_WEIGHT)
        typing += pairs[::3]
    cut = (_up_to_a_word(pair, lexicon, rng) for pair in typing)
    sets["(so far)"] = FitSet([pair for pair in cut if pair], SO_FAR_WEIGHT)
    sets["(numbers with letters)"] = FitSet([(x, x) for x in _with_units(data, proposer, rng)], 1.0)
    return {name: found for name, found in sets.items() if found.pairs}


def typed_dev(data: EnglishFolder) -> dict[str, list[Pair]]:
    return {name: pairs for name, pairs in data.dev.items() if name not in (SPEECH, WHISPER)}


def right_text() -> list[str]:
    return [line for path in sorted(RIGHT_TEXT.glob("*.txt")) for line in read_lines(path) if line]


def _with_units(data: EnglishFolder, proposer: Proposer, rng: Random) -> list[str]:
    """Lines with such as "5am" or "mp3". The n-grams know none of those by heart."""
    lines = right_lines(data, proposer, rng, LINES_PER_FILE, _WITH_UNIT.search)
    examples = {found[1]: line for line in lines if (found := _WITH_UNIT.search(line))}
    return [*examples.values(), *lines[::8]]


def _is_short(line: str) -> bool:
    return len(line.split()) <= EVERYDAY_WORDS


def _so_far(text: str, rng: Random) -> str:
    words = text.split(" ")
    return " ".join(words[: rng.randint(1, len(words))]) + " "


def _up_to_a_word(pair: Pair, lexicon: Lexicon, rng: Random) -> Pair | None:
    """As a keyboard sees it at a space. It ends with its first error, if that is no real word."""
    typed, meant = (text.split(" ") for text in pair)
    wrong = [at for at, (a, b) in enumerate(zip(typed, meant, strict=False)) if a != b]
    if len(typed) != len(meant) or (wrong and lexicon.frequencies([typed[wrong[0]].lower()])[0, 0]):
        return None
    end = 1 + (wrong[0] if wrong else rng.randrange(len(typed)))
    return " ".join(typed[:end]) + " ", " ".join(meant[:end]) + " "


def _loosen(text: str, lexicon: Lexicon, rng: Random) -> str:
    return " ".join(word for part in loosen(text.split(), lexicon, rng) for word in part)


def _fragment(text: str, rng: Random) -> str:
    """A few words, as of a search or a label. Long words are likelier to be among them."""
    words = _WORD.findall(text) or [text]
    [first] = rng.choices(range(len(words)), [len(word) ** 2 for word in words])
    return " ".join(words[first : first + rng.choice([1, 1, 1, 2, 3])])


def _around_an_error(pair: Pair, lexicon: Lexicon, rng: Random) -> Pair | None:
    """A misspelling with a neighbour or two. A wrong real word would need its sentence."""
    typed, meant = (_WORD.findall(text) for text in pair)
    wrong = [at for at, (a, b) in enumerate(zip(typed, meant, strict=False)) if a != b]
    if len(typed) != len(meant) or not wrong:
        return None
    at = rng.choice(wrong)
    if lexicon.frequencies([typed[at].lower()])[0, 0]:
        return None
    span = slice(max(at - rng.randrange(2), 0), at + 1 + rng.randrange(2))
    return " ".join(typed[span]), " ".join(meant[span])


def _around_a_rare_word(text: str, lexicon: Lexicon, rng: Random) -> str | None:
    """One that the word list lacks, with no capital to vouch for it, among a few others."""
    words = _casual(text).split(" ")
    listings = lexicon.frequencies(words)[:, 0]
    rare = [at for at, word in enumerate(words) if word.isalpha() and not listings[at]]
    if not rare:
        return None
    at = rng.choice(rare)
    return " ".join(words[max(at - rng.randrange(6), 0) : at + 1 + rng.randrange(5)])


def _embed(pair: Pair, rng: Random) -> Pair:
    """Alone, among marks, or in a Chinese sentence, whose words the English models don't read."""
    frame = rng.choice(FRAMES)
    return frame.format(pair[0]), frame.format(pair[1])


def _casual(text: str) -> str:
    return re.sub(r"[.,](?= |$)", "", text.lower())


def spoil(text: str, noise: Noise, rate: float, mix: Mapping[str, int], rng: Random) -> str:
    changes = []
    for tokens in segment.sentences(text):
        at = 0
        for piece in noise.corrupt(
            [t.key if t.editable else segment.OPAQUE for t in tokens], rate, mix, rng
        ):
            start, end = tokens[at].start, tokens[at + len(piece.meant) - 1].end
            if piece.typed != piece.meant and text[start:end].lower() == " ".join(piece.meant):
                changes.append((start, end, match_case(" ".join(piece.typed), text[start:end])))
            at += len(piece.meant)
    return splice(text, changes)
