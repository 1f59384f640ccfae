//! `ondevice.core.hat`: HAT's inputs, and decoding and scoring with any HAT.

use std::path::PathBuf;
use std::sync::Arc;

use numpy::PyArrayDyn;
use ondevice_core::bundle::NETWORK;
use ondevice_core::network::Graph;
use ondevice_core::network::hat::inputs::{self, Inputs};
use ondevice_core::network::hat::{Branch, Hat, greedy};
use ondevice_core::tables::{Dictionary, Strings};
use ondevice_core::{Error, Language};
use pyo3::prelude::*;

use super::arrays::{Arrays, array, rows, tensor};
use super::networks::{self, Hosted, arrays, tensors};
use crate::calls::released;
use crate::convert::{raise, record};

type Rows<'py> = Bound<'py, PyArrayDyn<i64>>;
type Branches = Vec<(usize, usize, Vec<String>)>;

fn borrow(words: &[String]) -> Vec<&str> {
    words.iter().map(String::as_str).collect()
}

fn with_phrases<T>(phrases: &[Vec<String>], work: impl FnOnce(&[&[&str]]) -> T) -> T {
    let words: Vec<Vec<&str>> = phrases.iter().map(|phrase| borrow(phrase)).collect();
    work(&words.iter().map(Vec::as_slice).collect::<Vec<_>>())
}

fn borrow_branches(given: &Branches) -> Vec<Branch<'_>> {
    given
        .iter()
        .map(|(after, word, words)| Branch { after: *after, word: *word, words: borrow(words) })
        .collect()
}

/// The core's own network is used as it is, and needs no GIL.
pub fn from_python(network: &Bound<PyAny>) -> PyResult<Hat> {
    let inputs = network.getattr("inputs")?.cast::<HatInputs>()?.get().0.clone();
    Ok(match network.cast::<OnnxNetwork>() {
        Ok(own) => Hat { inputs, network: own.get().0.network.clone() },
        Err(_) => Hat { inputs, network: Arc::new(Hosted(network.clone().unbind())) },
    })
}

#[pyclass(frozen, module = "ondevice.core.hat")]
pub struct HatInputs(Arc<Inputs>);

#[pymethods]
impl HatInputs {
    #[new]
    fn new(encoders: usize, buckets: u32, words: Vec<String>) -> PyResult<Self> {
        let lines = words.iter().flat_map(|word| [word, "\n"]).collect();
        let vocabulary = Dictionary::new(Strings::from_lines(lines));
        Ok(Self(Inputs::new(encoders, buckets, vocabulary).map_err(raise)?.into()))
    }

    #[staticmethod]
    fn read(arrays: Arrays) -> PyResult<Self> {
        Ok(Self(Inputs::read(&arrays).map_err(raise)?.into()))
    }

    fn __deepcopy__<'py>(this: Bound<'py, Self>, _memo: Bound<PyAny>) -> Bound<'py, Self> {
        this
    }

    fn word_row(&self, word: &str) -> i64 {
        self.0.word_row(word)
    }

    #[pyo3(signature = (words, guesses = None))]
    fn source<'py>(
        &self,
        py: Python<'py>,
        words: Vec<String>,
        guesses: Option<Vec<String>>,
    ) -> PyResult<Vec<Rows<'py>>> {
        let source = self.0.source(&words, guesses.as_ref().unwrap_or(&words));
        [rows(py, &source.words)]
            .into_iter()
            .chain(source.grams.iter().map(|grams| rows(py, grams)))
            .collect()
    }

    fn target<'py>(&self, py: Python<'py>, words: Vec<String>) -> PyResult<Rows<'py>> {
        rows(py, &self.0.target(&words))
    }

    fn tree<'py>(
        &self,
        py: Python<'py>,
        draft: Vec<String>,
        branches: Branches,
    ) -> PyResult<Bound<'py, PyAny>> {
        let tree = self.0.tree(&borrow(&draft), &borrow_branches(&branches));
        let reads: Vec<_> = tree.reads.iter().map(|read| read.map(|value| value as i64)).collect();
        let ends =
            array(py, &[tree.ends.len()], tree.ends.iter().map(|&end| end as i64).collect())?;
        record(py, "Tree", (rows(py, &tree.rows)?, rows(py, &reads)?, ends))
    }

    fn settle(
        &self,
        phrases: Vec<Vec<String>>,
        choose: &Bound<PyAny>,
    ) -> PyResult<Vec<Vec<String>>> {
        let pass = |rows: ondevice_core::network::Tensor<i64>, active: &[usize]| {
            let chosen =
                || tensor(&choose.call1((array(choose.py(), &rows.shape, rows.data)?, active))?);
            chosen().map(|chosen| chosen.data).map_err(|error| Error::Host(error.into()))
        };
        with_phrases(&phrases, |phrases| greedy::settle(&self.0, phrases, pass)).map_err(raise)
    }
}

