"""The graph convolution of SpellGCN: Cheng et al. (2020), equations 1 to 4 and 6.

Unlike the paper's, the output is scaled back to the size of the embeddings, which equation 4
doubles with each layer after the first.
"""

import warnings
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor, nn

GRAPHS = ("pronunciation", "shape")


@dataclass(frozen=True)
class GraphConfig:
    layers: int = 2
    beta: float = 3.0
    combination: str = "attention"  # or "mean", "sum", or "none" for no graph

    @property
    def depth(self) -> int:
        return 0 if self.combination == "none" else self.layers

    @property
    def growth(self) -> float:
        """By equation 4, this much of its embedding is in a character's classifier."""
        return 2.0 ** max(self.depth - 1, 0)


class CharacterGraph(nn.Module):
    """Maps the embeddings E of all tokens to their classifiers W."""

    edges: Tensor
    members: Tensor

    def __init__(self, config: GraphConfig, width: int, edges: Tensor) -> None:
        """edges: [edges, 3], each the index in GRAPHS and two tokens, in either direction."""
        super().__init__()
        self.config = config
        members, ends = torch.unique(edges[:, 1:].long(), return_inverse=True)
        self.register_buffer("edges", edges.short())
        self.register_buffer("members", members, persistent=False)
        for index, name in enumerate(GRAPHS):
            adjacency = _normalised(ends[edges[:, 0] == index], len(members))
            self.register_buffer(name, adjacency, persistent=False)
        self.weights = nn.Parameter(torch.eye(width).repeat(config.depth, len(GRAPHS), 1, 1))
        self.attention = nn.Parameter(torch.zeros(width))

    def forward(self, embeddings: Tensor) -> Tensor:
        nodes = total = embeddings[self.members]
        for weights in self.weights:
            convolved = [
                _Neighbours.apply(self.get_buffer(name), nodes) @ weight  # 1
                for name, weight in zip(GRAPHS, weights, strict=True)
            ]
            nodes = self._combine(*convolved) + total  # 4
            total = total + nodes
        return embeddings.index_copy(0, self.members, nodes)  # 6

    def _combine(self, first: Tensor, second: Tensor) -> Tensor:
        """The convolutions of the two graphs, each [nodes, width]."""
        if self.config.combination == "attention":
            # A softmax over two is the sigmoid of their difference.
            difference = second - first
            score = (difference * self.attention).sum(1, keepdim=True) / self.config.beta
            return first + score.sigmoid() * difference  # 2 and 3
        return (first + second) / (2 if self.config.combination == "mean" else 1)


class _Neighbours(torch.autograd.Function):
    """A product with a symmetric sparse matrix, which torch would transpose for the gradient."""

    @staticmethod
    def forward(context: Any, adjacency: Tensor, nodes: Tensor) -> Tensor:
        context.adjacency = adjacency
        # Sparse products have no half precision on a CPU.
        with torch.autocast(nodes.device.type, enabled=False):
            return adjacency @ nodes

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> tuple[None, Tensor]:
        return None, context.adjacency @ gradients[0]


def _normalised(ends: Tensor, size: int) -> Tensor:
    """D^-1/2 A D^-1/2 of Kipf and Welling, where A is symmetric and has self-loops."""
    (a, b), loops = ends.T, torch.arange(size)
    cells = torch.unique(torch.cat([a * size + b, b * size + a, loops * size + loops]))
    rows, columns = cells // size, cells % size
    degrees = torch.bincount(rows, minlength=size)
    values = (degrees[rows] * degrees[columns]).rsqrt()
    starts = torch.cat([degrees.new_zeros(1), degrees.cumsum(0)])
    with warnings.catch_warnings(action="ignore"):  # that sparse tensors are in beta
        return torch.sparse_csr_tensor(starts, columns, values, (size, size))
