"""CommonMark with GitHub's extensions: the text that a reader sees, less code and labels.

These are left alone: code in backticks, fences or indented blocks at any depth, maths, front
matter, `__names__`, images, addresses, titles, `[[wiki links]]`, footnote labels, and text in
square brackets that may be a link's label. HTML inside Markdown follows the rules of html.py.

A sentence is read across line ends, emphasis and links, but no edit crosses one.
"""

import re
from array import array
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from itertools import accumulate
from typing import Any

from ondevice.formats import document, escapes
from ondevice.formats.html import Elements
from ondevice.formats.piece import Piece
from ondevice.formats.reading import Part

_INLINE = ("Emphasis", "Strong", "Strikethrough", "Link")
_CODE = ("Code", "InlineMath", "DisplayMath")
_NO_PROSE = ("CodeBlock", "MetadataBlock")
# The text of any other link is also its label or its address.
_WORDED_LINKS = ("Inline", "Reference", "ReferenceUnknown")


def read(lines: Iterable[str]) -> Iterator[Piece]:
    source = "".join(lines)
    return document.pieces(source, _prose(source), escapes.in_markdown)


def _prose(source: str) -> Iterator[Part | None]:
    elements = Elements()
    last_closed = {tag[1].lower(): tag.start() for tag in re.finditer(r"</([\w-]+)", source)}
    html: list[tuple[int, int]] = []  # the lines of an HTML block
    skipped = 0  # how deep we are in what holds no prose
    for kind, name, detail, start, end in _events(source):
        if skipped:
            skipped += (kind == "Start") - (kind == "End")
        elif kind == "Html":
            html.append((start, end))
        elif kind == "InlineHtml":
            yield from elements.prose(name.ljust(end - start)[: end - start], start)
        elif kind == "End" and name not in _INLINE:
            if html:
                yield from elements.prose(_without_margins(source, html), html[0][0])
                html = []
            elif last_closed.get(elements.skipping, -1) < start:  # a tag that was only mentioned
                elements.skipping = ""
            yield None
        elif kind == "Start" and name in _NO_PROSE:
            skipped = 1
            yield None
        elif elements.skipping:
            continue
        elif kind == "Text":
            yield document.text(source, start, end, name)
        elif kind == "SoftBreak":
            yield Part(start, end, "\n", editable=False)
        elif kind in _CODE:
            yield document.code(start, end)
        elif kind == "Start" and (
            name == "Image" or (name == "Link" and detail["link_type"] not in _WORDED_LINKS)
        ):
            skipped = 1
            yield document.code(start, start)
        elif kind != "FootnoteReference" and name not in _INLINE:
            yield None


def _events(source: str) -> Iterator[tuple[str, str, Any, int, int]]:
    """Each event's kind, its text or its element's name, that element's details, and its span."""
    from pyromark import Options, events_with_range  # here, so that other formats start sooner

    options = (
        Options.ENABLE_FOOTNOTES
        | Options.ENABLE_GFM
        | Options.ENABLE_HEADING_ATTRIBUTES
        | Options.ENABLE_MATH
        | Options.ENABLE_PLUSES_DELIMITED_METADATA_BLOCKS
        | Options.ENABLE_STRIKETHROUGH
        | Options.ENABLE_TABLES
        | Options.ENABLE_TASKLISTS
        | Options.ENABLE_WIKILINKS
        | Options.ENABLE_YAML_STYLE_METADATA_BLOCKS
    )
    parsed = re.sub("\r(?!\n)", "\n", source.encode(errors="replace").decode())
    # The parser counts bytes.
    offsets = array("Q", accumulate(map(len, map(str.encode, parsed)), initial=0))
    for event, span in events_with_range(
        parsed,
        options=options,
        merge_text=False,
        # A label may be defined in another file.
        broken_link_callback=lambda link: ("", ""),
    ):
        kind, content = _split(event)
        name, detail = _split(content)
        start, end = (bisect_left(offsets, at) for at in (span["start"], span["end"]))
        yield kind, name, detail, start, end


def _split(value: Any) -> tuple[Any, Any]:
    """The parser writes a variant with data as a dictionary of one key."""
    return next(iter(value.items())) if isinstance(value, dict) else (value, None)


def _without_margins(source: str, lines: list[tuple[int, int]]) -> str:
    """These lines, with spaces for the marks of the quotes and lists that they are in."""
    parts, done = [], lines[0][0]
    for start, end in lines:
        parts += [" " * (start - done), source[start:end]]
        done = end
    return "".join(parts)
