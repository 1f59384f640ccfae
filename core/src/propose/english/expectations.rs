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
        let guessed = |at: usize| model.row(context.guessed.ids[at], context.guess(at));
        let among_neighbours = |words: &mut dyn Iterator<Item = Row>| {
            let before = (1..=REACH).rev().map(|back| tokens.start.checked_sub(back));
            let after =
                (tokens.end..).take(REACH).map(|at| (at < context.words.len()).then_some(at));
            let row = |at: Option<usize>| at.map_or(NOTHING, guessed);
            self.total_fit(
                model,
                &Vec::from_iter(before.map(row).chain(words).chain(after.map(row))),
            )
        };
        let typed = |at: usize| model.row(context.typed.ids[at], context.sentence.key(at));
        let old_fit = among_neighbours(&mut tokens.clone().map(typed));
        let new_fit =
            among_neighbours(&mut new.iter().map(|&id| model.row(id, tables.lexicon.word(id))));
        let old_prior: f64 = tokens.clone().map(|at| context.prior(at)).sum();
        let new_prior: f64 = new.iter().map(|&id| tables.language_model.unigram(id)).sum();
        WordFit {
            new: new_fit / new.len().max(1) as f64,
            old: old_fit / tokens.len().max(1) as f64,
            gain: new_fit + new_prior - old_fit - old_prior,
        }
    }

    /// Of all but the [`REACH`] rows at either end.
    fn total_fit(&self, model: &WordContext, rows: &[Row]) -> f64 {
        let mut known = self.0.borrow_mut();
        let fit = |window: &[Row]| {
            let neighbours = std::array::from_fn(|at| window[at + usize::from(at >= REACH)]);
            let recent = known.iter().rev().take(MOST_RECENT).find(|(key, _)| *key == neighbours);
            if let Some((_, expected)) = recent {
                return model.fit(expected, window[REACH]);
            }
            let expected = model.expect(&neighbours);
            let fit = model.fit(&expected, window[REACH]);
            known.push((neighbours, expected));
            fit
        };
        rows.windows(2 * REACH + 1).map(fit).sum()
    }
}
