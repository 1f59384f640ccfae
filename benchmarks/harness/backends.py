"""Load a model on one of latency.py's back ends.

torch is not imported up front, so that the runtime install is enough for ONNX Runtime's back ends.
"""

import platform
import sys
from collections import Counter
from collections.abc import Callable
from importlib import import_module

from harness.systems import (
    CHECKPOINTS,
    PROVIDERS,
    ROOT,
    Absent,
    Job,
    System,
    hat_system,
    spellgcn_system,
)
from ondevice import Corrector
from ondevice.bundle import BUILT_IN
from ondevice.core import chinese, hat
from ondevice.records import SpellGcnNetwork


def prepare(job: Job) -> Callable[[Job], System]:
    """Import a back end's libraries, whose cost is not the model's, and give its loader."""
    if job.checkpoint and job.model == "hat" and not job.backend.startswith("torch"):
        raise Absent("--checkpoint is run by torch alone")
    if job.backend in PROVIDERS:
        if PROVIDERS[job.backend] not in import_module("onnxruntime").get_available_providers():
            raise Absent(f"this ONNX Runtime has no {PROVIDERS[job.backend]}")
        return _corrector if job.model.startswith("corrector") else _onnx
    if job.backend == "coreml":
        if platform.system() != "Darwin":
            raise Absent("Core ML runs on macOS alone")
        sys.path.insert(0, str(ROOT))  # convert/ is in a clone alone
        import_module("convert.coreml_networks")
        return _coreml
    from harness import torch_backends

    return torch_backends.prepare(job)


def count_nodes(job: Job) -> dict[str, int] | None:
    """How many of the graphs' nodes the provider takes. The rest fall to the CPU, unannounced."""
    runtime, provider = import_module("onnxruntime"), PROVIDERS[job.backend]
    if not hasattr(runtime.InferenceSession, "get_provider_graph_assignment_info"):
        if job.backend == "onnx-cpu":
            return None
        raise Absent(f"this ONNX Runtime is too old to tell which nodes {provider} takes")
    options = runtime.SessionOptions()
    options.intra_op_num_threads = 1
    options.add_session_config_entry("session.record_ep_graph_assignment_info", "1")
    nodes = Counter[str]()
    for graph in (BUILT_IN / job.language).glob("*.onnx"):
        session = runtime.InferenceSession(graph, options, [provider])
        for part in session.get_provider_graph_assignment_info():
            nodes[part.ep_name] += len(part.get_nodes())
    if not nodes[provider]:
        raise Absent(f"{provider} took none of the {nodes.total()} nodes")
    return {"taken": nodes[provider], "total": nodes.total()}


def _one_by_one(precision: str, network: SpellGcnNetwork) -> System:
    return spellgcn_system(
        precision, lambda rows: [network.log_probs(row).argmax(-1).tolist() for row in rows]
    )


def _onnx(job: Job) -> System:
    folder, provider = BUILT_IN / job.language, job.backend.removeprefix("onnx-")
    if job.model == "hat":
        return hat_system("int8", hat.OnnxNetwork(folder, provider=provider), job.threads)
    return _one_by_one("int8", chinese.OnnxNetwork(folder, provider=provider))


def _coreml(job: Job) -> System:
    from convert.coreml_networks import CoreMlHat, CoreMlSpellGcn

    folder = ROOT / "exported" / CHECKPOINTS[job.model] / "coreml-fp16"
    if not folder.is_dir():
        raise Absent(f"there is no {folder.relative_to(ROOT)}: run convert/export.py")
    if job.model == "hat":
        return hat_system("fp16", CoreMlHat(folder))
    return _one_by_one("fp16", CoreMlSpellGcn(folder))


def _corrector(job: Job) -> System:
    corrector = Corrector([job.language], threads=job.threads)
    corrector.correct("a 的")  # loads the language
    return System("int8", lambda texts: [r.text for r in corrector.correct_batch(texts)])
