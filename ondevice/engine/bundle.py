"""Open a bundle: the folder of networks, tables and thresholds for one language."""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path

from ondevice.engine.chinese import network as chinese_network
from ondevice.engine.chinese.keystrokes import ChineseKeystrokes
from ondevice.engine.chinese.near_misses import ChineseNearMisses
from ondevice.engine.chinese.pipeline import Chinese
from ondevice.engine.english import network as english_network
from ondevice.engine.english.keystrokes import EnglishKeystrokes
from ondevice.engine.english.mishearings import Mishearings
from ondevice.engine.english.near_misses import EnglishNearMisses
from ondevice.engine.english.pipeline import MISFIRE, English
from ondevice.engine.english.pronounce import Pronouncer
from ondevice.engine.english.propose import Proposer
from ondevice.engine.loaded import Keystrokes, Loaded
from ondevice.engine.pipeline import Language, Pipeline
from ondevice.engine.rank import Ranker
from ondevice.engine.tables import Arrays, map_arrays

FORMAT_VERSION = 1
BUILT_IN = Path(__file__).parent.parent / "bundled"
MANIFEST, NOTICE = "manifest.json", "NOTICE.txt"
TABLES, RANKER, VOCABULARY = (f"{name}.safetensors" for name in ("tables", "ranker", "vocabulary"))
FITTED = (TABLES, RANKER, VOCABULARY)  # what training makes, and export only copies
CHECKED_FILES = {
    "en": (*FITTED, *english_network.FILES),
    "zh": (*FITTED, chinese_network.GRAPH),
}
SOURCES = ("keyboard", "asr")


class BundleError(ValueError):
    """A bundle is missing, damaged, or from a newer release."""


def checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@dataclass(frozen=True)
class Bundle:
    folder: Path
    language: str
    thresholds: dict[str, float]
    checksums: dict[str, str]
    suffix: str  # of its graphs

    @classmethod
    def open(cls, folder: Path) -> "Bundle":
        """Read the manifest alone."""
        if not (folder / MANIFEST).is_file():
            problem = f"it has no {MANIFEST}" if folder.is_dir() else "there is no such folder"
            raise BundleError(f"the bundle {folder} is missing: {problem}")
        try:
            manifest = json.loads((folder / MANIFEST).read_bytes())
            version = manifest["format_version"]
            if version <= FORMAT_VERSION:
                thresholds = {source: float(manifest["thresholds"][source]) for source in SOURCES}
                if version < 1 or not all(0 <= value <= 1 for value in thresholds.values()):
                    raise ValueError("a number is out of range")
                language = manifest["language"]
                if language not in CHECKED_FILES:
                    raise ValueError(f"this release knows no language {language!r}")
                suffix = "." + manifest.get("format", "onnx")
                if suffix not in (".onnx", ".ort"):
                    raise BundleError(
                        f"the bundle {folder} is in the {suffix[1:]} format, which this engine "
                        "doesn't run: use an onnx or ort bundle"
                    )
                names = [name.replace(".onnx", suffix) for name in CHECKED_FILES[language]]
                checksums = {name: manifest["files"][name] for name in names}
                return cls(folder, language, thresholds, checksums, suffix)
        except BundleError:
            raise
        except (ValueError, KeyError, TypeError) as error:
            raise BundleError(f"the bundle {folder} is damaged: {MANIFEST}: {error!r}") from error
        raise BundleError(
            f"the bundle {folder} has format version {version}, which is newer than this release "
            f"reads ({FORMAT_VERSION}): upgrade ondevice-correct"
        )

    def verify_file(self, name: str) -> None:
        if not (self.folder / name).is_file():
            raise BundleError(f"the bundle {self.folder} is damaged: {name} is missing")
        if checksum(self.folder / name) != self.checksums[name]:
            raise BundleError(f"the bundle {self.folder} is damaged: {name} fails its checksum")

    def load(self, threads: int) -> Loaded:
        for name in self.checksums:
            self.verify_file(name)
        try:
            tables, rankers, own = (map_arrays(self.folder / name) for name in FITTED)
            load = _load_english if self.language == "en" else _load_chinese
            language, near_misses, keystrokes = load(self, threads, tables, rankers, own)
            pull_thresholds = dict(zip(SOURCES, own["thresholds"].tolist(), strict=True))
            misfire = MISFIRE if self.language == "en" else 1.0
            return Loaded(
                Pipeline(language, by_source(rankers), self.thresholds, misfire),
                Pipeline(near_misses, by_source(own), pull_thresholds),
                keystrokes,
            )
        except Exception as error:  # ONNX Runtime's errors share no narrower base
            raise BundleError(f"the bundle {self.folder} is damaged: {error!r}") from error


def by_source(arrays: Arrays) -> dict[str, Ranker]:
    """A source without a ranker of its own has the general one."""
    return {s: Ranker(arrays, s if f"{s}.0.weight" in arrays else "ranker") for s in SOURCES}


def _load_english(
    bundle: Bundle, threads: int, tables: Arrays, rankers: Arrays, own: Arrays
) -> tuple[Language, Language, Keystrokes]:
    proposer, pronouncer = Proposer(tables), Pronouncer(own)
    proposers = dict.fromkeys(SOURCES, proposer)
    screens = dict.fromkeys(SOURCES, Ranker(rankers, "screen"))
    if "heard.runs" in rankers:
        proposers["asr"] = proposer.using(Mishearings(proposer, rankers, pronouncer))
        screens["asr"] = Ranker(rankers, "asr_screen")
    network = english_network.OnnxNetwork(bundle.folder, threads, bundle.suffix)
    english = English(network, proposers, screens)
    return english, EnglishNearMisses(proposer, pronouncer), EnglishKeystrokes(proposer)


def _load_chinese(
    bundle: Bundle, threads: int, tables: Arrays, _: Arrays, own: Arrays
) -> tuple[Language, Language, Keystrokes]:
    chinese = Chinese(tables, chinese_network.OnnxNetwork(bundle.folder, threads, bundle.suffix))
    return chinese, ChineseNearMisses(chinese.source, own), ChineseKeystrokes(chinese.source)
