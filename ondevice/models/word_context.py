"""Word vectors and what the neighbours say of each word: the mobile preset's first stage."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

REACH = 4


class GatedBlock(nn.Module):
    """Its products let what stands on one side of a word qualify what stands on the other."""

    def __init__(self, width: int) -> None:
        super().__init__()
        inner = 2 * width // 3
        self.norm = nn.LayerNorm(width)
        self.gate = nn.Linear(width, inner)
        self.value = nn.Linear(width, inner)
        self.output = nn.Linear(inner, width)
        nn.init.zeros_(self.output.weight)
        nn.init.zeros_(self.output.bias)

    def forward(self, x: Tensor) -> Tensor:
        normed = self.norm(x)
        result: Tensor = x + self.output(F.relu(self.gate(normed)) * self.value(normed))
        return result


class WordContext(nn.Module):
    """Predicts a vector for each word from the REACH words on either side, never from itself.

    The product of that vector with a word's own is the word's fit: the log of how much likelier
    it is there than anywhere. Word 0 is padding, and stands for text that is out of sight.
    """

    shifts: Tensor

    def __init__(self, words: int, width: int, hidden: int, blocks: int) -> None:
        super().__init__()
        self.vectors = nn.Embedding(words, width)
        self.gather = nn.Linear(2 * REACH * width, hidden)
        self.mix = nn.Linear(hidden, hidden)
        self.blocks = nn.Sequential(*(GatedBlock(hidden) for _ in range(blocks)))
        self.predict = nn.Linear(hidden, width)
        nn.init.normal_(self.vectors.weight, std=0.1)
        shifts = [shift for shift in range(2 * REACH + 1) if shift != REACH]
        self.register_buffer("shifts", torch.tensor(shifts), persistent=False)

    def forward(self, words: Tensor) -> Tensor:
        """[batch, words] to [batch, words, width]."""
        edge = torch.zeros_like(words[:, :1]).repeat(1, REACH)
        padded = torch.cat([edge, words, edge], dim=1)
        places = torch.arange(words.shape[1], device=words.device)[:, None] + self.shifts
        return self.expect(padded[:, places])

    def expect(self, neighbours: Tensor) -> Tensor:
        """[..., 2 * REACH] to [..., width]."""
        hidden = F.relu(self.gather(self.vectors(neighbours).flatten(-2)))
        predicted: Tensor = self.predict(self.blocks(hidden + F.relu(self.mix(hidden))))
        return predicted
