"""The Hierarchical Attention Transformer of Niranjan, Shaik and Verma (2020), section 4."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, cast

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from ondevice.arrays import FINISHED, FIRST, OFFSET, PREFIX, SEES, TOKEN, WORD
from ondevice.core.hat import ALPHABET, ENDINGS, MAX_OFFSET, PAD, HatInputs
from ondevice.models.layers import MASKED, Layer
from ondevice.models.word_context import WordContext

MAX_WORDS = 24  # in one window; later words share the last position


@dataclass(frozen=True)
class HatConfig:
    width: int
    heads: int
    inner: int
    encoder_layers: tuple[int, ...]  # for the encoders of 1-grams, 2-grams and so on
    decoder_layers: int
    dropout: float
    buckets: int
    # The paper has neither of the rest. Both let a small model learn in hours on a CPU.
    norm_first: bool = False
    word_width: int = 0  # above 0: word vectors, positions by word, and a verdict on each word
    word_hidden: int = 0
    word_blocks: int = 0
    # Above 0: hashed rows are only so wide, so that there is room for many.
    gram_width: int = 0
    prefix_width: int = 0
    # Above 0: the word context runs apart, in the first pass, and the encoders and the decoder read
    # only vectors of this width, which start from the main directions of its own.
    narrow_word_width: int = 0

    def with_encoders(self, count: int) -> "HatConfig":
        layers = self.encoder_layers + self.encoder_layers[-1:] * count
        return replace(self, encoder_layers=layers[:count])


PRESETS = {
    "paper": HatConfig(256, 8, 512, (4, 4, 4), 4, dropout=0.3, buckets=32768),
    "mobile": HatConfig(
        96,
        3,
        192,
        (1, 1, 1),
        1,
        dropout=0.0,
        buckets=16384,
        norm_first=True,
        word_width=96,
        word_hidden=384,
        word_blocks=2,
        gram_width=16,
        prefix_width=32,
        narrow_word_width=16,
    ),
}


def sinusoids(positions: Tensor, width: int, longest_period: float = 10000.0) -> Tensor:
    rates = longest_period ** -(torch.arange(0, width, 2, device=positions.device) / width)
    angles = positions[..., None] * rates
    return torch.cat([angles.sin(), angles.cos()], dim=-1)


class NarrowEmbedding(nn.Module):
    """Short rows, and one matrix that widens them."""

    def __init__(self, rows: int, narrow: int, width: int, spread: float) -> None:
        super().__init__()
        self.rows = nn.Embedding(rows, narrow)
        self.widen = nn.Linear(narrow, width, bias=False)
        nn.init.normal_(self.widen.weight, std=spread / narrow**0.5)

    def forward(self, tokens: Tensor) -> Tensor:
        result: Tensor = self.widen(self.rows(tokens))
        return result


def _embedding(rows: int, narrow: int, width: int, spread: float) -> nn.Module:
    if narrow:
        return NarrowEmbedding(rows, narrow, width, spread)
    return nn.Embedding(rows, width, _weight=spread * torch.randn(rows, width))


class Stack(nn.Module):
    """The embeddings and layers of one encoder, or of the decoder."""

    def __init__(
        self, config: HatConfig, tokens: int, layers: int, encoders: int = 0, narrow: int = 0
    ) -> None:
        super().__init__()
        self.tokens = _embedding(tokens, narrow, config.width, 0.7)
        self.dropout = nn.Dropout(config.dropout)
        self.layers = nn.ModuleList(Layer(config, encoders) for _ in range(layers))
        self.norm = nn.LayerNorm(config.width) if config.norm_first else nn.Identity()

    def forward(
        self, tokens: Tensor, extra: Tensor, mask: Tensor, memory: Sequence[Tensor] = ()
    ) -> Tensor:
        """For each encoder, `memory` holds its mask and then each layer's keys and values."""
        x = self.dropout(self.tokens(tokens) + extra)
        stride = 1 + len(self.layers)
        for depth, layer in enumerate(self.layers, 1):
            x = layer(x, mask, list(zip(memory[::stride], memory[depth::stride], strict=True)))
        result: Tensor = self.norm(x)
        return result


