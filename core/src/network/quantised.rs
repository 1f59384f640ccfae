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
        // The bits of a magnitude are in its order, and comparing them is faster.
        let largest = values.iter().map(|value| value.abs().to_bits()).max().unwrap_or(0);
        let scale = f32::from_bits(largest).max(f32::EPSILON) / LEVELS;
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
        let mut product = [0.0];
        add_products(self.whole_row(row), &self.scales[row..=row], inputs, &mut product);
        product[0]
    }

    /// Adds each row's product to its output.
    pub fn add_products(&self, inputs: &Quantised, outputs: &mut [f32]) {
        add_products(&self.weights, &self.scales, inputs, outputs);
    }
}

/// Adding this to a small number leaves it, rounded, in the low bits.
const ROUNDER: f32 = 12_582_912.0;

#[multiversion(targets("x86_64+avx2"))]
fn rounded(values: &[f32], factor: f32) -> Vec<i16> {
    let round = |value: &f32| ((value * factor).clamp(-LEVELS, LEVELS) + ROUNDER).to_bits() as i16;
    values.iter().map(round).collect()
}

#[multiversion(targets("x86_64+avx512f+avx512bw+avx512vl+avx512vnni", "x86_64+avx2"))]
fn add_products(weights: &[i8], scales: &[f32], inputs: &Quantised, outputs: &mut [f32]) {
    let rows = weights.chunks_exact(inputs.values.len()).zip(scales);
    for ((row, scale), output) in rows.zip(outputs) {
        let products = row.iter().zip(&inputs.values).map(|(&a, &b)| i32::from(a) * i32::from(b));
        *output += products.fold(0, i32::wrapping_add) as f32 * scale * inputs.scale;
    }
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
        let mut sum = [0.0];
        add_products(&[i8::MIN; MOST_COLUMNS], &[1.0], &inputs, &mut sum);
        assert!((sum[0] - MOST_COLUMNS as f32 * 128.0).abs() < 1.0);
    }
}
