"""How long a batch takes, from strings to strings, for each model on each back end of this machine.

It prints a table, and writes latency.json and latency.png. The runtime install is enough for the
ONNX Runtime back ends; the plot needs matplotlib.
"""

import argparse
import json
import math
import os
import platform
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from importlib import metadata
from operator import eq
from pathlib import Path
from typing import Any

from harness.systems import BACKENDS, Job

from ondevice.files import new_file, write_bytes

FORMAT_VERSION = 1
SIZES = (1, 8, 32, 128)
# What each model's speed is held against.
BASELINES = {"hat": ("hat", "torch-plain")} | dict.fromkeys(
    ("spellgcn", "corrector-zh"), ("teacher", "torch-cpu")
)

METHOD = """\
Each model and back end is timed in a new process, and the engine's caches of
words are emptied before every run. A back end that the machine lacks is listed
as not run. A batch of N is the first N lines of a file in inputs/. Every
English phrase there holds an error, so it costs far more for each word than
real text does. The Chinese sentences have 30 characters each.

models:
  hat                greedy decoding of every phrase to its end; with
                     --threads, batches of like length run side by side
  spellgcn, teacher  every character becomes its likeliest, with the graph
                     folded and the teacher's adapters merged; only torch
                     runs the sentences as one batch
  corrector-en, -zh  Corrector.correct_batch

back ends:
  onnx-cpu     the bundle's int8 graphs, as the engine runs them
  onnx-xnnpack, onnx-cuda, onnx-coreml
               the same on another provider, which leaves the nodes that it
               lacks to the CPU; one that takes none is listed as not run
  torch-plain  the baseline: it encodes once, and then reads the whole output
               again for each new character
  torch-cpu    the checkpoint in fp32, with the engine's decoding
  torch-cuda   the GPU path: fp16, fused attention and replayed CUDA graphs,
               with the batch padded to a power of two and lengths to a
               multiple of 16
  torch-fixed  the GPU path's logic, on a CPU in fp32
  coreml       the fp16 packages of convert/export.py, on macOS

latency.json has format_version (1), hardware, versions, threads, checkpoint,
results and not_run.

- A result has model, backend, precision, load_ms, batches and peak_mb, which
  is the growth of peak resident memory after the libraries are imported.
  torch-cuda adds gpu_mb. ONNX Runtime's back ends add nodes, with taken and
  total. Where it is too old to tell, that is null, and only the CPU is run.
- A batch has size, runs, median_ms, p95_ms and passes, which sums the
  decoder's passes over several small batches. It has speed_up if the baseline
  or the teacher was run. For HAT, same_text counts the phrases that come out
  as the baseline writes them, or else as torch-cpu does.
- An item of not_run has model, backend and reason.
"""

Record = dict[str, Any]


def hardware() -> Record:
    processor = platform.processor() or platform.machine()
    with suppress(OSError):
        about = Path("/proc/cpuinfo").read_text()
        if names := re.findall(r"^(?:model name|Model|Hardware)\s*: (.+)", about, re.MULTILINE):
            processor = names[-1]
    if platform.system() == "Darwin":
        processor = _first_line("sysctl", "-n", "machdep.cpu.brand_string") or processor
    return {
        "processor": processor,
        "cores": os.cpu_count(),
        "system": f"{platform.system()} {platform.machine()}",
        "gpu": _first_line("nvidia-smi", "--query-gpu=name", "--format=csv,noheader"),
    }


def _first_line(*command: str) -> str | None:
    if not shutil.which(command[0]):
        return None
    done = subprocess.run(command, capture_output=True, text=True)
    return None if done.returncode else done.stdout.partition("\n")[0]


def versions() -> dict[str, str]:
    found = {"python": platform.python_version()}
    for name in ("onnxruntime", "onnxruntime-gpu", "numpy", "torch", "coremltools"):
        with suppress(metadata.PackageNotFoundError):
            found[name] = metadata.version(name)
    return found


def measure(job: Job, sizes: Sequence[int], seconds: float) -> Record:
    """In a new process, so that its memory is its own, and a crash ends no other."""
    threads = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"), str(job.threads))
    # It imports as this script does: from this folder first, and not from the current one.
    folders = filter(None, [str(Path(__file__).resolve().parent), os.environ.get("PYTHONPATH")])
    done = subprocess.run(
        [sys.executable, "-P", "-m", "harness.timing", json.dumps([job, sizes, seconds])],
        capture_output=True,
        text=True,
        env=os.environ | threads | {"PYTHONPATH": os.pathsep.join(folders)},
    )
    if done.returncode:
        print(done.stderr, file=sys.stderr)  # the last line of a CUDA error is mere advice
        cause = done.stderr.strip().rpartition("\n")[2] or f"status {done.returncode}"
        return {"model": job.model, "backend": job.backend, "reason": f"it failed: {cause}"}
    return dict(json.loads(done.stdout.splitlines()[-1]))


