"""Train a HAT of the paper's size for some minutes, and then time it: for a short loan of a GPU."""

import argparse
import shutil
import sys
from pathlib import Path

import latency
import torch

import ondevice
from ondevice import cli
from ondevice.files import read_pairs, write_bytes
from ondevice.models.hat import PRESETS, Hat
from ondevice.training.english.phrase_task import train_on_phrases
from ondevice.training.loop import Budget
from ondevice.training.run import CHECKPOINT, choose_device

SPLITS = ("train", "dev", "test")
PACKED_PHRASES = 100_000  # their pairs take about 20 MB
ADVICE = """\
Other options go to latency.py. The minutes count training alone, and up to
700,000 phrases are made before it, so give it only a few MB of text.

The decoder's passes grow with the changes that the model makes, so an
undertrained one is slow: read the test error rates that training prints beside
the times. same_text holds the GPU's output against the CPU's.

For a machine with no network or no Rust, pack a folder on one with the same
system and kind of processor, and name the other machine's Python to pip:

  python benchmarks/paper.py DIR --pack runs/kit
  pip install --target runs/kit --python-version 3.12 --only-binary :all: rapidfuzz
  python runs/kit/paper.py runs/kit --minutes 5 --sizes 32    # on that machine

The folder holds the code, the compiled core and the pairs of up to 100,000
phrases. The other machine needs torch, NumPy, safetensors, regex and tqdm.
"""


def pack(text: Path, out: Path) -> None:
    """The pairs, and the code beside this script, where Python finds it with nothing installed."""
    # Imported here, since the machine that runs the copy may lack their libraries.
    from ondevice.training.english.folder import EnglishFolder
    from ondevice.training.english.phrases import folder_pairs

    if out.exists():
        raise ValueError(f"{out} exists: give --pack a new folder")
    data = EnglishFolder(text)
    data.check()
    splits = folder_pairs(data, PACKED_PHRASES, 0)
    needless = shutil.ignore_patterns("__pycache__", "bundled")
    shutil.copytree(Path(__file__).parent, out, ignore=needless)
    shutil.copytree(Path(ondevice.__file__).parent, out / "ondevice", ignore=needless)
    for name, pairs in splits.items():
        write_bytes(out / f"{name}.tsv", "".join(f"{a}\t{b}\n" for a, b in pairs).encode())
    print(f"wrote {out}")


def train_on_pairs(folder: Path, minutes: float, out: Path) -> None:
    """It needs none of the libraries that make phrases, which a borrowed machine may lack."""
    out.mkdir(parents=True, exist_ok=True)
    torch.manual_seed(0)
    hat = Hat(PRESETS["paper"], []).to(choose_device("auto"))
    train_on_phrases(
        hat, lambda name: read_pairs(folder / f"{name}.tsv"), Budget(minutes, None), 0, out
    )


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__,
        epilog=ADVICE,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    parser.add_argument(
        "data", type=Path, metavar="DIR", help="English text, or a folder that --pack wrote"
    )
    parser.add_argument(
        "--minutes", type=float, default=5, metavar="N", help="of training (default: 5)"
    )
    parser.add_argument("--out", type=Path, default=Path("runs/hat-paper"), metavar="DIR")
    about = "only write a new folder, from which a machine with no network or Rust can run this"
    parser.add_argument("--pack", type=Path, metavar="DIR", help=about)
    options, others = parser.parse_known_args()
    latency.new_parser().parse_args(others)  # a wrong one is refused before the training
    if not options.minutes > 0:
        parser.error("--minutes must be above 0")
    if options.pack:
        try:
            return pack(options.data, options.pack)
        except (OSError, ValueError) as error:
            parser.error(str(error))
    out = ["--out", str(options.out)]
    training = [
        "train",
        "hat-paper",
        "--data",
        str(options.data),
        "--minutes",
        str(options.minutes),
    ]
    if all((options.data / f"{name}.tsv").is_file() for name in SPLITS):
        train_on_pairs(options.data, options.minutes, options.out)
    elif status := cli.main([*training, *out]):
        sys.exit(status)
    # A model of this size takes minutes to decode step by step on a CPU.
    timing = ["--models", "hat", "--backends", "torch-cuda", "torch-cpu", *out]
    latency.main([*timing, "--checkpoint", str(options.out / CHECKPOINT), *others])


if __name__ == "__main__":
    main()
