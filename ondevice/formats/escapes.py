"""Write a replacement so that a document shows it as text.

Character references serve, since a backslash escapes nothing in the HTML inside Markdown.

Only a mark that could be read as markup is escaped, so `C#`, `C++` and `a_b` never are. `AT&T` is
escaped in HTML and WebVTT, `A*` in Markdown, and `<b>` in all three. An edit that would stop
emphasis from opening or closing is not made.
"""

import html
from collections.abc import Callable

import regex

# Takes a replacement, the document, and the span that it replaces. None if it can't stand there.
Escape = Callable[[str, str, int, int], str | None]

# Braces open template code.
_HTML = regex.compile(r"[&<>{}]")
_MARKDOWN = regex.compile(
    r"""[&<>{}\[\]\\`*~|$] | ^[-+=:(^] | (?<!\S)\# | !$
    | (?<![\p{L}\p{N}])_ | _(?![\p{L}\p{N}]) | (?<=^\d+)[.)](?!\S)""",
    regex.VERBOSE,
)
_REFERENCE = regex.compile(r"&#?\w*;?")
_LONGEST_REFERENCE = 33
# Between a letter and punctuation, these marks neither open nor close: `**C#**s` isn't bold.
_AFTER_EMPHASIS = regex.compile(r"(?<=[\p{L}\p{N}][*_~]{1,6})")
_BEFORE_EMPHASIS = regex.compile(r"[*_~]{1,6}[\p{L}\p{N}]")
_NAMED = {"&": "&amp;", "<": "&lt;", ">": "&gt;"}


def in_html(text: str, source: str, start: int, end: int) -> str:
    return _HTML.sub(_reference, text)


def in_markdown(text: str, source: str, start: int, end: int) -> str | None:
    if (text[0].isalnum() != source[start].isalnum() and _AFTER_EMPHASIS.match(source, start)) or (
        text[-1].isalnum() != source[end - 1].isalnum() and _BEFORE_EMPHASIS.match(source, end)
    ):
        return None

    def written(mark: regex.Match[str]) -> str:
        reference = _REFERENCE.match(text + source[end : end + _LONGEST_REFERENCE], mark.start())
        is_text = reference and html.unescape(reference[0]) == reference[0]  # as in AT&T
        return mark[0] if is_text else _reference(mark)

    return _MARKDOWN.sub(written, text)


def _reference(mark: regex.Match[str]) -> str:
    return _NAMED.get(mark[0], f"&#{ord(mark[0])};")
