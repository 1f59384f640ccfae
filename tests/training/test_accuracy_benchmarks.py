"""That the accuracy commands agree with the engine and the measures, whatever its weights."""

import os
import shutil
import subprocess
import sys
from argparse import Namespace
from functools import cache
from xml.etree import ElementTree

import pytest
from fixtures import ROOT
from hypothesis import given
from hypothesis import strategies as st

from ondevice.bundle import BUILT_IN
from ondevice.core import Bundle, segment
from ondevice.evaluation import english
from ondevice.records import Change, Choice
from ondevice.results import splice

BENCHMARKS = ROOT / "benchmarks"
with pytest.MonkeyPatch.context() as patch:
    patch.syspath_prepend(BENCHMARKS)
    import causes
    import hat_alone
    import thresholds
    from harness.answer_key import AnswerKey
    from harness.outputs import read_outputs
    from harness.sweep import measure, sweep
    from harness.trails import Offer, Rule, Step, Trail, follow

PAIRS = {
    "en": [
        ("Please recieve the pakage.", "Please receive the package."),
        ("I went their to see alot of freinds.", "I went there to see a lot of friends."),
        ("We dont know. It is better then mine!", "We don't know. It is better than mine!"),
        ("Call the NSAA about the zzzqqq today.", "Call the NASA about the garden today."),
        ("She kept the the wierd name.", "She kept the wierd name."),
        ("The cat sat on 2 mats.", "The cat sat on 2 mats."),
        ("42", "42"),
    ],
    "zh": [
        ("他每天早上都去公圆跑步。", "他每天早上都去公园跑步。"),
        ("今天天气很好。我们一起去学校上棵。", "今天天气很好。我们一起去学校上课。"),
        ("我很高心认识你你。", "我很高兴认识你。"),
        ("這個問題很困南。", "這個問題很困難。"),
        ("我喜欢喝茶。", "我喜欢喝茶。"),
    ],
}
languages = pytest.mark.parametrize("language", PAIRS)


@cache
def run_of(language):
    return follow(Bundle.open(BUILT_IN / language), PAIRS[language])


def write_pairs(folder, language):
    path = folder / f"{language}.tsv"
    path.write_text("".join(f"{source}\t{target}\n" for source, target in PAIRS[language]), "utf-8")
    return path


def command(script, *arguments, env=None):
    line = [sys.executable, BENCHMARKS / script, *map(str, arguments)]
    return subprocess.run(line, capture_output=True, encoding="utf-8", env=env)


words = st.lists(st.sampled_from(["a", "lot", "alot", "The", "teh,", "it’s", "2"]), max_size=6)


@given(words.map(" ".join), words.map(" ".join))
def test_english_errors_lead_to_the_target(source, target):
    key = AnswerKey("en", source, target)
    assert english.tally(source, target, splice(source, key.errors))["wer"] == 0
    assert all(key.mended(error) for error in key.errors)


@given(st.text("公园圆你", max_size=6), st.text("公园圆你", max_size=6))
def test_chinese_errors_lead_to_the_target(source, target):
    assert splice(source, AnswerKey("zh", source, target).errors) == target


def test_a_change_mends_only_if_it_does_nothing_else():
    key = AnswerKey("zh", "去工圆玩玩", "去公园玩玩")
    assert key.mended(Change(1, 3, "公园")) == key.errors
    assert key.mended(Change(1, 3, "公元")) == key.mended(Change(2, 4, "园完")) == []
    key = AnswerKey("zh", "认识你你", "认识你")
    assert key.mended(Change(2, 3, "")) == key.mended(Change(3, 4, "")) == key.errors


@languages
def test_one_pass_gives_the_engines_results_at_any_threshold(language, corrector):
    run, texts = run_of(language), [source for source, _ in PAIRS[language]]
    for least in (None, 0.02, 0.3, 0.6, 0.95):
        rule, bar = (Rule.CONFIDENCE, least) if least else (Rule.SAFETY, run.threshold)
        outputs = [result.text for result in corrector.correct_batch(texts, min_confidence=least)]
        assert [trail.result(rule, bar).text for trail in run.trails] == outputs
        swept = [point for point in sweep(run, rule) if point.threshold >= bar][-1]
        assert swept.counts == measure(language, PAIRS[language], outputs).counts


@pytest.mark.parametrize(
    ("steps", "cause"),
    list(enumerate(["never proposed", "pruned", "screened out", "ranked too low", causes.UNDER])),
)
def test_a_miss_is_named_by_how_far_its_option_got(steps, cause):
    trail, right = Trail("en", "teh cat", "the cat"), Change(0, 3, "the")
    trail.editable.update(range(7))
    for step in list(Step)[:steps]:
        trail.note(step, [Change(0, 3, "ten"), right])
    assert list(causes.causes(trail, 0.5)) == [(cause, right, "")]


def test_wrong_edits_are_told_apart():
    trail = Trail("en", "teh cat sta", "the cat sat")
    trail.editable.update(range(11))
    for change in (Change(0, 3, "The"), Change(4, 7, "car"), Change(8, 11, "star")):
        trail.offers[Rule.SAFETY].append(Offer(0.9, [Choice(0.9, change)]))
    found = [(cause, change.replacement) for cause, change, _ in causes.causes(trail, 0.5)]
    assert found == [
        ("false alarm", "car"),
        ("misfire", "star"),
        ("mended", "the"),
        ("never proposed", "sat"),
    ]


