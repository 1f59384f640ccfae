"""The public entry point: checks arguments, and hands the work to the core."""

import functools
import os
from collections.abc import Iterable
from numbers import Real
from pathlib import Path
from typing import Any

from ondevice import core, onnx_runtime
from ondevice.arguments import (
    Confidence,
    for_each,
    items,
    require,
    require_short,
    require_within,
    spans_of,
    strings,
)
from ondevice.bundle import BUILT_IN
from ondevice.core import (
    LANGUAGES,
    MAX_SUGGESTIONS,
    MAX_THREADS,
    MAX_WORDS,
    SOURCES,
    SPELLINGS,
    Bundle,
)
from ondevice.layout import Layout, Tap, core_layout, points
from ondevice.results import Edit, Result, result
from ondevice.vocabulary import Vocabulary


class Corrector:
    """Corrects text offline. Safe to share between threads, and to send to other processes.

    Args:
        languages: The languages to correct; text in any other comes back unchanged.
        bundles: Folders that replace the built-in bundle of their language.
        vocabulary: The user's words and rejections. A change to it applies from the next call.
        threads: How many threads a batch or a long text is spread over. By default, one.
        spelling: "us" or "gb", the form that a correction or suggestion takes. By default, that of
            the surrounding text, else American. A right word of either kind is never changed.
        capitals: Also capitalise the words that always are, such as "I" and "Monday".

    Without `spelling`, the words within 400 characters decide. If they show neither kind, the form
    is American, unless what was typed is nearer to the British one. A word that is British too
    keeps its form under "gb", so "chekc" becomes "check" and never "cheque".

    `capitals` leaves a word that is also written in lower case, such as "may" or "china". It also
    leaves acronyms, code, addresses, "i.e.", "(i)" and the first word of a sentence.

    A worker process loads the bundles again from the same paths, and gets a copy of the vocabulary.
    A fork waits for the calls in progress. A bundle's manifest is checked here, and its files when
    they are first used.
    """

    def __init__(
        self,
        languages: Iterable[str] = LANGUAGES,
        bundles: Iterable[str | os.PathLike[str]] = (),
        vocabulary: Vocabulary | None = None,
        threads: int | None = None,
        *,
        spelling: str | None = None,
        capitals: bool = False,
    ) -> None:
        self._languages = strings("languages", languages)
        if not self._languages or not set(self._languages) <= set(LANGUAGES):
            raise ValueError(f"languages must be some of {LANGUAGES}, not {self._languages!r}")
        if vocabulary is not None:
            require("vocabulary", vocabulary, Vocabulary)
        if threads is not None:
            require_within("threads", threads, int, 1, MAX_THREADS)
        if spelling is not None:
            require("spelling", spelling, str)
            if spelling not in SPELLINGS:
                raise ValueError(f"spelling must be one of {SPELLINGS}, not {spelling!r}")
        require("capitals", capitals, bool)
        self._spelling, self._capitals = spelling, capitals
        self._vocabulary = vocabulary
        self._threads = threads or 1
        self._bundles: dict[str, Bundle] = {}
        for folder in items("bundles", bundles):
            if not isinstance(folder, str | os.PathLike):
                raise TypeError(f"bundles must hold paths, not {type(folder).__name__}")
            bundle = Bundle.open(Path(folder).absolute())
            if bundle.language not in self._languages:
                raise ValueError(
                    f"the bundle {folder} is for {bundle.language!r}, which is not in languages"
                )
            if bundle.language in self._bundles:
                raise ValueError(f"bundles holds two folders for {bundle.language!r}")
            self._bundles[bundle.language] = bundle
        self._core = core.Corrector(
            [
                self._bundles.get(language) or Bundle.open(BUILT_IN / language)
                for language in dict.fromkeys(self._languages)
            ],
            None if vocabulary is None else vocabulary._core,
            self._threads,
            onnx_runtime.library(),
            spelling,
            capitals,
        )

    def correct(
        self,
        text: str,
        *,
        source: str = "keyboard",
        words: Iterable[str] = (),
        before: str = "",
        partial: bool = False,
        min_confidence: float | None = None,
        confidences: Iterable[Confidence] | None = None,
        taps: Iterable[Tap | None] | None = None,
        layout: Layout | None = None,
    ) -> Result:
        """Correct one text of at most 1,000,000 characters.

        Args:
            source: "keyboard" or "asr". It picks the rankers and thresholds.
            words: Strings or a `Vocabulary`, added to the vocabulary for this call.
            before: What comes before the text. It is read and never edited. If the two meet in the
                middle of a known English word, that word is left alone; otherwise they are
                separate words. Chinese runs on.
            partial: The last word is unfinished, and is left alone, unless a space or punctuation
                follows it. In Chinese, it is the last two characters.
            min_confidence: The least confidence of an edit, in place of the threshold.
            confidences: (start, end, probability) for spans that a recogniser heard. What it was
                sure of is harder to change, and the rest easier. Spans may come in any order and
                leave gaps, and must not overlap.
            taps: An (x, y), or None, for each of the last characters. They need a layout.
            layout: The keyboard that was typed on; by default a phone's QWERTY.

        With "asr", case and punctuation are ignored, with these exceptions. A word with inner
        capitals stays, unless its whole line is in capitals, and a known name that has its capital
        is harder to change. No edit joins words across a punctuation mark, and words that are
        joined like an address stay. A line break ends the context, and a word that ends in a hyphen
        is taken as cut off.
        """
        require("text", text, str)
        return self.correct_batch(
            [text],
            source=source,
            words=words,
            before=before,
            partial=partial,
            min_confidence=min_confidence,
            confidences=[confidences],
            taps=[taps],
            layout=layout,
        )[0]

    def correct_batch(
        self,
        texts: Iterable[str],
        *,
        source: str = "keyboard",
        words: Iterable[str] = (),
        before: str = "",
        partial: bool = False,
        min_confidence: float | None = None,
        confidences: Iterable[Iterable[Confidence] | None] | None = None,
        taps: Iterable[Iterable[Tap | None] | None] | None = None,
        layout: Layout | None = None,
    ) -> list[Result]:
        """What `correct` gives for each text, in order.

        `confidences` and `taps` have an item for each text.
        """
        texts = strings("texts", texts)
        require("source", source, str)
        require("before", before, str)
        require("partial", partial, bool)
        require_short([before])
        if source not in SOURCES:
            raise ValueError(f"source must be one of {SOURCES}, not {source!r}")
        least = _least(min_confidence)
        spans = [] if confidences is None else spans_of(texts, confidences)
        given = [] if taps is None else for_each("taps", taps, texts)
        tapped = list(map(points, given, map(len, texts)))
        edits = self._core.edits(
            texts,
            source,
            _custom(words),
            before,
            partial,
            least,
            spans,
            tapped,
            core_layout(layout),
        )
        return list(map(result, texts, edits))

    def suggest(
        self,
        text: str,
        cursor: int,
        *,
        limit: int = 3,
        words: Iterable[str] = (),
        min_confidence: float | None = None,
        taps: Iterable[Tap | None] | None = None,
        layout: Layout | None = None,
    ) -> list[Edit]:
        """Completions and corrections of the word at the cursor, or next words, best first.

        `automatic` marks the one that `correct` would make of all that is typed since the last
        space, if a space came next. It comes first, and may take in the word before. `taps` are for
        the last characters before the cursor.
        """
        require("text", text, str)
        require_short([text])
        require_within("cursor", cursor, int, 0, len(text))
        require_within("limit", limit, int, 0, MAX_SUGGESTIONS)
        return list(
            self._core.suggest(
                text,
                cursor,
                limit,
                _custom(words),
                _least(min_confidence),
                points(taps, cursor),
                core_layout(layout),
            )
        )

    def __reduce__(self) -> tuple[Any, ...]:
        folders = [bundle.folder for bundle in self._bundles.values()]
        make = functools.partial(type(self), spelling=self._spelling, capitals=self._capitals)
        return make, (self._languages, folders, self._vocabulary, self._threads)


def _least(min_confidence: float | None) -> float | None:
    if min_confidence is None:
        return None
    require_within("min_confidence", min_confidence, Real, 0, 1)
    return float(min_confidence)


def _custom(words: Iterable[str]) -> core.Vocabulary | list[str]:
    return words._core if isinstance(words, Vocabulary) else strings("words", words, MAX_WORDS)
