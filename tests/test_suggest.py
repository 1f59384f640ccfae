import pytest
from hypothesis import given
from hypothesis import strategies as st

from ondevice import Corrector, Vocabulary
from ondevice.results import result


def offered(corrector, marked, **options):
    edits = corrector.suggest(marked.replace("|", ""), marked.index("|"), **options)
    return [(edit.original, edit.replacement, edit.automatic) for edit in edits]


@pytest.mark.parametrize(
    ("marked", "first"),
    [
        ("see you tomor|", ("tomor", "tomorrow")),
        ("See You TOMOR|", ("TOMOR", "TOMORROW")),
        ("Thank you very |", ("", "much")),
        ("I will rec|ieve it", ("recieve", "receive")),
        ("We deploy on kub|", ("kub", "Kubernetes")),
        ("We ask gpt|", ("gpt", "GPT-4")),
        ("THANK YOU VERY |", ("", "MUCH")),
        ("ask Aisha |", ("", "Okwuosa")),
        ("ask Aisha Okw|", ("Okw", "Okwuosa")),
        ("ask Ais| Okwuosa", ("Ais", "Aisha")),
        ("我们明天去图书|", ("", "馆")),
        ("我们明天去图书官|", ("官", "馆")),
        ("他在璟玥|", ("璟玥", "璟玥科技")),
    ],
)
def test_the_best_choice(corrector, marked, first):
    words = ["Kubernetes", "GPT-4", "Aisha Okwuosa", "璟玥科技"]
    assert offered(corrector, marked, words=words)[0][:2] == first


@pytest.mark.parametrize(
    ("entry", "marked", "first"),
    [
        ("Coca-Cola", "a can of Coca-Co|", ("Coca-Co", "Coca-Cola")),
        ("Jean-Luc", "(Jean-Lu|", ("Jean-Lu", "Jean-Luc")),
        ("Müller", "ask Mül|", ("Mül", "Müller")),
        ("Ana Müller", "ask Ana Mül|", ("Mül", "Müller")),
        ("Émile", "ask É|", ("É", "Émile")),
        ("Node.js", "we use Node.j|", ("Node.j", "Node.js")),
        ("GPT-4", "we use gpt-|", ("gpt-", "GPT-4")),
        ("O'Driscoll", "ask O'Dr|", ("O'Dr", "O'Driscoll")),
    ],
)
def test_an_entry_is_completed_past_any_mark(corrector, entry, marked, first):
    assert offered(corrector, marked, words=[entry])[0][:2] == first


def test_one_capital_and_an_apostrophe_are_no_shout(corrector):
    assert offered(corrector, "I think I'|")[0][1] in ("I'm", "I'll", "I've", "I'd")


def test_the_context_orders_completions(corrector):
    assert offered(corrector, "a cup of c|")[0][1] == "coffee"
    assert offered(corrector, "a cup of |")[0][1] in ("coffee", "tea")
    assert offered(corrector, "my credit c|")[0][1] == "card"


def test_automatic_marks_what_correct_would_do(corrector):
    assert [found[2] for found in offered(corrector, "I will recieve|")] == [True, False, False]
    assert not any(found[2] for found in offered(corrector, "I will go to the|"))


@given(
    st.lists(
        st.sampled_from(
            ["recieve", "teh", "didn;t", "5he", "beco.e", "20minutes", "doesnt'", *'(),@-"😀']
        ),
        min_size=1,
        max_size=4,
    ).map("".join),
    st.sampled_from([None, 0.3, 1.0]),
)
def test_one_automatic_edit_does_all_that_correct_does_to_a_chunk(corrector, chunk, least):
    text = f"I know {chunk}"
    strip = corrector.suggest(text, len(text), min_confidence=least)
    made = corrector.correct(f"{text} ", partial=True, min_confidence=least).edits
    assert not any(edit.automatic for edit in strip[1:])
    assert (
        result(text, [edit for edit in strip if edit.automatic]).text
        == result(text, [edit for edit in made if edit.end > len("I know ")]).text
    )


def test_the_automatic_edit_may_join_the_word_before_but_is_never_of_it_alone(corrector):
    assert offered(corrector, "we were all to gether|")[0] == ("to gether", "together", True)
    assert not any(found[2] for found in offered(corrector, "I will recieve it|"))


@pytest.mark.parametrize("marked", ["to mbrown|@example.org", "run `git recieve| it` now"])
def test_what_follows_the_cursor_may_protect_a_word(corrector, marked):
    assert offered(corrector, marked) == []


@pytest.mark.parametrize(
    ("marked", "word"), [("well id|", "idk"), ("Tb|", "Tbh"), ("ok br|", "brb")]
)
def test_chat_words_are_completed(corrector, marked, word):
    assert word in [found[1] for found in offered(corrector, marked, limit=10)]


@pytest.mark.parametrize("typed", ["mbr", "Mbr", "mbrown", "mbrown@", "mbrown@example.o"])
def test_a_listed_address_is_completed_and_never_corrected(corrector, typed):
    first = offered(corrector, f"{typed}|", words=["m@example.org", "mbrown@example.org"])
    assert (typed, "mbrown@example.org", False) in first
    assert len(typed) < len("mbrown") or not first[0][2]


def test_an_alias_is_a_shortcut(corrector):
    words = Vocabulary()
    words.add("on my way home", aliases=["omwh"])
    assert ("omw", "on my way home", False) in offered(corrector, "ok omw|", words=words)
    for marked in ("ok omwh|", "ok (omwh)!|"):
        assert offered(corrector, marked, words=words)[0] == ("omwh", "on my way home", True)


@pytest.mark.parametrize(
    "marked", ["see https://example.com/tomo|", "run `tomo|`", "mail bob@tomo|", "12|", "привет|"]
)
def test_nothing_is_offered_outside_prose(corrector, marked):
    assert offered(corrector, marked) == []


def test_an_offensive_word_is_offered_only_if_it_is_the_users(corrector):
    assert "bullshit" not in [found[1] for found in offered(corrector, "that is bullshi|")]
    assert offered(corrector, "that is bullshi|", words=["bullshit"])[0][1] == "bullshit"


def test_only_listed_languages_are_served():
    assert offered(Corrector(["zh"]), "see you tomo|") == []


@pytest.mark.parametrize(
    ("cursor", "limit", "error"),
    [(-1, 3, ValueError), (5, 3, ValueError), (1.0, 3, TypeError), (0, -1, ValueError)],
)
def test_bad_arguments(corrector, cursor, limit, error):
    with pytest.raises(error, match=r"cursor|limit"):
        corrector.suggest("text", cursor, limit=limit)


@given(
    parts=st.lists(st.sampled_from(["teh", "don", "I", "公圆", "é", *" \n'’.`1\u0301\ud800🎉，"])),
    place=st.floats(0, 1),
    limit=st.integers(0, 5),
)
def test_any_cursor_gets_distinct_edits_of_the_text(corrector, parts, place, limit):
    text = "".join(parts)
    edits = corrector.suggest(text, round(place * len(text)), limit=limit, words=["Tehran"])
    assert len({(e.start, e.end, e.replacement) for e in edits}) == len(edits) <= limit
    for edit in edits:
        assert edit.replacement != edit.original == text[edit.start : edit.end]
        assert 0 <= edit.confidence <= 1


@pytest.mark.parametrize(("text", "word"), [("Los ", "Angeles"), ("happy ", "birthday")])
def test_a_next_word_need_not_be_among_the_commonest(corrector, text, word):
    assert word in [edit.replacement for edit in corrector.suggest(text, len(text))]
