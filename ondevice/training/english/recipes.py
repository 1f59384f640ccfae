"""What `ondevice train` runs for English."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

import torch
from safetensors.numpy import load_file, save

from ondevice.arrays import Arrays
from ondevice.core import TABLES, segment
from ondevice.core.english import Lexicon, Pronouncer, Proposer
from ondevice.core.hat import OnnxNetwork
from ondevice.export.manifest import require_replaceable
from ondevice.files import read_pairs, write_bytes
from ondevice.models.checkpoint import load_checkpoint, save_checkpoint
from ondevice.models.hat import PRESETS, Hat, HatConfig
from ondevice.training.bundles import built_in_tables, rewrite_built_in, write_bundle
from ondevice.training.english import phrases, table_sets, word_choice
from ondevice.training.english.alignment import align
from ondevice.training.english.context_tables import with_context
from ondevice.training.english.corpus import Corpus
from ondevice.training.english.custom_sets import fit_vocabulary
from ondevice.training.english.folder import EnglishFolder
from ondevice.training.english.hat_task import HatTask
from ondevice.training.english.noise import Noise, Piece
from ondevice.training.english.phrase_task import STATE, train_on_phrases
from ondevice.training.english.priming import prime_embeddings
from ondevice.training.english.pronouncer_fit import fit_pronouncer
from ondevice.training.english.ranker_fit import fit_rankers
from ondevice.training.english.ranker_sets import SPEECH, fit_sets, typed_dev
from ondevice.training.english.recorded_errors import without_held_out
from ondevice.training.english.second_reader import SecondReader
from ondevice.training.english.speech_fit import fit_speech
from ondevice.training.english.word_ngrams import add_ngrams
from ondevice.training.english.word_task import RESUMED_RATE, WordTask
from ondevice.training.folder import Pair, is_held_out
from ondevice.training.loop import process_rank, restore_weights, train
from ondevice.training.run import CHECKPOINT, Run
from ondevice.training.study import Fitted

NOTICE = Path(__file__).with_name("NOTICE.txt")
WORD_VECTORS = 20_000
WORD_BUDGET_SHARE = 0.6
WORDS_STATE, WHOLE_TABLES = "words.safetensors", "whole-tables.safetensors"
# The model and the budget of a run folder of version 1.
FIRST_VECTORS, FIRST_BUDGET_SHARE = 16_000, 0.55
FIRST_MOBILE = replace(
    PRESETS["mobile"], width=128, heads=4, inner=256, encoder_layers=(1, 1, 2), narrow_word_width=0
)
DEV_PAIRS = 400
MOST_PHRASES = 700_000  # about the paper's four million pairs


def hat_mobile(run: Run[EnglishFolder]) -> None:
    """Tables, word vectors, HAT and the rankers: a whole bundle."""
    data = run.data
    require_replaceable(run.folder / "bundle")
    _reader(run)  # so that a wrong name is told before the training
    text = cache(lambda: table_sets.read_text(data))
    corpus = Corpus.load(run.prepare("corpus.safetensors", lambda: text()[0].to_bytes()))
    lexicon = load_file(run.prepare("lexicon.safetensors", lambda: save(text()[1])))
    text.cache_clear()
    ngrams = run.prepare(TABLES, lambda: save(add_ngrams(lexicon, corpus)))
    # N-grams know their own text too well, so HAT learns on one half beside those of the other.
    half = run.prepare("half.safetensors", lambda: save(add_ngrams(lexicon, corpus.half(0))))

    hat, budget = _mobile_model(run, corpus, Lexicon(lexicon)), run.budget
    assert hat.embeddings
    context = hat.embeddings.context
    # A user's own text is too little for the word context, which would forget the rest of English.
    if data.word_list or not (run.init or hat.embeddings.narrow):
        share = FIRST_BUDGET_SHARE if run.version == 1 else WORD_BUDGET_SHARE
        budget = run.budget.share(1 - share)
        if not (run.folder / STATE).exists():
            words = WordTask(context, hat.words, corpus, Proposer(half))
            if run.init:
                words.rate = RESUMED_RATE
            train(words, run.budget.share(share), run.seed, run.folder / WORDS_STATE)
        elif (run.folder / WORDS_STATE).exists():
            restore_weights(run.folder / WORDS_STATE, context)
    context.requires_grad_(False)
    if not run.init:
        prime_embeddings(hat, corpus)

    def complete(path: Path) -> Arrays:
        tables = load_file(path)
        return with_context(tables, context, hat.words) if data.word_list else tables

    proposer = Proposer(complete(half))
    dev = [pair for pairs in typed_dev(data).values() for pair in _with_errors(pairs)[:DEV_PAIRS]]
    pairs = [pair for pair in data.pairs if not is_held_out(pair[1])]
    task = HatTask(
        hat,
        corpus.half(1),
        proposer,
        Noise(proposer, table_sets.misspellings(data, proposer.lexicon)),
        _aligned(pairs),
        _aligned(dev),
    )
    train(task, budget, run.seed, run.folder / STATE)
    if process_rank() == 0:
        save_checkpoint(hat, run.folder / CHECKPOINT)
        write_bytes(run.folder / WHOLE_TABLES, save(complete(ngrams)))
        make_bundle(run, run.folder / CHECKPOINT, run.folder / WHOLE_TABLES)


def hat_paper(run: Run[EnglishFolder]) -> None:
    """The paper's model on the paper's kind of data. It makes a checkpoint and no bundle."""

    @cache
    def splits() -> dict[str, list[Pair]]:
        return phrases.folder_pairs(run.data, MOST_PHRASES, run.seed)

    def load(name: str) -> list[Pair]:
        return read_pairs(
            run.prepare(
                f"{name}.tsv", lambda: "".join(f"{a}\t{b}\n" for a, b in splits()[name]).encode()
            )
        )

    hat = _new_model(run, PRESETS["paper"], list)
    train_on_phrases(hat, load, run.budget, run.seed, run.folder)


def ranker(run: Run[EnglishFolder]) -> None:
    """The built-in tables and the network of --init, with rankers and thresholds fitted anew."""
    assert run.init
    require_replaceable(run.folder / "bundle")
    tables = run.prepare(TABLES, lambda: save(built_in_tables("en")))
    if process_rank() == 0:
        make_bundle(run, run.init, tables)


def speech(run: Run[EnglishFolder]) -> None:
    """The built-in bundle, with new safeguards, and new rankers for speech and custom words."""
    tables = table_sets.with_safeguards(run.data, built_in_tables("en"))
    proposer = Proposer(tables)

    def fit(folder: Path) -> Fitted:
        return fit_speech(run.data, proposer, OnnxNetwork(folder), Pronouncer(fit_pronouncer()))

    custom = partial(fit_vocabulary, run.data, proposer)
    rewrite_built_in(run.data, tables, NOTICE, fit, custom, run.folder / "bundle")


def make_bundle(run: Run[EnglishFolder], checkpoint: Path, tables: Path) -> None:
    data, proposer, reader = run.data, Proposer(tables), _reader(run)

    def fit(folder: Path) -> Fitted:
        typing = Proposer(without_held_out(data, load_file(tables)))
        network, sets = OnnxNetwork(folder), fit_sets(data, typing)
        if not data.has_enough_transcripts():
            return fit_rankers(typing, network, sets, data.dev.get(SPEECH, []), reader)
        typed = fit_rankers(typing, network, sets, [], reader)
        heard = fit_speech(data, proposer, network, Pronouncer(fit_pronouncer()))
        return Fitted(
            typed.arrays | heard.arrays,
            typed.thresholds | heard.thresholds,
            typed.report | heard.report,
        )

    custom = partial(fit_vocabulary, data, proposer)
    write_bundle(data, checkpoint, tables, NOTICE, fit, custom, run.folder / "bundle")


def _reader(run: Run[EnglishFolder]) -> SecondReader | None:
    return SecondReader(run.second_reader) if run.second_reader else None


def _mobile_model(run: Run[EnglishFolder], corpus: Corpus, lexicon: Lexicon) -> Hat:
    if run.version == 1:
        return _new_model(run, FIRST_MOBILE, lambda: word_choice.commonest(corpus, FIRST_VECTORS))
    return _new_model(run, PRESETS["mobile"], lambda: lexicon.words[:WORD_VECTORS])


def _new_model(run: Run[EnglishFolder], preset: HatConfig, words: Callable[[], list[str]]) -> Hat:
    torch.manual_seed(run.seed)
    if run.init:
        return load_checkpoint(run.init, Hat).to(run.device)
    config = preset.with_encoders(run.encoders or len(preset.encoder_layers))
    return Hat(config, words()).to(run.device)


def _with_errors(pairs: list[Pair]) -> list[Pair]:
    return [pair for pair in pairs if pair[0] != pair[1]]


def _aligned(pairs: list[Pair]) -> list[list[Piece]]:
    return [align(*([segment.START, *segment.keys(text)] for text in pair)) for pair in pairs]
