"""What each stage of the engine makes of a case, as JSON whose offsets are UTF-16 units."""

from collections.abc import Iterable
from typing import Any

from convert.vectors.cases import Case
from ondevice import Corrector, Edit, Vocabulary
from ondevice.engine.chinese import segment as chinese
from ondevice.engine.chinese.alphabet import Alphabet
from ondevice.engine.corrector import SCRIPTS
from ondevice.engine.english import segment as english
from ondevice.engine.pipeline import Doubt, Options, rank
from ondevice.engine.rank import Ranking

Json = Any


def units(text: str, offset: int) -> int:
    return len(text[:offset].encode("utf-16-le", "surrogatepass")) // 2


def segments(alphabet: Alphabet, case: Case) -> Json:
    text, heard, found = case.text, case.source == "asr", dict[str, Json]()
    if SCRIPTS["en"].search(text):
        found["en"] = [
            [[units(text, t.start), units(text, t.end), t.key, int(t.editable)] for t in tokens]
            for tokens in english.sentences(text, heard)
        ]
    if SCRIPTS["zh"].search(text):
        found["zh"] = [
            [list(numbers), [units(text, start) for start in starts], own.start, own.stop]
            for numbers, starts, own in chinese.sentences(text, alphabet.numbers, heard)
        ]
    return found


def doubts(corrector: Corrector, case: Case, with_features: bool) -> Json:
    """By pipeline, each doubt's options. They are sorted: no result depends on their order."""
    lists = (frozenset(case.words),) if case.words else ()
    options, found = Options(case.before, case.partial, lists, case.source), {}
    for language in (language for language, script in SCRIPTS.items() if script.search(case.text)):
        loaded = corrector._load(language)
        for name, pipeline in [("usual", loaded.usual), ("own", loaded.own)][: 1 + len(lists)]:
            raised = [d for some in pipeline.language.doubts([case.text], options) for d in some]
            ranked = rank(pipeline.rankers[case.source], raised)
            found[f"{language} {name} {case.source}"] = sorted(
                (
                    _options(case.text, *pair, with_features)
                    for pair in zip(raised, ranked, strict=True)
                ),
                key=lambda doubt: [option["change"] for option in doubt],
            )
    return found


def correction(corrector: Corrector, case: Case) -> Json:
    """Also what is left of it once the user has undone its first edit."""

    def correct(words: Iterable[str]) -> Any:
        return corrector.correct(
            case.text,
            source=case.source,
            words=words,
            before=case.before,
            partial=case.partial,
            min_confidence=case.min_confidence,
        )

    result = correct(case.words)
    found = {"text": result.text, "edits": [_edit(case.text, edit) for edit in result.edits]}
    if len(result.edits) > 1:
        vocabulary = Vocabulary(case.words)
        vocabulary.reject(result.edits[0])
        found["after_undo"] = correct(vocabulary).text
    return found


def suggestions(corrector: Corrector, case: Case, cursor: int, limit: int) -> Json:
    found = corrector.suggest(case.text, cursor, limit=limit, words=case.words)
    return [_edit(case.text, edit) for edit in found]


def _options(text: str, doubt: Doubt, ranking: Ranking, with_features: bool) -> Json:
    options = [
        {
            "change": [units(text, start), units(text, end), new],
            "confidence": float(probability),
            "already_right": ranking.already_right,
        }
        | ({"features": row.astype(float).tolist()} if with_features else {})
        for (start, end, new), probability, row in zip(
            doubt.changes(), ranking.chances, doubt.features, strict=True
        )
    ]
    return sorted(options, key=lambda option: option["change"])


def _edit(text: str, edit: Edit) -> Json:
    found = {
        "change": [units(text, edit.start), units(text, edit.end), edit.replacement],
        "confidence": edit.confidence,
        "automatic": edit.automatic,
        "neighbours": list(edit.neighbours or ()),
        "alternatives": [_edit(text, other) for other in edit.alternatives],
    }
    return {key: value for key, value in found.items() if value != []}
