//! How likely one word is to be typed as another: the substring rules of Brill and Moore (2000).

use compact_str::CompactStringExt;
use rustc_hash::FxHashMap;

use crate::Result;
use crate::bundle::Tensors;
use crate::error::require;
use crate::text::distance::{common_prefix, common_suffix};

/// Nats for one step of a stored cost.
pub const COST_STEP: f64 = 1.0 / 8.0;
pub const LONGEST_RULE: usize = 3;
pub const UNSEEN_EDIT_COST: f64 = 11.0;

const UNSEEN_STEPS: u32 = (UNSEEN_EDIT_COST / COST_STEP) as u32;
const IMPOSSIBLE: u32 = u32::MAX / 2;
/// An alignment strays this far from the diagonal, beyond the difference in length.
const BAND: usize = 1;

pub struct ErrorModel {
    /// Costs in steps, by the typed piece and the meant one. `^` and `$` are a word's ends.
    rules: FxHashMap<u64, u8>,
}

impl ErrorModel {
    pub fn read(tensors: &Tensors) -> Result<Self> {
        let (typed, meant) = (tensors.strings("errors.typed")?, tensors.strings("errors.meant")?);
        let costs = tensors.sized::<u8>("errors.costs", typed.len())?;
        let short = typed.iter().chain(meant.iter()).all(|piece| piece.len() <= LONGEST_RULE);
        require!(short && meant.len() == typed.len(), "errors.typed and errors.meant are no rules");
        let keys = typed.iter().zip(meant.iter());
        let keys =
            keys.map(|(typed, meant)| rule_key(pack(typed.as_bytes()), pack(meant.as_bytes())));
        Ok(Self { rules: keys.zip(costs.iter().copied()).collect() })
    }

    /// Each typed piece, meant piece and cost, in no order.
    pub fn rules(&self) -> impl Iterator<Item = (String, String, f64)> {
        let unpack = |piece: u32| {
            piece.to_be_bytes().into_iter().filter(|&c| c > 0).map(char::from).collect()
        };
        self.rules.iter().map(move |(&key, &steps)| {
            (unpack((key >> 32) as u32), unpack(key as u32), f64::from(steps) * COST_STEP)
        })
    }

    /// −log P(typed | meant, a slip was made), by the cheapest set of rules.
    pub fn cost(&self, typed: &str, meant: &str) -> f64 {
        let [typed, meant] = [typed, meant].map(|word| ["^", word, "$"].concat_compact());
        let (typed, meant) = differing(typed.as_bytes(), meant.as_bytes());
        let (band, width) = (typed.len().abs_diff(meant.len()) + BAND, typed.len() + 1);

        // The cell (i, j) is the cost of typing the first i meant letters as the first j.
        let mut costs = vec![IMPOSSIBLE; (meant.len() + 1) * width];
        for i in 0..=meant.len() {
            let meant_pieces = pieces(&meant[..i]);
            for j in i.saturating_sub(band)..=(i + band).min(typed.len()) {
                let cell = |back_i: usize, back_j: usize| costs[(i - back_i) * width + j - back_j];
                let mut best = if i == 0 || j == 0 {
                    (i + j) as u32 * UNSEEN_STEPS
                } else if meant[i - 1] == typed[j - 1] {
                    cell(1, 1)
                } else {
                    cell(1, 1).min(cell(1, 0)).min(cell(0, 1)) + UNSEEN_STEPS
                };
                let typed_pieces = pieces(&typed[..j]);
                for (back_i, &meant_piece) in meant_pieces.iter().enumerate().take(i + 1) {
                    for (back_j, &typed_piece) in typed_pieces.iter().enumerate().take(j + 1) {
                        let before = cell(back_i, back_j);
                        if before < best
                            && let Some(&steps) =
                                self.rules.get(&rule_key(typed_piece, meant_piece))
                        {
                            best = best.min(before + u32::from(steps));
                        }
                    }
                }
                costs[i * width + j] = best;
            }
        }
        f64::from(costs[costs.len() - 1]) * COST_STEP
    }
}

/// Letters that agree at either end matter only as the context of a rule.
fn differing<'a>(typed: &'a [u8], meant: &'a [u8]) -> (&'a [u8], &'a [u8]) {
    let shortest = typed.len().min(meant.len());
    let (head, tail) = (common_prefix(typed, meant), common_suffix(typed, meant));
    let start = head.min(shortest - tail).saturating_sub(LONGEST_RULE - 1);
    let end = tail.min(shortest - head).saturating_sub(LONGEST_RULE - 1);
    (&typed[start..typed.len() - end], &meant[start..meant.len() - end])
}

fn pack(piece: &[u8]) -> u32 {
    piece.iter().fold(0, |packed, &letter| packed << 8 | u32::from(letter))
}

/// The endings of some letters, by their length.
fn pieces(letters: &[u8]) -> [u32; LONGEST_RULE + 1] {
    let longest = pack(&letters[letters.len().saturating_sub(LONGEST_RULE)..]);
    std::array::from_fn(|length| longest & ((1 << (8 * length)) - 1))
}

fn rule_key(typed: u32, meant: u32) -> u64 {
    u64::from(typed) << 32 | u64::from(meant)
}
