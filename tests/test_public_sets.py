"""`ondevice evaluate NAME`, against a server of our own."""

import hashlib
import json
import re
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from ondevice.evaluation import downloads
from ondevice.evaluation.public_sets import SETS

# In each set's own format: one sentence with an error, and one without.
CHINESE = "(pid=A1)\t他每天早上都去公圆跑步。\n(pid=A2)\t我很好。\n", "A1, 9, 园\nA2, 0\n"
RECORDS = [
    {"src": "他每天早上都去公圆跑步", "tgt": "他每天早上都去公园跑步"},
    {"src": "我很好", "tgt": "我很好"},
]
CONTENTS = {
    "jfleg": ("I beleive it .\nAll is well .\n", "I believe it .\nAll is well .\n"),
    "sighan13": CHINESE,
    "sighan14": CHINESE,
    "sighan15": CHINESE,
    "cscd-ns": (json.dumps(RECORDS),),
    "librispeech": (
        "2\tall is well\n1\tour third court her results\n",
        '1\tour third quarter results\t[]\t["x"]\n2\tall is well\t[]\t["x"]\n',
    ),
}


class Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@pytest.fixture
def served(tmp_path, monkeypatch):
    """The files of each set, which are being served."""
    paths = {}
    for name, public in SETS.items():
        files = dict(zip(public.files, map(str.encode, CONTENTS[name]), strict=True))
        paths[name] = [tmp_path / "site" / public.folder / file for file in files]
        for path, data in zip(paths[name], files.values(), strict=True):
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(data)
        sums = {file: hashlib.sha256(data).hexdigest() for file, data in files.items()}
        monkeypatch.setitem(SETS, name, public._replace(files=sums))
    with HTTPServer(("127.0.0.1", 0), partial(Quiet, directory=tmp_path / "site")) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        monkeypatch.setattr(downloads, "HOST", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
        monkeypatch.chdir(tmp_path)
        yield paths
        server.shutdown()


@pytest.mark.parametrize("name", SETS)
def test_a_set_is_scored_and_then_needs_no_server(ondevice, served, name):
    status, output, _ = ondevice("evaluate", name)
    figures = json.loads(output)
    assert status == 0 and figures["cer"] == 0 < figures["cer_before"]
    for path in served[name]:
        path.unlink()
    assert ondevice("evaluate", name.upper())[:2] == (0, output)


@pytest.mark.parametrize("name", ["jfleg", "cscd-ns"])
def test_without_the_server_it_says_at_once_what_to_put_where(ondevice, served, tmp_path, name):
    copies = {
        f"{downloads.HOST}/{SETS[name].folder}/{path.name}": path.rename(tmp_path / path.name)
        for path in served[name]
    }
    status, _, message = ondevice("evaluate", name)
    assert status == 1
    for address, place in re.findall(r"save (\S+) as ([^;\n]+)", message):
        copies[address].rename(place)
    assert ondevice("evaluate", name)[0] == 0


def test_a_changed_download_is_not_kept(ondevice, served, tmp_path):
    served["cscd-ns"][0].write_text("<html>Log in to this network</html>")
    status, _, message = ondevice("evaluate", "cscd-ns")
    assert status == 1 and "checksum" in message
    assert not list(tmp_path.glob("cache/**/*.json"))


def test_a_damaged_copy_is_fetched_again(ondevice, served, tmp_path):
    first = ondevice("evaluate", "cscd-ns")
    [kept] = tmp_path.glob("cache/**/*.json")
    kept.write_text("[")
    assert ondevice("evaluate", "cscd-ns") == first


def test_a_file_of_the_same_name_wins(ondevice, served, tmp_path):
    (tmp_path / "jfleg").write_text("All is well.\tAll is well.\n")
    assert json.loads(ondevice("evaluate", "jfleg")[1])["wer_before"] == 0


def test_a_mistyped_name_lists_the_sets(ondevice, served):
    status, _, message = ondevice("evaluate", "sighan16")
    assert status == 1 and "sighan15" in message
