//! The networks, and the one trait through which any runtime runs them.
//!
//! `ondevice/export/__init__.py` defines each graph's inputs and outputs.

pub mod coreml;
pub mod dense;
pub mod hat;
#[cfg(feature = "onnxruntime")]
pub mod onnx;
pub mod quantised;
#[cfg(feature = "rten")]
pub mod rten;
pub mod spellgcn;

use std::sync::Arc;

use crate::bundle::ONNX_FORMATS;
use crate::{Bundle, Language, Result};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Graph {
    /// HAT's encoders. They take `words` and then each `grams_N`.
    Encoder,
    /// HAT's decoder. It takes `rows`, and all outputs of the encoders as its memory.
    Decoder,
    /// It takes `tokens`.
    SpellGcn,
}

impl Graph {
    pub fn of(language: Language) -> &'static [Self] {
        match language {
            Language::English => &[Self::Encoder, Self::Decoder],
            Language::Chinese => &[Self::SpellGcn],
        }
    }

    /// Of its file in a bundle, before the extension.
    pub fn name(self) -> &'static str {
        match self {
            Self::Encoder => "encoder",
            Self::Decoder => "decoder",
            Self::SpellGcn => "spellgcn",
        }
    }
}

/// In row-major order. The first axis is the batch.
#[derive(Clone, Debug)]
pub struct Tensor<T> {
    pub shape: Vec<usize>,
    pub data: Vec<T>,
}

pub trait Network: Send + Sync {
    /// The outputs of a graph, in their order. Only the decoder has a `memory`.
    fn run(
        &self,
        graph: Graph,
        inputs: &[Tensor<i64>],
        memory: &[Tensor<f32>],
    ) -> Result<Vec<Tensor<f32>>>;

    /// The most rows of branches that one pass of the decoder takes, beside their draft.
    fn most_branch_rows(&self) -> usize {
        usize::MAX
    }
}

/// Makes the network of a bundle.
pub trait Runtime: Send + Sync {
    /// Those that it runs, as a manifest names them.
    fn formats(&self) -> &[&str] {
        ONNX_FORMATS
    }

    fn load(&self, bundle: &Bundle) -> Result<Arc<dyn Network>>;
}
