"""A trained model as one safetensors file: half-precision weights, dimensions and vocabulary."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Any, TypeVar

from safetensors import SafetensorError, safe_open
from safetensors.torch import load_file, save
from torch import Tensor

from ondevice.files import write_bytes
from ondevice.models.character_graph import GraphConfig
from ondevice.models.extractors import Bert, BertConfig, Student, StudentConfig
from ondevice.models.hat import Hat, HatConfig
from ondevice.models.spellgcn import SpellGcn

FORMAT_VERSION = 2  # which adds HAT's `narrow_word_width`
HAT, TEACHER, STUDENT = "hat", "spellgcn-teacher", "spellgcn-student"

Model = TypeVar("Model", Hat, SpellGcn)


def save_checkpoint(model: Hat | SpellGcn, path: Path) -> None:
    about: dict[str, Any] = {"format_version": FORMAT_VERSION}
    if isinstance(model, Hat):
        about |= {"model": HAT, "config": asdict(model.config), "words": model.words}
    else:
        about |= {
            "model": TEACHER if isinstance(model.extractor, Bert) else STUDENT,
            "config": asdict(model.extractor.config),
            "graph": asdict(model.graph.config),
            "characters": "".join(model.characters),
        }
    weights = {
        name: (value.half() if value.is_floating_point() else value).cpu().contiguous()
        for name, value in model.state_dict().items()
    }
    write_bytes(path, save(weights, {"ondevice": json.dumps(about)}))


def checkpoint_kind(path: Path) -> str:
    """HAT, TEACHER or STUDENT"""
    return str(_about(path)["model"])


def load_checkpoint(path: Path, expected: type[Model]) -> Model:
    about = _about(path)
    if (about["model"] == HAT) != (expected is Hat):
        raise ValueError(f"the checkpoint {path} holds a {about['model']}, which doesn't fit here")
    try:
        weights = load_file(path)
        model = _build(about, weights)
        model.load_state_dict(weights)
    except (SafetensorError, ValueError, KeyError, TypeError, RuntimeError) as error:
        raise ValueError(f"the checkpoint {path} is damaged: {error!r:.200}") from error
    assert isinstance(model, expected)
    return model.eval()


def _about(path: Path) -> dict[str, Any]:
    if not path.is_file():
        raise FileNotFoundError(f"the checkpoint {path} does not exist")
    try:
        with safe_open(path, "pt") as file:
            about = dict(json.loads(file.metadata()["ondevice"]))
        if about["format_version"] <= FORMAT_VERSION and about["model"] in (HAT, TEACHER, STUDENT):
            return about
    except (SafetensorError, ValueError, KeyError, TypeError) as error:
        raise ValueError(f"the checkpoint {path} is damaged, or is none of ours") from error
    raise ValueError(f"the checkpoint {path} is from a newer release: upgrade ondevice-correct")


def _build(about: dict[str, Any], weights: dict[str, Tensor]) -> Hat | SpellGcn:
    config = about["config"]
    if about["model"] == HAT:
        config["encoder_layers"] = tuple(config["encoder_layers"])
        return Hat(HatConfig(**config), about["words"])
    characters, sounds = about["characters"], weights["gates.sounds"]
    extractor = (
        Bert(BertConfig(**config), characters)
        if about["model"] == TEACHER
        else Student(StudentConfig(**config), len(sounds))
    )
    graph = GraphConfig(**about["graph"])
    return SpellGcn(extractor, graph, characters, sounds, weights["graph.edges"])
