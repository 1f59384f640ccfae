//! Products of 8-bit weights, used where they lie. Whole numbers sum alike on every processor.

use multiversion::multiversion;

use crate::Result;
use crate::bundle::{Array, Tensors};
use crate::error::require;

/// With rows of at most so many weights, and inputs of at most this size, no sum overflows.
const MOST_COLUMNS: usize = 2048;
const LEVELS: f32 = 8191.0;

/// A vector as whole numbers, and the size of their unit.
pub struct Quantised {
    values: Vec<i16>,
    scale: f32,
}

impl Quantised {
    pub fn new(values: &[f32]) -> Self {
        let scale = largest_magnitude(values).max(f32::EPSILON) / LEVELS;
        Self { values: rounded(values, scale.recip()), scale }
    }
}

/// Each row has a scale of its own.
pub struct Matrix {
    weights: Array<i8>,
    scales: Vec<f32>,
    columns: usize,
}

impl Matrix {
    pub fn read(tensors: &Tensors, name: &str) -> Result<Self> {
        let weights = tensors.array::<i8>(&format!("{name}.weight"))?;
        let (scales, [rows]) = tensors.weights(&format!("{name}.scales"))?;
        let columns = weights.len() / rows;
        let fits = rows * columns == weights.len() && (1..=MOST_COLUMNS).contains(&columns);
        require!(fits, "{name}.weight doesn't fit {name}.scales");
        Ok(Self { weights, scales, columns })
    }

    pub fn shape(&self) -> [usize; 2] {
        [self.scales.len(), self.columns]
    }

    fn whole_row(&self, row: usize) -> &[i8] {
        &self.weights[row * self.columns..][..self.columns]
    }

    pub fn row(&self, row: usize) -> impl Iterator<Item = f32> {
        let scale = self.scales[row];
        self.whole_row(row).iter().map(move |&weight| f32::from(weight) * scale)
    }

    pub fn product(&self, row: usize, inputs: &Quantised) -> f32 {
        dot(self.whole_row(row), &inputs.values) as f32 * self.scales[row] * inputs.scale
    }

    /// Adds the product of each of `rows` to its output.
    pub fn add_products(&self, rows: &[usize], inputs: &Quantised, outputs: &mut [f32]) {
        let (fours, rest) = rows.as_chunks::<4>();
        for four @ &[a, b, c, d] in fours {
            let weights = |row| self.whole_row(row);
            let sums = dots([weights(a), weights(b), weights(c), weights(d)], &inputs.values);
            for (&row, sum) in four.iter().zip(sums) {
                outputs[row] += sum as f32 * self.scales[row] * inputs.scale;
            }
        }
        rest.iter().for_each(|&row| outputs[row] += self.product(row, inputs));
    }
}

/// The bits of a magnitude are in its order, and comparing them is faster.
#[multiversion(targets("x86_64+avx2"))]
fn largest_magnitude(values: &[f32]) -> f32 {
    let mut largest = 0;
    for value in values {
        largest = value.abs().to_bits().max(largest);
    }
    f32::from_bits(largest)
}

/// Adding this to a small number leaves it, rounded, in the low bits.
const ROUNDER: f32 = 12_582_912.0;

#[multiversion(targets("x86_64+avx2"))]
fn rounded(values: &[f32], factor: f32) -> Vec<i16> {
    let round = |value: &f32| ((value * factor).clamp(-LEVELS, LEVELS) + ROUNDER).to_bits() as i16;
    values.iter().map(round).collect()
}

#[inline]
fn dot(weights: &[i8], values: &[i16]) -> i32 {
    let products = weights.iter().zip(values).map(|(&a, &b)| i32::from(a) * i32::from(b));
    products.fold(0, i32::wrapping_add)
}

#[allow(unsafe_code)]
fn dots(rows: [&[i8]; 4], values: &[i16]) -> [i32; 4] {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") && values.len().is_multiple_of(16) {
        // SAFETY: the processor has AVX2, which is all that the function asks.
        return unsafe { dots_with_avx2(rows, values) };
    }
    rows.map(|row| dot(row, values))
}

/// What the compiler makes of [`dot`] takes over twice as long.
#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2")]
fn dots_with_avx2(rows: [&[i8]; 4], values: &[i16]) -> [i32; 4] {
    use std::arch::x86_64::*;

    use bytemuck::cast;

    let blocks = values.as_chunks::<16>().0;
    // The closure of a `map` would not be inlined here.
    let [a, b, c, d] = rows;
    let rows = [a.as_chunks::<16>().0, b.as_chunks().0, c.as_chunks().0, d.as_chunks().0];
    assert!(rows.iter().all(|row| row.len() == blocks.len()));
    let mut sums = [_mm256_setzero_si256(); 4];
    for (at, &block) in blocks.iter().enumerate() {
        for (sum, row) in sums.iter_mut().zip(rows) {
            let products = _mm256_madd_epi16(_mm256_cvtepi8_epi16(cast(row[at])), cast(block));
            *sum = _mm256_add_epi32(*sum, products);
        }
    }
    let [a, b, c, d] = sums;
    let [low, high]: [__m128i; 2] =
        cast(_mm256_hadd_epi32(_mm256_hadd_epi32(a, b), _mm256_hadd_epi32(c, d)));
    cast(_mm_add_epi32(low, high))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rounding_is_to_the_nearest_level_of_either_sign() {
        let quantised = Quantised::new(&[-8191.0, -2.6, -0.4, 0.0, 1.4, 1.6]);
        assert_eq!(quantised.values, [-8191, -3, 0, 0, 1, 2]);
        assert_eq!(Quantised::new(&[0.0; 3]).values, [0; 3]);
    }

    #[test]
    fn the_largest_sum_does_not_overflow() {
        let inputs = Quantised::new(&[-1.0; MOST_COLUMNS]);
        let sums = dots([&[i8::MIN; MOST_COLUMNS]; 4], &inputs.values);
        assert_eq!(sums.map(i64::from), [MOST_COLUMNS as i64 * 128 * LEVELS as i64; 4]);
    }

    #[test]
    fn rows_sum_alike_together_and_alone() {
        let weights: Vec<i8> = (0..256_i32).map(|at| (at * at * 37) as i8).collect();
        for length in [5, 16, 48, 63] {
            let values = Vec::from_iter((0..length as i16).map(|at| at * 259 - 8191));
            let rows = std::array::from_fn(|row| &weights[row * length..][..length]);
            assert_eq!(dots(rows, &values), rows.map(|row| dot(row, &values)));
        }
    }
}
