//! English candidates: before and after pruning, and before and after HAT.

use std::sync::{Arc, Mutex, PoisonError};

use numpy::{PyArray1, PyReadonlyArray1};
use ondevice_core::pipeline::Proposer as _;
use ondevice_core::pipeline::english::{English, EnglishCustom, FirstPass};
use ondevice_core::propose::Change;
use ondevice_core::propose::english::{Context, Generator, generate};
use ondevice_core::rank::Ranker;
use ondevice_core::rank::features::hat;
use ondevice_core::request::{BySource, Request};
use ondevice_core::segment::Passage;
use ondevice_core::segment::english::{START, Sentence, Token, is_word};
use ondevice_core::tables::Id;
use ondevice_core::tables::english::mishearings::Mishearings;
use ondevice_core::tables::english::pronouncer::Pronunciation;
use ondevice_core::tables::english::{ORDER, Tables, error_model};
use ondevice_core::{Error, Source};
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use super::tables::{ErrorModel, Lexicon, Pronouncer};
use crate::calls::{released, signals};
use crate::convert::{self, Offsets, Text, borrowed, raise, record};
use crate::stages::arrays::{Arrays, array};
use crate::stages::hat::from_python;
use crate::stages::ranking::{Ranking, Stages, Touch, candidate_sets, cautioned, change};

#[pyclass(frozen, module = "ondevice.core.english")]
pub struct Proposer {
    pass: FirstPass,
    #[pyo3(get)]
    lexicon: Py<Lexicon>,
    #[pyo3(get)]
    errors: Py<ErrorModel>,
    #[pyo3(get)]
    unigrams: Py<PyArray1<f64>>,
}

impl Proposer {
    fn tables(&self) -> &Arc<Tables> {
        &self.pass.generator.tables
    }

    fn new_pass(&self) -> FirstPass {
        FirstPass::new(self.pass.generator.clone())
    }
}

#[pymethods]
impl Proposer {
    #[new]
    fn new(py: Python, arrays: Arrays) -> PyResult<Self> {
        let tables = Arc::new(Tables::read(&arrays).map_err(raise)?);
        let ids = 0..tables.lexicon.words().len() as Id;
        Ok(Self {
            lexicon: Py::new(py, Lexicon::read(py, &arrays)?)?,
            errors: Py::new(
                py,
                ErrorModel(error_model::ErrorModel::read(&arrays).map_err(raise)?),
            )?,
            unigrams: PyArray1::from_iter(py, ids.map(|id| tables.language_model.unigram(id)))
                .unbind(),
            pass: FirstPass::new(Generator::new(tables, None).into()),
        })
    }

    fn hearing(&self, py: Python, arrays: Arrays, pronouncer: &Pronouncer) -> PyResult<Self> {
        let mishearings =
            Mishearings::read(&arrays, self.tables(), pronouncer.0.clone()).map_err(raise)?;
        Ok(Self {
            pass: FirstPass::new(Generator::new(self.tables().clone(), Some(mishearings)).into()),
            lexicon: self.lexicon.clone_ref(py),
            errors: self.errors.clone_ref(py),
            unigrams: self.unigrams.clone_ref(py),
        })
    }

    fn sound_alikes(&self, phonemes: &str) -> Vec<&str> {
        let (heard, tables) = (Pronunciation::new("", phonemes), self.tables());
        let found =
            self.pass.generator.mishearings.iter().flat_map(|m| m.sound_alikes(&heard, tables));
        found.map(|(id, _)| tables.lexicon.word(id)).collect()
    }

    fn log_prob(&self, words: Vec<String>) -> f64 {
        let ids: Vec<Id> = words.iter().map(|word| self.tables().lexicon.id(word)).collect();
        self.tables().language_model.scan(&ids).1.last().map_or(0.0, |score| score.log_prob)
    }

