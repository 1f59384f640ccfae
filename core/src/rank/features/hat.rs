//! The features that HAT and the first pass give an English candidate, for the second pass.

use super::english::limit;
use super::{Schema, lead, version_1};
use crate::network::hat::Opinion;
use crate::propose::english::rescore::Comparison;
use crate::rank::Ranking;

/// What the first pass is taken to give at least, as to a candidate that HAT wrote.
const LEAST_PROBABILITY: f64 = 0.002;

/// What is known of one token's candidates.
pub struct Rescored {
    pub comparisons: Vec<Comparison>,
    pub first_pass: Ranking,
    /// By the word context, for the words at a distance of one and of two.
    pub neighbours_gains: Vec<[f64; 2]>,
}

/// Of a token's candidates, and the index of one.
type Feature = (&'static str, fn(&Rescored, usize) -> f64);

const FEATURES: &[Feature] = &[
    ("hat_new_writing", |set, at| limit(set.comparisons[at].new.writing)),
    ("hat_new_verdict", |set, at| limit(set.comparisons[at].new.verdict)),
    ("hat_new_fit", |set, at| limit(set.comparisons[at].new.fit)),
    ("hat_old_writing", |set, at| limit(set.comparisons[at].old.writing)),
    ("hat_old_verdict", |set, at| limit(set.comparisons[at].old.verdict)),
    ("hat_old_fit", |set, at| limit(set.comparisons[at].old.fit)),
    ("hat_lead_writing", |set, at| gain_lead(set, at, |opinion| opinion.writing)),
    ("hat_lead_verdict", |set, at| gain_lead(set, at, |opinion| opinion.verdict)),
    ("hat_lead_fit", |set, at| gain_lead(set, at, |opinion| opinion.fit)),
    ("hat_beside_gain", |set, at| limit(set.neighbours_gains[at][0])),
    ("hat_further_gain", |set, at| limit(set.neighbours_gains[at][1])),
    ("first_pass_new", |set, at| log(*set.first_pass.probabilities.get(at).unwrap_or(&0.0))),
    ("first_pass_old", |set, _| log(set.first_pass.already_right)),
];

pub fn extend(mut first_pass: Schema<'static>) -> Schema<'static> {
    first_pass.version_1.extend(version_1("hat"));
    first_pass.and(FEATURES)
}

pub fn describe(set: &Rescored, at: usize, row: &mut Vec<f32>) {
    row.extend(FEATURES.iter().map(|(_, feature)| feature(set, at) as f32));
}

fn gain_lead(set: &Rescored, at: usize, score: impl Fn(Opinion) -> f64) -> f64 {
    let gain = |pair: &Comparison| limit(score(pair.new)) - limit(score(pair.old));
    lead(set.comparisons.iter().map(gain), at)
}

fn log(probability: f64) -> f64 {
    probability.max(LEAST_PROBABILITY).ln()
}
