"""HAT alone on English pairs: the bundle's network rewrites every sentence by greedy decoding.

There is no lexicon, n-gram model, ranker or threshold. A sentence is cut into equal windows, no
longer than those of training. Numbers and addresses, which HAT sees only as marks, stay as typed.
"""

import sys
from collections.abc import Iterator, Sequence
from math import ceil

from harness.answer_key import word_changes
from harness.sweep import measure, print_table
from harness.trails import graph_suffix, new_parser, open_inputs

from ondevice.cli.errors import run_command
from ondevice.core import hat, segment
from ondevice.core.hat import LONGEST_WINDOW
from ondevice.core.segment import MARKS
from ondevice.records import Change, HatNetwork, Token
from ondevice.results import splice


def windows(text: str) -> Iterator[list[Token]]:
    done = 0
    for sentence in segment.sentences(text):
        # The parts of a very long sentence overlap.
        tokens, done = [token for token in sentence if token.start >= done], sentence[-1].end
        parts = ceil(len(tokens) / LONGEST_WINDOW)
        for part in range(parts):
            yield tokens[part * len(tokens) // parts : (part + 1) * len(tokens) // parts]


def rewrite(network: HatNetwork, texts: Sequence[str]) -> list[str]:
    found = [(index, window) for index, text in enumerate(texts) for window in windows(text)]
    outputs = hat.rewrite(network, [[token.key for token in window] for _, window in found])
    changes: list[list[Change]] = [[] for _ in texts]
    for (index, window), output in zip(found, outputs, strict=True):
        typed = [token for token in window if token.key not in MARKS]
        written = [word for word in output if word not in MARKS]
        changes[index] += word_changes(typed, written, window[0].start)
    return list(map(splice, texts, changes))


def main() -> None:
    bundle, pairs = open_inputs(new_parser(__doc__).parse_args())
    if bundle.language != "en":
        raise ValueError("HAT corrects English: spellgcn_tables.py runs SpellGCN alone")
    network = hat.OnnxNetwork(bundle.folder, graph_suffix(bundle))
    outputs = rewrite(network, [source for source, _ in pairs])
    print_table("en", {"HAT alone, greedy": measure("en", pairs, outputs)})


if __name__ == "__main__":
    sys.exit(run_command("hat_alone.py", main))