def compare(results: list[Record]) -> None:
    """Replace each batch's outputs by how it stands to the baseline's, if that was run."""
    batches = {(r["model"], r["backend"], b["size"]): b for r in results for b in r["batches"]}
    for (model, _, size), batch in batches.items():
        if baseline := batches.get((*BASELINES.get(model, ("", "")), size)):
            batch["speed_up"] = round(baseline["median_ms"] / batch["median_ms"], 1)
        right = baseline or batches.get((model, "torch-cpu", size))
        if model == "hat" and right:
            batch["same_text"] = sum(map(eq, batch["outputs"], right["outputs"]))
    for batch in batches.values():
        del batch["outputs"]


def table(report: Record) -> Iterator[str]:
    yield ", ".join(f"{name}: {value}" for name, value in report["hardware"].items() if value)
    yield f"threads: {report['threads']}\n"
    columns = ["model", "backend", "precision", "nodes", "load_ms", "peak_mb", "size", "runs"]
    columns += ["median_ms", "p95_ms", "passes", "speed_up", "same_text"]
    records = [result | batch for result in report["results"] for batch in result["batches"]]
    for record in records:
        if record.get("nodes"):
            record["nodes"] = "{taken}/{total}".format(**record["nodes"])
    rows = [[name.replace("_", " ") for name in columns]]
    rows += [["-" if r.get(name) is None else str(r[name]) for name in columns] for r in records]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        yield "  ".join(map(str.rjust, row, widths))
    for absent in report["not_run"]:
        yield "not run: {model} on {backend}: {reason}".format(**absent)


def plot(report: Record, path: Path) -> None:
    from matplotlib.figure import Figure

    models = list(dict.fromkeys(result["model"] for result in report["results"]))
    figure = Figure((1 + 3.4 * len(models), 4), layout="constrained")
    panels = figure.subplots(1, len(models), sharey=True, squeeze=False)[0]
    for result in report["results"]:
        panel = panels[models.index(result["model"])]
        sizes, medians, highs = (
            [batch[name] for batch in result["batches"]] for name in ("size", "median_ms", "p95_ms")
        )
        colour = f"C{BACKENDS['hat'].index(result['backend'])}"
        label = "{backend}, {precision}".format(**result)
        panel.loglog(sizes, medians, "o-", color=colour, label=label)
        panel.fill_between(sizes, medians, highs, color=colour, alpha=0.2)
        panel.set(title=result["model"], xlabel="batch size")
        panel.set_xticks(sizes, list(map(str, sizes)))
        panel.set_xticks([], minor=True)
        panel.legend()
    panels[0].set_ylabel("ms: median, shaded to the 95th percentile")
    figure.suptitle(f"{report['hardware']['processor']}, threads: {report['threads']}")
    with new_file(path) as file:
        figure.savefig(file, format="png")


def new_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        description=__doc__, epilog=METHOD, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    usual = [model for model in BACKENDS if model != "teacher"]
    about = "default: all but the teacher, which downloads BERT"
    parser.add_argument("--models", nargs="+", choices=BACKENDS, default=usual, help=about)
    parser.add_argument("--backends", nargs="+", choices=BACKENDS["hat"], default=BACKENDS["hat"])
    parser.add_argument("--sizes", nargs="+", type=int, choices=SIZES, default=SIZES)
    parser.add_argument("--threads", type=int, default=1, metavar="N", help="default: 1")
    parser.add_argument("--seconds", type=float, default=1, help="for each size (default: 1)")
    parser.add_argument("--checkpoint", type=Path, help="a HAT to time in place of the shipped one")
    parser.add_argument("--out", type=Path, default=Path("runs/latency"), metavar="DIR")
    return parser


def main(arguments: Sequence[str] | None = None) -> None:
    parser = new_parser()
    options = parser.parse_args(arguments)
    if options.threads < 1 or not 0 <= options.seconds < math.inf:
        parser.error("--threads must be at least 1, and --seconds at least 0")
    if options.checkpoint and not options.checkpoint.is_file():
        parser.error(f"the checkpoint {options.checkpoint} does not exist")
    try:
        options.out.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        parser.error(f"--out must be a folder that can be written: {error}")

    checkpoint, sizes = options.checkpoint and str(options.checkpoint), sorted(set(options.sizes))
    records = [
        measure(Job(model, backend, options.threads, checkpoint), sizes, options.seconds)
        for model in dict.fromkeys(options.models)
        for backend in BACKENDS[model]
        if backend in options.backends
    ]
    results = [record for record in records if "reason" not in record]
    compare(results)
    report = {
        "format_version": FORMAT_VERSION,
        "hardware": hardware(),
        "versions": versions(),
        "threads": options.threads,
        "checkpoint": checkpoint,
        "results": results,
        "not_run": [record for record in records if "reason" in record],
    }
    print(*table(report), sep="\n")
    write_bytes(options.out / "latency.json", f"{json.dumps(report, indent=2)}\n".encode())
    if not results:
        sys.exit("nothing was run")
    try:
        plot(report, options.out / "latency.png")
    except ModuleNotFoundError:
        (options.out / "latency.png").unlink(missing_ok=True)  # it would be of another run
        print("no plot: matplotlib is not installed")
    print(f"wrote {options.out}")


if __name__ == "__main__":
    main()
