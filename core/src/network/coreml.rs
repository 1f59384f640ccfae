//! The networks as Core ML packages, which a host runs. They take a batch of one in a few fixed
//! sizes, as `convert/coreml_shapes.py` has them, so the padding is done here.

use std::sync::{Arc, OnceLock};

use super::hat::inputs::Row;
use super::{Graph, Network, Runtime, Tensor};
use crate::error::require;
use crate::{Bundle, Error, Result};

pub const WORDS: &[usize] = &[24];
pub const GRAMS: &[usize] = &[32, 64, 128, 256, 512];
pub const POSITIONS: &[usize] = &[32, 64, 128, 256, 512, 1024, 2048];
pub const CHARACTERS: &[usize] = &[16, 32, 48, 64, 96];

const ROW: usize = size_of::<Row>() / size_of::<i64>();

#[derive(Clone, Copy)]
pub enum Values<'a> {
    Integers(&'a [i32]),
    Floats(&'a [f32]),
}

/// One input of a package, in row-major order.
#[derive(Clone, Copy)]
pub struct Input<'a> {
    pub name: &'a str,
    pub shape: &'a [usize],
    pub values: Values<'a>,
}

/// Each with its name, in any order.
pub type Outputs = Vec<(String, Tensor<f32>)>;

pub trait Packages: Send + Sync {
    /// One prediction of the package that is named after the graph.
    fn predict(&self, graph: Graph, inputs: &[Input]) -> Result<Outputs>;
}

/// Runs the bundles that were exported for Core ML, on a host's packages.
pub struct CoreMl(pub Arc<dyn Packages>);

impl Runtime for CoreMl {
    fn formats(&self) -> &[&str] {
        &["coreml"]
    }

    fn load(&self, _: &Bundle) -> Result<Arc<dyn Network>> {
        Ok(self.network())
    }
}

impl CoreMl {
    pub fn network(&self) -> Arc<dyn Network> {
        Arc::new(Padded { packages: self.0.clone(), memory_names: OnceLock::new() })
    }
}

struct Padded {
    packages: Arc<dyn Packages>,
    /// Of the encoder's outputs, in the order in which they are passed on.
    memory_names: OnceLock<Vec<String>>,
}

impl Network for Padded {
    /// The longest draft has fewer rows than the rest of the largest size.
    fn most_branch_rows(&self) -> usize {
        1024
    }

    fn run(
        &self,
        graph: Graph,
        inputs: &[Tensor<i64>],
        memory: &[Tensor<f32>],
    ) -> Result<Vec<Tensor<f32>>> {
        let mut batch: Vec<Tensor<f32>> = Vec::new();
        for at in 0..inputs[0].shape[0] {
            let own: Vec<_> = inputs.iter().map(|input| member(input, at)).collect();
            let outputs = match graph {
                Graph::Encoder => self.encode(own[0], &own[1..])?,
                Graph::Decoder => self.decode(own[0], memory, at)?,
                Graph::SpellGcn => self.classify(own[0])?,
            };
            if batch.is_empty() {
                batch = outputs;
                continue;
            }
            for (all, one) in batch.iter_mut().zip(outputs) {
                require!(all.shape[1..] == one.shape[1..], "a Core ML output changed its shape");
                all.shape[0] += 1;
                all.data.extend(one.data);
            }
        }
        Ok(batch)
    }
}

impl Padded {
    fn encode(&self, words: &[i64], grams: &[&[i64]]) -> Result<Vec<Tensor<f32>>> {
        let (words, grams) = (padded(&[words], &[2], WORDS)?, padded(grams, &[3], GRAMS)?);
        let inputs = [integers("words", &words), integers("grams", &grams)];
        let mut outputs = self.packages.predict(Graph::Encoder, &inputs)?;
        let names = self
            .memory_names
            .get_or_init(|| outputs.iter().map(|(name, _)| name.clone()).collect());
        names.iter().map(|name| take(&mut outputs, name)).collect()
    }

    fn decode(&self, rows: &[i64], memory: &[Tensor<f32>], at: usize) -> Result<Vec<Tensor<f32>>> {
        let shapes: Vec<_> = memory.iter().map(|part| [&[1], &part.shape[1..]].concat()).collect();
        let names = self.memory_names.get().into_iter().flatten();
        let memory = names.zip(memory).zip(&shapes).map(|((name, part), shape)| Input {
            name,
            shape,
            values: Values::Floats(member(part, at)),
        });
        let input = padded(&[rows], &[ROW], POSITIONS)?;
        let inputs: Vec<_> = memory.chain([integers("rows", &input)]).collect();
        let mut outputs = self.packages.predict(Graph::Decoder, &inputs)?;
        let unpadded = |name| cut(take(&mut outputs, name)?, rows.len() / ROW);
        ["log_probs", "judged"].into_iter().map(unpadded).collect()
    }

    fn classify(&self, tokens: &[i64]) -> Result<Vec<Tensor<f32>>> {
        let input = padded(&[tokens], &[], CHARACTERS)?;
        let mut outputs = self.packages.predict(Graph::SpellGcn, &[integers("tokens", &input)])?;
        Ok(vec![cut(take(&mut outputs, "log_probs")?, tokens.len())?])
    }
}

fn member<T>(batch: &Tensor<T>, at: usize) -> &[T] {
    let size = batch.data.len() / batch.shape[0];
    &batch.data[at * size..][..size]
}

/// Sequences of rows of one shape, stacked, at the first of the lengths that holds them all.
fn padded(parts: &[&[i64]], row: &[usize], lengths: &[usize]) -> Result<Tensor<i32>> {
    let width: usize = row.iter().product();
    let longest = parts.iter().map(|part| part.len() / width).max().unwrap_or(0);
    let Some(&length) = lengths.iter().find(|&&length| length >= longest) else {
        return Err(Error::Runtime(format!("no Core ML package takes {longest} rows")));
    };
    let filled = |part: &&[i64]| {
        let values = part.iter().map(|&value| value as i32);
        values.chain(std::iter::repeat(0)).take(length * width).collect::<Vec<_>>()
    };
    let data = parts.iter().flat_map(filled).collect();
    Ok(Tensor { shape: [&[parts.len(), length], row].concat(), data })
}

fn integers<'a>(name: &'a str, tensor: &'a Tensor<i32>) -> Input<'a> {
    Input { name, shape: &tensor.shape, values: Values::Integers(&tensor.data) }
}

fn take(outputs: &mut Outputs, name: &str) -> Result<Tensor<f32>> {
    let Some(at) = outputs.iter().position(|(own, _)| own == name) else {
        return Err(Error::Bundle(format!("a Core ML package gave no {name}")));
    };
    let (_, output) = outputs.swap_remove(at);
    require!(output.shape.first() == Some(&1), "Core ML's {name} is no batch of one");
    require!(!output.data.iter().any(|value| value.is_nan()), "Core ML's {name} is not a number");
    Ok(output)
}

/// The first positions of an output that has a row for each.
fn cut(mut output: Tensor<f32>, length: usize) -> Result<Tensor<f32>> {
    let fits = output.shape.len() == 3 && output.shape[1] >= length;
    require!(fits, "a Core ML output has the shape {:?}", output.shape);
    output.shape[1] = length;
    output.data.truncate(length * output.shape[2]);
    Ok(output)
}
