"""Write a replacement as the user was writing: with their capitals and their apostrophe."""

from collections.abc import Sequence

from ondevice.engine.english.lexicon import Lexicon

ALWAYS_CAPITAL = 215  # out of 255


def usual_apostrophe(text: str) -> str:
    return "’" if text.count("’") > text.count("'") else "'"


def write(
    words: Sequence[str], original: str, cased: bool, apostrophe: str, lexicon: Lexicon
) -> str:
    """`cased` says that the sentence has capitals."""
    written = [
        word.capitalize()
        if cased and lexicon.capitals[lexicon.number(word)] >= ALWAYS_CAPITAL
        else word
        for word in words
    ]
    mark = "’" if "’" in original else "'" if "'" in original else apostrophe
    return match_case(" ".join(written), original).replace("'", mark)


def write_own(entry: str, original: str, opens: bool) -> str:
    """An entry in its own capitals, unless the text is in capitals or it `opens` a sentence."""
    if mark := next((mark for mark in "’'" if mark in original), ""):
        entry = entry.replace("’", mark).replace("'", mark)
    if _is_shouted(original) or (opens and entry.split()[0].islower()):
        return match_case(entry, original)
    return entry


def match_case(replacement: str, original: str) -> str:
    if _is_shouted(original):
        return replacement.upper()
    return replacement[0].upper() + replacement[1:] if original[0].isupper() else replacement


def _is_shouted(text: str) -> bool:
    """One capital is no shout, as in "I'"."""
    return text.isupper() and sum(map(str.isupper, text)) > 1
