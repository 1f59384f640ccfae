"""The file of vectors: a line of tolerances and checksums, and then a line for each call."""

import hashlib
import json
from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict, replace
from math import inf
from pathlib import Path
from tempfile import TemporaryDirectory

from convert.vectors import cases, stages
from convert.vectors.agreement import SHAKES, Tolerances, shaken
from convert.vectors.cases import Case
from convert.vectors.stages import Json
from ondevice import Corrector, Edit, Vocabulary
from ondevice.engine.bundle import BUILT_IN, MANIFEST, TABLES
from ondevice.engine.chinese.alphabet import Alphabet
from ondevice.engine.corrector import LANGUAGES
from ondevice.engine.tables import map_arrays
from ondevice.files import write_bytes

FORMAT_VERSION = 1
TOLERANCES = Tolerances(
    confidence=0.08, already_right=0.08, feature=0.002, network_feature=0.5, network_columns={}
)
DECIMALS = 3
FEATURES_EVERY = 7  # calls; the features of all would take megabytes
SUGGESTIONS = 3


class _Engine:
    def __init__(self) -> None:
        self._corrector = Corrector()
        self._alphabet = Alphabet(map_arrays(BUILT_IN / "zh" / TABLES))

    def stage(self, name: str, call: Json) -> Json:
        corrector = self._corrector
        case = Case(**{key: call[key] for key in asdict(Case("")) if key in call})
        match name:
            case "segments":
                return stages.segments(self._alphabet, case)
            case "doubts":
                return stages.doubts(corrector, case, call.get("with_features", False))
            case "correction":
                return stages.correction(corrector, case)
        return stages.suggestions(corrector, case, call["code_points"], call["limit"])

    def record(self, call: Json) -> Json:
        names = ["suggestions"] if "cursor" in call else ["segments", "doubts", "correction"]
        return {name: self.stage(name, call) for name in names}

    def has_tied_suggestions(self, call: Json) -> bool:
        """The last bit of a sum can decide their order."""
        more = self.stage("suggestions", call | {"limit": call["limit"] + 1})
        return len({edit["confidence"] for edit in more}) < len(more)


def write(path: Path) -> str:
    """Gives a summary."""
    engine = _Engine()
    calls = [c for c in _calls() if "cursor" not in c or not engine.has_tied_suggestions(c)]
    records = list(map(engine.record, calls))
    others = []
    for shake in SHAKES:
        with shaken(*shake):
            others.append(list(map(engine.record, calls)))
    tolerances = replace(TOLERANCES, network_columns=_network_columns(records, others[0]))
    loose = replace(tolerances, network_feature=inf)
    steady = [
        {name: v for name, v in record.items() if all(loose.agree(v, o[name]) for o in shaken_ones)}
        for record, *shaken_ones in zip(records, *others, strict=True)
    ]
    lines = [_sources() | {"tolerances": asdict(tolerances)}]
    lines += [{"call": call} | kept for call, kept in zip(calls, steady, strict=True) if kept]
    text = "".join(
        json.dumps(_short(x), ensure_ascii=False, separators=(",", ":")) + "\n" for x in lines
    )
    # A lone surrogate becomes its JSON escape.
    write_bytes(path, text.encode(errors="backslashreplace"))
    made, kept = (Counter(name for record in some for name in record) for some in (records, steady))
    return ", ".join(f"{name}: kept {kept[name]} of {count}" for name, count in made.items())


def staleness(path: Path) -> str | None:
    """Why the file is not what `write` would make, but for rounding."""
    header, *lines = map(json.loads, path.read_bytes().splitlines())
    for name, value in _sources().items():
        if header.get(name) != value:
            return f'its "{name}" has changed'
    engine, tolerances = _Engine(), Tolerances(**header["tolerances"])
    for number, record in enumerate(lines, 2):
        call = record.pop("call")
        for name, recorded in record.items():
            if not tolerances.agree(recorded, engine.stage(name, call)):
                return f'the engine no longer gives the "{name}" of line {number}'
    return None


def _calls() -> Iterator[Json]:
    def arguments(case: Case) -> Json:
        usual = asdict(Case(""))
        return {"text": ""} | {key: v for key, v in asdict(case).items() if v != usual[key]}

    for number, case in enumerate(cases.corrections()):
        yield arguments(case) | ({} if number % FEATURES_EVERY else {"with_features": True})
    for case, cursor in cases.keystrokes():
        place = {"cursor": stages.units(case.text, cursor), "code_points": cursor}
        yield arguments(case) | place | {"limit": SUGGESTIONS}


def _sources() -> Json:
    manifests = {code: json.loads((BUILT_IN / code / MANIFEST).read_bytes()) for code in LANGUAGES}
    return {
        "format_version": FORMAT_VERSION,
        "bundles": _checksum(
            {code: [m["files"], m["thresholds"]] for code, m in manifests.items()}
        ),
        "calls": _checksum(list(_calls())),
        "vocabulary_file": _vocabulary_file(),
    }


def _checksum(value: Json) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()


def _vocabulary_file() -> str:
    vocabulary = Vocabulary(["Zoë", "San  Francisco", "张梓涵", 'say "hi" \\ 😀', "half \ud83d"])
    vocabulary.reject(Edit(0, 3, "Teh", "The", 1, True))
    vocabulary.reject(Edit(0, 4, "form", "from", 1, True, neighbours=("the", "is")))
    with TemporaryDirectory() as folder:
        vocabulary.save(path := Path(folder, "words.json"))
        return path.read_text("utf-8")


def _network_columns(records: list[Json], shaken_ones: list[Json]) -> dict[str, list[int]]:
    moved: dict[str, set[int]] = {}
    shapes = Tolerances(inf, inf, inf, inf, {})
    for record, other in zip(records, shaken_ones, strict=True):
        for pipeline, doubts in record.get("doubts", {}).items():
            if shapes.agree(doubts, other["doubts"][pipeline]):
                for a, b in zip(_rows(doubts), _rows(other["doubts"][pipeline]), strict=True):
                    moved.setdefault(pipeline, set()).update(
                        column for column, value in enumerate(a) if value != b[column]
                    )
    return {pipeline: sorted(columns) for pipeline, columns in sorted(moved.items())}


def _rows(doubts: Json) -> list[list[float]]:
    return [option.get("features", []) for doubt in doubts for option in doubt]


def _short(value: Json) -> Json:
    match value:
        case dict():
            return {key: _short(item) for key, item in value.items()}
        case list():
            return list(map(_short, value))
        case float():
            return int(short) if (short := round(value, DECIMALS)).is_integer() else short
    return value
