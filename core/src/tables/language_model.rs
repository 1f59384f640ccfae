//! Back-off n-gram models over words or characters, read one item at a time.

use super::Id;
use super::hash_table::HashTable;
use crate::Result;
use crate::bundle::{Array, Tensors};
use crate::error::require;

/// Nats for one step of a stored number. The longest n-grams have fewer bits, and larger steps.
pub const STEP: f64 = 1.0 / 12.0;
pub const LONGEST_STEP: f64 = 1.0 / 5.0;
pub const TABLES: [&str; 3] = ["bigrams", "trigrams", "fourgrams"];
/// Among the thousands of items that may come next, the table of the longest n-grams finds a few
/// falsely. Few real ones raise an item's log probability by more than this.
const PLAUSIBLE_LIFT: f64 = 4.0;
/// The share of each probability that comes from the user's text, in a bundle trained on some.
const OWN_SHARE: f64 = 0.3;

/// The items of an n-gram side by side, in as many bits as the longest n-gram leaves each.
pub fn ngram_key(items: impl IntoIterator<Item = Id>, longest: usize) -> u64 {
    items.into_iter().fold(0, |key, item| key << item_bits(longest) | u64::from(item))
}

fn item_bits(longest: usize) -> usize {
    63 / longest
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Score {
    pub log_prob: f64,
    /// The length of the longest n-gram that was found.
    pub order: u8,
}

/// What has been read so far. The default is no context.
#[derive(Clone, Copy, Default)]
pub struct History([Ending; 2]);

/// The longest stored n-gram at the end of what has been read.
#[derive(Clone, Copy, Default)]
struct Ending {
    items: u64,
    length: usize,
    /// For the ending of each length from 1.
    backoffs: [u8; 3],
}

struct BackOff {
    unigrams: Array<u8>,
    backoffs: Array<u8>,
    /// From the bigrams up. All but the last hold `back-off << 8 | probability`.
    tables: Vec<HashTable>,
    item_bits: usize,
}

impl BackOff {
    fn read(tensors: &Tensors, name: &str, order: usize, items: usize) -> Result<Self> {
        let tables = TABLES[..order - 1].iter();
        let tables = tables.map(|table| HashTable::read(tensors, &format!("{name}.{table}")));
        Ok(Self {
            unigrams: tensors.sized(&format!("{name}.unigrams"), items)?,
            backoffs: tensors.sized(&format!("{name}.backoffs"), items)?,
            tables: tables.collect::<Result<_>>()?,
            item_bits: item_bits(order),
        })
    }

    fn unigram(&self, item: Id) -> f64 {
        f64::from(self.unigrams[item as usize]) * -STEP
    }

    #[inline]
    fn step(&self, ending: &mut Ending, item: Id, most_lift: f64) -> Score {
        let before = *ending;
        let items = before.items << self.item_bits | u64::from(item);
        *ending = Ending { items, length: 1, backoffs: [self.backoffs[item as usize], 0, 0] };
        let mut score = Score { log_prob: self.unigram(item), order: 1 };
        for (context, table) in (1..=before.length).zip(&self.tables) {
            // An n-gram is stored only with both of its parts, which screens out false finds.
            let possible = usize::from(score.order) == context;
            let key = items & ((1 << (self.item_bits * (context + 1))) - 1);
            let Some(value) = possible.then(|| table.get(key)).flatten() else {
                score.log_prob -= STEP * f64::from(before.backoffs[context - 1]);
                continue;
            };
            score.order += 1;
            if context < self.tables.len() {
                let [backoff, probability] = value.to_be_bytes();
                score.log_prob = -STEP * f64::from(probability);
                (ending.length, ending.backoffs[context]) = (context + 1, backoff);
            } else {
                score.log_prob = (-LONGEST_STEP * f64::from(value)).min(score.log_prob + most_lift);
            }
        }
        score
    }
}

pub struct LanguageModel {
    general: BackOff,
    own: Option<BackOff>,
    order: usize,
}

impl LanguageModel {
    pub fn read(tensors: &Tensors, order: usize, items: usize) -> Result<Self> {
        require!(items <= 1 << item_bits(order), "the n-grams can't number {items} items");
        let own = tensors.has("own.unigrams").then(|| BackOff::read(tensors, "own", order, items));
        let general = BackOff::read(tensors, "ngrams", order, items)?;
        Ok(Self { general, own: own.transpose()?, order })
    }

    pub fn unigram(&self, item: Id) -> f64 {
        let general = self.general.unigram(item);
        self.own.as_ref().map_or(general, |own| mix(general, own.unigram(item)))
    }

    /// The log probability of each of the thousands of items that might come next.
    pub fn predictions(&self, history: &History, items: &[Id]) -> Vec<f64> {
        let last = history.0[0].items & ((1 << self.general.item_bits) - 1);
        // In a loop of their own, no lookup waits for another.
        let seen = Vec::from_iter(items.iter().map(|&item| self.has_bigram(last as Id, item)));
        let Ending { length, backoffs, .. } = history.0[0];
        let backed_off = |item| {
            let steps = backoffs[..length].iter().map(|&steps| STEP * f64::from(steps));
            steps.fold(self.general.unigram(item), |log_prob, backoff| log_prob - backoff)
        };
        let predict = |(&item, seen): (&Id, bool)| match seen || self.own.is_some() {
            true => self.predict(&mut history.clone(), item),
            false => backed_off(item),
        };
        items.iter().zip(seen).map(predict).collect()
    }

    #[inline(always)]
    pub fn has_bigram(&self, first: Id, second: Id) -> bool {
        let key = u64::from(first) << self.general.item_bits | u64::from(second);
        self.general.tables[0].get(key).is_some()
    }

    /// Scores an item, and adds it to the history.
    #[inline]
    pub fn step(&self, history: &mut History, item: Id) -> Score {
        self.capped_step(history, item, f64::INFINITY)
    }

    /// As [`Self::step`], for one of many items that might come next.
    pub fn predict(&self, history: &mut History, item: Id) -> f64 {
        self.capped_step(history, item, PLAUSIBLE_LIFT).log_prob
    }

    #[inline]
    fn capped_step(
        &self,
        History([general, own]): &mut History,
        item: Id,
        most_lift: f64,
    ) -> Score {
        let score = self.general.step(general, item, most_lift);
        let Some(model) = &self.own else { return score };
        let other = model.step(own, item, most_lift);
        Score { log_prob: mix(score.log_prob, other.log_prob), order: score.order.max(other.order) }
    }

    pub fn after(&self, items: &[Id]) -> History {
        let mut history = History::default();
        self.sum(&mut history, &items[items.len().saturating_sub(self.order - 1)..]);
        history
    }

    /// The history before each item, and its score.
    pub fn scan(&self, items: &[Id]) -> (Vec<History>, Vec<Score>) {
        let mut history = History::default();
        items.iter().map(|&item| (history, self.step(&mut history, item))).unzip()
    }

    pub fn sum(&self, history: &mut History, items: &[Id]) -> f64 {
        items.iter().map(|&item| self.step(history, item).log_prob).sum()
    }

    /// The sum after a history, if it is above `least`. Reading stops as soon as it can't be.
    pub fn sum_above<'a>(
        &self,
        mut history: History,
        items: impl IntoIterator<Item = &'a Id>,
        least: f64,
    ) -> Option<f64> {
        items.into_iter().try_fold(0.0, |sum, &item| {
            Some(sum + self.step(&mut history, item).log_prob).filter(|&sum| sum > least)
        })
    }

    /// By how many nats some items and their context favour each other.
    pub fn cohesion(&self, before: &[Id], items: &[Id], after: &[Id]) -> f64 {
        let after = &after[..after.len().min(self.order - 1)];
        let mut history = self.after(before);
        let together = self.sum(&mut history, items) + self.sum(&mut history, after);
        let alone = |items| self.sum(&mut History::default(), items);
        together - alone(items) - alone(after)
    }
}

fn mix(general: f64, own: f64) -> f64 {
    ((1.0 - OWN_SHARE) * general.exp() + OWN_SHARE * own.exp()).ln()
}
