//! `ondevice.core.ranking`: candidates with their features, and the two stages after them.

use std::sync::Arc;

use ondevice_core::pipeline::Proposer;
use ondevice_core::propose::Change;
use ondevice_core::rank::features::Schema;
use ondevice_core::rank::{self, CandidateSet};
use ondevice_core::request::Request;
use ondevice_core::{Layout, Result, Source, touch, vocabulary};
use pyo3::prelude::*;

use super::arrays::{Arrays, array, tensor};
use crate::calls::{released, signals};
use crate::convert::{self, Confidences, Offsets, Points, Text, borrowed, raise, record};

/// A set, and the caution that each of its changes needs.
type Cautioned = (CandidateSet, Vec<f64>);

pub fn cautioned<P: Proposer>(
    proposer: &P,
    sentence: &P::Sentence<'_>,
    sets: Vec<CandidateSet>,
) -> Vec<Cautioned> {
    let cautions = Vec::from_iter(sets.iter().map(|set| proposer.cautions(sentence, &set.changes)));
    sets.into_iter().zip(cautions).collect()
}

/// Any of the core's proposers.
trait Staged: Send + Sync {
    fn schema(&self, source: Source) -> Schema<'static>;
    fn sets(&self, texts: &[&str], request: &Request) -> Result<Vec<Vec<Cautioned>>>;
}

impl<P: Proposer> Staged for P {
    fn schema(&self, source: Source) -> Schema<'static> {
        Proposer::schema(self, source)
    }

    fn sets(&self, texts: &[&str], request: &Request) -> Result<Vec<Vec<Cautioned>>> {
        self.each_sentence(texts, request, |sentence| {
            Ok(cautioned(self, sentence, self.propose(sentence, request)?))
        })
    }
}

/// A layout, and the taps of each text or of none.
#[derive(Default)]
pub struct Touch {
    pub layout: Option<Layout>,
    taps: Vec<Points>,
}

impl FromPyObject<'_, '_> for Touch {
    type Error = PyErr;

    fn extract(object: Borrowed<PyAny>) -> PyResult<Self> {
        let (layout, taps): (Option<Bound<crate::corrector::Layout>>, _) = object.extract()?;
        Ok(Self { layout: layout.map(|layout| layout.get().0.clone()), taps })
    }
}

impl Touch {
    pub fn locate(&self, texts: &[Text]) -> PyResult<Vec<touch::Taps>> {
        let locate = |(points, text): (&Points, &Text)| {
            touch::locate(&convert::taps(points.clone()), text, self.layout.as_ref()).map_err(raise)
        };
        self.taps.iter().zip(texts).map(locate).collect()
    }
}

pub fn change<'py>(
    py: Python<'py>,
    offsets: &Offsets,
    change: Change,
) -> PyResult<Bound<'py, PyAny>> {
    let (start, end) = offsets.span(&change.span);
    record(py, "Change", (start, end, change.replacement))
}

pub fn candidate_sets<'py>(
    py: Python<'py>,
    texts: &[Text],
    found: Vec<Vec<Cautioned>>,
) -> PyResult<Vec<Bound<'py, PyAny>>> {
    let mut records = Vec::new();
    for (index, (text, sets)) in texts.iter().zip(found).enumerate() {
        let offsets = Offsets::new(text);
        for (CandidateSet { token, changes, features, settled }, cautions) in sets {
            let features = array(py, &[changes.len(), features.len() / changes.len()], features)?;
            let changes = changes.into_iter().map(|made| change(py, &offsets, made));
            let changes = changes.collect::<PyResult<Vec<_>>>()?;
            let fields = (
                index,
                offsets.point(token.start),
                changes,
                features,
                settled.map(Ranking),
                cautions,
            );
            records.push(record(py, "CandidateSet", fields)?);
        }
    }
    Ok(records)
}

#[pyclass(frozen, module = "ondevice.core.ranking")]
pub struct WordList(vocabulary::WordList);

#[pymethods]
impl WordList {
    #[new]
    fn new(words: Vec<String>) -> Self {
        Self(vocabulary::WordList::new(words))
    }
}

#[pyclass(frozen, module = "ondevice.core.ranking")]
pub struct Stages(Arc<dyn Staged>);

impl Stages {
    pub fn of(proposer: impl Proposer + 'static) -> Self {
        Self(Arc::new(proposer))
    }
}

#[pymethods]
impl Stages {
    #[pyo3(signature = (source = "keyboard"))]
    fn features(&self, source: &str) -> PyResult<Vec<&'static str>> {
        Ok(self.0.schema(convert::source(source)?).names)
    }

    #[pyo3(signature = (texts, source = "keyboard", lists = Vec::new(), threads = 1, confidences = Vec::new(), touch = Touch::default()))]
    #[expect(clippy::too_many_arguments, reason = "they are those of the stub")]
    fn candidates<'py>(
        &self,
        py: Python<'py>,
        texts: Vec<Text>,
        source: &str,
        lists: Vec<PyRef<WordList>>,
        threads: usize,
        confidences: Confidences,
        touch: Touch,
    ) -> PyResult<Vec<Bound<'py, PyAny>>> {
        let lists: Vec<_> = lists.iter().map(|list| list.0.clone()).collect();
        let (source, interrupt) = (convert::source(source)?, signals());
        let request = Request {
            source,
            lists: &lists,
            confidences: &convert::confidences(&texts, confidences),
            taps: &touch.locate(&texts)?,
            layout: touch.layout.as_ref(),
            threads,
            interrupt: Some(&interrupt),
            ..Request::default()
        };
        candidate_sets(py, &texts, released(py, || self.0.sets(&borrowed(&texts), &request))?)
    }

    #[pyo3(signature = (arrays, name, source = "keyboard"))]
    fn ranker(&self, arrays: Arrays, name: &str, source: &str) -> PyResult<Ranker> {
        let schema = self.0.schema(convert::source(source)?);
        Ok(Ranker(rank::Ranker::read(&arrays, name, &schema).map_err(raise)?))
    }
}

