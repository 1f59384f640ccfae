"""SpellGCN's two extractors: BERT with low-rank adapters, and the small student.

BERT is frozen, and its adapters have rank 16. The student has 4 layers of width 256. It knows word
order from depthwise convolutions and from attention that fades with distance, and its first
embeddings are the principal components of BERT's. Both add syllable embeddings to their input.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from ondevice.core.chinese import MARKS, PAD
from ondevice.models.layers import MASKED, Layer

SYLLABLES = 512  # Mandarin has about 410


@dataclass(frozen=True)
class StudentConfig:
    width: int = 256
    heads: int = 4
    inner: int = 768
    layers: int = 4
    dropout: float = 0.0
    norm_first: bool = True


class Student(nn.Module):
    """A transformer that knows order from convolutions and from attention fading with distance.

    Learnt positions would have to find out what a neighbour is, which takes a CPU hours.
    """

    slopes: Tensor

    def __init__(self, config: StudentConfig, tokens: int) -> None:
        super().__init__()
        self.config, width = config, config.width
        self.logit_scale = 2 * width**-0.5
        self.tokens = nn.Embedding(tokens, width)
        self.syllables = nn.Embedding(SYLLABLES, width, _weight=torch.zeros(SYLLABLES, width))
        self.convolutions = nn.ModuleList(
            nn.Conv2d(width, width, (1, 5), padding=(0, 2), groups=width)
            for _ in range(config.layers)
        )
        self.layers = nn.ModuleList(Layer(config, encoders=0) for _ in range(config.layers))
        self.norm = nn.LayerNorm(width)
        slopes = torch.logspace(0, -5, config.heads, base=2)[:, None, None]
        self.register_buffer("slopes", slopes, persistent=False)

    def embeddings(self) -> Tensor:
        return self.tokens.weight

    def first_bias(self) -> Tensor:
        return torch.zeros(self.tokens.num_embeddings)

    def forward(self, tokens: Tensor, syllables: Tensor) -> Tensor:
        steps, padding = torch.arange(tokens.shape[1], device=tokens.device), tokens == PAD
        mask = MASKED * padding[:, None, None] - self.slopes * (steps[:, None] - steps).abs()
        x, present = self.tokens(tokens) + self.syllables(syllables), ~padding[..., None]
        for convolution, layer in zip(self.convolutions, self.layers, strict=True):
            # In two dimensions and with channels last, a CPU has a fast kernel for it.
            mixed = convolution((x * present)[:, None].permute(0, 3, 1, 2))
            x = layer(x + mixed.permute(0, 2, 3, 1).flatten(1, 2), mask)
        result: Tensor = self.norm(x)
        return result


@dataclass(frozen=True)
class BertConfig:
    name: str = "google-bert/bert-base-chinese"
    rank: int = 16


class Bert(nn.Module):
    """A public BERT with its output transform. Only what is added to it is trained and saved."""

    logit_scale = 1.0
    rows: Tensor
    separator: Tensor

    def __init__(self, config: BertConfig, characters: Sequence[str]) -> None:
        super().__init__()
        self.config = config
        numbers = bert_vocabulary(config.name)
        whole = _from_hub(
            "BertForMaskedLM",
            config.name,
            hidden_dropout_prob=0.0,
            attention_probs_dropout_prob=0.0,
            attn_implementation="eager",  # on a CPU, and for sentences, the fused one is slower
        )
        rows = [numbers.get(token, numbers["[UNK]"]) for token in (*MARKS, *characters)]
        table = whole.bert.embeddings.word_embeddings.weight.detach()
        self._bias = whole.cls.predictions.bias.detach()[rows]
        self.register_buffer("rows", table[rows], persistent=False)
        self.register_buffer("separator", table[numbers["[SEP]"]], persistent=False)
        self.bert, self.transform = whole.bert, whole.cls.predictions.transform
        for module in list(self.modules()):
            for name, weight in list(module.named_parameters(recurse=False)):
                delattr(module, name)
                module.register_buffer(name, weight.detach(), persistent=False)
            for name, child in module.named_children():
                if isinstance(child, nn.Linear):
                    setattr(module, name, _Adapted(child, config.rank))
        width = table.shape[1]
        self.syllables = nn.Embedding(SYLLABLES, width, _weight=torch.zeros(SYLLABLES, width))
        self._spread = float(table.std())  # the optimiser takes embeddings to have unit scale

    def embeddings(self) -> Tensor:
        return self.rows

    def first_bias(self) -> Tensor:
        return torch.as_tensor(self._bias).clone()

    @torch.no_grad()
    def merge_adapters(self) -> None:
        """The same results at the speed of a plain BERT, which can't be trained or saved."""
        for module in list(self.modules()):
            for name, child in module.named_children():
                if isinstance(child, _Adapted):
                    child.frozen.weight = child.frozen.weight + child.up.weight @ child.down.weight
                    setattr(module, name, child.frozen)

    def forward(self, tokens: Tensor, syllables: Tensor) -> Tensor:
        x = self.rows[tokens] + self._spread * self.syllables(syllables)
        x = torch.cat([x, self.separator.expand(len(x), 1, -1)], dim=1)
        # Core ML can't convert the mask that transformers would build.
        mask = F.pad((tokens == PAD) * MASKED, (0, 1))[:, None, None]
        hidden = self.bert(inputs_embeds=x, attention_mask=mask).last_hidden_state
        result: Tensor = self.transform(hidden[:, :-1])
        return result


def bert_vocabulary(name: str) -> dict[str, int]:
    return dict(_from_hub("BertTokenizer", name).get_vocab())


class _Adapted(nn.Module):
    """A frozen linear layer with a low-rank correction (Hu et al., 2021)."""

    def __init__(self, frozen: nn.Linear, rank: int) -> None:
        super().__init__()
        self.frozen = frozen
        self.down = nn.Linear(frozen.in_features, rank, bias=False)
        self.up = nn.Linear(rank, frozen.out_features, bias=False)
        nn.init.zeros_(self.up.weight)

    def forward(self, x: Tensor) -> Tensor:
        result: Tensor = self.frozen(x) + self.up(self.down(x))
        return result


def _from_hub(kind: str, name: str, **settings: float | str) -> Any:
    import transformers  # takes seconds, and the student needs none of it

    transformers.logging.set_verbosity_error()  # type: ignore[no-untyped-call]
    transformers.logging.disable_progress_bar()  # type: ignore[no-untyped-call]
    return getattr(transformers, kind).from_pretrained(name, use_safetensors=True, **settings)
