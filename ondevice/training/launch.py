"""Check the options of `ondevice train` against its files, and start the recipe."""

import argparse
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from ondevice.models.character_graph import GraphConfig
from ondevice.models.checkpoint import HAT, STUDENT, TEACHER, checkpoint_kind, load_checkpoint
from ondevice.models.extractors import BertConfig
from ondevice.models.hat import Hat
from ondevice.training.chinese import recipes as chinese
from ondevice.training.chinese.folder import ChineseFolder
from ondevice.training.english import recipes as english
from ondevice.training.english.folder import EnglishFolder
from ondevice.training.loop import Budget
from ondevice.training.run import Data, Run, choose_device, joined

DEFAULT_MINUTES = 120.0
DEFAULT_TEACHER_TOKENS = 1_000_000


def launch(options: argparse.Namespace) -> None:
    recipe, kind = options.recipe, options.init and checkpoint_kind(options.init)
    fitting: dict[str, tuple[str, ...]] = {
        "ranker": (HAT, STUDENT, TEACHER),
        TEACHER: (TEACHER,),
        STUDENT: (STUDENT,),
    }
    fitting |= dict.fromkeys(("dictation", "speech-en", "speech-zh"), ())
    if kind and kind not in fitting.get(recipe, (HAT,)):
        raise ValueError(f"{options.init} holds a {kind}, from which {recipe} can't start")
    if options.teacher and checkpoint_kind(options.teacher) == HAT:
        raise ValueError(f"{options.teacher} holds a hat, which can't teach Chinese")
    if kind == HAT and recipe != "hat-paper" and not load_checkpoint(options.init, Hat).embeddings:
        raise ValueError(f"{options.init} is of the paper's preset: use it with hat-paper")
    if options.second_reader and kind not in (None, HAT):
        raise ValueError(f"--second-reader is only for English, and {options.init} holds a {kind}")
    if recipe == "dictation":
        # Imported here, so that the other recipes need no voices.
        from ondevice.training.english.dictation import dictation

        _start(dictation, EnglishFolder(options.data), options)
    elif recipe == "speech-en":
        _start(english.speech, EnglishFolder(options.data), options)
    elif recipe == "speech-zh":
        _start(chinese.speech, ChineseFolder(options.data), options)
    elif kind == HAT or recipe.startswith(HAT):
        for_english = {"hat-mobile": english.hat_mobile, "hat-paper": english.hat_paper}
        _start(for_english.get(recipe, english.ranker), EnglishFolder(options.data), options)
    else:
        data = ChineseFolder(options.data)
        if not kind and not data.graphs:
            raise ValueError(f"{data.path} has no graph/, which a run without --init needs")
        for_chinese = {TEACHER: chinese.teacher, STUDENT: chinese.student}
        _start(for_chinese.get(recipe, chinese.ranker), data, options)


def _start(recipe: Callable[[Run[Data]], None], data: Data, options: argparse.Namespace) -> None:
    data.check()
    graph = {
        "layers": options.graph_layers,
        "beta": options.beta,
        "combination": options.combination,
    }
    run = Run(
        options.recipe,
        data,
        options.out or Path("runs", options.recipe),
        Budget(options.minutes or (None if options.steps else DEFAULT_MINUTES), options.steps),
        options.seed,
        options.init,
        choose_device(options.device),
        options.encoders,
        options.second_reader,
        BertConfig(options.bert) if options.bert else BertConfig(),
        replace(GraphConfig(), **{name: value for name, value in graph.items() if value}),
        options.teacher,
        options.teacher_tokens or DEFAULT_TEACHER_TOKENS,
    )
    with joined(run):
        recipe(run)
