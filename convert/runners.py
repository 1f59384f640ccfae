"""The engine with a checkpoint or an exported bundle as its network."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from convert.sources import Source
from convert.targets import Target
from ondevice.engine import apply
from ondevice.engine.bundle import RANKER, TABLES, Bundle, by_source
from ondevice.engine.chinese.pipeline import Chinese
from ondevice.engine.english.network import Floats
from ondevice.engine.english.pipeline import English
from ondevice.engine.pipeline import Options, Pipeline
from ondevice.engine.tables import map_arrays
from ondevice.export.hat import examples
from ondevice.models.hat import Hat
from ondevice.models.spellgcn import SpellGcn
from ondevice.models.torch_network import TorchNetwork


@dataclass(frozen=True)
class Runner:
    pipeline: Pipeline
    replayed: bool = False  # so its speed means nothing

    @classmethod
    def of_checkpoint(cls, source: Source) -> "Runner":
        model = source.model
        network = TorchNetwork(model) if isinstance(model, Hat) else _TorchSpellGcn(model)
        return cls(_with_network(source, network))

    @classmethod
    def of_bundle(cls, source: Source, target: Target, folder: Path) -> "Runner":
        if target.format != "coreml":
            return cls(Bundle.open(folder).load(threads=1).usual)
        from convert import coreml_networks  # the other formats need no coremltools

        english = isinstance(source.model, Hat)
        network = (coreml_networks.CoreMlHat if english else coreml_networks.CoreMlSpellGcn)(folder)
        return cls(_with_network(source, network), not coreml_networks.CAN_PREDICT)

    def correct(self, texts: Sequence[str]) -> list[str]:
        edits = self.pipeline.edits(texts, Options(), None)
        return [result.text for result in map(apply.result, texts, edits)]

    def logits(self, text: str) -> Floats:
        """All that the network says of a text, in one row."""
        language, parts = self.pipeline.language, list[Floats]()
        if isinstance(language, English):
            network = language.network
            for source, rows in examples(network.inputs, [text]):
                parts += network.decode(rows, network.encode(source))
        else:
            assert isinstance(language, Chinese)
            for sentence in language.source.alphabet.sentences(text):
                parts.append(language.network.log_probs(np.array(sentence.numbers)))
        return np.concatenate([np.zeros(0, np.float32), *(part.ravel() for part in parts)])


class _TorchSpellGcn:
    """Not `Folded`, so that folding is checked too."""

    @torch.no_grad()
    def __init__(self, model: SpellGcn) -> None:
        self._model, self._classifier = model, model.classifier()

    @torch.no_grad()
    def log_probs(self, tokens: NDArray[np.intp]) -> Floats:
        typed = torch.as_tensor(tokens)[None]
        logits = self._model.logits(self._model.vectors(typed), typed, self._classifier)
        return logits.log_softmax(-1)[0].numpy()


def _with_network(source: Source, network: Any) -> Pipeline:
    pipeline = source.base.load(threads=1).usual
    if isinstance(pipeline.language, English):
        return replace(pipeline, language=replace(pipeline.language, network=network))
    return Pipeline(
        Chinese(map_arrays(source.base.folder / TABLES), network),
        by_source(map_arrays(source.rankers.folder / RANKER)),
        source.rankers.thresholds,
    )
