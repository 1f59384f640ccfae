"""Stored bundles: of either version, with any features, and damaged."""

import json
import shutil

import numpy as np
import pytest
from safetensors.numpy import load_file, save_file

from ondevice import BundleError, Corrector
from ondevice.arrays import pack_strings
from ondevice.bundle import BUILT_IN, CHECKED_FILES, checksum
from ondevice.core import FORMAT_VERSION, MANIFEST, RANKER, TABLES, VOCABULARY
from ondevice.core.tables import unpack_strings

TEXTS = ["We recieve a pakage form cooper netties at the real way station.", "张删每天去公圆跑步。"]
WORDS = ["Kubernetes", "张珊"]


def results(corrector):
    return [
        [
            (edit.start, edit.replacement, pytest.approx(edit.confidence, abs=2e-4))
            for edit in result.edits
        ]
        for source in ("keyboard", "asr")
        for result in corrector.correct_batch(
            TEXTS, source=source, words=WORDS, min_confidence=0.01
        )
    ]


def edit_manifest(folder, **changes):
    path = folder / MANIFEST
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


def rewrite(folder, file, change):
    """With a right checksum."""
    arrays = change(load_file(folder / file))
    save_file({name: np.ascontiguousarray(array) for name, array in arrays.items()}, folder / file)
    files = json.loads((folder / MANIFEST).read_text())["files"]
    edit_manifest(folder, files=files | {file: checksum(folder / file)})


def reorder(arrays, order_of):
    """Gives each ranker its features, and their weights, in another order."""
    for ranker in [name.removesuffix(".features") for name in arrays if name.endswith(".features")]:
        names = unpack_strings(arrays[f"{ranker}.features"])
        order = order_of(names)
        arrays[f"{ranker}.features"] = pack_strings(names[at] for at in order)
        arrays[f"{ranker}.0.weight"] = arrays[f"{ranker}.0.weight"][:, order]
    return arrays


@pytest.mark.parametrize("language", ["en", "zh"])
def test_features_are_found_by_name(tmp_path, corrector, language):
    folder = shutil.copytree(BUILT_IN / language, tmp_path / "bundle")
    for file in (RANKER, VOCABULARY):
        rewrite(folder, file, lambda arrays: reorder(arrays, lambda names: np.argsort(names)))
    assert results(Corrector(bundles=[folder])) == results(corrector)


def test_a_ranker_need_not_read_every_feature(bundle_copy):
    def without_one(names):
        return [at for at, name in enumerate(names) if name != "is_stretched"]

    rewrite(bundle_copy, RANKER, lambda arrays: reorder(arrays, without_one))
    assert Corrector(bundles=[bundle_copy]).correct("I beleive it.").text == "I believe it."


@pytest.mark.parametrize("language", ["en", "zh"])
def test_version_1_names_no_features_and_gives_the_same(tmp_path, language):
    def of_version_1(arrays):
        """It had the first 70 features of the English first pass, and the first 9 of HAT."""
        first = unpack_strings(arrays["screen.features"])[:70]
        hat = [name for name in unpack_strings(arrays["ranker.features"]) if "hat_" in name][:9]
        for ranker, names in (("screen", first), ("ranker", first + hat)):
            weights = arrays[f"{ranker}.0.weight"].swapaxes(0, 1)
            rows = dict(zip(unpack_strings(arrays[f"{ranker}.features"]), weights, strict=True))
            arrays[f"{ranker}.0.weight"] = np.stack([rows.get(n, 0 * weights[0]) for n in names], 1)
            arrays[f"{ranker}.features"] = pack_strings(names)
        return arrays

    def chinese_order(names):
        """It had the features of the old and new characters' fit before `old_recurs`."""
        rest, fits = names.index("old_recurs"), names.index("old_word_1")
        return [*range(rest), *range(fits, len(names)), *range(rest, fits)]

    folder = shutil.copytree(BUILT_IN / language, tmp_path / "bundle")
    if language == "en":
        rewrite(folder, RANKER, of_version_1)
    else:
        rewrite(folder, RANKER, lambda arrays: reorder(arrays, chinese_order))
    named = results(Corrector(bundles=[folder]))
    old = shutil.copytree(folder, tmp_path / "old")
    names = {"ranker.features", "screen.features"}
    rewrite(old, RANKER, lambda arrays: {k: v for k, v in arrays.items() if k not in names})
    edit_manifest(old, format_version=1)
    assert any(named)
    assert results(Corrector(bundles=[old])) == named


def test_an_unknown_feature_is_named(bundle_copy):
    def rename(arrays):
        names = unpack_strings(arrays["screen.features"])
        return arrays | {"screen.features": pack_strings(["moon_phase", *names[1:]])}

    rewrite(bundle_copy, RANKER, rename)
    with pytest.raises(BundleError, match=r"screen reads the feature \"moon_phase\".*upgrade"):
        Corrector(bundles=[bundle_copy]).correct("teh")


@pytest.mark.parametrize("name", [*CHECKED_FILES["en"], MANIFEST])
@pytest.mark.parametrize("lost", [True, False])
def test_a_damaged_bundle_names_the_file(bundle_copy, name, lost):
    path = bundle_copy / name
    path.unlink() if lost else path.write_bytes(path.read_bytes()[:-9])
    with pytest.raises(BundleError, match=name):
        Corrector(bundles=[bundle_copy]).correct("teh")


@pytest.mark.parametrize(
    ("file", "name", "spoil"),
    [
        (TABLES, "lexicon.flags", lambda array: array[:-1]),
        (TABLES, "lexicon.words", lambda array: array[:-99]),
        (TABLES, "confusions.words", lambda array: np.full_like(array, 65535)),
        (TABLES, "ngrams.unigrams", lambda array: array.astype(np.uint16)),
        (TABLES, "ngrams.bigrams", lambda array: array[:0]),
        (RANKER, "ranker.1.weight", lambda array: array[:, 1:]),
        (RANKER, "screen.0.bias", lambda array: array * np.nan),
        (VOCABULARY, "thresholds", lambda array: array[:1]),
    ],
)
def test_arrays_that_do_not_fit_are_named(bundle_copy, file, name, spoil):
    rewrite(bundle_copy, file, lambda arrays: arrays | {name: spoil(arrays[name])})
    with pytest.raises(BundleError, match=f"is damaged: .*{name}"):
        Corrector(bundles=[bundle_copy]).correct("teh")


def test_a_newer_bundle_asks_for_an_upgrade(bundle_copy):
    edit_manifest(bundle_copy, format_version=FORMAT_VERSION + 1, thresholds=None)
    with pytest.raises(BundleError, match="newer"):
        Corrector(bundles=[bundle_copy])


def test_a_loaded_bundle_works_on_when_its_folder_has_gone(tmp_path):
    folder = shutil.copytree(BUILT_IN / "zh", tmp_path / "bundle")
    corrector = Corrector(bundles=[folder], threads=2)
    expected = corrector.correct(TEXTS[1])
    shutil.rmtree(folder, ignore_errors=True)
    assert corrector.correct_batch(TEXTS[1:] * 20) == [expected] * 20


def test_a_relative_folder_is_found_after_a_change_of_directory(bundle_copy, monkeypatch):
    monkeypatch.chdir(bundle_copy.parent)
    corrector = Corrector(bundles=[bundle_copy.name])
    monkeypatch.chdir(bundle_copy)
    assert corrector.correct("I beleive it.").text == "I believe it."
