"""What the user's words and rejections do to corrections."""

import copy
from itertools import permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ondevice import Corrector, Vocabulary
from ondevice.results import splice

WORDS = [
    "Kubernetes",
    "PyTorch",
    "Siobhan",
    "Aisha Rahman",
    "Zoë",
    "Marc",
    "Bill",
    "GPT-4",
    "张珊",
    "璟玥科技",
]


@pytest.mark.parametrize(
    ("source", "typed", "meant"),
    [
        ("keyboard", "We deploy on kubernets now.", "We deploy on Kubernetes now."),
        ("asr", "we use pie torch for that", "we use PyTorch for that"),
        ("keyboard", "we deploy on cooper netties", "we deploy on Kubernetes"),
        ("asr", "we deploy on cooper netties", "we deploy on Kubernetes"),
        ("asr", "WE DEPLOY ON COOPER NETTIES", "WE DEPLOY ON KUBERNETES"),
        ("asr", "we deploy on kubernetes", "we deploy on Kubernetes"),
        ("asr", "please call aisha rahmen today", "please call Aisha Rahman today"),
        ("keyboard", "That is Siobgan’s coat.", "That is Siobhan’s coat."),
        ("keyboard", "Ask Aisha Rahmen about it.", "Ask Aisha Rahman about it."),
        ("keyboard", "I met Zoe there.", "I met Zoë there."),
        ("keyboard", "请把文件发给张删。", "请把文件发给张珊。"),
        ("asr", "他在景月科技上班", "他在璟玥科技上班"),
    ],
)
def test_near_misses_are_corrected(corrector, source, typed, meant):
    assert corrector.correct(typed, source=source, words=WORDS).text == meant


@pytest.mark.parametrize("source", ["keyboard", "asr"])
@pytest.mark.parametrize(
    "text",
    [
        "Please mark the date and pay the bill.",
        "we had a question mark there",
        "WE DEPLOY ON KUBERNETES",
        "Kubernetes's logo is blue, says Aisha Rahman.",
        "Run `kubernets` or see https://kubernets.example/siobahn",
        "We use GPT for that.",
        "桌上放着一张山水画。",
    ],
)
def test_right_text_stays(corrector, source, text):
    assert corrector.correct(text, source=source, words=WORDS).edits == ()


@pytest.mark.parametrize("source", ["keyboard", "asr"])
@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("We tested both clusters and the tokenizers.", ["cluster", "tokenizer"]),
        ("She is Kenyan, and she containerized it.", ["Kenya", "containerize"]),
        ("The Rahmans bought two iPhones.", ["Rahman", "iPhone"]),
        ("Please call Aisha Khan or David King.", ["Aisha Rahman", "David Chen"]),
        ("Van Gogh painted it.", ["van Gogh"]),
        ("她们来了", ["他们"]),
        ("请把这个文件发给張珊", ["张珊"]),
        ("请发给张删\ufe0f", ["张珊"]),
        ("这张删掉吧", ["张珊"]),
        ("欧阳娜娜娜不来了", ["欧阳娜娜"]),
    ],
)
def test_other_forms_and_other_names_stay(corrector, source, text, words):
    assert corrector.correct(text, source=source, words=words).text == text


@pytest.mark.parametrize("source", ["keyboard", "asr"])
@pytest.mark.parametrize("typed", ["盒马马鲜生", "盒马鲜鲜生"])
def test_a_character_typed_twice_inside_an_entry_is_dropped(corrector, source, typed):
    result = corrector.correct(f"我们去{typed}买菜", source=source, words=["盒马鲜生"])
    assert result.text == "我们去盒马鲜生买菜"


def test_a_long_list_still_finds_names_that_the_lexicon_lacks(corrector):
    words = ["Okonkwo", "Grafana", *map("".join, permutations("zvoqijx"))]
    result = corrector.correct("Send Okonkow the grafanna link.", words=words)
    assert result.text == "Send Okonkwo the Grafana link."


def test_a_match_adds_no_word_of_a_phrase(corrector):
    options = {"words": ["Aisha Okwuosa", "José García"], "source": "asr"}
    assert "Aisha" not in corrector.correct("Okwosa now", before="ask Aisha ", **options).text
    assert corrector.correct("I met José Garsia today", **options).text.count("José") == 1


@pytest.mark.parametrize(
    ("typed", "entry", "meant"),
    [
        ("Please pay the bil now.", "Bill", "Please pay the bill now."),
        ("please call kaitlynj", "Kaitlyn", "please call Kaitlyn"),
        ("I met siobhan there.", "Siobhan", "I met Siobhan there."),
        ("we use pytorch", "PyTorch", "we use PyTorch"),
        ("That is o’brien’s dog.", "O'Brien", "That is O’Brien’s dog."),
    ],
)
def test_how_an_entry_is_written(corrector, typed, entry, meant):
    assert corrector.correct(typed, words=[entry]).text == meant


def test_an_unfinished_phrase_is_not_corrected_away(corrector):
    words = ["teh tarik"]
    assert not corrector.correct("I want some teh tarik", words=words, partial=True).edits
    assert not any(e.automatic for e in corrector.suggest("I want some teh", 15, words=words))