    fn gains<'py>(
        &self,
        words: PyReadonlyArray1<'py, Id>,
        places: PyReadonlyArray1<usize>,
        other: Id,
    ) -> PyResult<Bound<'py, PyArray1<f64>>> {
        let (py, words, model) = (words.py(), words.as_slice()?, &self.tables().language_model);
        let start = self.tables().lexicon.id(START);
        let gain = |&at: &usize| {
            let after = words[at + 1..].iter().take(ORDER - 1).take_while(|&&id| id != start);
            let (after, before) = (&words[at + 1..][..after.count()], model.after(&words[..at]));
            let log_prob = |word| {
                let mut history = before;
                model.sum(&mut history, &[word]) + model.sum(&mut history, after)
            };
            log_prob(other) - log_prob(words[at])
        };
        Ok(PyArray1::from_iter(py, places.as_slice()?.iter().map(gain)))
    }

    fn is_known(&self, word: &str) -> bool {
        self.tables().knows(word)
    }

    fn first_pass(&self) -> Stages {
        Stages::of(self.new_pass())
    }

    fn both_passes(&self, network: &Bound<PyAny>, rankers: Arrays, name: &str) -> PyResult<Stages> {
        let ranker =
            Ranker::read(&rankers, name, &self.pass.schema(Source::Keyboard)).map_err(raise)?;
        let pass = Arc::new((self.new_pass(), ranker));
        let first_passes = BySource { keyboard: pass.clone(), asr: pass };
        Ok(Stages::of(English { first_passes, hat: from_python(network)? }))
    }

    fn custom(&self, pronouncer: &Pronouncer) -> Stages {
        Stages::of(EnglishCustom::new(self.pass.generator.clone(), pronouncer.0.clone()))
    }

    fn rescored_features(&self) -> Vec<&'static str> {
        hat::extend(self.pass.schema(Source::Keyboard)).names
    }

    #[pyo3(signature = (texts, source, network, rankings, touch = Touch::default()))]
    fn rescore<'py>(
        &self,
        texts: Vec<Text>,
        source: &str,
        network: &Bound<'py, PyAny>,
        rankings: Vec<PyRef<Ranking>>,
        touch: Touch,
    ) -> PyResult<Vec<Bound<'py, PyAny>>> {
        let (py, hat, interrupt) = (network.py(), from_python(network)?, signals());
        // On one thread, the sentences come in order, and each takes its share of the rankings.
        let request = Request {
            source: convert::source(source)?,
            interrupt: Some(&interrupt),
            taps: &touch.locate(&texts)?,
            layout: touch.layout.as_ref(),
            ..Request::default()
        };
        let rankings = Mutex::new(
            rankings.iter().map(|ranking| ranking.0.clone()).collect::<Vec<_>>().into_iter(),
        );
        let rescore = |sentence: &Sentence| {
            let (draft, mut rankings) = (
                self.pass.draft(sentence),
                rankings.lock().unwrap_or_else(PoisonError::into_inner),
            );
            if rankings.len() < draft.sets.len() {
                return Err(Error::Argument(
                    "there are fewer rankings than sets of candidates".into(),
                ));
            }
            let own = rankings.by_ref().take(draft.sets.len()).collect();
            Ok(cautioned(&self.pass, sentence, draft.rescore(&hat, own)?))
        };
        candidate_sets(
            py,
            &texts,
            released(py, || self.pass.each_sentence(&borrowed(&texts), &request, rescore))?,
        )
    }

    fn rivals<'py>(&self, py: Python<'py>, keys: Vec<String>) -> PyResult<Vec<Bound<'py, PyAny>>> {
        let (passage, mut start) = (Passage::new("", &keys.join(" "), &Request::default()), 0);
        let token = |key: &String| {
            let span = start..start + key.len();
            start = span.end + 1;
            Token { span, key: key.into(), editable: is_word(key) }
        };
        let sentence = Sentence { passage: &passage, tokens: keys.iter().map(token).collect() };
        if !sentence.tokens.iter().any(|token| token.editable) {
            return Ok(Vec::new());
        }
        let (draft, mut records) = (self.pass.draft(&sentence), Vec::new());
        for set in &draft.sets {
            let (features, mut candidates) = (draft.features(set, None), Vec::new());
            for scored in &set.candidates {
                let words = scored.candidate.words.iter().map(|&id| self.tables().lexicon.word(id));
                let fields = (scored.start, scored.candidate.span, PyTuple::new(py, words)?);
                candidates.push(record(py, "Candidate", fields)?);
            }
            let features =
                array(py, &[candidates.len(), features.len() / candidates.len()], features)?;
            records.push(record(py, "Rivals", (set.token, candidates, features))?);
        }
        Ok(records)
    }

    fn unpruned<'py>(&self, py: Python<'py>, text: Text) -> PyResult<Bound<'py, PyAny>> {
        let (offsets, request) = (Offsets::new(&text), Request::default());
        let (passage, mut editable, mut found) =
            (self.pass.passage(&text, &request), Vec::new(), Vec::new());
        for sentence in self.pass.segment(&passage, &request) {
            let context = Context::new(self.tables(), &sentence);
            let free = (0..sentence.tokens.len()).filter(|&at| context.is_free(at));
            editable.extend(free.map(|at| offsets.span(&sentence.span(at..at + 1))));
            for (start, candidates) in generate(&self.pass.generator, &context) {
                for candidate in candidates.iter() {
                    let span = sentence.span(start..start + candidate.span);
                    let replacement = candidate.text(self.tables()).into();
                    found.push(change(py, &offsets, Change { span, replacement })?);
                }
            }
        }
        record(py, "Unpruned", (editable, found))
    }
}
