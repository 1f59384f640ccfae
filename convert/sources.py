"""A checkpoint, and the bundle whose tables and rankers go with it.

A checkpoint takes those of the `bundle/` beside it, if that was made from it, and otherwise the
built-in ones. A Chinese checkpoint can also keep just a bundle's `manifest.json` and
`ranker.safetensors`, in a folder of its own name beside it.
"""

import json
from dataclasses import dataclass
from pathlib import Path

from ondevice import bundle
from ondevice.core import MANIFEST, RANKER, TABLES, Bundle
from ondevice.core.chinese import Alphabet
from ondevice.models.checkpoint import HAT, checkpoint_kind, load_checkpoint
from ondevice.models.hat import Hat
from ondevice.models.spellgcn import SpellGcn


@dataclass(frozen=True)
class Source:
    name: str
    checkpoint: Path
    model: Hat | SpellGcn
    base: Bundle
    rankers: Bundle  # gives the rankers and thresholds, in place of the base's

    @classmethod
    def open(cls, checkpoint: Path) -> "Source":
        if checkpoint.is_dir():
            raise ValueError(f"{checkpoint} is a folder: name a checkpoint's .safetensors file")
        english = checkpoint_kind(checkpoint) == HAT
        model = (
            load_checkpoint(checkpoint, Hat) if english else load_checkpoint(checkpoint, SpellGcn)
        )
        if not all(weight.isfinite().all() for weight in model.parameters()):
            raise ValueError(f"the checkpoint {checkpoint} is damaged: a weight is not finite")
        beside, checksum = checkpoint.with_name("bundle"), bundle.checksum(checkpoint)
        own = (beside / MANIFEST).is_file() and _origin(Bundle.open(beside)) == checksum
        base = Bundle.open(beside if own else bundle.BUILT_IN / ("en" if english else "zh"))
        for name in bundle.FITTED:
            base.verify_file(name)
        if isinstance(model, SpellGcn) and model.characters != alphabet(base).characters:
            raise ValueError(
                f"the checkpoint {checkpoint} has other characters than the tables of "
                f"{base.folder}: keep it beside the bundle/ of its run"
            )
        rankers = base if english else _own_rankers(checkpoint, base)
        return cls(_name(checkpoint), checkpoint, model, base, rankers)

    @property
    def fitted(self) -> bool:
        """Whether the rankers were made with this checkpoint."""
        return _origin(self.rankers) == bundle.checksum(self.checkpoint)


def _own_rankers(checkpoint: Path, base: Bundle) -> Bundle:
    """A large bundle may keep its manifest and rankers in a folder of its checkpoint's name."""
    folder = checkpoint.with_suffix("")
    if not (folder / MANIFEST).is_file():
        return base
    own = Bundle.open(folder)
    tables = own.checksums[TABLES] == base.checksums[TABLES]
    if not tables or _origin(own) != bundle.checksum(checkpoint):
        return base
    own.verify_file(RANKER)
    return own


def alphabet(base: Bundle) -> Alphabet:
    return Alphabet(base.folder / TABLES)


def _origin(base: Bundle) -> object:
    return json.loads((base.folder / MANIFEST).read_bytes()).get("checkpoint")


def _name(checkpoint: Path) -> str:
    """Every run's checkpoint has the same name, so it goes by its folder's."""
    folder = checkpoint.resolve().parent.name
    return folder if checkpoint.stem == "checkpoint" and folder else checkpoint.stem
