//! Edit distances. A swap of two neighbours is one edit. Texts are compared by bytes, as every text
//! that is compared is ASCII.

use compact_str::{CompactString, CompactStringExt, format_compact};
use rapidfuzz::distance::osa;

use super::Scan;

pub fn edits(a: impl AsRef<[u8]>, b: impl AsRef<[u8]>) -> usize {
    osa::distance(a.as_ref().iter().copied(), b.as_ref().iter().copied())
}

/// A text that many others are compared with, by the bit vectors of Hyyrö (2003).
pub struct Pattern<'a> {
    text: &'a str,
    /// For each byte, a bit for each place that has it.
    places: [u64; 256],
}

impl<'a> Pattern<'a> {
    pub fn new(text: &'a str) -> Self {
        let mut places = [0; 256];
        text.bytes().zip(0..u64::BITS).for_each(|(byte, at)| places[usize::from(byte)] |= 1 << at);
        Self { text, places }
    }

    pub fn text(&self) -> &'a str {
        self.text
    }

    /// As [`edits`].
    #[inline]
    pub fn edits(&self, other: &[u8]) -> usize {
        if !(1..=u64::BITS as usize).contains(&self.text.len()) {
            return edits(self.text, other);
        }
        let (mut up, mut down, mut same, mut before) = (u64::MAX, 0_u64, 0_u64, 0_u64);
        for &byte in other {
            let matches = self.places[usize::from(byte)];
            let swaps = (!same & matches) << 1 & before;
            same = ((matches & up).wrapping_add(up) ^ up) | matches | down | swaps;
            let (gained, lost) = ((down | !(same | up)) << 1 | 1, (same & up) << 1);
            (up, down, before) = (lost | !(same | gained), gained & same, matches);
        }
        let count = |steps: u64| (steps << (u64::BITS as usize - self.text.len())).count_ones();
        other.len() + count(up) as usize - count(down) as usize
    }
}

/// From 0, for nothing in common, to 1.
pub fn similarity(a: &str, b: &str) -> f64 {
    1.0 - edits(a, b) as f64 / a.len().max(b.len()).max(1) as f64
}

/// Every string of small letters that is one edit away, some of them twice.
pub fn neighbours(word: &str) -> impl Iterator<Item = CompactString> {
    (0..=word.len()).flat_map(move |at| {
        let (head, rest) = word.split_at(at);
        let (first, second, tail) = (rest.head(1), rest.head(2), &rest[rest.len().min(2)..]);
        let (second, after) = (&second[first.len()..], &rest[first.len()..]);
        let with_letter = move |c| [rest, after].map(|end| format_compact!("{head}{c}{end}"));
        let lost_or_swapped =
            [[head, after].concat_compact(), [head, second, first, tail].concat_compact()];
        ('a'..='z').flat_map(with_letter).chain(lost_or_swapped).filter(move |other| other != word)
    })
}

pub fn common_prefix<T: PartialEq>(a: &[T], b: &[T]) -> usize {
    a.iter().zip(b).take_while(|(x, y)| x == y).count()
}

pub fn common_suffix<T: PartialEq>(a: &[T], b: &[T]) -> usize {
    a.iter().rev().zip(b.iter().rev()).take_while(|(x, y)| x == y).count()
}

/// The indexes in `a` and in `b` of each item that a cheapest alignment replaces by another.
pub fn substitutions<T: PartialEq>(a: &[T], b: &[T]) -> Vec<(usize, usize)> {
    let head = common_prefix(a, b);
    let tail = common_suffix(&a[head..], &b[head..]);
    let (a, b) = (&a[head..a.len() - tail], &b[head..b.len() - tail]);
    let mut costs = vec![vec![0; b.len() + 1]; a.len() + 1];
    for i in 0..=a.len() {
        for j in 0..=b.len() {
            costs[i][j] = if i == 0 || j == 0 {
                i + j
            } else {
                let replaced = costs[i - 1][j - 1] + usize::from(a[i - 1] != b[j - 1]);
                replaced.min(costs[i - 1][j] + 1).min(costs[i][j - 1] + 1)
            };
        }
    }
    let (mut i, mut j, mut found) = (a.len(), b.len(), Vec::new());
    while i > 0 && j > 0 {
        if costs[i][j] > costs[i - 1][j] {
            i -= 1;
        } else if costs[i][j - 1] < costs[i - 1][j - 1] {
            j -= 1;
        } else {
            (i, j) = (i - 1, j - 1);
            if a[i] != b[j] {
                found.push((head + i, head + j));
            }
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: proptest::test_runner::RngSeed::Fixed(0),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn a_pattern_counts_the_same_edits(a in "[abc]{0,8}|[ab]{62,66}", b in "[abc]{0,8}|[ab]{64}") {
            prop_assert_eq!(Pattern::new(&a).edits(b.as_bytes()), edits(&a, &b));
        }
    }
}
