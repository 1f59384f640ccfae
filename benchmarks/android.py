"""Run the demo app's benchmark on a phone, over adb, and fetch its report.

Install the release build first, and unlock the phone. ANDROID_SERIAL picks one of several.
The app restarts, so Android may switch to another keyboard.

The report has the layout and the inputs of latency.py, with rows for corrector-en and corrector-zh
at a batch of 32. Each batch gets a newly loaded corrector, so no word is cached. Each row adds
`keystroke`, the time of one `suggest` as the inputs are typed out, and its `peak_mb` is null.
"""

import argparse
import json
import shutil
import subprocess
import sys
import time
from pathlib import Path

from ondevice.files import write_bytes

_PACKAGE = "ondevice.demo"
_ACTIVITY = f"{_PACKAGE}/.benchmark.BenchmarkActivity"
_PROCESS = f"{_PACKAGE}:benchmark"
_REPORT = f"/sdcard/Android/data/{_PACKAGE}/files/latency.json"
_POLL_SECONDS = 2
_ADB_SECONDS = 300  # compiling the app is the slowest step


class _Failure(Exception):
    pass


def _shell(command: str) -> str:
    done = subprocess.run(
        ["adb", "shell", command],
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        timeout=_ADB_SECONDS,
    )
    if done.returncode:
        raise _Failure(" ".join((done.stderr or done.stdout).split()) or f"`{command}` failed")
    return done.stdout.strip()


def _measure(runs: int, threads: int, minutes: int) -> str:
    if not _shell(f"pm path {_PACKAGE} || true"):
        raise _Failure("the app is not installed: run ./gradlew installRelease in android_demo")
    # A fresh install is interpreted at first, which is not what users live with.
    _shell(f"cmd package compile -m speed -f {_PACKAGE}")
    _shell(f"rm -f {_REPORT}")
    started = _shell(f"am start -S -W -n {_ACTIVITY} --ei runs {runs} --ei threads {threads}")
    if "Status: ok" not in started:
        raise _Failure(f"the benchmark did not start: {' '.join(started.split())}")
    deadline = time.monotonic() + 60 * minutes
    while time.monotonic() < deadline:
        # In this order, so that a process that reports and then ends is no failure.
        running = _shell(f"pidof {_PROCESS} || true")
        if report := _shell(f"if [ -e {_REPORT} ]; then cat {_REPORT}; fi"):
            return report
        if not running:
            raise _Failure("the benchmark ended without a report: see `adb logcat -b crash`")
        time.sleep(_POLL_SECONDS)
    raise _Failure(f"there is no report after {minutes} minutes: see the phone's screen")


def _positive(text: str) -> int:
    if not text.isdecimal() or not 1 <= int(text) <= 256:
        raise argparse.ArgumentTypeError(f"{text} is no whole number from 1 to 256")
    return int(text)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("-o", "--output", type=Path, help="default: standard output")
    parser.add_argument("--runs", type=_positive, default=20, help="of each batch; default: 20")
    parser.add_argument("--threads", type=_positive, default=1, help="default: 1")
    parser.add_argument("--minutes", type=_positive, default=30, help="to wait; default: 30")
    options = parser.parse_args()
    if options.output and (options.output.is_dir() or not options.output.parent.is_dir()):
        parser.error(f"{options.output} is no file in a folder that exists")
    if not shutil.which("adb"):
        parser.error("adb is not on the PATH: it is in the Android SDK's platform-tools")
    try:
        report = json.loads(_measure(options.runs, options.threads, options.minutes))
        text = json.dumps(report, indent=2) + "\n"
        if options.output:
            write_bytes(options.output, text.encode())
        else:
            sys.stdout.write(text)
    except json.JSONDecodeError as error:
        sys.exit(f"error: the phone's report is no JSON: {error}")
    except (_Failure, OSError, subprocess.TimeoutExpired) as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
