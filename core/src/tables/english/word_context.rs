//! HAT's word context, which the core runs itself for every candidate, before any encoder.
//!
//! From the [`REACH`] words on either side of a place, it predicts a vector. The product of that
//! with a word's own vector is the word's fit: the log of how much likelier it is there than
//! anywhere. `ondevice/models/word_context.py` is the model that is trained.

use super::lexicon::UNKNOWN;
use crate::Result;
use crate::bundle::Tensors;
use crate::error::require;
use crate::network::dense::relu;
use crate::network::quantised::{Matrix, Quantised};
use crate::tables::Id;

pub const REACH: usize = 4;
/// The rows of the word vectors that stand for other words, by their last two letters.
pub const ENDINGS: usize = 27 * 27;
/// The row for what is out of sight. The endings follow it, and then the words.
pub const NOTHING: Row = 0;
const NORM_EPSILON: f32 = 1e-5;

pub type Row = usize;
pub type Neighbours = [Row; 2 * REACH];

pub fn ending_row(word: &str) -> Row {
    let letter = |back| {
        let found = word.bytes().nth_back(back).filter(u8::is_ascii_lowercase);
        found.map_or(0, |letter| usize::from(letter - b'a') + 1)
    };
    1 + 27 * letter(1) + letter(0)
}

struct Linear {
    matrix: Matrix,
    biases: Vec<f32>,
    all_rows: Vec<usize>,
}

impl Linear {
    fn read(tensors: &Tensors, name: &str, inputs: usize) -> Result<Self> {
        let matrix = Matrix::read(tensors, &format!("context.{name}"))?;
        let (biases, [outputs]) = tensors.weights(&format!("context.{name}.bias"))?;
        require!(matrix.shape() == [outputs, inputs], "context.{name} doesn't fit the rest");
        Ok(Self { matrix, biases, all_rows: (0..outputs).collect() })
    }

    fn outputs(&self) -> usize {
        self.biases.len()
    }

    fn apply(&self, inputs: &Quantised) -> Vec<f32> {
        self.apply_at(&self.all_rows, inputs)
    }

    /// Only the outputs of these rows mean anything.
    fn apply_at(&self, rows: &[usize], inputs: &Quantised) -> Vec<f32> {
        let mut outputs = self.biases.clone();
        self.matrix.add_products(rows, inputs, &mut outputs);
        outputs
    }
}

/// The weights of its layer norm are folded into `gate` and `value`.
struct GatedBlock {
    gate: Linear,
    value: Linear,
    output: Linear,
}

impl GatedBlock {
    fn read(tensors: &Tensors, name: &str, width: usize) -> Result<Self> {
        let gate = Linear::read(tensors, &format!("{name}.gate"), width)?;
        let value = Linear::read(tensors, &format!("{name}.value"), width)?;
        let output = Linear::read(tensors, &format!("{name}.output"), gate.outputs())?;
        let fits = value.outputs() == gate.outputs() && output.outputs() == width;
        require!(fits, "context.{name} doesn't fit the rest");
        Ok(Self { gate, value, output })
    }

    fn apply(&self, hidden: &mut [f32]) {
        let normed = Quantised::new(&normalised(hidden));
        let mut gated = self.gate.apply(&normed);
        let values = self.value.apply_at(&positive(&gated), &normed);
        for (gate, value) in gated.iter_mut().zip(values) {
            *gate = gate.max(0.0) * value;
        }
        add(hidden, &self.output.apply(&Quantised::new(&gated)));
    }
}

pub struct WordContext {
    vectors: Matrix,
    gather: Linear,
    mix: Linear,
    blocks: Vec<GatedBlock>,
    predict: Linear,
}

impl WordContext {
    /// `None` for tables that have none.
    pub fn read(tensors: &Tensors) -> Result<Option<Self>> {
        if !tensors.has("context.vectors.weight") {
            return Ok(None);
        }
        let vectors = Matrix::read(tensors, "context.vectors")?;
        let [rows, width] = vectors.shape();
        let gather = Linear::read(tensors, "gather", 2 * REACH * width)?;
        let hidden = gather.outputs();
        let names = (0..).map(|depth| format!("blocks.{depth}"));
        let blocks = names
            .take_while(|name| tensors.has(&format!("context.{name}.gate.weight")))
            .map(|name| GatedBlock::read(tensors, &name, hidden))
            .collect::<Result<_>>()?;
        let mix = Linear::read(tensors, "mix", hidden)?;
        let predict = Linear::read(tensors, "predict", hidden)?;
        let fits = rows > ENDINGS && mix.outputs() == hidden && predict.outputs() == width;
        require!(fits, "context.vectors, context.mix or context.predict doesn't fit the rest");
        Ok(Some(Self { vectors, gather, mix, blocks, predict }))
    }

    /// The commonest words of the lexicon have a row of their own.
    pub fn row(&self, id: Id, word: &str) -> Row {
        let own = 1 + ENDINGS + id as usize;
        if id != UNKNOWN && own < self.vectors.shape()[0] { own } else { ending_row(word) }
    }

    pub fn expect(&self, neighbours: &Neighbours) -> Quantised {
        let mut vectors = Vec::with_capacity(neighbours.len() * self.vectors.shape()[1]);
        neighbours.iter().for_each(|&row| vectors.extend(self.vectors.row(row)));
        let mut hidden = self.gather.apply(&Quantised::new(&vectors));
        relu(&mut hidden);
        let mut mixed = self.mix.apply(&Quantised::new(&hidden));
        relu(&mut mixed);
        add(&mut hidden, &mixed);
        self.blocks.iter().for_each(|block| block.apply(&mut hidden));
        Quantised::new(&self.predict.apply(&Quantised::new(&hidden)))
    }

    pub fn fit(&self, expected: &Quantised, row: Row) -> f64 {
        let fit = self.vectors.product(row, expected);
        // Only a damaged bundle has weights that overflow.
        if fit.is_finite() { fit.into() } else { 0.0 }
    }
}

/// Their indexes. A filter would mispredict half of its branches.
fn positive(values: &[f32]) -> Vec<usize> {
    let (mut found, mut count) = (vec![0; values.len()], 0);
    for (at, &value) in values.iter().enumerate() {
        found[count] = at;
        count += usize::from(value > 0.0);
    }
    found.truncate(count);
    found
}

fn add(sums: &mut [f32], terms: &[f32]) {
    sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum += term);
}

fn normalised(values: &[f32]) -> Vec<f32> {
    let count = values.len() as f32;
    let mean = sum(values, |value| value) / count;
    let variance = sum(values, |value| (value - mean) * (value - mean)) / count;
    let scale = (variance + NORM_EPSILON).sqrt().recip();
    values.iter().map(|value| (value - mean) * scale).collect()
}

/// In eight lanes, so that no addition waits for the one before.
fn sum(values: &[f32], term: impl Fn(f32) -> f32) -> f32 {
    let ((blocks, rest), mut lanes) = (values.as_chunks::<8>(), [0.0; 8]);
    for block in blocks {
        lanes = std::array::from_fn(|at| lanes[at] + term(block[at]));
    }
    lanes.into_iter().chain(rest.iter().map(|&value| term(value))).sum()
}
