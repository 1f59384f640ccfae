"""The paper's data recipe, and the realistic noise."""

from collections import Counter
from random import Random

import numpy as np
import pytest
from fixtures import own_text
from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz.distance import Levenshtein

from ondevice.core import segment
from ondevice.core.english import Proposer
from ondevice.training.bundles import built_in_tables
from ondevice.training.english import phrases
from ondevice.training.english.drills import drill
from ondevice.training.english.look_alikes import LookAlikes, slip_costs, word_rows
from ondevice.training.english.noise import MIXED, Noise
from ondevice.training.english.pronunciation import SoundAlikes
from ondevice.training.english.respelling import Respeller


@pytest.fixture(scope="module")
def proposer():
    return Proposer(built_in_tables("en"))


@pytest.fixture(scope="module")
def noise(proposer):
    return Noise(proposer, [[("freind", "friend")]])


def test_key_phrases_are_the_best_connected_runs_of_two_to_five_words():
    lines = [
        "The old railway station is by the railway bridge.",
        "A railway museum is in the old station, with purple socks.",
        "Cats, and seven green bottles stood along cold walls.",
    ]
    found = list(phrases.key_phrases(lines))
    assert found[0] == "old railway station"
    assert "purple socks" not in found
    assert all(2 <= len(phrase.split()) <= 5 for phrase in found)


@given(word=st.text("abcdef", min_size=1, max_size=15), seed=st.integers())
def test_a_word_gets_at_most_three_edits(word, seed):
    typed = phrases.misspell(word, Random(seed))
    assert typed
    assert Levenshtein.distance(word, typed) <= 3


def test_sound_alikes_pass_the_cosine_and_cross_words():
    sounds, rng = phrases.SoundAlikes(), Random(0)
    found = {tuple(words) for _ in range(300) if (words := sounds.choose(["railway"], rng))}
    assert {len(words) for words in found} == {1, 2}
    assert (
        min(phrases.cosine(sounds.phonemes(["railway"]), sounds.phonemes(w)) for w in found) > 0.6
    )
    assert phrases.cosine(sounds.phonemes(["bench"]), sounds.phonemes(["bunch"])) == 0.75


def test_pairs_follow_the_papers_shares():
    words = sorted({word for line in own_text() for word in segment.keys(line)} - {"."})
    splits = phrases.phrase_pairs([f"{a} {b}" for a in words for b in words], seed=0)
    pairs = [pair for split in splits.values() for pair in split]
    assert sum(source == target for source, target in pairs) / len(pairs) == pytest.approx(
        0.15, abs=0.01
    )
    assert max(Counter(target for source, target in pairs if source != target).values()) == 5
    assert [len(split) / len(pairs) for split in splits.values()] == pytest.approx(
        [0.85, 0.05, 0.1], abs=0.02
    )
    targets = [{target for _, target in split} for split in splits.values()]
    assert len(set().union(*targets)) == sum(map(len, targets))


@given(seed=st.integers(), rate=st.floats(0, 1))
def test_noise_keeps_what_was_meant(noise, seed, rate):
    words = segment.keys("I don't think a friend, or 2, would say everything.")
    pieces = noise.corrupt(words, rate, MIXED, Random(seed))
    assert [word for piece in pieces for word in piece.meant] == words
    assert all(
        segment.keys(" ".join(p.typed)) == list(p.typed) for p in pieces if p.typed != p.meant
    )


def test_noise_makes_every_kind_of_error(noise):
    rng, words = Random(0), segment.keys("my friend doesn't have a lot more than anyone")
    typed = {piece.typed for _ in range(400) for piece in noise.corrupt(words, 0.4, MIXED, rng)}
    assert {("freind",), ("doesnt",), ("alot",), ("then",), ("any", "one")} <= typed


def test_a_word_is_heard_as_two_with_its_consonants():
    alikes, rng = SoundAlikes(["can", "dull", "real", "banana"]), Random(0)
    assert {alikes.split("candle", rng) for _ in range(9)} == {"can dull"}
    assert alikes.split("cat", rng) is None
    assert alikes.split("notinthedictionary", rng) is None
    assert alikes.split("photograph", rng) is None


def test_a_drill_misspells_one_common_word_and_mostly_a_long_one(proposer, noise):
    words, rng = [segment.START, *segment.keys("My neighbor Zbigniewa is at home.")], Random(0)
    spoilt = Counter()
    for _ in range(500):
        pieces = drill(words, proposer.lexicon, noise, rng)
        assert " ".join(piece.meant[0] for piece in pieces) in " ".join(words)
        wrong = [piece.meant[0] for piece in pieces if piece.typed != piece.meant]
        assert len(wrong) <= 1
        spoilt.update(wrong)
    assert spoilt.keys() <= {"my", "neighbor", "is", "at", "home"}
    assert spoilt["neighbor"] > 3 * spoilt["home"] > 0


def test_the_odds_of_look_alikes_are_those_of_their_drawing(proposer):
    words, rng = ["then", "than", "them", "elephant"], np.random.default_rng(0)
    then, than, them, elephant = rows = list(map(word_rows(words), words))
    prior = np.full(max(rows) + 1, 1e-9)
    prior[rows] = 0.5, 0.1, 0.3, 0.1
    truth = rng.choice(rows, 100_000, p=prior[rows])
    look_alikes = LookAlikes(slip_costs(words, proposer), prior)
    alike, odds = (drawn[:, 0] for drawn in look_alikes.draw(truth, 1, rng))
    assert set(alike[truth == then]) == {than, them}
    assert set(alike[truth == elephant]) == {elephant}
    forth, back = (truth == then) & (alike == than), (truth == than) & (alike == then)
    assert odds[forth] == pytest.approx(np.log(back.sum() / forth.sum()), abs=0.05)


def test_words_are_spelt_by_ear_with_the_letters_of_other_words():
    words = ["crowd", "loud", "cloud", "town", "down", "round", "sound", "cow", "red", "bed"]
    respeller, rng = Respeller(words), Random(0)
    assert {respeller.respell("crowd", rng) for _ in range(200)} == {"crowd", "croud"}
    assert respeller.respell("zxq", rng) == "zxq"
