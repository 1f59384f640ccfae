"""What `ondevice train` runs for Chinese."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial
from itertools import chain, islice, zip_longest
from pathlib import Path

import numpy as np
import torch
from safetensors.numpy import load_file, save

from ondevice.arrays import Arrays
from ondevice.core import TABLES
from ondevice.core.chinese import Alphabet, OnnxNetwork, Proposer
from ondevice.core.tables import STEP
from ondevice.export.manifest import require_replaceable
from ondevice.models.checkpoint import load_checkpoint, save_checkpoint
from ondevice.models.extractors import Bert, BertConfig, Student, StudentConfig, bert_vocabulary
from ondevice.models.spellgcn import Folded, SpellGcn
from ondevice.training.bundles import built_in_tables, rewrite_built_in, write_bundle
from ondevice.training.chinese import table_sets
from ondevice.training.chinese.alphabet_tables import alphabet_tables, bert_characters
from ondevice.training.chinese.corpus import Corpus
from ondevice.training.chinese.custom_sets import fit_vocabulary
from ondevice.training.chinese.examples import REFINING_MIX, TEACHER_MIX, Examples
from ondevice.training.chinese.folder import ChineseFolder, as_learnt
from ondevice.training.chinese.lessons import LESSON_TOKENS, Lessons, give_lesson
from ondevice.training.chinese.noise import Noise
from ondevice.training.chinese.plans import REFINING_PLAN, STUDENT_PLAN, TEACHER_PLAN, Plan
from ondevice.training.chinese.ranker_fit import fit_ranker
from ondevice.training.chinese.ranker_sets import SPEECH, fit_sets, speech_sets
from ondevice.training.chinese.task import SpellGcnTask
from ondevice.training.loop import process_rank, train
from ondevice.training.precision import freeze_for_products
from ondevice.training.run import CHECKPOINT, Run
from ondevice.training.study import Fitted
from ondevice.training.word_classes import class_tables

NOTICE = Path(__file__).with_name("NOTICE.txt")
STATE = "spellgcn.safetensors"


def teacher(run: Run[ChineseFolder]) -> None:
    """BERT with adapters, and its graph weights. It makes a checkpoint and no bundle."""
    start, tables, examples = _prepare(run)
    model = start or _new_model(run, tables, Bert(run.bert, examples.noise.alphabet.characters))
    _train(run, "teacher", model, TEACHER_PLAN, replace(examples, mix=TEACHER_MIX))
    if process_rank() == 0:
        print(f"wrote {run.folder / CHECKPOINT}")


def student(run: Run[ChineseFolder]) -> None:
    """Tables, the student and the ranker: a whole bundle."""
    require_replaceable(run.folder / "bundle")
    start, tables, examples = _prepare(run)
    whole = run.prepare(
        TABLES,
        lambda: save(table_sets.add_ngrams(tables, examples.text) if run.data.graphs else tables),
    )
    lessons = _lessons(run, run.teacher, examples) if run.teacher else None
    if start:  # after the lessons, which keep no hints
        examples = replace(examples, mix=REFINING_MIX)
    # A run folder of version 1 goes on with the plan that it began with.
    plan = REFINING_PLAN if start and run.version > 1 else STUDENT_PLAN
    _train(run, "student", start or _new_student(run, tables), plan, examples, lessons)
    if process_rank() == 0:
        make_bundle(run.data, run.folder / CHECKPOINT, whole, run.folder / "bundle")


def ranker(run: Run[ChineseFolder]) -> None:
    """The built-in tables and the network of --init, with ranker and thresholds fitted anew."""
    assert run.init
    require_replaceable(run.folder / "bundle")
    tables = run.prepare(TABLES, lambda: save(built_in_tables("zh")))
    _require_alphabet(load_checkpoint(run.init, SpellGcn), run.init, Alphabet(load_file(tables)))
    if process_rank() == 0:
        make_bundle(run.data, run.init, tables, run.folder / "bundle")


def speech(run: Run[ChineseFolder]) -> None:
    """The built-in bundle, with its classes of words and its ranker for custom words made anew."""
    tables = built_in_tables("zh") | class_tables("zh")
    custom = partial(fit_vocabulary, run.data, Proposer(tables))
    rewrite_built_in(
        run.data, tables, NOTICE, lambda _: Fitted({}, {}, {}), custom, run.folder / "bundle"
    )


def make_bundle(data: ChineseFolder, checkpoint: Path, tables: Path, out: Path) -> None:
    arrays = load_file(tables)
    proposer = Proposer(arrays)

    def fit(folder: Path) -> Fitted:
        speech = [pair for name in SPEECH for pair in data.dev.get(name, [])]
        stages = proposer.stages(OnnxNetwork(folder))
        typed = fit_sets(data, Noise(arrays))
        return fit_ranker(stages, typed, speech_sets(data, typed), speech)

    def fit_own() -> Arrays:
        return fit_vocabulary(data, proposer)

    write_bundle(data, checkpoint, tables, NOTICE, fit, fit_own, out)


def _prepare(run: Run[ChineseFolder]) -> tuple[SpellGcn | None, Arrays, Examples]:
    """The model of --init, every table but the n-grams, and the examples."""
    data = run.data
    torch.manual_seed(run.seed)
    start = load_checkpoint(run.init, SpellGcn) if run.init else None

    def choose_alphabet() -> bytes:
        if start and not data.graphs:
            return save(built_in_tables("zh"))
        characters = start.characters if start else bert_characters(bert_vocabulary(run.bert.name))
        return save(alphabet_tables(characters))

    letters = load_file(run.prepare("alphabet.safetensors", choose_alphabet))
    alphabet = Alphabet(letters)
    if start and run.init:
        _require_alphabet(start, run.init, alphabet)
    text = Corpus.load(
        run.prepare("text.safetensors", lambda: table_sets.read_text(data, alphabet).to_bytes())
    )
    pairs = Corpus.read(data.pairs(held_out=False), alphabet)
    tables = letters
    if data.graphs:
        tables = load_file(
            run.prepare(
                "characters.safetensors",
                lambda: save(table_sets.character_tables(data, letters, text, pairs)),
            )
        )
    return start, tables, Examples(text, pairs, Noise(tables))


def _new_model(run: Run[ChineseFolder], tables: Arrays, extractor: Bert | Student) -> SpellGcn:
    alphabet = Alphabet(tables)
    sounds = torch.from_numpy(alphabet.sounds)
    edges = torch.from_numpy(table_sets.graph_edges(run.data, alphabet))
    return SpellGcn(extractor, run.graph, alphabet.characters, sounds, edges)


def _new_student(run: Run[ChineseFolder], tables: Arrays) -> SpellGcn:
    model = _new_model(run, tables, Student(StudentConfig(), len(Alphabet(tables).tokens)))
    borrow_embeddings(model, run.bert, tables)
    return model


def borrow_embeddings(model: SpellGcn, bert: BertConfig, tables: Arrays) -> None:
    """Start a student's embeddings as the principal components of BERT's."""
    width = model.extractor.embeddings().shape[1]
    log_frequencies = torch.tensor(-STEP * tables["ngrams.unigrams"], dtype=torch.float32)
    source = Bert(bert, model.characters).embeddings()
    # Rare characters, of which BERT learnt little, should not choose the directions.
    weights = (log_frequencies / 4).softmax(0)[:, None]
    source = source - (weights * source).sum(0)
    directions = torch.linalg.svd(source * weights.sqrt(), full_matrices=False).Vh[:width]
    projected = source @ directions.T
    with torch.no_grad():
        model.extractor.embeddings()[:, : len(directions)] = projected / projected.std()
        model.bias.copy_(log_frequencies - log_frequencies.max())


def _lessons(run: Run[ChineseFolder], checkpoint: Path, examples: Examples) -> Lessons:
    @cache
    def teacher() -> Folded:
        model = load_checkpoint(checkpoint, SpellGcn)
        _require_alphabet(model, checkpoint, examples.noise.alphabet)
        if isinstance(model.extractor, Bert):
            model.extractor.merge_adapters()
        freeze_for_products(model.to(run.device), run.device)
        return Folded(model)

    def lesson(first: int) -> Callable[[], bytes]:
        tokens = min(LESSON_TOKENS, run.teacher_tokens - first)
        # A stream of its own, which no training step draws from.
        rng = np.random.default_rng(np.random.SeedSequence(run.seed, spawn_key=[first]))
        return lambda: give_lesson(teacher(), examples, tokens, rng)

    firsts = range(0, run.teacher_tokens, LESSON_TOKENS)
    return Lessons(run.prepare_all({f"lesson-{at}.safetensors": lesson(at) for at in firsts}))


def _train(
    run: Run[ChineseFolder],
    name: str,
    model: SpellGcn,
    plan: Plan,
    examples: Examples,
    lessons: Lessons | None = None,
) -> None:
    sets = (
        [as_learnt(pair) for pair in pairs if pair[0] != pair[1]]
        for name, pairs in run.data.dev.items()
        if name not in SPEECH
    )
    mixed = islice(filter(None, chain.from_iterable(zip_longest(*sets))), plan.dev_pairs)
    dev = Corpus.read([mixed], examples.noise.alphabet)
    freeze_for_products(model.to(run.device), run.device)
    task = SpellGcnTask(name, model, plan, examples, dev, lessons)
    start = {p: p.detach().clone() for p in model.parameters() if p.requires_grad}
    train(task, run.budget, run.seed, run.folder / STATE)
    for weights, first in start.items():
        weights.detach().lerp_(first, plan.start_share)
    if process_rank() == 0:
        save_checkpoint(model, run.folder / CHECKPOINT)


def _require_alphabet(model: SpellGcn, path: Path, alphabet: Alphabet) -> None:
    if model.characters != alphabet.characters:
        raise ValueError(f"{path} has another alphabet than this run's tables")