#[pyclass(frozen, module = "ondevice.core.hat")]
pub struct OnnxNetwork(Hat);

#[pymethods]
impl OnnxNetwork {
    #[new]
    #[pyo3(signature = (folder, suffix = ".onnx", provider = "cpu"))]
    fn new(py: Python, folder: PathBuf, suffix: &str, provider: &str) -> PyResult<Self> {
        let inputs = HatInputs::read(folder.join(NETWORK).into_pyobject(py)?.extract()?)?.0;
        Ok(Self(Hat {
            inputs,
            network: networks::open(py, Language::English, &folder, suffix, provider)?,
        }))
    }

    #[getter]
    fn inputs(&self) -> HatInputs {
        HatInputs(self.0.inputs.clone())
    }

    fn encode<'py>(&self, source: &Bound<'py, PyAny>) -> PyResult<Vec<Bound<'py, PyAny>>> {
        let (py, source) = (source.py(), tensors(source)?);
        arrays(py, released(py, || self.0.network.run(Graph::Encoder, &source, &[]))?)
    }

    fn decode<'py>(
        &self,
        rows: &Bound<'py, PyAny>,
        memory: &Bound<PyAny>,
    ) -> PyResult<Bound<'py, pyo3::types::PyTuple>> {
        let (py, rows, memory) = (rows.py(), tensor(rows)?, tensors(memory)?);
        pyo3::types::PyTuple::new(
            py,
            arrays(py, released(py, || self.0.network.run(Graph::Decoder, &[rows], &memory))?)?,
        )
    }
}

#[pymodule]
pub mod hat {
    use super::*;
    #[pymodule_export]
    use super::{HatInputs, OnnxNetwork};

    #[pymodule_export]
    const ALPHABET: &str = inputs::ALPHABET;
    #[pymodule_export]
    const PAD: i64 = inputs::PAD;
    #[pymodule_export]
    const END: i64 = inputs::END;
    #[pymodule_export]
    const GAP: i64 = inputs::GAP;
    #[pymodule_export]
    const ENDINGS: usize = ondevice_core::tables::english::word_context::ENDINGS;
    #[pymodule_export]
    const GROWTH: usize = greedy::GROWTH;
    #[pymodule_export]
    const MAX_OFFSET: usize = ondevice_core::segment::english::MAX_WORD;
    #[pymodule_export]
    const LONGEST_WINDOW: usize = ondevice_core::propose::english::rescore::LONGEST_WINDOW;

    #[pyfunction]
    fn characters(words: Vec<String>) -> Vec<i64> {
        inputs::characters(&words)
    }

    #[pyfunction]
    #[pyo3(signature = (network, phrases, threads = 1))]
    fn rewrite(
        network: &Bound<PyAny>,
        phrases: Vec<Vec<String>>,
        threads: usize,
    ) -> PyResult<Vec<Vec<String>>> {
        let hat = from_python(network)?;
        released(network.py(), || with_phrases(&phrases, |phrases| hat.rewrite(phrases, threads)))
    }

    #[pyfunction]
    fn score<'py>(
        network: &Bound<'py, PyAny>,
        source: Vec<String>,
        draft: Vec<String>,
        branches: Branches,
    ) -> PyResult<Bound<'py, PyArrayDyn<f64>>> {
        let hat = from_python(network)?;
        let memory = || hat.encode(&[hat.inputs.source(&source, &source)]);
        let opinions = released(network.py(), || {
            hat.score(&borrow(&draft), &borrow_branches(&branches), &memory()?)
        })?;
        rows(
            network.py(),
            &opinions.iter().map(|o| [o.writing, o.verdict, o.fit]).collect::<Vec<_>>(),
        )
    }
}