class WordEmbeddings(nn.Module):
    """What each token is told about its word: which it is, where, and what was expected there."""

    def __init__(self, config: HatConfig, words: int) -> None:
        super().__init__()
        self.context = WordContext(
            1 + ENDINGS + words,
            config.word_width,
            config.word_hidden,
            config.word_blocks,
        )
        width = config.narrow_word_width or config.word_width
        self.narrow = nn.Embedding(1 + ENDINGS + words, width) if config.narrow_word_width else None
        self.norm = nn.LayerNorm(width)
        self.source = nn.Linear(2 * width + 1, config.width)
        self.target = nn.Linear(2 * width + 1, config.width)
        self.prefixes = _embedding(config.buckets, config.prefix_width, config.width, 0.2)
        # Counting by word keeps source and target in step after a letter is added or lost.
        half = config.width // 2
        word_places = F.pad(sinusoids(torch.arange(MAX_WORDS + 1), half, 30), (0, half))
        offsets = F.pad(sinusoids(torch.arange(MAX_OFFSET + 1), half, 30), (half, 0))
        self.word_places = nn.Embedding(len(word_places), config.width, _weight=word_places)
        self.offsets = nn.Embedding(len(offsets), config.width, _weight=offsets)

    def places(self, rows: Tensor) -> Tensor:
        result: Tensor = self.word_places(rows[..., WORD].clamp(max=MAX_WORDS))
        offsets: Tensor = self.offsets(rows[..., OFFSET].clamp(max=MAX_OFFSET))
        return result + offsets

    def expect(self, words: Tensor) -> Tensor:
        """For each word of a source: what its neighbours predict or, if narrow, its own vector."""
        expected = self.narrow(words[..., 0]) if self.narrow else self.context(words[..., 1])
        result: Tensor = expected * (words[..., :1] != PAD)
        return result

    def describe(self, words: Tensor, expected: Tensor) -> tuple[Tensor, Tensor]:
        """The input of `source` or `target`, and the fit of each word."""
        vectors = (self.narrow or self.context.vectors)(words)
        present = (words != PAD)[..., None]
        fit = (vectors * expected).sum(-1, keepdim=True) * present
        return torch.cat([self.norm(vectors) * present, self.norm(expected), fit / 4], dim=-1), fit


class Hat(nn.Module):
    """The docstring of `ondevice.export` describes the rows that it reads."""

    def __init__(self, config: HatConfig, words: Sequence[str] = ()) -> None:
        super().__init__()
        self.config, self.words = config, list(words)
        self.inputs = HatInputs(len(config.encoder_layers), config.buckets, words)
        self.encoders = nn.ModuleList(
            Stack(
                config,
                len(ALPHABET) ** order if order < 3 else config.buckets,
                layers,
                narrow=config.gram_width if order > 2 else 0,
            )
            for order, layers in enumerate(config.encoder_layers, 1)
        )
        self.decoder = Stack(config, len(ALPHABET), config.decoder_layers, len(self.encoders))
        self.output = nn.Linear(config.width, len(ALPHABET))
        self.embeddings = WordEmbeddings(config, len(words)) if config.word_width else None
        if self.embeddings:
            self.verdict = nn.Sequential(nn.Linear(config.width, 64), nn.ReLU(), nn.Linear(64, 1))

    def encode(self, words: Tensor, *sources: Tensor) -> list[Tensor]:
        """The decoder's view of a source, computed once however often it decodes.

        words: [batch, words, 2]; each source: [batch, tokens, 3]. Returns the expected vectors,
        then for each encoder its mask and every decoder layer's keys and values.
        """
        if self.embeddings:
            expected = self.embeddings.expect(words)
            described = self.embeddings.source(self.embeddings.describe(words[..., 0], expected)[0])
        else:
            expected = words.float()
        memory = [expected]
        layers = cast(list[Any], self.decoder.layers)
        for index, (encoder, rows) in enumerate(zip(self.encoders, sources, strict=True)):
            if self.embeddings:
                extra = self.embeddings.places(rows) + _pick(described, rows[..., WORD])
            else:
                extra = sinusoids(_steps(rows), self.config.width)
            mask = (rows[:, None, None, :, TOKEN] == PAD) * MASKED
            encoded = encoder(rows[..., TOKEN], extra, mask)
            memory += [
                mask,
                *(layer.cross[index].key_value(encoded) for layer in layers),
            ]
        return memory

    def decode(self, rows: Tensor, expected: Tensor, *memory: Tensor) -> tuple[Tensor, Tensor]:
        """rows: [batch, positions, 7]. Returns the next character's log probabilities, and
        [batch, positions, 2]: where a GAP is read, the verdict on the finished word and its fit.
        """
        steps = _steps(rows)
        sees, first = rows[..., SEES, None], rows[..., FIRST, None]
        visible = (steps < sees) | ((steps >= first) & (steps <= steps[:, None]))
        if self.embeddings:
            finished = rows[..., FINISHED]
            place = (rows[..., WORD] - (finished != PAD).long()).clamp(max=MAX_WORDS)
            beyond = F.pad(expected, (0, 0, 0, MAX_WORDS))
            described, fit = self.embeddings.describe(finished, _pick(beyond, place))
            extra = self.embeddings.target(described) + self.embeddings.places(rows)
            extra = extra + self.embeddings.prefixes(rows[..., PREFIX])
        else:
            extra = sinusoids(steps - first[..., 0] + sees[..., 0], self.config.width)
        x = self.decoder(rows[..., TOKEN], extra, ~visible[:, None] * MASKED, memory)
        judged = torch.cat([self.verdict(x), fit], dim=-1) if self.embeddings else x[..., :2] * 0
        return self.output(x).log_softmax(-1), judged


def _steps(rows: Tensor) -> Tensor:
    return torch.arange(rows.shape[1], device=rows.device)


def _pick(values: Tensor, places: Tensor) -> Tensor:
    """values[b, places[b, t]]"""
    starts = torch.arange(values.shape[0], device=values.device)[:, None] * values.shape[1]
    return F.embedding(places + starts, values.flatten(0, 1))
