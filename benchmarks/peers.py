"""The whole Corrector beside other checkers and published outputs, on the same English sentences.

It takes turns with symspellpy and JamSpell, a batch at a time and on one thread, so that a
machine's drift falls on all alike. Each sees every sentence once. Times are processor time.
hunspell runs as a program of its own, and is not timed.

hunspell takes its first suggestion. symspellpy, from the bench extra, runs `lookup_compound` with
its own dictionaries. JamSpell needs a C++ compiler and the locale en_US.UTF-8: run `pip install
swig==3.0.12 setuptools`, and then `pip install --no-build-isolation jamspell`. A smaller JamSpell
model is faster.
"""

import argparse
import locale
import os
import re
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from importlib.resources import as_file, files
from pathlib import Path
from string import ascii_lowercase
from tempfile import TemporaryDirectory

# NumPy's products would take every core, whose waiting counts as processor time.
os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")

from harness.outputs import add_outputs_flag, read_outputs

from ondevice import Corrector
from ondevice.cli.errors import run_command
from ondevice.evaluation import english
from ondevice.files import read_lines, read_pairs, write_bytes

BATCH = 32
JAMSPELL_LOCALE = "en_US.UTF-8"
HUNSPELL = ("hunspell", "-a", "-d", "en_US", "-i", "utf-8")
FIGURES = ("fixed", "broken", "wer")
_WORD = re.compile(r"\w+(?:['’]\w+)*")
# In ispell's protocol: a rejected word, two numbers, and the suggestions.
_SUGGESTED = re.compile(r"^& (\S+) \d+ \d+: ([^,\n]+)", re.MULTILINE)

System = Callable[[Sequence[str]], list[str]]


class Absent(Exception):
    """Why a peer can't run here."""


def ours(bundle: Path | None) -> System:
    corrector = Corrector(["en"], [bundle] if bundle else [])
    return lambda texts: [result.text for result in corrector.correct_batch(texts)]


def symspell() -> System:
    """With the dictionaries that it ships, as in its manual."""
    from symspellpy import SymSpell

    checker = SymSpell(max_dictionary_edit_distance=2, prefix_length=7)
    with as_file(files("symspellpy") / "frequency_dictionary_en_82_765.txt") as path:
        checker.load_dictionary(path, 0, 1)
    with as_file(files("symspellpy") / "frequency_bigramdictionary_en_243_342.txt") as path:
        checker.load_bigram_dictionary(path, 0, 2)
    return lambda texts: [checker.lookup_compound(text, 2)[0].term for text in texts]


def jamspell(model: Path | None, texts: Sequence[Path]) -> System:
    if not model or not (texts or model.is_file()):
        raise Absent("it needs --jamspell MODEL, and --text FILE if that must be trained")
    try:  # without the locale, importing it aborts the process
        usual = locale.setlocale(locale.LC_CTYPE)
        locale.setlocale(locale.LC_CTYPE, JAMSPELL_LOCALE)
        locale.setlocale(locale.LC_CTYPE, usual)
    except locale.Error:
        raise Absent(f"it needs the locale {JAMSPELL_LOCALE}") from None
    from jamspell import TSpellCorrector

    if not model.is_file():
        with TemporaryDirectory() as folder:
            text, alphabet = Path(folder, "text"), Path(folder, "alphabet")
            text.write_text("\n".join(line for path in texts for line in read_lines(path)), "utf-8")
            alphabet.write_text(f"{ascii_lowercase}'")
            TSpellCorrector().TrainLangModel(str(text), str(alphabet), str(model))
    checker = TSpellCorrector()
    if not checker.LoadLangModel(str(model)):
        raise Absent(f"it can't read {model}")
    return lambda texts: list(map(checker.FixFragment, texts))


