"""No slip of the command line, and no signal, costs or exposes a file."""

import io
import os
import signal
import subprocess
import sys
import time

import pytest

from ondevice.files import new_folder

TYPED = "I beleive it."


@pytest.fixture
def notes(tmp_path, monkeypatch, corrector):
    monkeypatch.setattr("ondevice.cli.corrector_flags._corrector", lambda options: corrector)
    monkeypatch.chdir(tmp_path)
    path = tmp_path / "my notes.txt"
    path.write_text(TYPED)
    before = os.umask(0o022)
    yield path
    os.umask(before)


def pipe(monkeypatch, text):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(text.encode())))


@pytest.mark.parametrize("output", ["my notes.txt", "new.txt"])
@pytest.mark.parametrize("text", ["my notes.txt", "./my notes.txt", "mistyped.txt"])
def test_a_forgotten_i(ondevice, notes, text, output):
    assert f"write -i {text}" in ondevice("correct", text, "-o", output)[2]
    assert (list(notes.parent.iterdir()), notes.read_text()) == ([notes], TYPED)


def test_a_text_may_still_go_to_a_file(ondevice, notes):
    assert ondevice("correct", "I beleive in a.txt", "-o", notes)[0] == 0
    assert notes.read_text() == "I believe in a.txt\n"


def test_empty_standard_input_empties_no_file(ondevice, notes, monkeypatch):
    pipe(monkeypatch, "")
    assert "add -i" in ondevice("correct", "-o", notes)[2]
    assert (list(notes.parent.iterdir()), notes.read_text()) == ([notes], TYPED)


def test_json_never_replaces_standard_input(ondevice, notes, monkeypatch):
    with notes.open() as file:
        monkeypatch.setattr(sys, "stdin", file)
        assert "leave out --json" in ondevice("correct", "--json", "-o", notes)[2]
    pipe(monkeypatch, TYPED)
    assert "may be the input" in ondevice("correct", "--json", "-o", notes)[2]
    assert notes.read_text() == TYPED
    for _ in ("a new report", "over the last one"):
        pipe(monkeypatch, TYPED)
        assert ondevice("correct", "--json", "-o", "report.json")[0] == 0


def test_the_input_is_not_appended_to_itself(ondevice, notes, monkeypatch):
    with notes.open("a") as file, monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", file)
        assert "use -o" in ondevice("correct", "-i", notes)[2]
    assert notes.read_text() == TYPED


@pytest.mark.parametrize(
    ("mode", "made"), [(0o600, 0o600), (0o640, 0o640), (0o400, 0o600), (0o777, 0o644)]
)
def test_a_new_output_is_as_private_as_its_input(ondevice, notes, monkeypatch, mode, made):
    notes.chmod(mode)
    ondevice("correct", "-i", notes, "-o", "a")
    with notes.open() as file:
        monkeypatch.setattr(sys, "stdin", file)
        ondevice("correct", "--json", "-o", "b")
    assert [os.stat(name).st_mode & 0o777 for name in "ab"] == [made, made]


def test_a_read_only_file_stays(ondevice, notes):
    notes.chmod(0o444)
    assert "is read-only" in ondevice("correct", "-i", notes, "-o", notes)[2]
    assert notes.read_text() == TYPED


def test_a_link_stays_a_link(ondevice, notes):
    notes.chmod(0o664)
    os.symlink(notes, "link")
    assert ondevice("correct", "-i", "link", "-o", "link")[0] == 0
    assert (notes.read_text(), notes.stat().st_mode & 0o777) == ("I believe it.", 0o664)


@pytest.mark.parametrize("flags", [["-i", "loop"], ["a", "-o", "loop"], ["a", "-o", "loop/b"]])
def test_a_loop_of_links_is_one_line(ondevice, notes, flags):
    os.symlink("loop", "loop")
    status, _, errors = ondevice("correct", *flags)
    assert (status, errors.count("\n")) == (1, 1)
    assert "symbolic links" in errors
    with pytest.raises(OSError, match="symbolic links"), new_folder(notes.with_name("loop")):
        pass


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGHUP, signal.SIGINT])
def test_a_signal_leaves_no_draft(tmp_path, stop):
    (path := tmp_path / "notes.txt").write_text(TYPED)
    program = (
        "import signal, ondevice.cli; signal.signal(signal.SIGHUP, signal.SIG_DFL);"
        "signal.signal(signal.SIGINT, signal.default_int_handler);"
        "raise SystemExit(ondevice.cli.main())"
    )
    command = [sys.executable, "-c", program, "correct", "-o", path]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        while len(list(tmp_path.iterdir())) == 1 and process.poll() is None:
            time.sleep(0.01)
        process.send_signal(stop)
        assert process.wait(30) == 128 + stop
        assert b"Traceback" not in process.stderr.read()
    assert (list(tmp_path.iterdir()), path.read_text()) == ([path], TYPED)


def test_a_signal_just_before_a_read_is_not_lost(tmp_path):
    # Like such a signal, `interrupt_main` marks a handler as due, and interrupts no system call.
    program = """
import _thread, os, signal, threading, time, ondevice.cli
def stop():
    while not os.listdir():
        time.sleep(0.01)
    time.sleep(0.1)
    _thread.interrupt_main(signal.SIGTERM)
threading.Thread(target=stop).start()
raise SystemExit(ondevice.cli.main())
"""
    command = [sys.executable, "-c", program, "correct", "-o", "notes.txt"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, cwd=tmp_path) as process:
        assert process.wait(30) == 128 + signal.SIGTERM
    assert not list(tmp_path.iterdir())


def test_ctrl_c_while_the_command_loads(ondevice, monkeypatch):
    class Interrupting:
        def find_spec(self, *arguments):
            raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.delitem(sys.modules, "ondevice.cli.commands", raising=False)
        patch.setattr(sys, "meta_path", [Interrupting()])
        outcome = ondevice("correct", "text")
    assert outcome == (130, b"", "ondevice: error: interrupted\n")


def test_ctrl_c_is_not_lost_in_a_finaliser_while_the_command_loads():
    program = """
import signal, sys, ondevice.cli
class Interrupting:
    def find_spec(self, *arguments):
        sys.meta_path.remove(self)
    def __del__(self):
        signal.raise_signal(signal.SIGINT)
signal.signal(signal.SIGINT, signal.default_int_handler)
sys.meta_path.insert(0, Interrupting())
raise SystemExit(ondevice.cli.main(["--version"]))
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, timeout=60)
    assert (done.returncode, done.stderr) == (130, b"ondevice: error: interrupted\n")
