"""Slips of the thumb: near keys, the space bar, digits and marks, with taps and without."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ondevice import Layout, Vocabulary


def keyboard(*rows):
    keys = {
        name: (55 - 5 * len(row) + 10 * x, 15 * y, 10, 15)
        for y, row in enumerate(rows)
        for x, name in enumerate(row)
    }
    return keys | {" ": (50, 15 * len(rows), 50, 15)}


KEYS = keyboard("qwertyuiop", "asdfghjkl", "zxcvbnm")
QWERTY = Layout(KEYS)
DVORAK = Layout(keyboard("',.pyfgcrl", "aoeuidhtns", "qjkxbmwvz"))


def taps(typed, meant):
    """Each is on the typed key, and nearly half way to the one that was meant."""
    return [
        tuple(0.54 * KEYS[hit][axis] + 0.46 * KEYS[aim][axis] for axis in (0, 1))
        for hit, aim in zip(typed, meant, strict=True)
    ]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("i hopw so", "i hope so"),
        ("please aend the file", "please send the file"),
        ("whereareyougoing", "where are you going"),
        ("callnmebtomorrow", "call me tomorrow"),
        ("the game was postpo ed again", "the game was postponed again"),
        ("ihave a cat", "i have a cat"),
        ("where is 5he car", "where is the car"),
        ("it will beco.e clear", "it will become clear"),
        ("I didn;t go", "I didn't go"),
        ("I didn‘t go", "I didn't go"),
        ("he doesnt' know", "he doesn't know"),
        ("see you in 20minutes", "see you in 20 minutes"),
    ],
)
def test_slips_are_mended(corrector, typed, meant):
    assert corrector.correct(typed).text == meant


@pytest.mark.parametrize(
    "text",
    [
        "meet at 5pm on the 3rd",
        "play the mp3 in 4k",
        "go to example.com or node.js",
        "the boys' bikes",
        "he said 'wont' twice",
        "the keys are a,s,d",
        "it weighs 20kg",
        "Plan B is at gate S now",
        "write to kim@example.org",
    ],
)
def test_right_digits_and_marks_stay(corrector, text):
    assert corrector.correct(text).text == text


@pytest.mark.parametrize(
    "text", ["Take a map", "They worked", "I went", "write", "Stop showing", "Wed", "ill", "k"]
)
def test_a_right_word_stays_at_the_space_bar(corrector, text):
    assert not any(edit.automatic for edit in corrector.suggest(text, len(text)))


def test_no_typed_word_is_dropped(corrector):
    for typed, dropped in [("ihave a cat", "have"), ("in 20minutes", "minutes")]:
        for edit in corrector.correct(typed, min_confidence=0.001).edits:
            assert dropped not in [edit.replacement, *(e.replacement for e in edit.alternatives)]


@pytest.mark.parametrize("meant", ["it is hot", "it is hit"])
def test_a_tap_tells_which_neighbour_was_meant(corrector, meant):
    typed = "it is hkt"
    result = corrector.correct(typed, taps=taps(typed, meant), layout=QWERTY, min_confidence=0.001)
    rival = corrector.correct(typed, min_confidence=0.001)

    def confidence(found):
        [edit] = found.edits
        return {e.replacement: e.confidence for e in (edit, *edit.alternatives)}.get(meant[-3:], 0)

    assert confidence(result) > confidence(rival)


def test_taps_in_the_middle_of_their_keys_speak_for_what_was_typed(corrector):
    typed = "my new car is a blie one"

    def confidence(meant):
        found = corrector.correct(typed, taps=taps(typed, meant), layout=QWERTY, min_confidence=0)
        return max(edit.confidence for edit in found.edits if edit.replacement == "blue")

    assert confidence(typed) < confidence("my new car is a blue one")


def test_a_layout_says_which_keys_are_neighbours(corrector):
    assert corrector.correct("thank yeu vory much", layout=DVORAK).text == "thank you very much"


def test_a_custom_word_is_found_in_a_run_on(corrector):
    result = corrector.correct("callsiobhantomorrow", words=Vocabulary(["Siobhan"]))
    assert result.text == "call Siobhan tomorrow"


@settings(max_examples=60)
@given(
    text=st.text("abehinorst 5.;'", max_size=24),
    points=st.lists(st.none() | st.tuples(st.floats(-1e9, 1e9), st.floats(-50, 99)), max_size=24),
)
def test_any_taps_give_edits_that_fit_the_text(corrector, text, points):
    result = corrector.correct(text, taps=points[: len(text)], layout=QWERTY)
    for edit in reversed(result.edits):
        assert text[edit.start : edit.end] == edit.original
        text = text[: edit.start] + edit.replacement + text[edit.end :]
    assert text == result.text
