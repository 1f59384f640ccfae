"""Where `correct` writes, and the slips of the command line that would cost a file."""

import argparse
import os
import signal
import stat
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, Any, BinaryIO, NoReturn

from ondevice.files import new_file

_STOPS = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
_WAKE_SECONDS = 0.25


def refuse_slips(options: argparse.Namespace) -> None:
    output, text, source = options.output, options.text, _source(options)
    if not output:
        if _same(source, _regular(sys.stdout)):
            raise ValueError("standard output is the input file: to correct it in place, use -o")
        return
    if text is not None and _names_a_file(text, output):
        raise ValueError(f"{text} would be the text itself: to correct that file, write -i {text}")
    if _same(_regular(options.words), _regular(output)):
        raise ValueError("-o would replace the list of --words: give it another file")
    if options.json and _same(source, _regular(output)):
        advice = "give -o another file, or leave out --json to correct it in place"
        raise ValueError(f"--json would replace the input with JSON: {advice}")
    # A pipe doesn't say which file it comes from.
    if options.json and not source and text is None and _holds_other_than_a_report(output):
        raise ValueError(
            f"--json would replace {output}, which may be the input: give -o a new file"
        )


def refuse_emptying(output: Path | None) -> None:
    """For when standard input turns out to be empty."""
    if (old := _regular(output)) and old.st_size:
        raise ValueError(
            f"standard input is empty, and would replace {output}: to correct it, add -i {output}"
        )


@contextmanager
def opened(options: argparse.Namespace) -> Iterator[BinaryIO]:
    if not options.output:
        yield sys.stdout.buffer
        return
    with ExitStack() as stack:
        # Left to themselves, these end the process at once, and the draft would stay behind.
        for stop in _STOPS:
            if signal.getsignal(stop) == signal.SIG_DFL:  # nohup has one ignored
                stack.callback(signal.signal, stop, signal.signal(stop, _exit))
        # Python handles a signal that comes just before a read only once that read ends.
        if hasattr(signal, "SIGALRM") and signal.getsignal(signal.SIGALRM) == signal.SIG_DFL:
            usual = signal.signal(signal.SIGALRM, lambda number, frame: None)
            stack.callback(signal.signal, signal.SIGALRM, usual)
            signal.setitimer(signal.ITIMER_REAL, _WAKE_SECONDS, _WAKE_SECONDS)
            stack.callback(signal.setitimer, signal.ITIMER_REAL, 0)
        yield stack.enter_context(new_file(options.output, _source(options)))


def _exit(number: int, frame: object) -> NoReturn:
    for stop in _STOPS:  # a closing terminal sends several
        signal.signal(stop, signal.SIG_IGN)
    raise SystemExit(128 + number)


def _names_a_file(text: str, output: Path) -> bool:
    """Whether it names one, or would but for a typo or the wrong folder."""
    looks_so = bool(output.suffix) and text.endswith(output.suffix) and len(text.split()) == 1
    return looks_so or text == output.name or os.path.isfile(text)


def _holds_other_than_a_report(path: Path) -> bool:
    if not _regular(path):
        return False
    with path.open("rb") as file:
        first = file.readline()
    return bool(first) and not (first.startswith(b"{") and b'"edits": [' in first)


def _source(options: argparse.Namespace) -> os.stat_result | None:
    return _regular(options.input or sys.stdin) if options.text is None else None


def _regular(file: Path | IO[Any] | None) -> os.stat_result | None:
    """The status of a file on disk. Why there is none is for its reader or writer to say."""
    try:
        found = os.stat(file if isinstance(file, Path) else file.fileno()) if file else None
    except (OSError, ValueError):
        return None
    return found if found and stat.S_ISREG(found.st_mode) else None


def _same(first: os.stat_result | None, second: os.stat_result | None) -> bool:
    return bool(first and second and os.path.samestat(first, second))
