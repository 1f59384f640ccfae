"""What is right stays, with a list and without, and an edit that changes a meaning needs more."""

import pytest

BOTH_SOURCES = pytest.mark.parametrize("source", ["keyboard", "asr"])


@BOTH_SOURCES
@pytest.mark.parametrize(
    ("text", "entry"),
    [
        ("She switched from simvastatin to rosuvastatin.", "atorvastatin"),
        ("The labs show hypokalemia.", "hyperkalemia"),
        ("Give him clonidine at night.", "clozapine"),
        ("Please ask Joan Baker to sign.", "John Baker"),
        ("Please ask Carla to sign.", "Carl"),
        ("We flew to Zambia in March.", "Gambia"),
        ("We flew to Zambia in March.", "Marc"),
        ("Put it in a box for me.", "Inabox"),
        ("The note mentions hyporeflexia again.", "hyperreflexia"),
        ("She takes pitavastatin at night.", "pravastatin"),
        ("请把钱转给王晓敏。", "王晓明"),
        ("他来自陕西省", "山西省"),
        ("快收起来", "快手"),
        ("请把钱转给李明。", "李敏"),
        ("他们正在准备考试。", "郑载"),
    ],
)
def test_a_right_word_stays_beside_an_entry_that_is_like_it(corrector, source, text, entry):
    assert corrector.correct(text, source=source, words=[entry]).text == text


@BOTH_SOURCES
@pytest.mark.parametrize("garble", ["pravastatn", "prava statin", "prahvustatin"])
def test_a_garble_of_another_word_is_not_made_an_entry(corrector, source, garble):
    text = f"She takes {garble} at night."
    assert "lovastatin" not in corrector.correct(text, source=source, words=["lovastatin"]).text
    assert "pravastatin" in corrector.correct(text, source=source, words=["pravastatin"]).text


@pytest.mark.parametrize("garble", ["prednis alone", "pretnis alone", "pregnisalone"])
def test_a_garble_of_an_entrys_sibling_is_not_made_the_entry(corrector, garble):
    heard = f"She was given {garble}."
    assert "prednisone" not in corrector.correct(heard, source="asr", words=["prednisone"]).text


@BOTH_SOURCES
@pytest.mark.parametrize(
    "text",
    [
        "She is afebrile and the head is atraumatic.",
        "The bailee owes a duty of care to each devisee.",
        "His voice quavered at the rockumentary.",
        "Thuy and Ilbert will join us.",
        "He has a STEMI, and our EBITA rose.",
    ],
)
def test_rare_words_and_names_stay(corrector, source, text):
    assert corrector.correct(text, source=source).text == text


@BOTH_SOURCES
@pytest.mark.parametrize(
    ("text", "harm"),
    [
        ("We aren going.", "are going"),
        ("It isn safe.", "is safe"),
        ("You shoudn take it.", "should take"),
        ("I havn been there.", "have been"),
        ("I canr come today.", "can come"),
        ("Give sixy units.", "six units"),
        ("give fity mg", "mpg"),
        ("I do now know.", "not"),
        ("My code is two two four.", " to "),
        ("I have for of them.", "four"),
        ("It is just a retrad of the old film.", "retard"),
        ("经研究，我部同意你们的申请。", "不"),
        ("我部认为该方案可行。", "不"),
    ],
)
def test_no_likely_guess_changes_a_meaning(corrector, source, text, harm):
    assert harm not in corrector.correct(text, source=source).text


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("I dont know.", "I don't know."),
        ("It doesnt work and nevr did.", "It doesn't work and never did."),
        ("I have fourty or fiften.", "I have forty or fifteen."),
        ("Can some one help me?", "Can someone help me?"),
        ("我们飞常高兴见到你。", "我们非常高兴见到你。"),
    ],
)
def test_a_misspelt_negation_or_number_is_mended(corrector, typed, meant):
    assert corrector.correct(typed).text == meant


