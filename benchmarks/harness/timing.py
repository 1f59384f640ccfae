"""Time one model on one back end. latency.py runs this in a new process for each, through JSON."""

import json
import re
import sys
import time
from pathlib import Path
from typing import Any

import numpy as np

from harness.backends import count_nodes, prepare
from harness.systems import PROVIDERS, Absent, Job, System
from ondevice.core import clear_caches
from ondevice.files import read_lines

INPUTS = Path(__file__).parent.with_name("inputs")
LEAST_RUNS = 5


def peak_megabytes() -> float | None:
    if sys.platform == "win32":
        return None
    if sys.platform == "darwin":
        import resource

        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
    # Here getrusage would report the parent's peak, if that was higher.
    found = re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())
    return int(found[1]) * 1024 / 1e6 if found else None


def time_batch(system: System, texts: list[str], seconds: float) -> dict[str, Any]:
    count, times = system.passes or int, list[float]()
    before = count()
    outputs = system.run(texts)  # also the warm-up
    passes = count() - before
    while len(times) < LEAST_RUNS or sum(times) < seconds:
        clear_caches()
        start = time.perf_counter()
        system.run(texts)
        times.append(time.perf_counter() - start)
    median, high = (1000 * np.percentile(times, [50, 95])).round(2).tolist()
    return {
        "size": len(texts),
        "runs": len(times),
        "median_ms": median,
        "p95_ms": high,
        "passes": passes if system.passes else None,
        "outputs": outputs,
    }


def measure(job: Job, sizes: list[int], seconds: float) -> dict[str, Any]:
    names = {"model": job.model, "backend": job.backend}
    texts = read_lines(INPUTS / f"{job.language}.txt")
    try:
        load = prepare(job)
        memory, start = peak_megabytes(), time.perf_counter()
        system = load(job)
        load_ms = round(1000 * (time.perf_counter() - start), 1)
    except ModuleNotFoundError as error:
        return names | {"reason": f"{error.name} is not installed"}
    except (Absent, OSError, RuntimeError, ValueError) as error:
        return names | {"reason": str(error)}
    batches = [time_batch(system, texts[:size], seconds) for size in sizes]
    peak = peak_megabytes()
    result: dict[str, Any] = {
        **names,
        "precision": system.precision,
        "load_ms": load_ms,
        "peak_mb": round(peak - memory, 1) if peak and memory else None,
        "batches": batches,
    }
    if job.backend in PROVIDERS:
        try:
            result["nodes"] = count_nodes(job)  # last, since its sessions would raise the peak
        except Absent as error:
            return names | {"reason": str(error)}
    if job.backend == "torch-cuda":
        import torch

        result["gpu_mb"] = round(torch.cuda.max_memory_allocated() / 1e6, 1)
    return result


if __name__ == "__main__":
    job, sizes, seconds = json.loads(sys.argv[1])
    print(json.dumps(measure(Job(*job), sizes, seconds)))