@pytest.mark.parametrize(
    ("language", "withheld", "kinds"),
    [
        ("en", "[NSAA>nasa]", {"[alot>a lot]": "spacing", "[then>than]": "real word"}),
        ("zh", "[南>難]", {"[圆>园]": "same sound", "[心>兴]": "near sound"}),
    ],
)
def test_every_error_has_one_cause(language, withheld, kinds):
    run = run_of(language)
    cases = causes.sort_cases(run)
    wrong_edits = causes.FALSE_ALARM, causes.MISFIRE
    errors = [case for cause, some in cases.items() if cause not in wrong_edits for case in some]
    assert len(errors) == sum(len(trail.key.errors) for trail in run.trails)
    assert any(withheld in case.example for case in cases[causes.WITHHELD])
    for error, kind in kinds.items():
        assert [case.kind for case in errors if error in case.example] == [kind]


@given(st.lists(st.sampled_from(["cat", "dog,", "2", "Dr.", "end.\n"]), max_size=9), st.booleans())
def test_windows_hold_every_token_once(parts, long):
    text = " ".join(parts + ["word"] * (200 * long))
    windows = list(hat_alone.windows(text))
    assert all(0 < len(window) <= 14 for window in windows)
    assert [t.key for w in windows for t in w if t.key != segment.START] == segment.keys(text)


def test_all_that_hat_writes_is_kept_and_so_is_what_it_cannot_see(monkeypatch):
    changed = {"teh": ["the"], "alot": ["a", "lot"], "cats": [], "paid": ["was", "paid"]}
    monkeypatch.setattr(
        hat_alone.hat,
        "rewrite",
        lambda _, phrases: [[new for w in p for new in changed.get(w, [w])] for p in phrases],
    )
    [output] = hat_alone.rewrite(None, ["I paid 25 at a@b.com. Teh café has alot, cats too"])
    assert " ".join(output.split()) == "I was paid 25 at a@b.com. the café has a lot, too"


def test_outputs_must_match_the_pairs(tmp_path):
    path, pairs = tmp_path / "outputs.txt", tmp_path / "pairs.tsv"
    pairs.write_text("a\ta\nb\tb\nc\tc\n")
    options = Namespace(pairs=pairs, every=2, outputs=[("peer", path)])
    for saved in ("a\n\nc", "a\n\nc\n", "\ufeffa\r\n\r\nc\r\n\r\n"):
        path.write_bytes(saved.encode())
        assert read_outputs(options) == {"peer": ["a", "c"]}
    for saved in ("a\nb\n", "a\nb\n\nc\n"):
        path.write_text(saved)
        with pytest.raises(ValueError, match=r"has [24] lines, and .* 3 pairs"):
            read_outputs(options)


@pytest.mark.parametrize(
    ("module", "language", "more", "expected"),
    [
        (causes, "zh", ["--examples", "9"], "困[南>難]"),
        (hat_alone, "en", ["--bundle", str(BUILT_IN / "en")], "HAT alone, greedy"),
        (thresholds, "zh", ["--out", "plot.png"], "safety 0.9"),
    ],
)
def test_each_command_prints(module, language, more, expected, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "argv", ["", str(write_pairs(tmp_path, language)), *more])
    module.main()
    assert expected in capsys.readouterr().out


def test_the_plot_names_its_curves_and_peers_and_is_repeatable(tmp_path, monkeypatch):
    (peer := tmp_path / "peer.txt").write_text("\n".join(target for _, target in PAIRS["en"]))
    for name in ("one.svg", "two.svg"):
        line = ["", write_pairs(tmp_path, "en"), "--out", tmp_path / name, "--outputs", "Pe", peer]
        monkeypatch.setattr(sys, "argv", list(map(str, line)))
        thresholds.main()
    texts = set(ElementTree.parse(tmp_path / "one.svg").getroot().itertext())
    assert {"Pe", "min_confidence", f"default, {run_of('en').threshold}"} <= texts
    assert (tmp_path / "one.svg").read_bytes() == (tmp_path / "two.svg").read_bytes()


def test_a_bundle_of_the_other_language_is_refused_in_one_line(tmp_path):
    done = command("causes.py", write_pairs(tmp_path, "zh"), "--bundle", BUILT_IN / "en")
    assert done.returncode == 1
    assert done.stderr == "causes.py: error: the bundle is for 'en', and the pairs are 'zh'\n"


def test_peers_names_the_absent_and_scores_published_outputs(tmp_path):
    (peer := tmp_path / "peer.txt").write_text("\n".join(target for _, target in PAIRS["en"]))
    pairs, env = write_pairs(tmp_path, "en"), os.environ | {"PATH": str(tmp_path)}
    lines = command("peers.py", pairs, "--outputs", "Pe", peer, env=env).stdout.splitlines()
    absent, (heading, ours, symspell, published) = lines[:2], map(str.split, lines[2:])
    assert [line.partition(" was not run")[0] for line in absent] == ["JamSpell", "hunspell"]
    assert heading[-3:] == ["fixed", "broken", "wer"]
    assert (ours[0], ours[2], symspell[0], len(symspell)) == ("ondevice", "1.00", "symspellpy", 6)
    assert published == ["Pe", "100.00", "0.00", "0.00"]


@pytest.mark.skipif(not shutil.which("hunspell"), reason="hunspell is not installed")
def test_hunspell_takes_its_first_suggestion(tmp_path):
    (pairs := tmp_path / "pairs.tsv").write_text("*I don't recieve alot, Xqzzkwrtpl.\tRight.\n")
    printed = command("peers.py", pairs, "--untimed", "--save", tmp_path).stdout
    if "hunspell was not run" in printed:
        pytest.skip("hunspell has no en_US dictionary")
    assert "ms each" not in printed
    assert (tmp_path / "hunspell.txt").read_text() == "*I don't receive a lot, Xqzzkwrtpl.\n"