#[pyclass(frozen, module = "ondevice.core.ranking")]
pub struct Ranker(rank::Ranker);

#[pymethods]
impl Ranker {
    #[new]
    fn new(arrays: Arrays, name: &str) -> PyResult<Self> {
        let features = arrays.strings(&format!("{name}.features")).map_err(raise)?;
        let schema = Schema { names: features.iter().collect(), version_1: Vec::new() };
        Ok(Self(rank::Ranker::read(&arrays, name, &schema).map_err(raise)?))
    }

    fn rank(&self, sets: Vec<Bound<PyAny>>) -> PyResult<Vec<Ranking>> {
        let rank = |features: &Bound<PyAny>| {
            let (rows, width) = (tensor::<f32>(features)?, self.0.width());
            if rows.shape.get(1) != Some(&width) {
                let problem =
                    format!("the ranker takes rows of {width} features, not {:?}", rows.shape);
                return Err(pyo3::exceptions::PyValueError::new_err(problem));
            }
            Ok(Ranking(self.0.rank(&rows.data)))
        };
        sets.iter().map(rank).collect()
    }
}

#[pyclass(frozen, module = "ondevice.core.ranking")]
pub struct Ranking(pub rank::Ranking);

#[pymethods]
impl Ranking {
    #[new]
    fn new(probabilities: Vec<f64>, already_right: f64) -> Self {
        Self(rank::Ranking { probabilities, already_right })
    }

    #[getter]
    fn probabilities(&self) -> Vec<f64> {
        self.0.probabilities.clone()
    }

    #[getter]
    fn already_right(&self) -> f64 {
        self.0.already_right
    }

    #[getter]
    fn best(&self) -> f64 {
        self.0.best()
    }

    #[getter]
    fn first(&self) -> usize {
        ondevice_core::network::dense::argmax(&self.0.probabilities)
    }

    fn discounted(&self, nats: Vec<f64>) -> Self {
        let mut ranking = self.0.clone();
        ranking.discount(nats);
        Self(ranking)
    }

    fn safety(&self, miscorrection: f64) -> f64 {
        self.0.safety(miscorrection)
    }

    /// Spans are only compared here, so they may count code points.
    fn choices<'py>(
        &self,
        py: Python<'py>,
        changes: Vec<(usize, usize, String)>,
    ) -> PyResult<Vec<Bound<'py, PyAny>>> {
        let changes = changes
            .into_iter()
            .map(|(start, end, replacement)| Change { span: start..end, replacement });
        let convert = |choice: ondevice_core::apply::Choice| {
            record(py, "Choice", (choice.confidence, change(py, &Offsets::new(""), choice.change)?))
        };
        self.0.choices(changes.collect()).into_iter().map(convert).collect()
    }
}

#[pymodule]
pub mod ranking {
    use ondevice_core::apply::{self, Choice};
    use pyo3::types::PyTuple;

    use super::*;
    #[pymodule_export]
    use super::{Ranker, Ranking, Stages, WordList};

    #[pyfunction]
    fn choose(
        py: Python<'_>,
        text: Text,
        choices: Vec<(f64, (usize, usize, String))>,
    ) -> PyResult<Bound<'_, PyTuple>> {
        let offsets = Offsets::new(&text);
        let choice = |(confidence, (start, end, replacement))| Choice {
            confidence,
            change: Change { span: offsets.byte(start)..offsets.byte(end), replacement },
        };
        offsets.edits(py, apply::choose(&text, choices.into_iter().map(choice).collect()))
    }

    /// Every stage of a bundle's parts, on any network.
    #[pyclass(frozen, module = "ondevice.core.ranking")]
    struct Engine(Box<dyn ondevice_core::engine::Engine>);

    #[pymethods]
    impl Engine {
        #[new]
        fn new(
            language: &str,
            parts: [Arrays; 3],
            thresholds: &Bound<PyAny>,
            network: &Bound<PyAny>,
        ) -> PyResult<Self> {
            let [tables, rankers, custom] = parts.map(|arrays| arrays.0);
            let [keyboard, asr] =
                Source::ALL.map(|source| thresholds.get_item(source.name())?.extract());
            let thresholds = ondevice_core::request::BySource { keyboard: keyboard?, asr: asr? };
            let parts = ondevice_core::engine::Parts { tables, rankers, custom, thresholds };
            let engine = match convert::language(language)? {
                ondevice_core::Language::English => {
                    let hat = crate::stages::hat::from_python(network)?;
                    parts.english(|| Ok(hat))
                }
                ondevice_core::Language::Chinese => {
                    parts.chinese(crate::stages::chinese::from_python(network))
                }
            };
            Ok(Self(engine.map_err(raise)?))
        }

        fn correct(&self, py: Python, texts: Vec<Text>) -> PyResult<Vec<String>> {
            let edits = released(py, || self.0.edits(&borrowed(&texts), &Request::default()))?;
            Ok(texts
                .iter()
                .zip(edits)
                .map(|(text, edits)| apply::correction(text, edits).text)
                .collect())
        }
    }
}
