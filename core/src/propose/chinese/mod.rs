//! Weigh a sentence's candidates by the language model and SpellGCN, and keep the plausible.

pub mod custom;
mod generate;
mod prose;
mod right_words;

use std::collections::BTreeMap;

pub use generate::{Candidate, Kind, generate, is_editable};

use crate::network::spellgcn::LogProbs;
use crate::segment::chinese::protect::Sentence;
use crate::tables::Id;
use crate::tables::chinese::{ORDER, Tables};
use crate::tables::language_model::Score;

/// A candidate stays if the log odds of the two models pass the first on average, or either the
/// second.
const LOWEST_MEAN: f64 = -5.0;
const LOWEST_BEST: f64 = -2.5;
pub const MOST_CANDIDATES: usize = 5;
/// No token is taken to be surer than this, so that its doubt has a logarithm.
pub const SUREST: f64 = -1e-6;

/// A candidate in its sentence.
pub struct Scored {
    pub candidate: Candidate,
    /// Of the language model's log probability.
    pub gain: f64,
    /// The network's log odds for the candidate.
    pub odds: f64,
}

impl Scored {
    /// The gain less the error cost.
    pub fn score(&self) -> f64 {
        self.gain - self.candidate.cost
    }

    pub fn mean(&self) -> f64 {
        (self.score() + self.odds) / 2.0
    }
}

pub struct Proposal {
    /// Best first.
    pub candidates: Vec<Scored>,
    /// The rivals for each token, as indexes into `candidates`.
    pub sets: BTreeMap<usize, Vec<usize>>,
    /// The language model's, for each token as typed.
    pub scores: Vec<Score>,
}

/// The tokens after `end` that a change before it affects.
pub fn following(ids: &[Id], end: usize) -> &[Id] {
    &ids[end..ids.len().min(end + ORDER - 1)]
}

pub fn propose(tables: &Tables, sentence: &Sentence, log_probs: &LogProbs) -> Proposal {
    let (model, ids) = (&tables.language_model, &sentence.tokens.ids);
    let (histories, scores) = model.scan(ids);
    let mut candidates = Vec::new();
    generate(tables, sentence, log_probs, |candidate| {
        let (tokens, after) = (&candidate.tokens, following(ids, candidate.tokens.end));
        let old: f64 =
            scores[tokens.start..tokens.end + after.len()].iter().map(|s| s.log_prob).sum();
        let odds = odds(&candidate, ids, log_probs);
        let least_score = match odds > LOWEST_BEST {
            true => f64::NEG_INFINITY,
            false => LOWEST_BEST.min(2.0 * LOWEST_MEAN - odds),
        };
        let (items, least) =
            (candidate.new.iter().chain(after), old + candidate.cost + least_score);
        if let Some(new) = model.sum_above(histories[tokens.start], items, least) {
            candidates.push(Scored { gain: new - old, odds, candidate });
        }
    });
    candidates.sort_by(|a, b| b.mean().total_cmp(&a.mean()));
    let tokens = candidates.iter().map(|scored| scored.candidate.tokens.clone());
    let sets = super::by_token(tokens, MOST_CANDIDATES, |_, _| true);
    Proposal { candidates, sets, scores }
}

/// The network only substitutes. Of any other change it can say only that something is wrong.
fn odds(candidate: &Candidate, ids: &[Id], log_probs: &LogProbs) -> f64 {
    let substitutes = matches!(candidate.kind, Kind::Confusion | Kind::Network | Kind::Homophone);
    let each = candidate.tokens.clone().enumerate().map(|(place, at)| {
        let kept = log_probs.get(at, ids[at]);
        if substitutes {
            log_probs.get(at, candidate.new[place]) - kept
        } else {
            (-kept.min(SUREST).exp()).ln_1p() - kept
        }
    });
    each.sum::<f64>() / candidate.tokens.len() as f64
}
