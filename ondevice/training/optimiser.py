"""Muon for the matrices of linear layers, AdamW for the rest."""

from collections.abc import Iterable

import torch
from torch import Tensor, nn

from ondevice.models.character_graph import CharacterGraph
from ondevice.training.precision import fast_products

MOMENTUM = 0.95
WEIGHT_DECAY = 0.02
# Embeddings have unit scale and rare rows, so they take larger steps than the matrices.
EMBEDDING_RATE = 4.0
# Divided by their width: a step of the graph's weights moves every character's classifier at once.
GRAPH_RATE = 128


class Optimiser:
    """torch.optim.Muon works in bfloat16, which processors without it emulate very slowly."""

    def __init__(self, model: nn.Module) -> None:
        def weights(kind: type[nn.Linear | nn.Embedding]) -> set[Tensor]:
            return {module.weight for module in model.modules() if isinstance(module, kind)}

        def group(parameters: Iterable[Tensor], scale: float) -> dict[str, object]:
            return {"params": list(parameters), "scale": scale}

        linear, embedding = weights(nn.Linear), weights(nn.Embedding)
        self.parameters = [p for p in model.parameters() if p.requires_grad]
        self._momenta = {
            p: torch.zeros_like(p) for p in self.parameters if p in linear and min(p.shape) > 1
        }
        rest = [p for p in self.parameters if p not in self._momenta]
        graph = {
            p for m in model.modules() if isinstance(m, CharacterGraph) for p in m.parameters()
        }
        graph_width = max((p.shape[-1] for p in graph), default=1)
        self._adam = torch.optim.AdamW(
            [
                group((p for p in rest if p in embedding), EMBEDDING_RATE),
                group((p for p in rest if p not in embedding | graph), 1.0),
                group((p for p in rest if p in graph), GRAPH_RATE / max(graph_width, GRAPH_RATE)),
            ],
            betas=(0.9, 0.99),
            weight_decay=0.0,
            fused=True,
        )

    @torch.no_grad()
    def step(self, rate: float) -> None:
        nn.utils.clip_grad_norm_(self.parameters, 1.0)
        for group in self._adam.param_groups:
            group["lr"] = rate * group["scale"]
        self._adam.step()
        for weight, momentum in self._momenta.items():
            if weight.grad is not None:
                momentum.lerp_(weight.grad, 1 - MOMENTUM)
                update = _orthogonalise(weight.grad.lerp(momentum, MOMENTUM))
                # The factor gives the update the size of AdamW's, so that one rate serves both.
                weight.mul_(1 - rate * WEIGHT_DECAY)
                weight.add_(update, alpha=-rate * 0.2 * max(weight.shape) ** 0.5)
        for parameter in self.parameters:
            parameter.grad = None

    def state(self) -> dict[str, Tensor]:
        tensors = {f"muon.{i}.momentum": m for i, m in enumerate(self._momenta.values())}
        for index, values in self._adam.state_dict()["state"].items():
            tensors |= {f"adam.{index}.{name}": value for name, value in values.items()}
        return tensors

    def restore(self, tensors: dict[str, Tensor]) -> None:
        momenta = list(self._momenta.values())
        adam = self._adam.state_dict()
        for key, value in tensors.items():
            kind, index, name = key.split(".")
            if kind == "muon":
                momenta[int(index)].copy_(value)
            else:
                adam["state"].setdefault(int(index), {})[name] = value
        self._adam.load_state_dict(adam)


def _orthogonalise(matrix: Tensor) -> Tensor:
    """Five Newton-Schulz steps, with the coefficients of Jordan et al. (2024)."""
    tall = matrix.shape[0] > matrix.shape[1]
    x = matrix.T if tall else matrix
    x = x / (x.norm() + 1e-7)
    with fast_products(x.device):
        for _ in range(5):
            gram = x @ x.T
            x = torch.addmm(
                x, torch.addmm(gram, gram, gram, beta=-4.7750, alpha=2.0315), x, beta=3.4445
            )
    return x.T if tall else x
