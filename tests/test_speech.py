"""The "asr" source: what it mends, and what makes no difference to it."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

HEARD = "i think our third court her results and we talked about cooper netties for a our"
WORDS = ["Kubernetes", "韩梅梅"]


def bare(text):
    return re.sub(r"[,.?!，。？]", "", text).lower()


def test_sound_alikes_are_mended_across_words(corrector):
    heard = "our third court her results"
    assert corrector.correct(heard, source="asr").text == "our third quarter results"


@pytest.mark.parametrize("case", [str.upper, str.capitalize, str.title])
def test_case_makes_no_difference(corrector, case):
    plain, cased = (corrector.correct(t, source="asr", words=WORDS) for t in (HEARD, case(HEARD)))
    assert "Kubernetes" in plain.text
    assert cased.text.lower() == plain.text.lower()


@given(st.lists(st.sampled_from(["", ",", ".", "?", "..."]), min_size=4, max_size=4))
def test_punctuation_makes_no_difference(corrector, marks):
    template = "well{} our third court her results{} then we went home{} didn't we{}"
    plain = corrector.correct(template.format(*[""] * 4), source="asr").text
    assert bare(corrector.correct(template.format(*marks), source="asr").text) == plain


@given(st.lists(st.sampled_from(["", "，", "。", "？"]), min_size=3, max_size=3))
def test_chinese_punctuation_makes_no_difference(corrector, marks):
    template = "昨天{}寒梅梅去图书官看书{}这个问提解决了{}"
    plain, marked = (
        corrector.correct(template.format(*m), source="asr", words=WORDS).text
        for m in ([""] * 3, marks)
    )
    assert "韩梅梅" in plain and "问题" in plain
    assert bare(marked) == plain


def test_no_edit_swallows_punctuation(corrector):
    text = "We met at the old real, way station."
    assert corrector.correct(text, source="asr").text.count(",") == 1


def test_a_capital_that_means_nothing_is_not_copied(corrector):
    text = corrector.correct("OUR THIRD COURT HER RESULTS.", source="asr").text
    assert text == "OUR THIRD QUARTER RESULTS."


@pytest.mark.parametrize(
    "text",
    [
        "ok we are going to ask mister brown cause he might have seen it",
        "i'm gonna call michelle and brian cause they're waiting",
    ],
)
def test_a_speakers_style_and_names_stay(corrector, text):
    assert corrector.correct(text, source="asr").edits == ()


@pytest.mark.parametrize(
    ("heard", "said"),
    [
        ("we will recieve it tomorow", "we will receive it tomorrow"),
        ("这个问提很难", "这个问题很难"),
    ],
)
def test_what_is_no_word_is_mended_too(corrector, heard, said):
    assert corrector.correct(heard, source="asr").text == said
