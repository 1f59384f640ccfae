"""What the committed bundle mends, and what it leaves."""

import pytest


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("Please recieve the pakage.", "Please receive the package."),
        ("We have good strayegies for that.", "We have good strategies for that."),
        ("My sister is older then me.", "My sister is older than me."),
        ("They left there coats in the car.", "They left their coats in the car."),
        ("Can you here me?", "Can you hear me?"),
        ("I should of known.", "I should have known."),
        ("your welcome", "you're welcome"),
        ("i think your right", "i think you're right"),
        ("see you their", "see you there"),
        ("see you their \r\nSee you their  \n", "see you there \r\nSee you there  \n"),
        ("I left it inthe kitchen.", "I left it in the kitchen."),
        ("Tell me whatyouwant for dinner.", "Tell me what you want for dinner."),
        ("Meet me at thenairport tonight.", "Meet me at the airport tonight."),
        ("It was a beauti ful day.", "It was a beautiful day."),
        ("We didnt see it.", "We didn't see it."),
        ("It’s late and we didnt eat.", "It’s late and we didn’t eat."),
        ("Sorry, im late again.", "Sorry, I'm late again."),
        ("sorry im late again", "sorry i'm late again"),
        ("Please open the wind0w now.", "Please open the window now."),
        ("Definately not.", "Definitely not."),
        ("DO NOT OPEN THE PAKAGE", "DO NOT OPEN THE PACKAGE"),
        ("<b>We beleive you</b>", "<b>We believe you</b>"),
        ("❤️ I beleive 你好 you 🎉", "❤️ I believe 你好 you 🎉"),
        ("\tI  beleive it.\r\n\r\n So do we. ", "\tI  believe it.\r\n\r\n So do we. "),
        ("Title\n-----\nDefinately not.", "Title\n-----\nDefinitely not."),
        ("He said 'definately not' today.", "He said 'definitely not' today."),
        ("He said ‘that is ridiculus’ today.", "He said ‘that is ridiculous’ today."),
        ("Type ``` first.\n\nI beleive it.", "Type ``` first.\n\nI believe it."),
        ("```\nteh\n```\nI beleive it.", "```\nteh\n```\nI believe it."),
        ("See [the pakage](http://x.org/teh).", "See [the package](http://x.org/teh)."),
        ("<td>We beleive</td><td>you</td>", "<td>We believe</td><td>you</td>"),
        ("See example.org/adress for the adress.", "See example.org/adress for the address."),
    ],
)
def test_mends(corrector, typed, meant):
    assert corrector.correct(typed).text == meant


@pytest.mark.parametrize(
    "text",
    [
        "",
        " \r\n",
        "Oluwaseun met Dr. Brzezinski in Tralee.",
        "lol ur so right, gonna tell u later tbh",
        "My neighbour realised that the theatre's colour had changed.",
        "At 2 p.m. my mum decided to go to the hospital.",
        "My mommy says that I can write her a cheque.",
        "She dialled the number from a two-storey house.",
        "Wir haben heute leider keine Zeit mehr.",
        "No tengo tiempo para hablar con ella esta tarde.",
        "Je ne sais pas pourquoi il est parti.",
        "Привет, как дела? 今天天气很好。",
        "Write to recieve@exmaple.com or @teh_team about #recieve.",
        "Call `recieve(pakage)` in src/pakage/recieve.py with --verbos.",
        "```\nrecieve teh pakage\n```",
        "~~~\nrecieve teh pakage\n~~~",
        "Run `recieve teh\npakage now` or ``recieve ` teh pakage``.",
        "<pre>we recieve teh pakage</pre> and {{ frist name }}",
        '<img src="a.png"\n class="big adress of the pakage here">',
        "He didn&#39;t see it, it isn&apos;t there, and you didn 't.",
        "<b>T</b>he <b>correc</b>tion is un**believ**able. [T]his is the law.",
        "Do it 'cause the pre- and post-war years matter.",
        "pakage = recieve(teh, adress)",
        "Parts XK-4471 and q7731b cost $4.50 at 10:30.",
        "The HTPS and SDKZ flags are on my iPhone.",
        "We're just chillin' and talkin' about it.",
        "It is an impor-\ntant point.",
        "We went toge\nther.",
        "The café's naïve owner was ill.",
        "I do n't think we ca n't .",
        "She walk to work and he have two dog.",
        "this  has odd spacing ,and no capitals",
        "That is a load of shit.",
        "thanks for your welcome",
        "your turn",
        "k see you soon",
        "dinner w mom tonight",
        "me n you",
        "free on thu",
        "can we do wed",
        "Give ondansetron prn and continue the apixaban bid.",
        'He wrote that “their” is no place, and "its" a pronoun.',
        "see you their ",
        "Are their\nparents home?",
        "Are their \r\n  parents home?",
        "your welcome\npack is here",
    ],
)
def test_leaves_alone(corrector, text):
    result = corrector.correct(text)
    assert (result.text, result.edits) == (text, ())


@pytest.mark.parametrize("typed", ["What the fcuk is that?", "This is fuckng bullshti."])
def test_never_offers_an_offensive_word(corrector, typed):
    edits = corrector.correct(typed, min_confidence=0).edits
    offered = {word for e in edits for x in (e, *e.alternatives) for word in x.replacement.split()}
    assert offered
    assert offered.isdisjoint({"fuck", "fucking", "bullshit"})


def test_a_long_sentence_is_corrected_throughout(corrector):
    assert corrector.correct("we beleive it and " * 80).text == "we believe it and " * 80


def test_before_is_read_and_never_edited(corrector):
    assert corrector.correct("then me", before="My sistre is older ").text == "than me"
    assert corrector.correct("then me", before="My sister is older").text == "than me"
    assert corrector.correct("then me", before="First you, ").text == "then me"
    assert corrector.correct("utiful day", before="What a bea").text == "utiful day"


def test_a_fence_stays_open_however_far_back(corrector):
    code = "```\n" + "x = 1\n" * 100
    assert corrector.correct("we beleive it", before=code).text == "we beleive it"
    assert corrector.correct("we beleive it", before=code + "```\n").text == "we believe it"


def test_partial_leaves_only_an_unfinished_word(corrector):
    assert corrector.correct("I beleive the pakage", partial=True).text == "I believe the pakage"
    assert corrector.correct("I saw the pakage ", partial=True).text == "I saw the package "
    assert corrector.correct("I saw the pakage").text == "I saw the package"


def test_the_users_words_stay(corrector):
    text = "We recieve the pakage's label."
    assert corrector.correct(text, words=["pakage!"]).text == "We receive the pakage's label."
    assert corrector.correct(text, words=["we recieve", "pakage"]).text == text
