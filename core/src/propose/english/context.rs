//! What the tables say of a sentence's words, and how well other words would fit among them.

use std::f64::consts::LN_10;
use std::ops::Range;

use super::expectations::{Expectations, WordFit};
use crate::segment::english::{Ending, NUMBER, QUESTION, STOP, Sentence};
use crate::tables::english::lexicon::Frequencies;
use crate::tables::english::{ORDER, Tables};
use crate::tables::language_model::{History, Score};
use crate::tables::{Id, ZIPF_STEP};

/// The language model gives all unknown words one probability, of this Zipf. A given one is rarer
/// by what English at large says of it, down to so many nats and a few more for each letter.
const UNKNOWN_ZIPF: f64 = 6.7;
const UNSEEN_NATS: f64 = 10.0;
const LETTER_NATS: f64 = 0.6;
/// A word that opens with a digit is right only as a number, of which few have letters after them.
const WITH_UNIT_NATS: f64 = 8.0;

pub struct Word {
    pub frequencies: Frequencies,
    /// Nats below the probability of any unknown word.
    rarity: f64,
}

/// The sentence as some word numbers, which the language model has read.
#[derive(Clone)]
pub struct Reading {
    pub ids: Vec<Id>,
    pub scores: Vec<Score>,
    histories: Vec<History>,
}

/// The language model's view of some words in their place.
#[derive(Clone, Copy, Default)]
pub struct Likelihood {
    pub log_prob: f64,
    /// Of the words after them that they affect.
    pub following: f64,
    /// The length of the n-gram that was found for the last of them, and for the next word.
    pub order: u8,
    pub next_order: u8,
}

#[derive(Clone, Copy)]
pub struct Fit {
    pub new: Likelihood,
    pub old: Likelihood,
}

impl Fit {
    pub fn gain(&self) -> f64 {
        self.new.log_prob + self.new.following - self.old.log_prob - self.old.following
    }
}

pub struct Context<'a> {
    pub tables: &'a Tables,
    pub sentence: &'a Sentence<'a>,
    pub words: Vec<Word>,
    pub typed: Reading,
    /// With the clear misspellings mended.
    pub guessed: Reading,
    expectations: Expectations,
}

impl<'a> Context<'a> {
    pub fn new(tables: &'a Tables, sentence: &'a Sentence) -> Self {
        let look_up = |key: &str| {
            let (id, frequencies) = (tables.lexicon.find(key), tables.lexicon.frequencies(key));
            if key.starts_with(|c: char| c.is_ascii_digit()) && key != NUMBER {
                return (tables.lexicon.id(NUMBER), Word { frequencies, rarity: WITH_UNIT_NATS });
            }
            let unseen = UNSEEN_NATS + LETTER_NATS * key.len() as f64;
            let rarity = match (id, frequencies.web) {
                (Some(_), _) => 0.0,
                (None, 0) => unseen,
                (None, web) => unseen.min(LN_10 * (UNKNOWN_ZIPF - f64::from(web) * ZIPF_STEP)),
            };
            (id.unwrap_or(super::UNKNOWN), Word { frequencies, rarity })
        };
        let (ids, words) = sentence.tokens.iter().map(|token| look_up(&token.key)).unzip();
        let typed = read(tables, ids);
        Self {
            tables,
            sentence,
            words,
            guessed: typed.clone(),
            typed,
            expectations: Expectations::default(),
        }
    }

    pub fn set_guesses(&mut self, ids: Vec<Id>) {
        if ids != self.guessed.ids {
            self.guessed = read(self.tables, ids);
        }
    }

    pub fn is_mended(&self, at: usize) -> bool {
        self.guessed.ids[at] != self.typed.ids[at]
    }

