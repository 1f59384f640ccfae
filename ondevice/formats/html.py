"""HTML: the text that a reader sees, less what is marked as code.

These are left alone:

- tags, all attributes and comments
- `code`, `pre`, `kbd`, `samp`, `var`, `tt`, `script`, `style`, `svg`, `math`, `textarea`, `select`,
  frames and ruby text
- elements with `translate="no"` or `spellcheck="false"`
- template code: `{{ }}`, `{% %}`, `{# #}`, `<% %>` and `<? ?>`

A file that is all ASCII stays so, with character references.
"""

import re
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from ondevice.formats import document, escapes
from ondevice.formats.piece import Piece
from ondevice.formats.reading import Part

if TYPE_CHECKING:
    from turbohtml import Token

# A sentence, and even a word, runs on through these. Any other tag ends a block.
_INLINE = re.compile(
    "a|abbr|b|bdi|bdo|big|cite|data|del|dfn|em|font|i|ins|label|mark|nobr|q|rb|ruby|s|small|span"
    "|strike|strong|sub|sup|time|u|wbr"
)
_INLINE_CODE = re.compile("code|kbd|math|samp|svg|tt|var")
_NO_PROSE = re.compile(
    "datalist|iframe|listing|noembed|noframes|noscript|plaintext|pre|script|select|style|textarea"
    "|xmp"
)
_RUBY_TEXT = re.compile("rp|rt")
_EMPTY = re.compile("area|base|br|col|embed|hr|img|input|link|meta|param|source|track|wbr")
_LINE_END = re.compile("[\r\n]")


def read(lines: Iterable[str]) -> Iterator[Piece]:
    source = "".join(lines)
    # A page that is all ASCII may declare any encoding, so it must stay so.
    return document.pieces(source, Elements().prose(source, 0), escapes.in_html, source.isascii())


class Elements:
    """Follows the tags of one document, to tell whether its text is prose."""

    def __init__(self) -> None:
        self.skipping = ""  # the open element that holds no prose
        self._depth = 0

    def prose(self, html: str, offset: int) -> Iterator[Part | None]:
        """Of a stretch of HTML that starts at this offset in the document."""
        from turbohtml import TokenType, tokenize  # here, so that other formats start sooner

        flat = _LINE_END.sub(" ", html)  # on one line, a token's column is its offset
        for token in tokenize(flat, resolve_references=False):
            start, data = token.col, token.data or ""
            if token.tag:
                yield from self._tag(token, token.type == TokenType.START_TAG, offset + start)
            elif self.skipping:
                continue
            elif token.type == TokenType.CHARACTER_REFERENCE:
                end = start + len(token.source or "")
                yield Part(offset + start, offset + end, data, editable=len(data) == 1)
            elif token.type == TokenType.TEXT and flat.startswith(data, start):
                end = start + len(data)
                yield Part(offset + start, offset + end, html[start:end])
            elif token.type != TokenType.COMMENT:
                yield document.code(offset + start, offset + start)

    def _tag(self, token: "Token", opens: bool, at: int) -> Iterator[Part | None]:
        tag = token.tag or ""
        empty = _EMPTY.fullmatch(tag) or (token.self_closing and tag in ("svg", "math"))
        if self.skipping:
            if tag == self.skipping and not empty and not (opens and _RUBY_TEXT.fullmatch(tag)):
                self._depth += 1 if opens else -1
            if not self._depth or (tag == "ruby" and _RUBY_TEXT.fullmatch(self.skipping)):
                self.skipping = ""
            return
        skips = opens and not empty and _holds_no_prose(token)
        if skips:
            self.skipping, self._depth = tag, 1
        if _INLINE_CODE.fullmatch(tag) or (skips and _INLINE.fullmatch(tag)):
            yield document.code(at, at)
        elif not (_INLINE.fullmatch(tag) or _RUBY_TEXT.fullmatch(tag)):
            yield None


def _holds_no_prose(token: "Token") -> bool:
    return (
        any(kind.fullmatch(token.tag or "") for kind in (_INLINE_CODE, _NO_PROSE, _RUBY_TEXT))
        or (token.tag == "title" and token.self_closing)  # HTML reads all the rest as its text
        or (token.attr("translate") or "").lower() == "no"
        or (token.attr("spellcheck") or "").lower() == "false"
    )
