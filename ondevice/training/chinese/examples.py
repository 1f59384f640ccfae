"""What SpellGCN learns from: fresh noise on clean text, real errors, and masking."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ondevice.arrays import Numbers
from ondevice.core.chinese import FIRST_CHARACTER, MASK
from ondevice.training.chinese.corpus import Corpus
from ondevice.training.chinese.noise import Noise
from ondevice.training.chinese.replanting import Replanter

# A masked sentence also has many errors, to teach the most for its cost. The others have about as
# many as real text, and as real text has no mask, that is the rate which the model expects of it.
MASKED_SHARE = 0.7
CUT_SHORT_SHARE = 0.3  # a text may end without its full stop, or in the middle


class Mix(NamedTuple):
    """Each pair of values is for masked sentences, and for the others."""

    mask_rate: float
    error_rates: tuple[float, float]
    # Of the characters, those that are masked and keep their syllable. The choice among its
    # characters is the one that a corrector faces, where a bare mask asks for any character.
    hint_rate: float = 0
    replanting: tuple[float, float] | None = None  # the boosts of `Replanter.corrupt`


FIRST_MIX = Mix(mask_rate=0.22, error_rates=(0.07, 0.02))
REFINING_MIX = Mix(mask_rate=0.24, error_rates=(0.06, 0.012), hint_rate=0.16, replanting=(5, 1))
# BERT knows the language already, and lacks only the errors that people make.
TEACHER_MIX = Mix(mask_rate=0.2, error_rates=(0.05, 0.012), replanting=(4, 1))


class Group(NamedTuple):
    """Sentences of one length: [sentences, length]."""

    typed: Numbers
    meant: Numbers
    # With a last axis, if the teacher has read them: its likeliest tokens, and their probabilities.
    taught: tuple[Numbers, NDArray[np.float32]] | None = None
    hinted: NDArray[np.bool_] | None = None  # the masks that keep their syllable


@dataclass(frozen=True)
class Examples:
    text: Corpus
    pairs: Corpus
    noise: Noise
    mix: Mix = FIRST_MIX

    def draw(self, rng: np.random.Generator, tokens: int, real_share: float) -> Group:
        mix = self.mix
        typed, meant, real = self._sentences(rng, tokens, real_share * bool(self.pairs.meant.size))
        if not real.all() and rng.random() < CUT_SHORT_SHARE:
            length = max(3, meant.shape[1] - rng.geometric(0.7))
            typed, meant = typed[:, :length], meant[:, :length]
        masked = rng.random(len(meant)) < MASKED_SHARE
        added = np.where(real, masked / 2, 1)
        if mix.replanting:
            boosts = np.where(masked, *mix.replanting) * added
            typed = np.where(typed == meant, self._replanter.corrupt(meant, boosts, rng), typed)
        rates = np.where(masked, *mix.error_rates) * added
        typed = np.where(typed == meant, self.noise.corrupt(meant, rates, rng), typed)
        maskable = masked[:, None] & (typed == meant) & (meant >= FIRST_CHARACTER)
        lots = np.where(maskable, rng.random(meant.shape), 1)
        hinted = lots < mix.hint_rate if mix.hint_rate else None
        return Group(np.where(lots < mix.mask_rate, MASK, typed), meant, hinted=hinted)

    def _sentences(
        self, rng: np.random.Generator, tokens: int, real_share: float
    ) -> tuple[Numbers, Numbers, NDArray[np.bool_]]:
        """Text and pairs of one length, as typed and as meant, and which of them are pairs."""
        text, pairs = self.text, self.pairs
        length = (pairs if rng.random() < real_share else text).draw_length(rng)
        of_pairs = real_share * pairs.length_share(length)
        of_text = (1 - real_share) * text.length_share(length)
        real = rng.random(max(1, round(tokens / length))) < of_pairs / (of_pairs + of_text)
        typed, meant = np.empty((2, len(real), length), np.intp)
        for corpus, rows in ((pairs, real), (text, ~real)):
            places = corpus.sample_of_length(rng, int(rows.sum()), length)
            typed[rows], meant[rows] = corpus.typed[places], corpus.meant[places]
        return typed, meant, real

    @cached_property
    def _replanter(self) -> Replanter:
        return Replanter(self.pairs)