    /// The best guess at a token, which is most often its own key.
    pub fn guess(&self, at: usize) -> &'a str {
        if self.is_mended(at) {
            self.tables.lexicon.word(self.guessed.ids[at])
        } else {
            self.sentence.key(at)
        }
    }

    /// Whether a token may be edited, and is neither informal nor offensive.
    pub fn is_free(&self, at: usize) -> bool {
        self.sentence.tokens[at].editable && !self.words[at].frequencies.is_protected()
    }

    /// The log probability of a typed word, with no context.
    pub fn prior(&self, at: usize) -> f64 {
        self.tables.language_model.unigram(self.typed.ids[at]) - self.words[at].rarity
    }

    pub fn word_fit(&self, tokens: Range<usize>, new: &[Id]) -> WordFit {
        self.expectations.word_fit(self, tokens, new)
    }

    pub fn neighbours_gain(&self, tokens: Range<usize>, new: &[Id]) -> [f64; 2] {
        self.expectations.neighbours_gain(self, tokens, new)
    }

    /// How much likelier a sentence with a [bare](Ending::Bare) ending is to end where it does,
    /// with `new` in the place of some tokens.
    pub fn ending_gain(&self, tokens: Range<usize>, new: &[Id]) -> f64 {
        let (model, rest) = (&self.tables.language_model, &self.guessed.ids[tokens.end..]);
        if rest.len() >= ORDER - 1 || self.sentence.ending() != Ending::Bare {
            return 0.0;
        }
        let [old, new] = [&self.typed.ids[tokens.clone()], new].map(|words| {
            let mut history = self.guessed.histories[tokens.start];
            words.iter().chain(rest).for_each(|&id| _ = model.predict(&mut history, id));
            let ends = [STOP, QUESTION].map(|mark| self.tables.lexicon.id(mark));
            model.predictions(&history, &ends).into_iter().map(f64::exp).sum::<f64>()
        });
        (new / old).ln()
    }

    /// Whether the gain of [`Self::fit`] among the guessed words may pass `least`. It is far faster.
    pub fn may_gain(&self, tokens: Range<usize>, new: &[Id], least: f64) -> bool {
        if tokens.clone().any(|at| self.is_mended(at) || self.words[at].rarity > 0.0) {
            return true;
        }
        let Reading { ids, scores, histories } = &self.guessed;
        let end = ids.len().min(tokens.end + ORDER - 1);
        let old: f64 = scores[tokens.start..end].iter().map(|score| score.log_prob).sum();
        let items = new.iter().chain(&ids[tokens.end..end]);
        self.tables.language_model.sum_above(histories[tokens.start], items, old + least).is_some()
    }

    /// How `new` compares with the typed `tokens`, among the other words of a reading.
    pub fn fit(&self, reading: &Reading, tokens: Range<usize>, new: &[Id]) -> Fit {
        let model = &self.tables.language_model;
        let end = reading.ids.len().min(tokens.end + ORDER - 1);
        let in_place = |words: &[Id]| {
            let mut history = reading.histories[tokens.start];
            let ids = words.iter().chain(&reading.ids[tokens.end..end]);
            likelihood(ids.map(|&id| model.step(&mut history, id)), words.len())
        };
        let typed = &self.typed.ids[tokens.clone()];
        let mut old = if typed == &reading.ids[tokens.clone()] {
            likelihood(reading.scores[tokens.start..end].iter().copied(), typed.len())
        } else {
            in_place(typed)
        };
        old.log_prob -= self.words[tokens.clone()].iter().map(|word| word.rarity).sum::<f64>();
        Fit { new: in_place(new), old }
    }
}

fn read(tables: &Tables, ids: Vec<Id>) -> Reading {
    let (histories, scores) = tables.language_model.scan(&ids);
    Reading { ids, scores, histories }
}

/// `scores` are of so many words, and then of those that follow.
fn likelihood(scores: impl Iterator<Item = Score>, words: usize) -> Likelihood {
    let (mut found, mut total) = (Likelihood::default(), 0.0);
    for (at, score) in scores.enumerate() {
        total += score.log_prob;
        if at < words {
            (found.log_prob, found.order) = (total, score.order);
        } else if at == words {
            found.next_order = score.order;
        }
    }
    Likelihood { following: total - found.log_prob, ..found }
}