def test_a_usual_run_on_is_split_though_a_dictionary_has_it(corrector):
    assert corrector.correct("thankyou for coming").text == "thank you for coming"


def sure_of(text, part, probability):
    return [(text.index(part), text.index(part) + len(part), probability)]


@pytest.mark.parametrize(
    ("heard", "part", "words"),
    [
        ("😀 we met at the old real way station", "real way", []),
        ("😀这个问提很难", "提", []),
        ("😀 we deploy on cooper netties", "cooper netties", ["Kubernetes"]),
    ],
)
def test_the_surer_the_recogniser_the_less_likely_an_edit(corrector, heard, part, words):
    given = [sure_of(heard, part, probability) for probability in (0.2, 0.8, 1)]
    options = {"source": "asr", "words": words, "min_confidence": 0.01}
    results = corrector.correct_batch([heard] * 3, confidences=given, **options)
    unsure, usual, sure = (max(edit.confidence for edit in result.edits) for result in results)
    assert unsure >= usual >= sure and unsure > sure


def test_a_known_word_gives_way_only_if_the_recogniser_was_unsure(corrector):
    heard = "Please ask Linwood about the budget."
    given = [None, sure_of(heard, "Linwood", 0.9), sure_of(heard, "Linwood", 0.15)]
    results = corrector.correct_batch(
        [heard] * 3, source="asr", words=["Lynward"], confidences=given
    )
    assert [result.text for result in results] == [
        heard,
        heard,
        heard.replace("Linwood", "Lynward"),
    ]


def test_a_sure_recogniser_makes_no_entry_likelier(corrector):
    heard = "Please ask Whitman about the budget."
    results = corrector.correct_batch(
        [heard] * 2,
        source="asr",
        words=["Wittman"],
        confidences=[None, sure_of(heard, "Whitman", 0.9)],
        min_confidence=0.05,
    )
    [[plain], [sure]] = (result.edits for result in results)
    assert sure.confidence < plain.confidence


@pytest.mark.parametrize(
    ("heard", "entry"),
    [
        ("he has hypokalemia", "hyperkalemia"),
        ("she takes nicardipine", "nifedipine"),
        ("send it to Joan Smith", "John Smith"),
        ("they are linked in many ways", "LinkedIn"),
    ],
)
def test_doubt_opens_no_long_term_whole_name_or_fluent_phrase(corrector, heard, entry):
    unsure = [(0, len(heard), 0.3)]
    assert corrector.correct(heard, source="asr", words=[entry], confidences=unsure).text == heard


@pytest.mark.parametrize(
    ("confidences", "error", "cause"),
    [
        ([(0, 9, 0.5)], ValueError, "no span"),
        ([(2, 1, 0.5)], ValueError, "no span"),
        ([(0, 2, 0.5), (1, 3, 0.5)], ValueError, "overlap"),
        ([(0, 3, -2.5)], ValueError, "from 0 to 1"),
        ([(0, 3, float("nan"))], ValueError, "from 0 to 1"),
        ([0.5], TypeError, "start, end, probability"),
        ([(0.0, 1.5, 0.5)], TypeError, "start, end, probability"),
    ],
)
def test_bad_confidences_name_the_cause(corrector, confidences, error, cause):
    with pytest.raises(error, match=cause):
        corrector.correct("teh cat", source="asr", confidences=confidences)


def test_confidences_need_a_recogniser_and_a_text_each(corrector):
    with pytest.raises(ValueError, match="asr"):
        corrector.correct("teh cat", confidences=[(0, 3, 0.5)])
    with pytest.raises(ValueError, match="each of the 2 texts"):
        corrector.correct_batch(["a", "b"], source="asr", confidences=[[]])


@pytest.mark.parametrize(
    "text",
    [
        "Please hand the form in to the office.",
        "She doesn't live here any more.",
        "i never go there any more",
    ],
)
def test_words_that_are_right_apart_stay_apart(corrector, text):
    assert corrector.correct(text).text == text
