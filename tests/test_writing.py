"""The settings `spelling` and `capitals`."""

import functools
import pickle

import pytest

from ondevice import Corrector, Vocabulary

having = functools.cache(Corrector)


@pytest.mark.parametrize(
    ("spelling", "text", "corrected"),
    [
        ("gb", "It is my favorit song.", "It is my favourite song."),
        ("us", "Our neigbour is here.", "Our neighbor is here."),
        ("gb", "WE WERE TRAVLING ALL DAY", "WE WERE TRAVELLING ALL DAY"),
        ("gb", "Please chekc the progarm.", "Please check the program."),
        ("us", "The colour of my favorit shirt.", "The colour of my favorite shirt."),
        (None, "The colour of my favorit shirt.", "The colour of my favourite shirt."),
        (None, "Our neigbour likes that color.", "Our neighbor likes that color."),
        (None, "We were travling all day.", "We were traveling all day."),
        (None, "Our neigbour is here.", "Our neighbour is here."),
    ],
)
def test_a_correction_takes_the_spelling(spelling, text, corrected):
    assert having(spelling=spelling).correct(text).text == corrected


@pytest.mark.parametrize("spelling", ["us", "gb", None])
def test_a_right_word_of_either_kind_stays(spelling):
    text = "We realise that the color of the grey center is my favourite."
    assert having(spelling=spelling).correct(text).edits == ()


def test_the_text_before_sets_the_spelling_and_a_listed_word_keeps_its_own(corrector):
    assert corrector.correct("my favorit", before="I realise it is ").text == "my favourite"
    made = having(spelling="gb").correct("at Pearl Harbr", words=["Pearl Harbor"])
    assert made.text == "at Pearl Harbor"


@pytest.mark.parametrize(
    ("spelling", "text", "word", "other"),
    [
        ("gb", "it is my fav", "favourite", "favorite"),
        ("us", "it is my fav", "favorite", "favourite"),
        (None, "it is my fav", "favorite", "favourite"),
        (None, "it is my favou", "favourite", "favorite"),
        (None, "the colour is my fav", "favourite", "favorite"),
    ],
)
def test_a_suggestion_takes_it_too(spelling, text, word, other):
    offered = [edit.replacement for edit in having(spelling=spelling).suggest(text, len(text))]
    assert word in offered and other not in offered


@pytest.mark.parametrize(
    "text",
    [
        "I think I'm free on Monday, and so am I.",
        "I’ll take Friday's train to London in January",
        "well, I know English",
    ],
)
@pytest.mark.parametrize("source", ["keyboard", "asr"])
def test_capitals_are_added_only_when_asked_for(corrector, text, source):
    assert having(capitals=True).correct(text.lower(), source=source).text == text
    assert corrector.correct(text.lower(), source=source).text == text.lower()


@pytest.mark.parametrize(
    "text",
    [
        "you may march with us in august to polish the china",
        "that is, i.e. this one",
        "see (i) and (ii)",
        "i. first point",
        "for i in range(10):",
        "let x be 2 * i",
        "an i-beam",
        "run `i monday` now",
        "mail monday@example.org or see example.org/monday #monday",
    ],
)
def test_these_get_no_capital(text):
    assert having(capitals=True).correct(text).text == text


def test_corrections_and_suggestions_get_their_capitals():
    corrector = having(capitals=True)
    assert corrector.correct("see you on wendesday").text == "see you on Wednesday"
    assert corrector.suggest("see you on monda", 16)[0].replacement == "Monday"
    assert corrector.correct("so do i", partial=True).text == "so do i"


def test_the_users_words_and_rejections_keep_their_case():
    corrector, words = having(capitals=True), Vocabulary(["monday"])
    [edit] = corrector.correct("on monday or friday", words=words).edits
    words.reject(edit)
    assert corrector.correct("on monday or friday", words=words).edits == ()


def test_the_settings_are_pickled_and_are_flags(ondevice):
    text, corrected = "i like my favorit", "I like my favourite"
    copy = pickle.loads(pickle.dumps(Corrector(spelling="gb", capitals=True)))
    assert copy.correct(text).text == corrected
    assert (
        ondevice("correct", text, "--spelling", "gb", "--capitals")[1].decode().strip() == corrected
    )


@pytest.mark.parametrize(
    ("name", "value", "error"),
    [("spelling", "uk", ValueError), ("spelling", 1, TypeError), ("capitals", "yes", TypeError)],
)
def test_bad_settings(name, value, error):
    with pytest.raises(error, match=name):
        Corrector(**{name: value})
