import numpy as np
import pytest
from fixtures import own_text
from hypothesis import given
from hypothesis import strategies as st

from ondevice.core import VOCABULARY
from ondevice.core.english import UNSEEN_EDIT_COST, ErrorModel, Pronouncer, Proposer, are_variants
from ondevice.core.tables import look_up
from ondevice.training.bundles import built_in_tables
from ondevice.training.english import lexicon_tables, table_sets
from ondevice.training.english.alignment import align
from ondevice.training.english.error_rules import fit_rules
from ondevice.training.english.folder import EnglishFolder
from ondevice.training.english.mishearing_tables import mishearing_tables, spoken
from ondevice.training.english.word_ngrams import add_ngrams
from ondevice.training.packing import hash_cells


@given(
    items=st.dictionaries(st.integers(0, 2**64 - 1), st.integers(0, 63)),
    dtype=st.sampled_from([np.uint16, np.uint32]),
)
def test_a_hash_table_finds_every_key(items, dtype):
    keys, values = np.array(list(items), np.uint64), np.array(list(items.values()), int)
    assert look_up(hash_cells(keys, values, dtype), keys) == values.tolist()


def test_a_hash_table_seldom_finds_an_absent_key():
    keys = np.arange(100_000, dtype=np.uint64)
    found = look_up(hash_cells(keys[:5000], np.zeros(5000), np.uint16), keys[5000:])
    assert found.count(None) / len(found) > 0.998


def test_the_error_model_learns_a_rule_in_its_context():
    pairs = [("fone", "phone"), ("foto", "photo"), ("frase", "phrase"), ("fysics", "physics")]
    learnt, unseen = ErrorModel(fit_rules([pairs])).costs("fantom", ["phantom", "bantom"])
    assert learnt < 2
    assert unseen == UNSEEN_EDIT_COST


@pytest.mark.parametrize(
    "pair",
    [
        "colour color",
        "colour colors",
        "realise realize",
        "centre center",
        "travelled traveled",
        "mum mom",
        "mum's mom's",
        "mam mum",
        "cheques checks",
        "dialled dialed",
        "dreamt dreamed",
        "ploughing plowing",
        "storeys stories",
        "walk walks",
        "hope hoping",
    ],
)
def test_variants(pair):
    assert are_variants(*pair.split())


@pytest.mark.parametrize(
    "pair",
    ["four for", "filled filed", "its it's", "lose loose", "his hi", "discus disks", "mam man"],
)
def test_confusions_are_no_variants(pair):
    assert not are_variants(*pair.split())


def test_alignment_finds_splits_and_merges():
    pieces = align(["alot", "of", "to", "gether", "teh"], ["a", "lot", "of", "together", "the"])
    assert [(len(piece.typed), piece.meant) for piece in pieces] == [
        (1, ("a", "lot")),
        (1, ("of",)),
        (2, ("together",)),
        (1, ("the",)),
    ]


def test_tables_built_around_a_word_list(tmp_path, monkeypatch):
    monkeypatch.setattr(lexicon_tables, "web_frequencies", lambda: {"the": 0.05, "window": 1e-4})
    monkeypatch.setattr(lexicon_tables, "FOREIGN_LANGUAGES", ["sv"])
    monkeypatch.setattr(lexicon_tables, "THUMB_PAIRS", 2000)
    files = {
        "text/a.txt": "\n".join([*own_text(), *(f"We recieve {n} things." for n in range(20))]),
        "lexicon/words.tsv": "word\tf\nthe\t200\t\nwindow\t120\nwidow\t90\nwindy\t9\toffensive\n",
        "misspellings/list.tsv": "recieve\treceive\nwinder\twindow\n",
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir()
        (tmp_path / name).write_text(text)
    data = EnglishFolder(tmp_path)
    corpus, arrays = table_sets.read_text(data)
    proposer = Proposer(add_ngrams(arrays, corpus))
    assert "recieve" not in proposer.lexicon.numbers

    [rivals] = [
        found for found in proposer.rivals(["^", "the", "broken", "windo"]) if found.token == 3
    ]
    assert rivals.candidates[0].words == ("window",)
    assert ("windy",) not in [candidate.words for candidate in rivals.candidates]

    following = [proposer.log_prob(["paint", "the", word]) for word in proposer.lexicon.words]
    assert np.exp(following).sum() == pytest.approx(1, abs=0.1)


def test_recorded_mistakes_become_candidates_and_differences_of_style_do_not():
    proposer = Proposer(built_in_tables("en"))
    pronouncer = Pronouncer(built_in_tables("en", VOCABULARY))
    pairs = [("Our cash low, rose.", "our cashflow rose"), ("the colour", "the color")]
    pairs += [("a gross merchant of ten", "a gross margin of ten"), ("we sat", "we understood")]
    tables = mishearing_tables([tuple(map(spoken, p)) for p in pairs], proposer.lexicon, pronouncer)
    hearing = proposer.hearing(tables, pronouncer)

    def candidates(word):
        return {change.replacement for change in hearing.unpruned(word).changes}

    assert "margin" in candidates("merchant")
    assert "color" not in candidates("colour")
    assert "understood" not in candidates("sat")
