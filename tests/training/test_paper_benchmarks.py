"""The commands behind the papers' tables, on tiny models."""

import json
from dataclasses import replace
from functools import partial

import pytest
from fixtures import ROOT, own_text

from ondevice.evaluation import chinese
from ondevice.models.extractors import StudentConfig

with pytest.MonkeyPatch.context() as patch:
    patch.syspath_prepend(ROOT / "benchmarks")
    import hat_encoders
    import spellgcn_graphs
    import spellgcn_tables

PAIRS = "他每天早上都去公圆跑步。\t他每天早上都去公园跑步。\n今天天气很好。\t今天天气很好。\n"


def table_rows(output):
    lines = [line for line in output.splitlines() if line.startswith("|")]
    return [[cell.strip() for cell in line.strip("|").split("|")] for line in lines]


@pytest.fixture
def chinese_data(tmp_path):
    files = {
        "text/text.txt": "他去公园跑步。\n我们在学校看书。\n老师今天去图书馆。\n",
        "train/pairs.tsv": PAIRS,
        "graph/pronunciation.tsv": "园\t圆\n长\t常\n长\t场\n祀\t四\n",
        "graph/shape.tsv": "园\t图\n长\t张\n祀\t杞\n",
        **{f"test/{name}.tsv": PAIRS for name in spellgcn_tables.TESTS},
    }
    for name, text in files.items():
        path = tmp_path / "data" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, "utf-8")
    return tmp_path / "data"


def test_hat_rows_are_measured_once_and_never_mixed(tmp_path, monkeypatch, capsys):
    tiny = replace(hat_encoders.SIZES["half"], width=16, inner=16, buckets=64, decoder_layers=1)
    monkeypatch.setitem(hat_encoders.SIZES, "half", tiny)
    (tmp_path / "data").mkdir()
    (tmp_path / "data" / "text.txt").write_text("\n".join(own_text()))
    command = [str(tmp_path / "data"), "--out", str(tmp_path / "out"), "--encoders", "1", "2"]
    hat_encoders.main([*command, "--steps", "2"])
    rows = table_rows(capsys.readouterr().out)
    _, _, untouched, one, two = rows
    assert [row[0] for row in rows[2:]] == ["no correction", "unigrams", "+ bigrams"]
    assert 70 < float(untouched[3]) < 95  # 15% of the pairs are clean
    assert (one[6], two[6]) == ("3.86", "2.93")
    sizes = [json.loads((tmp_path / "out" / f"encoders{n}.json").read_text()) for n in (1, 2)]
    assert sizes[0]["megabytes"] < sizes[1]["megabytes"]

    monkeypatch.delattr(hat_encoders, "train")
    hat_encoders.main([*command, "--steps", "2"])
    assert table_rows(capsys.readouterr().out) == rows
    with pytest.raises(ValueError, match="another steps setting"):
        hat_encoders.main([*command, "--steps", "3"])


def test_our_columns_are_in_the_papers_order():
    pairs = [("甲乙", "甲丙"), ("丁戊", "丁己"), ("庚辛", "壬辛"), ("子丑", "子丑")]
    # One error is fixed, one is found and wrongly mended, and one is missed.
    row = chinese.score(pairs, ["甲丙", "丁癸", "庚辛", "子丑"])
    by_character = [100, 66.67, 80, 50, 33.33, 40]
    assert spellgcn_tables.table_3(row) == by_character + by_character
    assert spellgcn_tables.table_4(row) == [0, 75, 50, 100, 66.67, 80, 100, 33.33, 50]


def test_the_published_rows_are_whole_and_add_up():
    for table, first in ((spellgcn_tables.TABLE_3, 0), (spellgcn_tables.TABLE_4, 3)):
        for row in (row for models in table.values() for row in models.values()):
            assert len(row) == 12 - first
            for at in range(first, len(row), 3):
                precision, recall, f1 = row[at : at + 3]
                assert f1 == pytest.approx(2 / (1 / precision + 1 / recall), abs=1.2)


def test_the_pipeline_stands_beside_the_paper(chinese_data, tmp_path, capsys):
    out = str(tmp_path / "out")
    spellgcn_tables.main([str(chinese_data), "--out", out, "--systems", "pipeline"])
    rows = table_rows(capsys.readouterr().out)
    assert [row[-1] for row in rows if row[0] == "SIGHAN15"] == [
        *("73.0", "75.9", "100.0"),
        *("80.5", "81.3", "100.0"),
    ]


def test_the_graphs_are_compared_seed_by_seed(chinese_data, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(spellgcn_graphs, "StudentConfig", partial(StudentConfig, 16, 2, 32, 1))
    monkeypatch.setattr(spellgcn_graphs, "borrow_embeddings", lambda *_: None)
    for name in ("PRETRAINING", "TUNING"):
        plan = getattr(spellgcn_graphs, name)._replace(groups=1, group_tokens=40)
        monkeypatch.setattr(spellgcn_graphs, name, plan)
    flags = "--steps 2 --pretraining-steps 2 --rows none attention --betas 1 3 --seeds 0 1"
    spellgcn_graphs.main([str(chinese_data), "--out", str(tmp_path / "out"), *flags.split()])
    rows = table_rows(capsys.readouterr().out)[2:]
    graphs = [["none", "", ""], ["attention", "2", "1"], ["attention", "2", "3"]]
    assert [row[:4] for row in rows] == [[has, *g] for has in ("no", "yes") for g in graphs]
    assert [row[5] for row in rows] == ["67.0", "67.8", "68.2", "", "", ""]
    assert ["±" in row[7] for row in rows] == [False, True, True] * 2
    assert (tmp_path / "out" / "vectors.png").read_bytes().startswith(b"\x89PNG")
