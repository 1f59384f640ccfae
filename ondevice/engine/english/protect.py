"""Turn tokens into what the models read, withholding the words that their setting protects."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise

import regex

from ondevice.engine import markup
from ondevice.engine.english import segment
from ondevice.engine.english.derivations import stems_of
from ondevice.engine.english.lexicon import Lexicon
from ondevice.engine.english.propose import Sentence
from ondevice.engine.english.segment import Token
from ondevice.engine.pipeline import INDEXED_LISTS, Options

LONGEST_ACRONYM = 5
CODE_SHARE = 0.2  # of a sentence's tokens; from here on it is a line of code
_GRAPHEME = regex.compile(r"\X")
_SEAM = regex.compile(r"(?r)(\p{L}{1,32})([.,;:!?]?)$")
# What can stand inside a word: a tag, an entity, emphasis, a bracket, or a slip for an apostrophe.
_GLUE = r"""(?: </?(?!br\b)[A-Za-z][^<>]{0,80}> | &(?!nbsp)\#?\w{1,8};
    | (?!\]\()[*\[\]()‘′"]{1,3} | ;(?=(?:[dmst]|ll|re|ve)\b) )"""
# A word is only part of one if it is glued to letters, hyphenated, or clipped ('cause, goin').
_CUT_BEFORE = regex.compile(
    rf"""(?<=\p{{L}}(?:{_GLUE}|-\r?\n)) | (?<=['’])(?![^\n]{{0,200}}?\S['’](?!\p{{L}}))[a-z]""",
    regex.VERBOSE,
)
_CUT_AFTER = regex.compile(
    rf"""{_GLUE}\p{{L}} | -(?![\w-]) | (?<=[nNsS])(?<!(?<!\p{{L}})['‘]\p{{L}}[^\n]{{0,200}})['’]""",
    regex.VERBOSE,
)
_WRAPPED_BEFORE = regex.compile(r"(?<=([A-Za-z]{1,32})\r?\n)")
_WRAPPED_AFTER = regex.compile(r"\r?\n([a-z]{1,32})")
_LINE_ABOVE = regex.compile(r"(?<=([^\r\n]{1,100})\r?\n)")
_LINE_BELOW = regex.compile(r" ?\r?\n([^\r\n]{1,100})")

# The user's words and phrases, by their first word. Each of their words is a key.
Phrases = dict[str, list[list[str]]]


@lru_cache(INDEXED_LISTS)
def index_phrases(entries: frozenset[str], heard: bool) -> Phrases:
    phrases: Phrases = {}
    for keys in (segment.keys(entry, heard) for entry in entries):
        # "Yahoo!" also protects "Yahoo".
        if words := [at for at, key in enumerate(keys) if key not in segment.MARKS]:
            stems = [key.removesuffix("'s") for key in keys[words[0] : words[-1] + 1]]
            for stem in stems:
                phrases.setdefault(stem, [])
            phrases[stems[0]].append(stems)
    return phrases


def lead_in(before: str, text: str, lexicon: Lexicon, phrases: list[Phrases]) -> str:
    """The context to read before a text. The two are parted by a space unless they share a word."""
    before = markup.recent(before)
    tail, head = _SEAM.search(before), regex.match(r"\p{L}{1,32}", text)
    if not tail or not head:
        return before
    word = (tail[1] + head[0]).lower()
    shared = not tail[2] and (word in lexicon.numbers or any(word in own for own in phrases))
    return before if shared else before + " "


def read(
    text: str,
    tokens: Sequence[Token],
    start: int,
    phrases: list[Phrases],
    options: Options,
    lexicon: Lexicon,
) -> Sentence:
    """Nothing before `start` may be edited."""
    tokens = _without_fragments(text, tokens, lexicon)
    keys = [token.key for token in tokens]
    typed = [
        text[token.start : token.end] if token.key not in segment.MARKS else "" for token in tokens
    ]
    if options.heard:
        typed = list(map(str.lower, typed))
    words = [word for word in typed if len(word) > 1]
    shouting = len(words) > 1 and all(map(str.isupper, words))
    is_code = keys.count(segment.CODE) >= CODE_SHARE * len(keys)
    editable = [
        token.editable
        and token.start >= start
        and not is_code
        and (shouting or not word.isupper() or not 1 < len(word) <= LONGEST_ACRONYM)
        for token, word in zip(tokens, typed, strict=True)
    ]
    stems = [key.removesuffix("'s") for key in keys]
    for at in _in_phrases(text, tokens, phrases, options) if phrases else ():
        editable[at] = False
    for at, stem in enumerate(stems):
        for index in phrases:
            if any([root] in index.get(root, ()) for root in stems_of(stem)):
                editable[at] = False
        # A contraction that a tokeniser has spaced out keeps its spacing.
        if at and (stem == "n't" or (stem == "t" and stems[at - 1].endswith("n"))):
            editable[at - 1 : at + 1] = False, False
    joinable = [options.heard or text[a.end : b.start] == " " for a, b in pairwise(tokens)]
    return Sentence(keys, editable, [*joinable, False], typed)


def _in_phrases(
    text: str, tokens: Sequence[Token], phrases: list[Phrases], options: Options
) -> Iterator[int]:
    """The tokens of the user's phrases, which may go on across a line break."""
    if len(tokens) < 2:
        return
    opened = tokens[0].key == segment.START
    above, below = _LINE_ABOVE.match(text, tokens[0].start), _LINE_BELOW.match(text, tokens[-1].end)
    head, tail = (segment.keys(line[1], options.heard) if line else [] for line in (above, below))
    keys = [*head, *(token.key for token in tokens[opened:]), *tail]
    stems = [key.removesuffix("'s") for key in keys]
    for at, stem in enumerate(stems):
        for phrase in (phrase for index in phrases for phrase in index.get(stem, ())):
            run = stems[at : at + len(phrase)]
            if run == (phrase[: len(run)] if options.partial else phrase):
                first = at - len(head) + opened
                yield from range(max(first, 0), min(first + len(run), len(tokens)))


def _without_fragments(text: str, tokens: Sequence[Token], lexicon: Lexicon) -> list[Token]:
    """A part of a word is hidden, and so can't speak for or against a valid word beside it."""
    cut = {
        at
        for at, token in enumerate(tokens)
        if token.editable and (not _is_whole(text, token) or _is_wrapped(text, token, lexicon))
    }
    found = list(tokens)
    for at in cut:
        for beside in range(max(at - 1, 0), min(at + 2, len(found))):
            if beside in cut or tokens[beside].key in lexicon.numbers:
                key = segment.OPAQUE if beside in cut else tokens[beside].key
                found[beside] = tokens[beside]._replace(key=key, editable=False)
    return found


def _is_wrapped(text: str, token: Token, lexicon: Lexicon) -> bool:
    """Whether it is no word, but makes one with the letters across a line break."""
    if token.key in lexicon.numbers:
        return False
    before, after = _WRAPPED_BEFORE.match(text, token.start), _WRAPPED_AFTER.match(text, token.end)
    return bool(
        (before and before[1].lower() + token.key in lexicon.numbers)
        or (after and token.key + after[1] in lexicon.numbers)
    )


def _is_whole(text: str, token: Token) -> bool:
    start, end = token.start, token.end
    return (
        text[start - 1 : start] == " "
        or (_parts_graphemes(text, start) and not _CUT_BEFORE.match(text, start))
    ) and (
        text[end : end + 1] == " "
        or (_parts_graphemes(text, end) and not _CUT_AFTER.match(text, end))
    )


def _parts_graphemes(text: str, at: int) -> bool:
    pair = text[max(at - 1, 0) : at + 1]
    return pair.isascii() or not _GRAPHEME.fullmatch(pair)
