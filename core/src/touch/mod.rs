//! Where a thumb landed, and on what keyboard.

mod layout;
pub mod spatial;
mod strokes;

pub use layout::{Key, Layout, MAX_KEYS};
pub use strokes::{FOR_APOSTROPHE, SWAPPED, Stroke, alignment_cost, lost, strokes};

/// A point, in the units of a [`Layout`]. `y` grows downwards.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tap {
    pub x: f64,
    pub y: f64,
}

/// The taps of a text, each after the offset of its character, in order.
pub type Taps = Vec<(usize, Tap)>;

/// `given` has an item for each of the last characters of `text`.
pub fn locate(given: &[Option<Tap>], text: &str, layout: Option<&Layout>) -> crate::Result<Taps> {
    let offsets: Vec<usize> =
        text.char_indices().rev().take(given.len()).map(|(at, _)| at).collect();
    let problem = if offsets.len() < given.len() {
        format!("there are {} taps, for only {} characters", given.len(), offsets.len())
    } else if given.iter().flatten().any(|tap| !(tap.x.is_finite() && tap.y.is_finite())) {
        "a tap's x and y must be finite".into()
    } else if layout.is_none() && !given.is_empty() {
        "taps need a layout".into()
    } else {
        let located = offsets.into_iter().rev().zip(given);
        return Ok(located.filter_map(|(at, &tap)| Some((at, tap?))).collect());
    };
    Err(crate::Error::Argument(problem))
}

/// Those of a part of the text, with offsets from its start.
pub fn within(taps: &[(usize, Tap)], span: &std::ops::Range<usize>) -> Taps {
    let from = &taps[taps.partition_point(|&(at, _)| at < span.start)..];
    let inside = from.iter().take_while(|&&(at, _)| at < span.end);
    inside.map(|&(at, tap)| (at - span.start, tap)).collect()
}
