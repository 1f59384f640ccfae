from random import Random

import pytest

from ondevice.core.english import Lexicon
from ondevice.training.bundles import built_in_tables
from ondevice.training.english.abbreviations import abbreviated
from ondevice.training.english.confusions import confusion_tables, worth_checking
from ondevice.training.english.corpus import Corpus
from ondevice.training.english.lexicon_tables import misspelling_table
from ondevice.training.english.proofreading import Proofreader

PLACES = ["home", "here", "outside", "upstairs", "today", "again", "alone", "early", "late"]
FRAMES = ["we are taller than {} {}", "and then we left {} {}", "so what's wrong {} {}"]


@pytest.fixture(scope="module")
def lexicon():
    return Lexicon(built_in_tables("en"))


def text(lexicon, count, seed):
    rng = Random(seed)
    return [
        rng.choice(FRAMES).format(rng.choice(lexicon.words[2000:4000]), rng.choice(PLACES))
        for _ in range(count)
    ]


def sentences(corpus):
    return " ".join(corpus.types[token] for token in corpus.tokens)


def test_chats_errors_are_counted_and_mended(lexicon):
    edited = [line + "." for line in text(lexicon, 30_000, 0)]
    chat = text(lexicon, 3000, 1)
    chat[::20] = [line.replace("than", "then") for line in chat[::20]]
    corpus = Corpus.count([edited, chat], lambda _: False)
    assert corpus.unedited.sum() == len(set(chat))

    reader = Proofreader(built_in_tables("en"), corpus)
    then, than = map(lexicon.number, ("then", "than"))
    rates = reader.error_rates([(then, than), (than, then)])
    assert rates == {(then, than): pytest.approx(0.05, abs=0.02)}
    assert "taller then" in sentences(corpus)
    mended = sentences(reader.mend(rates))
    assert "taller then" not in mended
    assert mended.count("and then we") == sentences(corpus).count("and then we")


def test_a_rate_in_real_text_lowers_a_cost_and_never_raises_one(lexicon):
    then, than, them, of, have = map(lexicon.number, ("then", "than", "them", "of", "have"))
    costs = {(then, than): 4.0, (then, them): 3.0}
    assert (of, have) in worth_checking(costs, [("of", "have"), ("of", "the")] * 9, lexicon)
    assert (of, lexicon.number("the")) not in worth_checking(costs, [("of", "the")] * 9, lexicon)

    rates = {(then, than): 0.01, (then, them): 1e-6, (of, have): 0.003}
    tables = confusion_tables(costs, rates, len(lexicon.words))
    made = Lexicon(built_in_tables("en") | tables)
    assert dict(made.confusions(then)) == pytest.approx({than: 1.1, them: 3.0}, abs=0.1)
    assert dict(made.confusions(of)) == pytest.approx({have: 4.0}, abs=0.1)


def test_words_run_together_have_no_recorded_fix_of_one_word(lexicon):
    pairs = [("alot", "a lot"), ("alot", "a lot"), ("alot", "lot"), ("teh", "the")]
    made = Lexicon(built_in_tables("en") | misspelling_table(lexicon.words, {}, pairs))
    assert (made.recorded_fix("alot"), made.recorded_fix("teh")) == (None, "the")


def test_some_lines_are_copied_with_one_short_form():
    copies = set(abbreviated([f"Please send {number} pleased cats" for number in range(200)]))
    assert len(copies) == 10
    assert {line.split()[0] for line in copies} == {"pls", "plz"}
    assert all(line.endswith(" pleased cats") for line in copies)
