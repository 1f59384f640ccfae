"""The folder that exports are kept in, and its report.

report.json has a `format_version` and, for each of its `artefacts`:

- `folder`, `language`, `format`, `precision`, and the SHA-256 of the source `checkpoint`
- `bundle_bytes` and `network_bytes`: the size with the tables and rankers, and without
- `check`, which is `run`, or `replayed` for Core ML away from a Mac, and on how many `sentences`
- `largest_error`, `mean_error`, `equal_corrections` and `tolerance`, as parity.py has them
- `latency_ms`: the network's median time for a sentence on one thread, or null if replayed
- `rankers_fitted`: whether the bundle that gave the tables and rankers names this checkpoint
"""

import json
import os
import shutil
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from ondevice.bundle import NOTICE
from ondevice.core import MANIFEST
from ondevice.export.manifest import file_names
from ondevice.files import new_folder, write_bytes

REPORT = "report.json"
REPORT_VERSION = 1

Entry = dict[str, Any]  # the report of one artefact


def read_report(out: Path) -> list[Entry]:
    """Less the artefacts that were deleted since."""
    if not (out / REPORT).exists():
        return []
    try:
        report = json.loads((out / REPORT).read_bytes())
        if report["format_version"] <= REPORT_VERSION:
            return [entry for entry in report["artefacts"] if (out / entry["folder"]).is_dir()]
    except (ValueError, KeyError, TypeError) as error:
        raise ValueError(f"{out / REPORT} is no report of an export: move it away") from error
    raise ValueError(f"{out / REPORT} is from a newer release: upgrade, or name another --out")


def require_ours(out: Path) -> None:
    """The folder can be written, and holds nothing but what earlier exports left."""
    nearest = next(path for path in (out, *out.absolute().parents) if path.exists())
    if not nearest.is_dir() or not os.access(nearest, os.W_OK):
        raise ValueError(f"{nearest} is no folder that you can write to: name another --out")
    ours = {REPORT}
    for entry in read_report(out):
        ours |= {f"{entry['folder']}/{name}" for name in _listed(out / entry["folder"])}
    # Only as far as the first, since the folder may be a whole home.
    if other := next((name for name in file_names(out) if name not in ours), None):
        raise ValueError(
            f"{out} holds {other}, which no export made: move it away, or name another --out"
        )


def replace_folders(origins: Mapping[Path, Path]) -> None:
    """Each key becomes a copy of its value. None is touched until all the copies are complete."""
    with ExitStack() as stack:
        for place, origin in origins.items():
            shutil.copytree(origin, stack.enter_context(new_folder(place)), dirs_exist_ok=True)


def write_report(out: Path, entries: Sequence[Entry]) -> None:
    """Artefacts that were not made anew keep their entries."""
    merged = {entry["folder"]: entry for entry in (*read_report(out), *entries)}
    report = {"format_version": REPORT_VERSION, "artefacts": list(merged.values())}
    write_bytes(out / REPORT, json.dumps(report, indent=2).encode() + b"\n")


def _listed(folder: Path) -> list[str]:
    try:
        return [MANIFEST, NOTICE, *json.loads((folder / MANIFEST).read_bytes())["files"]]
    except (OSError, ValueError, KeyError, TypeError):
        return []  # so whatever it holds may be someone else's
