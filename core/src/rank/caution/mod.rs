//! The further evidence, in nats, that an edit needs where a wrong one would do most harm.
//!
//! A ranker knows how often an edit is right, and not what a wrong one costs. "Not" lost, a number
//! changed or an insult made is far worse than a misspelling left.

pub mod chinese;
pub mod context;
pub mod english;
pub mod rarity;

use std::ops::Range;

use crate::propose::Change;
use crate::segment::Passage;
use crate::touch;

/// A recogniser's probability that makes an edit neither harder nor easier.
const USUAL_CONFIDENCE: f64 = 0.6;
/// For each nat by which its odds are above those.
const CONFIDENCE_WEIGHT: f64 = 0.6;
const SUREST: f64 = 0.99;
const LEAST_SURE: f64 = 0.1;
/// A misspelt name is tapped as carefully as a right one, so taps say no more than this.
const MOST_FROM_TAPS: f64 = 1.5;

/// Of a recogniser's probability, short of the extremes that some give to every word.
pub fn log_odds(confidence: f64) -> f64 {
    let confidence = confidence.clamp(LEAST_SURE, SUREST);
    (confidence / (1.0 - confidence)).ln()
}

/// Below 0 where the recogniser was unsure of what a change replaces.
pub fn of_confidence(passage: &Passage, change: &Change) -> f64 {
    let above_usual = |confidence| log_odds(confidence) - log_odds(USUAL_CONFIDENCE);
    CONFIDENCE_WEIGHT * passage.confidence(&change.span).map_or(0.0, above_usual)
}

/// How much less likely the taps and the layout make a change than a phone's QWERTY alone would.
pub fn of_taps(passage: &Passage, change: &Change) -> f64 {
    if passage.layout.is_none() {
        return 0.0;
    }
    let (Range { start, end }, meant) = (change.span.clone(), change.replacement.to_lowercase());
    let tapped = passage.strokes(passage.start + start..passage.start + end);
    let untapped = touch::strokes(&passage.text()[start..end], &[], None);
    let nats = touch::alignment_cost(&tapped, &meant) - touch::alignment_cost(&untapped, &meant);
    nats.clamp(-MOST_FROM_TAPS, MOST_FROM_TAPS)
}
