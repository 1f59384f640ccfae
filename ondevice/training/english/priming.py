"""Start a new HAT's embeddings from the words that it knows."""

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

from ondevice.arrays import PREFIX, TOKEN
from ondevice.core.hat import ALPHABET, GAP
from ondevice.models.hat import Hat, NarrowEmbedding
from ondevice.training.english.corpus import Corpus

RARE = 1e-6  # a share of the text
NATS = 2.0  # of frequency, in one unit of a row
PULL = 2.8  # the length of the step towards a letter, for each unit
NARROW_SPREAD = 0.4
_LETTERS = slice(GAP, ALPHABET.index("z") + 1)


@torch.no_grad()
def prime_embeddings(hat: Hat, corpus: Corpus) -> None:
    assert hat.embeddings
    _prime_prefixes(hat, corpus)
    if hat.embeddings.narrow:
        _prime_narrow(hat.embeddings.narrow.weight, hat.embeddings.context.vectors.weight)


def _prime_prefixes(hat: Hat, corpus: Corpus) -> None:
    """Each row says how often each letter follows the prefixes that are hashed to it."""
    assert hat.embeddings and isinstance(hat.embeddings.prefixes, NarrowEmbedding)
    prefixes, known = hat.embeddings.prefixes, set(hat.words)
    device = hat.output.weight.device
    shares = np.zeros((hat.config.buckets, len(ALPHABET)))
    for word, share in zip(corpus.types, corpus.frequencies, strict=True):
        if word in known:
            rows = hat.inputs.target([word])
            np.add.at(shares, (rows[1:-1, PREFIX], rows[2:, TOKEN]), share)
    following = torch.tensor(np.log1p(shares[:, _LETTERS] / RARE) / NATS, device=device)
    letters = hat.output.weight[_LETTERS]
    prefixes.rows.weight.zero_()[:, : len(letters)] = following
    prefixes.widen.weight[:, : len(letters)] = PULL * F.normalize(letters - letters.mean(0)).T


def _prime_narrow(narrow: Tensor, vectors: Tensor) -> None:
    """They are the main directions of the word context's vectors."""
    directions = torch.linalg.svd(vectors - vectors.mean(0), full_matrices=False).U
    directions = directions[:, : narrow.shape[1]]
    # Libraries differ in the sign that they give a direction, and all processes must start alike.
    directions = directions * directions.gather(0, directions.abs().argmax(0, True)).sign()
    narrow.copy_(directions * NARROW_SPREAD * len(narrow) ** 0.5)
