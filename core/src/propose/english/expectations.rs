//! What the word context says of a candidate, and of the words that it would replace.

use std::cell::RefCell;
use std::ops::Range;

use super::Context;
use crate::network::quantised::Quantised;
use crate::tables::Id;
use crate::tables::english::word_context::{NOTHING, Neighbours, REACH, Row, WordContext};

/// Candidates come in the order of their tokens, so only so many of the last can match.
const MOST_RECENT: usize = 32;

/// All are 0 if the tables have no word context.
#[derive(Clone, Copy, Default)]
pub struct WordFit {
    /// The mean fit of the words that it writes, and of those that were typed.
    pub new: f64,
    pub old: f64,
    /// The log of how much likelier its words are in their place than the typed ones.
    pub gain: f64,
}

/// A word's rivals have the same neighbours, so what those expect is worked out once.
#[derive(Default)]
pub struct Expectations(RefCell<Vec<(Neighbours, Quantised)>>);

impl Expectations {
    /// Of `new` in the place of some tokens, among the guessed words.
    pub fn word_fit(&self, context: &Context, tokens: Range<usize>, new: &[Id]) -> WordFit {
        let tables = context.tables;
        let Some(model) = &tables.word_context else { return WordFit::default() };
        let [old_fit, new_fit] = in_place(model, context, &tokens, new, REACH).map(|rows| {
            rows.windows(2 * REACH + 1).map(|window| self.fit(model, window)).sum::<f64>()
        });
        let old_prior: f64 = tokens.clone().map(|at| context.prior(at)).sum();
        let new_prior: f64 = new.iter().map(|&id| tables.language_model.unigram(id)).sum();
        WordFit {
            new: new_fit / new.len().max(1) as f64,
            old: old_fit / tokens.len().max(1) as f64,
            gain: new_fit + new_prior - old_fit - old_prior,
        }
    }

    /// By how much better the two words beside `new` fit than beside the typed ones, and the next two.
    pub fn neighbours_gain(&self, context: &Context, tokens: Range<usize>, new: &[Id]) -> [f64; 2] {
        let Some(model) = &context.tables.word_context else { return [0.0; 2] };
        let [old, new] = in_place(model, context, &tokens, new, REACH + 2);
        [1, 2].map(|distance| {
            // The sentence's opening mark is never predicted.
            let sides = [tokens.start > distance, tokens.end + distance <= context.words.len()];
            let fit = |rows: &[Row]| {
                let starts = [2 - distance, rows.len() - 2 * REACH - 3 + distance];
                let present = starts.into_iter().zip(sides).filter(|&(_, is_there)| is_there);
                present.map(|(at, _)| self.fit(model, &rows[at..=at + 2 * REACH])).sum::<f64>()
            };
            fit(&new) - fit(&old)
        })
    }

    /// Of the row in the middle.
    fn fit(&self, model: &WordContext, window: &[Row]) -> f64 {
        let mut known = self.0.borrow_mut();
        let neighbours = std::array::from_fn(|at| window[at + usize::from(at >= REACH)]);
        let recent = known.iter().rev().take(MOST_RECENT).find(|(key, _)| *key == neighbours);
        if let Some((_, expected)) = recent {
            return model.fit(expected, window[REACH]);
        }
        let expected = model.expect(&neighbours);
        let fit = model.fit(&expected, window[REACH]);
        known.push((neighbours, expected));
        fit
    }
}

/// The rows of the typed tokens, and those of `new`, each with so many guessed words on either side.
fn in_place(
    model: &WordContext,
    context: &Context,
    tokens: &Range<usize>,
    new: &[Id],
    reach: usize,
) -> [Vec<Row>; 2] {
    let guessed = |at: Option<usize>| match at.filter(|&at| at < context.words.len()) {
        Some(at) => model.row(context.guessed.ids[at], context.guess(at)),
        None => NOTHING,
    };
    let before = (1..=reach).rev().map(|back| guessed(tokens.start.checked_sub(back)));
    let after = (tokens.end..tokens.end + reach).map(|at| guessed(Some(at)));
    let old = tokens.clone().map(|at| model.row(context.typed.ids[at], context.sentence.key(at)));
    let new = new.iter().map(|&id| model.row(id, context.tables.lexicon.word(id)));
    [
        before.clone().chain(old).chain(after.clone()).collect(),
        before.chain(new).chain(after).collect(),
    ]
}
