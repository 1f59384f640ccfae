"""SpellGCN's Figures 4 and 5: the output vectors of two characters' neighbours in each graph.

They are drawn by principal components, since t-SNE would give another picture for every seed.
"""

from collections.abc import Mapping
from pathlib import Path

import torch
from matplotlib.figure import Figure
from torch.nn import functional as F

from harness.kept_rows import Row
from ondevice.core.chinese import Alphabet
from ondevice.files import new_file
from ondevice.models.character_graph import GRAPHS
from ondevice.models.spellgcn import SpellGcn

# The paper's two, named so that the plot needs no Chinese font.
CENTRES = {"长": "cháng (U+957F)", "祀": "sì (U+7940)"}


@torch.no_grad()
def describe_vectors(model: SpellGcn, alphabet: Alphabet) -> Row:
    """For each graph, the points to draw, and the mean cosine along all of its edges."""
    vectors = model.classifier()
    # Less their mean, so that two characters at random have a cosine near 0.
    vectors = F.normalize(vectors - vectors[model.graph.members].mean(0))
    described = {}
    for index, name in enumerate(GRAPHS):
        edges = model.graph.edges[model.graph.edges[:, 0] == index, 1:].long()
        edges = edges[edges[:, 0] != edges[:, 1]]
        groups = [torch.unique(edges[(edges == alphabet.numbers[c]).any(1)]) for c in CENTRES]
        chosen = vectors[torch.cat(groups)]
        chosen = chosen - chosen.mean(0)
        points = chosen @ torch.linalg.svd(chosen).Vh[:2].T
        parts = points.double().round(decimals=3).split(list(map(len, groups)))
        described[name] = {
            "cosine": float((vectors[edges[:, 0]] * vectors[edges[:, 1]]).sum(1).mean()),
            "points": dict(zip(CENTRES.values(), (p.T.tolist() for p in parts), strict=True)),
        }
    return described


def plot_vectors(models: Mapping[str, Row], folder: Path) -> None:
    figure = Figure((4.2 * len(models), 7), layout="constrained")
    panels = figure.subplots(len(GRAPHS), len(models), squeeze=False)
    for graph, row in zip(GRAPHS, panels, strict=True):
        for (name, described), panel in zip(models.items(), row, strict=True):
            for (label, points), mark in zip(described[graph]["points"].items(), "o^", strict=True):
                panel.scatter(*points, s=14, marker=mark, label=f"like {label}")
            cosine = described[graph]["cosine"]
            panel.set_title(f"{graph}, {name}\nmean cosine along all edges: {cosine:.3f}")
            panel.legend()
    with new_file(folder / "vectors.png") as file:
        figure.savefig(file, format="png", dpi=110)
    print(f"\nwrote {folder / 'vectors.png'}")
