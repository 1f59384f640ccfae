//! Typed text as strokes, and the cost of each way in which a thumb slips. Costs are in nats.

use super::layout::QWERTY;
use super::spatial::{APOSTROPHE, Costs, SPACE, SYMBOLS, symbol};
use super::{Layout, Tap};

pub const SWAPPED: f32 = 6.0;
const LOST: f32 = 5.5;
const LOST_DOUBLE: f32 = 4.0;
const LOST_APOSTROPHE: f32 = 2.0;
const LOST_SPACE: f32 = 5.0;
const EXTRA: f32 = 9.0;
/// For a stroke on or beside the key of the one before or after it.
const GRAZE: f32 = 6.5;
const EXTRA_SPACE: f32 = 5.5;
/// Keys are beside each other up to this cost.
const NEAR: f32 = 6.5;
/// They look like an apostrophe, or lie next to it on a page of symbols.
pub const FOR_APOSTROPHE: [char; 7] = [';', ',', '"', '”', '‘', '`', '´'];
const MISTAKEN_APOSTROPHE: f32 = 2.0;
const SPACE_FOR_APOSTROPHE: f32 = 6.0;
/// Of any symbol, for a character that no key types.
const UNRELATED: f32 = 11.0;

/// One typed character, and what it says of the key that was meant.
#[derive(Clone)]
pub struct Stroke {
    /// Its index in [`SYMBOLS`], unless it is a digit or a mark.
    pub symbol: Option<usize>,
    pub costs: Costs,
    /// That no key was meant.
    pub extra: f32,
    /// If it has a tap: how far that is from the middle of its key, whose edge is at 1.
    pub off_centre: Option<f64>,
}

/// The offsets of `taps` count from the start of `typed`.
pub fn strokes(typed: &str, taps: &[(usize, Tap)], layout: Option<&Layout>) -> Vec<Stroke> {
    let model = layout.map_or(&*QWERTY, |layout| &layout.0);
    let stroke = |(at, typed): (usize, char)| {
        let typed = if typed == '’' { '\'' } else { typed.to_ascii_lowercase() };
        let tap = taps.iter().find(|&&(offset, _)| offset == at);
        let tapped = tap.and_then(|&(_, tap)| model.tapped(typed, tap));
        let untapped = || model.untapped(typed).or_else(|| QWERTY.untapped(typed));
        let mut costs =
            tapped.map(|(costs, _)| costs).or_else(untapped).unwrap_or([UNRELATED; SYMBOLS.len()]);
        let own = u8::try_from(typed).ok().and_then(symbol);
        if FOR_APOSTROPHE.contains(&typed) {
            costs[APOSTROPHE] = MISTAKEN_APOSTROPHE;
        } else if own == Some(SPACE) {
            costs[APOSTROPHE] = SPACE_FOR_APOSTROPHE;
        }
        own.into_iter().for_each(|own| costs[own] = 0.0);
        Stroke { symbol: own, costs, extra: EXTRA, off_centre: tapped.map(|(_, off)| off) }
    };
    let mut found: Vec<Stroke> = typed.char_indices().map(stroke).collect();
    for at in 0..found.len() {
        let beside = [at.wrapping_sub(1), at + 1].map(|at| found.get(at)?.symbol);
        if found[at].symbol == Some(SPACE) {
            found[at].extra = EXTRA_SPACE;
        } else if beside.into_iter().flatten().any(|key| found[at].costs[key] <= NEAR) {
            found[at].extra = GRAZE;
        }
    }
    found
}

/// That a key was meant after `previous`, and made no stroke.
pub fn lost(meant: usize, previous: Option<usize>) -> f32 {
    match meant {
        APOSTROPHE => LOST_APOSTROPHE,
        SPACE => LOST_SPACE,
        _ if previous == Some(meant) => LOST_DOUBLE,
        _ => LOST,
    }
}

/// Of the likeliest way to make the strokes, if `meant` was.
pub fn alignment_cost(strokes: &[Stroke], meant: &str) -> f64 {
    let (meant, width) = (meant.as_bytes(), strokes.len() + 1);
    // The cell (i, j) is the cost of typing the first i meant characters as the first j strokes.
    let mut costs = vec![0.0_f32; (meant.len() + 1) * width];
    for (j, stroke) in strokes.iter().enumerate() {
        costs[j + 1] = costs[j] + stroke.extra;
    }
    for i in 1..=meant.len() {
        let (key, previous) =
            (symbol(meant[i - 1]), meant[..i - 1].last().and_then(|&c| symbol(c)));
        let lost = key.map_or(LOST, |key| lost(key, previous));
        costs[i * width] = costs[(i - 1) * width] + lost;
        for (j, stroke) in (1..).zip(strokes) {
            let cell = |back_i: usize, back_j: usize| costs[(i - back_i) * width + j - back_j];
            let hit = match key {
                Some(key) => stroke.costs[key],
                // One digit stands for a whole number.
                None if stroke.symbol.is_none() => cell(0, 1).min(cell(1, 1)) - cell(1, 1),
                None => UNRELATED,
            };
            let mut best = (cell(1, 1) + hit).min(cell(1, 0) + lost).min(cell(0, 1) + stroke.extra);
            if let Some((key, previous)) = key.zip(previous).filter(|_| j > 1) {
                let swapped = SWAPPED + strokes[j - 2].costs[key] + stroke.costs[previous];
                best = best.min(cell(2, 2) + swapped);
            }
            costs[i * width + j] = best;
        }
    }
    costs[costs.len() - 1].into()
}
