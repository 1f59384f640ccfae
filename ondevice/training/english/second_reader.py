"""A pretrained masked language model, far too big to ship, as a second opinion on changes."""

from collections.abc import Sequence

import numpy as np
import torch
from numpy.typing import NDArray
from tqdm import tqdm
from transformers import AutoModelForMaskedLM, AutoTokenizer

from ondevice.records import Change
from ondevice.training.precision import fast_products

REACH = 20  # pieces on either side
ROWS_AT_ONCE = 64


class SecondReader:
    def __init__(self, name: str) -> None:
        """`name` is a folder, or a model on the Hugging Face hub."""
        self._tokenizer = AutoTokenizer.from_pretrained(name)
        self._model = AutoModelForMaskedLM.from_pretrained(name, use_safetensors=True).eval()

    def gains(self, changes: Sequence[tuple[str, Change]]) -> NDArray[np.float64]:
        """The log of how much likelier each change's words are in its text than those there."""
        spans = [
            (text[:start], words, text[end:])
            for text, (start, end, replacement) in changes
            for words in (replacement, text[start:end])
        ]
        log_probs = self._log_probs(spans)
        return log_probs[::2] - log_probs[1::2]

    @torch.no_grad()
    def _log_probs(self, spans: Sequence[tuple[str, str, str]]) -> NDArray[np.float64]:
        """Of the middle of each, whose pieces are unmasked one by one from the left."""
        tokenizer, totals = self._tokenizer, np.zeros(len(spans))
        questions: dict[tuple[int, ...], list[tuple[int, int]]] = {}
        for number, span in enumerate(spans):
            before, middle, after = tokenizer(list(span), add_special_tokens=False).input_ids
            for at, piece in enumerate(middle):
                masked = middle[:at] + [tokenizer.mask_token_id] * (len(middle) - at)
                window = before[-REACH:] + masked + after[:REACH]
                question = tokenizer.cls_token_id, *window, tokenizer.sep_token_id
                questions.setdefault(question, []).append((number, piece))
        rows = sorted(questions, key=len)
        for first in tqdm(range(0, len(rows), ROWS_AT_ONCE), desc="proofreading", disable=None):
            some = rows[first : first + ROWS_AT_ONCE]
            batch = tokenizer.pad(
                {"input_ids": list(map(list, some))}, pad_to_multiple_of=4, return_tensors="pt"
            )
            with fast_products(torch.device("cpu")):
                logits = self._model(**batch).logits
            for row, scores in zip(some, logits, strict=True):
                log_probs = scores[row.index(tokenizer.mask_token_id)].float().log_softmax(-1)
                for number, piece in questions[row]:
                    totals[number] += log_probs[piece].item()
        return totals
