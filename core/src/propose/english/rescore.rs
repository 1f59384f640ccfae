//! Ask HAT about the candidates in doubt, a window of words at a time.
//!
//! Each window runs alone and unpadded, so that no result depends on what else is in a batch.

use std::f64::consts::LN_2;
use std::ops::Range;

use super::{Candidate, Context, Rivals, Scored};
use crate::Result;
use crate::network::hat::{Branch, Hat, Memory, Opinion};
use crate::text::distance::substitutions;

/// Words on either side of a token. No candidate spans more.
const REACH: usize = 4;
pub const LONGEST_WINDOW: usize = 14;

/// HAT's view of a candidate, and of the words that it would replace.
#[derive(Clone, Copy)]
pub struct Comparison {
    pub new: Opinion,
    pub old: Opinion,
}

/// A comparison for each candidate of each of `sets`, which are in the order of their tokens.
///
/// For the tokens that are `open`, the word that HAT would write is added as a candidate.
pub fn rescore(
    hat: &Hat,
    context: &Context,
    mut sets: &mut [Rivals],
    open: &[usize],
) -> Result<Vec<Vec<Comparison>>> {
    let mut comparisons = Vec::new();
    while let Some(first) = sets.first() {
        let start = first.token.saturating_sub(REACH);
        let end = |set: &Rivals| context.words.len().min(set.token + REACH + 1);
        let count = sets.partition_point(|set| end(set) - start <= LONGEST_WINDOW);
        let window = start..end(&sets[count - 1]);
        let (inside, rest) = sets.split_at_mut(count);
        comparisons.extend(compare(hat, context, window, inside, open)?);
        sets = rest;
    }
    Ok(comparisons)
}

fn compare(
    hat: &Hat,
    context: &Context,
    tokens: Range<usize>,
    sets: &mut [Rivals],
    open: &[usize],
) -> Result<Vec<Vec<Comparison>>> {
    let typed: Vec<&str> = tokens.clone().map(|at| context.sentence.key(at)).collect();
    let draft: Vec<&str> = tokens.clone().map(|at| context.guess(at)).collect();
    let memory = hat.encode(&[hat.inputs.source(&typed, &draft)])?;
    let window = Window { hat, context, first: tokens.start, typed, draft, memory };

    let comparisons = window.score(sets)?;
    // Greedy decoding would only write again what has most of the probability.
    let is_unexplained = |(set, compared): &(&Rivals, &Vec<Comparison>)| {
        let mut opinions = compared.iter().flat_map(|both| [both.new, both.old]);
        open.contains(&set.token) && opinions.all(|opinion| opinion.writing < -LN_2)
    };
    let unexplained = sets.iter().zip(&comparisons).filter(is_unexplained);
    let unexplained: Vec<usize> = unexplained.map(|(set, _)| set.token).collect();
    if !unexplained.is_empty() && window.add_written(sets, &unexplained)? {
        return window.score(sets);
    }
    Ok(comparisons)
}

struct Window<'a> {
    hat: &'a Hat,
    context: &'a Context<'a>,
    /// The token at which it starts.
    first: usize,
    typed: Vec<&'a str>,
    draft: Vec<&'a str>,
    memory: Memory,
}

impl Window<'_> {
    /// Whether HAT wrote a new candidate for any of the `tokens`.
    fn add_written(&self, sets: &mut [Rivals], tokens: &[usize]) -> Result<bool> {
        let Self { hat, context, first, typed, memory, .. } = self;
        let output = hat.decode(&[typed], memory)?.concat();
        let (output, mut added) = (Vec::from_iter(output.iter().map(String::as_str)), false);
        for (at, written) in substitutions(typed, &output) {
            if tokens.contains(&(first + at))
                && let Some(set) = sets.iter_mut().find(|set| set.token == first + at)
                && let Some(word) = context.tables.lexicon.producible(output[written])
                && set.candidates.iter().all(|scored| *scored.candidate.words != [word])
            {
                let cost = context.tables.error_model.cost(typed[at], output[written]);
                let mut candidate = Candidate::new(1, &[word], cost);
                candidate
                    .price(&context.sentence.strokes(set.token..set.token + 1), context.tables);
                set.candidates.push(Scored::new(context, set.token, candidate).kept(context));
                added = true;
            }
        }
        Ok(added)
    }

    fn score(&self, sets: &[Rivals]) -> Result<Vec<Vec<Comparison>>> {
        let Self { hat, context, first, typed, draft, memory } = self;
        let lexicon = &context.tables.lexicon;
        let mut branches = Vec::new();
        let mut pair = |scored: &Scored| {
            let at = scored.start - first;
            let new = scored.candidate.words.iter().map(|&id| lexicon.word(id)).collect();
            [new, typed[at..at + scored.candidate.span].to_vec()].map(|words| {
                let branch = Branch { after: at, word: at, words };
                branches.iter().position(|other| *other == branch).unwrap_or_else(|| {
                    branches.push(branch);
                    branches.len() - 1
                })
            })
        };
        let pairs: Vec<Vec<_>> =
            sets.iter().map(|set| set.candidates.iter().map(&mut pair).collect()).collect();
        let opinions = hat.score(draft, &branches, memory)?;
        let compared =
            |&[new, old]: &[usize; 2]| Comparison { new: opinions[new], old: opinions[old] };
        Ok(pairs.iter().map(|set| set.iter().map(compared).collect()).collect())
    }
}