def hunspell() -> System:
    """A word that it rejects becomes its first suggestion."""

    def ask(words: Sequence[str]) -> subprocess.CompletedProcess[str]:
        lines = "".join(f"^{word}\n" for word in words)  # after ^, a line is never a command
        return subprocess.run(HUNSPELL, input=lines, capture_output=True, encoding="utf-8")

    def correct(texts: Sequence[str]) -> list[str]:
        done = ask(sorted({word for text in texts for word in _WORD.findall(text)}))
        done.check_returncode()
        first = dict(_SUGGESTED.findall(done.stdout))
        return [_WORD.sub(lambda word: first.get(word[0], word[0]), text) for text in texts]

    if not shutil.which(HUNSPELL[0]) or ask([]).returncode:
        raise Absent("it needs the program hunspell and its en_US dictionary")
    return correct


def race(systems: dict[str, System], texts: list[str]) -> dict[str, tuple[float, list[str]]]:
    """Each system's seconds and outputs."""
    seconds, outputs = dict.fromkeys(systems, 0.0), {name: list[str]() for name in systems}
    for system in systems.values():
        system(["Please recieve the pakage."])
    for first in range(0, len(texts), BATCH):
        for name, system in systems.items():
            start = time.process_time()
            outputs[name] += system(texts[first : first + BATCH])
            seconds[name] += time.process_time() - start
    return {name: (seconds[name], outputs[name]) for name in systems}


def report(pairs: Sequence[tuple[str, str]], rows: Sequence[tuple[str, str, list[str]]]) -> None:
    """Each row is a name, its times if it has any, and its outputs."""
    title = f"{len(pairs)} sentences"
    heading = " ms each  times ours" if any(times for _, times, _ in rows) else ""
    width = max(len(title), *(len(name) for name, _, _ in rows))
    print(title.ljust(width), heading, *(f"{name:>7}" for name in FIGURES))
    for name, times, outputs in rows:
        figures = english.score(pairs, outputs)
        print(
            name.ljust(width), times.rjust(len(heading)), *(f"{figures[f]:7.2f}" for f in FIGURES)
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pairs", type=Path, help="their left sides are corrected")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="default: 1")
    parser.add_argument("--jamspell", type=Path, metavar="MODEL", help="trained if it is missing")
    parser.add_argument("--text", type=Path, nargs="+", default=[], help="to train JamSpell on")
    parser.add_argument("--bundle", type=Path, metavar="DIR", help="default: the built-in one")
    parser.add_argument("--untimed", action="store_true", help="for accuracy alone")
    parser.add_argument("--save", type=Path, metavar="DIR", help="for each checker's outputs")
    add_outputs_flag(parser)
    options = parser.parse_args()
    if options.every < 1:
        raise ValueError("--every must be at least 1")
    pairs, published = read_pairs(options.pairs)[:: options.every], read_outputs(options)
    texts = [source for source, _ in pairs]
    if options.save:
        options.save.mkdir(parents=True, exist_ok=True)

    systems = {"ondevice": ours(options.bundle)}
    peers: dict[str, Callable[[], System]] = {
        "symspellpy": symspell,
        "JamSpell": lambda: jamspell(options.jamspell, options.text),
        "hunspell": hunspell,
    }
    for name, load in peers.items():
        try:
            systems[name] = load()
        except (ImportError, Absent) as error:
            print(f"{name} was not run: {error}")
    racing = {} if options.untimed else {n: s for n, s in systems.items() if n != "hunspell"}
    results = race(racing, texts)

    rows = []
    for name, system in systems.items():
        if name in results:
            seconds, outputs = results[name]
            times = f"{1000 * seconds / len(pairs):8.2f} {seconds / results['ondevice'][0]:11.2f}"
        else:
            outputs, times = system(texts), ""
        rows.append((name, times, outputs))
        if options.save:
            write_bytes(options.save / f"{name}.txt", "\n".join([*outputs, ""]).encode())
    report(pairs, rows + [(name, "", outputs) for name, outputs in published.items()])


if __name__ == "__main__":
    sys.exit(run_command("peers.py", main))