def test_context_and_an_unfinished_word_are_not_matched(corrector):
    assert not corrector.correct(" now", before="We run kubernets", words=WORDS).edits
    assert not corrector.correct("We run kubernet", partial=True, words=WORDS).edits
    assert not corrector.correct("发给张删", partial=True, words=WORDS).edits


def test_a_change_applies_from_the_next_call():
    vocabulary, text = Vocabulary(), "We run kubernets and recieve logs."
    corrector = Corrector(vocabulary=vocabulary)
    vocabulary.add("Kubernetes")
    both = corrector.correct(text, words=Vocabulary(["recieve"])).text
    assert both == "We run Kubernetes and recieve logs."
    assert "Kubernetes" in copy.deepcopy(corrector).correct(text).text
    vocabulary.remove("kubernetes")
    assert "Kubernetes" not in corrector.correct(text).text


def test_a_rejected_misspelling_stays_everywhere_until_it_is_removed():
    vocabulary = Vocabulary()
    corrector = Corrector(vocabulary=vocabulary)
    vocabulary.reject(*corrector.correct("I recieve it.").edits)
    assert corrector.correct("Recieve the pakage.").text == "Recieve the package."
    offered = corrector.suggest("I will recieve", 14)[0]
    assert (offered.replacement, offered.automatic, list(vocabulary)) == ("receive", False, [])
    vocabulary.remove("recieve")
    assert corrector.correct("I recieve it.").text == "I receive it."


@pytest.mark.parametrize(
    ("before", "rest", "elsewhere"),
    [
        ("He is taller ", "then me.", "It costs more then that."),
        ("他每天早上都去公", "圆跑步。", "我们去动物圆看熊猫。"),
    ],
)
def test_a_rejected_valid_word_stays_only_beside_its_neighbours(before, rest, elsewhere):
    vocabulary = Vocabulary()
    corrector = Corrector(vocabulary=vocabulary)
    vocabulary.reject(*corrector.correct(before + rest).edits)
    assert not corrector.correct(before + rest).edits
    assert not corrector.correct(rest, before=before).edits
    assert corrector.correct(elsewhere).edits


PIECES = st.sampled_from(
    [
        *WORDS,
        "kubernets",
        "cooper netties",
        "siobahn's",
        "zoe",
        "张删",
        "景月",
        "科技",
        "the",
        *" \n'-.\u0301\ud800🎉",
    ]
)


@given(
    parts=st.lists(PIECES | st.just(" "), max_size=10),
    words=st.lists(st.sampled_from(WORDS) | st.text(max_size=6), max_size=6),
)
def test_any_text_and_list_give_sound_edits_that_can_all_be_rejected(corrector, parts, words):
    text, vocabulary = "".join(parts), Vocabulary(words)
    result = corrector.correct(text, words=vocabulary, min_confidence=0.05)
    assert splice(text, [(e.start, e.end, e.replacement) for e in result.edits]) == result.text
    assert all(a.end <= b.start for a, b in zip(result.edits, result.edits[1:], strict=False))
    for edit in result.edits:
        assert edit.replacement != edit.original == text[edit.start : edit.end]
        assert "\n" not in edit.original + edit.replacement
        vocabulary.reject(edit)
    assert corrector.correct(text, words=vocabulary, min_confidence=0.05).text == text


@pytest.mark.parametrize(
    ("name", "right", "typed", "meant"),
    [
        ("Mary", "We had a merry time at the party.", "I told merry", "I told Mary"),
        ("Neil", "They kneel to pray.", "i met kneel yesterday", "i met Neil yesterday"),
    ],
)
def test_a_typed_homophone_goes_only_where_it_does_not_fit(corrector, name, right, typed, meant):
    results = corrector.correct_batch([right, typed], words=[name])
    assert [result.text for result in results] == [right, meant]


@pytest.mark.parametrize("source", ["keyboard", "asr"])
@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("Marc", "mark your calendars"),
        ("Neil", "please kneel down"),
        ("Cole", "we burn coal for heat"),
        ("Jim", "the gym is closed"),
        ("Wright", "turn left at the light"),
        ("Mary", "we had a merry time"),
        ("杨光", "今天阳光很好"),
        ("李想", "他的理想很远大"),
    ],
)
def test_an_ordinary_word_stays_where_no_name_is_expected(corrector, source, name, text):
    assert corrector.correct(text, source=source, words=[name]).text == text


@pytest.mark.parametrize(
    ("name", "heard", "said"),
    [
        ("Jim", "i spoke to gym yesterday", "i spoke to Jim yesterday"),
        ("李明", "请把文件发给黎明", "请把文件发给李明"),
    ],
)
def test_an_ordinary_word_goes_where_a_name_is_expected(corrector, name, heard, said):
    assert corrector.correct(heard, source="asr", words=[name], min_confidence=0.2).text == said


@pytest.mark.parametrize(
    ("entry", "before", "text"),
    [
        ("Kubernetes", "We run Kubern", "etes at work"),
        ("Ana Grafana", "ask Ana Gra", "fana about it"),
        ("teh tarik", "", "I would like some teh\ntarik with it"),
        ("hot teh", "", "I would like some hot\r\nteh best one"),
        ("图书官", "", "我们明天去图书，官看书"),
        ("去公圆", "", "他每天早上都去\n公圆跑步"),
    ],
)
def test_an_entry_stays_across_a_seam(corrector, entry, before, text):
    assert corrector.correct(text, before=before, words=[entry]).text == text
