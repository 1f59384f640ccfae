//! `ondevice.core.chinese`: the Chinese tables, candidates and network.

mod tables;

use std::path::PathBuf;
use std::sync::Arc;

use numpy::{PyArray1, PyArrayDyn};
use ondevice_core::Language;
use ondevice_core::network::{Graph, Network, Tensor};
use ondevice_core::pipeline::Proposer as _;
use ondevice_core::pipeline::chinese::{Chinese, ChineseCustom, Segmenter};
use ondevice_core::propose::chinese::{generate, is_editable};
use ondevice_core::request::Request;
use ondevice_core::tables::Id;
use ondevice_core::tables::chinese::readings::Readings;
use ondevice_core::tables::chinese::{Tables, alphabet, lexicon};
use pyo3::prelude::*;
use tables::{Alphabet, Lexicon};

use super::arrays::{Arrays, array, tensor};
use super::networks::{self, Hosted};
use super::ranking::{Stages, change};
use crate::calls::released;
use crate::convert::{Offsets, Text, raise, record};

/// The core's own network is used as it is, and needs no GIL.
pub fn from_python(network: &Bound<PyAny>) -> Arc<dyn Network> {
    match network.cast::<OnnxNetwork>() {
        Ok(own) => own.get().0.clone(),
        Err(_) => Arc::new(Hosted(network.clone().unbind())),
    }
}

#[pyclass(frozen, module = "ondevice.core.chinese")]
pub struct OnnxNetwork(Arc<dyn Network>);

#[pymethods]
impl OnnxNetwork {
    #[new]
    #[pyo3(signature = (folder, suffix = ".onnx", provider = "cpu"))]
    fn new(py: Python, folder: PathBuf, suffix: &str, provider: &str) -> PyResult<Self> {
        Ok(Self(networks::open(py, Language::Chinese, &folder, suffix, provider)?))
    }

    fn log_probs<'py>(&self, tokens: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyArrayDyn<f32>>> {
        let (py, data) = (tokens.py(), tensor(tokens)?.data);
        let batch = [Tensor { shape: vec![1, data.len()], data }];
        let output = released(py, || self.0.run(Graph::SpellGcn, &batch, &[]))?.remove(0);
        array(py, &output.shape[1..], output.data)
    }
}

#[pyclass(frozen, module = "ondevice.core.chinese")]
pub struct Proposer {
    segmenter: Arc<Segmenter>,
    #[pyo3(get)]
    alphabet: Py<Alphabet>,
    #[pyo3(get)]
    lexicon: Py<Lexicon>,
    #[pyo3(get)]
    unigrams: Py<PyArray1<f64>>,
}

impl Proposer {
    fn with(&self, network: &Bound<PyAny>) -> Chinese {
        Chinese { segmenter: self.segmenter.clone(), network: from_python(network) }
    }
}

#[pymethods]
impl Proposer {
    #[new]
    fn new(py: Python, arrays: Arrays) -> PyResult<Self> {
        let tables = Tables::read(&arrays).map_err(raise)?;
        let unigrams =
            (0..tables.alphabet.size() as Id).map(|id| tables.language_model.unigram(id));
        Ok(Self {
            alphabet: Py::new(py, Alphabet::read(py, &arrays)?)?,
            lexicon: Py::new(py, Lexicon::read(&arrays)?)?,
            unigrams: PyArray1::from_iter(py, unigrams).unbind(),
            segmenter: Segmenter::new(tables).into(),
        })
    }

    fn has_bigrams<'py>(&self, tokens: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyArray1<bool>>> {
        let (ids, model) = (tensor::<Id>(tokens)?.data, &self.segmenter.tables.language_model);
        Ok(PyArray1::from_iter(
            tokens.py(),
            ids.windows(2).map(|pair| model.has_bigram(pair[0], pair[1])),
        ))
    }

    fn stages(&self, network: &Bound<PyAny>) -> Stages {
        Stages::of(self.with(network))
    }

    fn custom(&self, sounds: Arrays) -> PyResult<Stages> {
        let readings = Readings::read(&sounds).map_err(raise)?;
        Ok(Stages::of(ChineseCustom::new(self.segmenter.clone(), readings)))
    }

    fn unpruned<'py>(
        &self,
        text: Text,
        network: &Bound<'py, PyAny>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let (py, offsets, request) = (network.py(), Offsets::new(&text), Request::default());
        let (stages, mut editable, mut found) = (self.with(network), Vec::new(), Vec::new());
        for sentence in stages.segment(&stages.passage(&text, &request), &request) {
            let Some(log_probs) = stages.ask_network(&sentence).map_err(raise)? else { continue };
            let free = (0..sentence.free.len()).filter(|&at| is_editable(&sentence, at));
            editable.extend(free.map(|at| offsets.span(&sentence.span(at..at + 1))));
            generate(&self.segmenter.tables, &sentence, &log_probs, |made| {
                found.push(stages.change(&sentence, &made))
            });
        }
        let changes = found
            .into_iter()
            .map(|made| change(py, &offsets, made))
            .collect::<PyResult<Vec<_>>>()?;
        record(py, "Unpruned", (editable, changes))
    }
}

#[pymodule]
pub mod chinese {
    use ondevice_core::text::COMMON_HAN;

    use super::*;
    #[pymodule_export]
    use super::{Alphabet, Lexicon, OnnxNetwork, Proposer};

    #[pymodule_export]
    const MARKS: [&str; 21] = alphabet::MARKS;
    #[pymodule_export]
    const CHOICES: [&str; 3] = alphabet::CHOICES;
    #[pymodule_export]
    const PAD: Id = alphabet::PAD;
    #[pymodule_export]
    const START: Id = alphabet::START;
    #[pymodule_export]
    const MASK: Id = alphabet::MASK;
    #[pymodule_export]
    const FIRST_CHARACTER: Id = alphabet::FIRST_CHARACTER;
    #[pymodule_export]
    const MAX_SENTENCE: usize = ondevice_core::segment::chinese::MAX_SENTENCE;
    #[pymodule_export]
    const LONGEST_WORD: usize = lexicon::LONGEST_WORD;
    #[pymodule_export]
    const MOST_HOMOPHONES: usize = lexicon::MOST_HOMOPHONES;
    // The columns of `Alphabet.sounds`.
    #[pymodule_export]
    const READING: usize = 0;
    #[pymodule_export]
    const OTHER_READING: usize = 1;
    #[pymodule_export]
    const NEAR: usize = 2;

    #[pymodule_init]
    fn init(module: &Bound<'_, PyModule>) -> PyResult<()> {
        let (first, last) = (*COMMON_HAN.start() as isize, *COMMON_HAN.end() as isize);
        module.add("HAN", pyo3::types::PyRange::new(module.py(), first, last + 1)?)
    }

    #[pyfunction]
    fn sound_keys<'py>(
        first: &Bound<'py, PyAny>,
        second: &Bound<PyAny>,
    ) -> PyResult<Bound<'py, PyArray1<u32>>> {
        let pairs = tensor(first)?.data.into_iter().zip(tensor(second)?.data);
        Ok(PyArray1::from_iter(first.py(), pairs.map(|(a, b)| lexicon::sound_key(a, b))))
    }
}
