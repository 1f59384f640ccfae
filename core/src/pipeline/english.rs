//! English, from text to candidates with their features.
//!
//! A first pass ranks every candidate by the tables, among which is HAT's word context, and settles
//! those that are unlikely, all but certain, or the one clear fix of a wrong word. HAT's encoders
//! and decoder rescore the rest.

use std::ops::Range;
use std::sync::Arc;

use super::Proposer;
use crate::apply::english::Writer;
use crate::network::hat::Hat;
use crate::propose::english::custom::Matcher;
use crate::propose::english::rescore::rescore;
use crate::propose::english::{Context, Entries, Generator, Rivals, Scored, propose};
use crate::propose::{Change, by_token};
use crate::rank::features::{Schema, english, english_custom, hat, speech};
use crate::rank::{CandidateSet, Ranker, Ranking, caution};
use crate::request::{BySource, Request};
use crate::segment::Passage;
use crate::segment::english::Sentence;
use crate::segment::english::protect::{self, Phrases};
use crate::tables::english::Tables;
use crate::tables::english::pronouncer::Pronouncer;
use crate::vocabulary::Indexes;
use crate::{Result, Source};

/// A candidate that the first pass finds less likely is dropped.
pub const LEAST_KEPT: f64 = 0.004;
/// A token is rescored only if its best candidate is in this range: HAT seldom overturns the rest.
const IN_DOUBT: Range<f64> = 0.4..0.85;
/// The same, where the tables have no word context, and only the encoders can give a word's fit.
const IN_DOUBT_WITHOUT_CONTEXT: Range<f64> = 0.08..0.97;
/// There, HAT also writes a candidate for an unlisted word in doubt, unless the first pass is this sure.
const DECODE_BELOW: f64 = 0.7;
/// No token is rescored that caution brings below this.
const RULED_OUT: f64 = 0.03;
/// As shares of the best candidate's probability: a rival's, and that of the text being right.
const CLOSE_RIVAL: f64 = 0.5;
const SURELY_WRONG: f64 = 0.15;
/// A wrong word in place of a wrong one does this share of the harm of one in place of a right one.
pub const MISCORRECTION: f64 = 0.12;
const ROOM_FOR_FEATURES: usize = 128;
const MOST_MATCHES: usize = 5;

/// Candidates with the features that need no encoder.
pub struct FirstPass {
    pub generator: Arc<Generator>,
    phrases: BySource<Indexes<Phrases>>,
}

/// A sentence's candidates, and what all of their features share.
pub struct Draft<'a> {
    generator: &'a Generator,
    context: Context<'a>,
    pub sets: Vec<Rivals>,
    traits: Vec<english::Traits>,
    speech_traits: Vec<speech::Traits>,
    writer: Writer<'a>,
}

impl FirstPass {
    pub fn new(generator: Arc<Generator>) -> Self {
        Self {
            generator,
            phrases: BySource { keyboard: Indexes::default(), asr: Indexes::default() },
        }
    }

    pub fn draft<'a>(&'a self, sentence: &'a Sentence) -> Draft<'a> {
        let generator = &*self.generator;
        let (context, sets) = propose(generator, sentence);
        let heard =
            generator.mishearings.as_ref().map(|m| speech::Traits::of_sentence(&context, m));
        Draft {
            traits: english::Traits::of_sentence(&context),
            speech_traits: heard.unwrap_or_default(),
            writer: Writer::new(sentence, &generator.tables.lexicon),
            generator,
            context,
            sets,
        }
    }

    fn phrases(&self, request: &Request) -> Vec<Arc<Phrases>> {
        self.phrases[request.source]
            .of(request.lists, |words| Phrases::new(words, request.is_heard()))
    }
}

impl Draft<'_> {
    /// A row for each candidate, with HAT's features if it was asked.
    pub fn features(&self, set: &Rivals, rescored: Option<&hat::Rescored>) -> Vec<f32> {
        let mut rows = Vec::with_capacity(set.candidates.len() * ROOM_FOR_FEATURES);
        for index in 0..set.candidates.len() {
            let subject = english::Subject::new(&self.context, &self.traits, set, index);
            english::describe(&subject, &mut rows);
            if let Some(mishearings) = &self.generator.mishearings {
                speech::describe(&subject, &self.speech_traits, mishearings, &mut rows);
            }
            if let Some(rescored) = rescored {
                hat::describe(rescored, index, &mut rows);
            }
        }
        rows
    }

    fn spell_out(
        &self,
        set: &Rivals,
        features: Vec<f32>,
        settled: Option<Ranking>,
    ) -> CandidateSet {
        let changes = set.candidates.iter().map(|scored| self.writer.candidate(scored)).collect();
        let token = self.context.sentence.span(set.token..set.token + 1);
        CandidateSet { token, changes, features, settled }
    }

    fn is_ruled_out(&self, set: &Rivals, ranking: &Ranking) -> bool {
        let changes = Vec::from_iter(set.candidates.iter().map(|c| self.writer.candidate(c)));
        let mut ranking = ranking.clone();
        ranking.discount(cautions(&self.generator.tables, self.context.sentence, &changes));
        ranking.best() < RULED_OUT
    }

    /// The second pass, given the first's ranking of each set.
    pub fn rescore(&self, hat: &Hat, rankings: Vec<Ranking>) -> Result<Vec<CandidateSet>> {
        let (mut found, mut doubted, mut open) = (Vec::new(), Vec::new(), Vec::new());
        let has_context = self.generator.tables.word_context.is_some();
        let in_doubt = if has_context { IN_DOUBT } else { IN_DOUBT_WITHOUT_CONTEXT };
        // Speech has a higher threshold, which a clear fix may pass only with HAT's help.
        let is_typed = !self.context.sentence.passage.is_heard();
        let mut first_pass = Vec::new();
        for (set, ranking) in self.sets.iter().zip(rankings) {
            let best = ranking.best();
            let is_clear = has_context && is_typed && is_clear(&ranking);
            if in_doubt.contains(&best) && !is_clear && !self.is_ruled_out(set, &ranking) {
                let ranked = set.candidates.iter().cloned().zip(ranking.probabilities);
                let (candidates, probabilities) = ranked.filter(|&(_, p)| p >= LEAST_KEPT).unzip();
                doubted.push(Rivals { token: set.token, candidates });
                first_pass.push(Ranking { probabilities, ..ranking });
                let is_listed = self.context.words[set.token].frequencies.is_listed();
                if !has_context && best < DECODE_BELOW && !is_listed {
                    open.push(set.token);
                }
            } else if best >= LEAST_KEPT {
                found.push(self.spell_out(set, Vec::new(), Some(ranking)));
            }
        }
        let comparisons = rescore(hat, &self.context, &mut doubted, &open)?;
        for ((set, comparisons), first_pass) in doubted.iter().zip(comparisons).zip(first_pass) {
            let gain = |c: &Scored| self.context.neighbours_gain(c.tokens(), &c.candidate.words);
            let neighbours_gains = set.candidates.iter().map(gain).collect();
            let rescored = hat::Rescored { comparisons, first_pass, neighbours_gains };
            found.push(self.spell_out(set, self.features(set, Some(&rescored)), None));
        }
        Ok(found)
    }
}

impl Proposer for FirstPass {
    type Sentence<'a> = Sentence<'a>;

    const MISCORRECTION: f64 = MISCORRECTION;

    fn schema(&self, _: Source) -> Schema<'static> {
        if self.generator.mishearings.is_some() { speech::schema() } else { english::schema() }
    }

    fn passage(&self, text: &str, request: &Request) -> Passage {
        protect::passage(text, request, &self.generator.tables.lexicon, &self.phrases(request))
    }

    fn segment<'a>(
        &'a self,
        passage: &'a Passage,
        request: &Request,
    ) -> impl Iterator<Item = Sentence<'a>> + Send {
        let lexicon = &self.generator.tables.lexicon;
        protect::editable_sentences(passage, request.partial, lexicon, self.phrases(request), true)
    }

    fn propose(&self, sentence: &Sentence, _: &Request) -> Result<Vec<CandidateSet>> {
        let draft = self.draft(sentence);
        Ok(draft
            .sets
            .iter()
            .map(|set| draft.spell_out(set, draft.features(set, None), None))
            .collect())
    }

    fn cautions(&self, sentence: &Sentence, changes: &[Change]) -> Vec<f64> {
        cautions(&self.generator.tables, sentence, changes)
    }
}

/// The word is surely wrong, and its best candidate has no close rival.
fn is_clear(ranking: &Ranking) -> bool {
    let best = ranking.best();
    let close = ranking.probabilities.iter().filter(|&&p| p > CLOSE_RIVAL * best);
    ranking.already_right < SURELY_WRONG * best && close.count() == 1
}

fn cautions(tables: &Tables, sentence: &Sentence, changes: &[Change]) -> Vec<f64> {
    let passage = sentence.passage;
    let meanings = caution::english::of_meaning(tables, passage, changes, false);
    let others = |change| {
        caution::rarity::of_rarity(tables, sentence, change)
            + caution::context::of_missing_context(tables, sentence, change)
            + caution::of_confidence(passage, change)
    };
    meanings.into_iter().zip(changes).map(|(meaning, change)| meaning + others(change)).collect()
}

/// Both passes.
pub struct English {
    pub first_passes: BySource<Arc<(FirstPass, Ranker)>>,
    pub hat: Hat,
}

impl Proposer for English {
    type Sentence<'a> = Sentence<'a>;

    const MISCORRECTION: f64 = MISCORRECTION;

    fn schema(&self, source: Source) -> Schema<'static> {
        hat::extend(self.first_passes[source].0.schema(source))
    }

    fn passage(&self, text: &str, request: &Request) -> Passage {
        self.first_passes[request.source].0.passage(text, request)
    }

    fn segment<'a>(
        &'a self,
        passage: &'a Passage,
        request: &Request,
    ) -> impl Iterator<Item = Sentence<'a>> + Send {
        self.first_passes[request.source].0.segment(passage, request)
    }

    fn propose(&self, sentence: &Sentence, request: &Request) -> Result<Vec<CandidateSet>> {
        let (first_pass, ranker) = &*self.first_passes[request.source];
        let draft = first_pass.draft(sentence);
        let rankings = draft.sets.iter().map(|set| ranker.rank(&draft.features(set, None)));
        draft.rescore(&self.hat, rankings.collect())
    }

    fn cautions(&self, sentence: &Sentence, changes: &[Change]) -> Vec<f64> {
        self.first_passes.keyboard.0.cautions(sentence, changes)
    }
}

/// Near misses of custom words.
pub struct EnglishCustom {
    generator: Arc<Generator>,
    pronouncer: Arc<Pronouncer>,
    entries: Indexes<Entries>,
}

impl EnglishCustom {
    pub fn new(generator: Arc<Generator>, pronouncer: Arc<Pronouncer>) -> Self {
        Self { generator, pronouncer, entries: Indexes::default() }
    }
}

impl Proposer for EnglishCustom {
    type Sentence<'a> = Sentence<'a>;

    fn schema(&self, _: Source) -> Schema<'static> {
        english_custom::schema()
    }

    fn passage(&self, text: &str, request: &Request) -> Passage {
        protect::passage(text, request, &self.generator.tables.lexicon, &[])
    }

    /// The custom words are not withheld here, as they may lack their capitals.
    fn segment<'a>(
        &'a self,
        passage: &'a Passage,
        request: &Request,
    ) -> impl Iterator<Item = Sentence<'a>> + Send {
        protect::editable_sentences(
            passage,
            request.partial,
            &self.generator.tables.lexicon,
            Vec::new(),
            false,
        )
    }

    fn propose(&self, sentence: &Sentence, request: &Request) -> Result<Vec<CandidateSet>> {
        let (tables, pronouncer) = (&self.generator.tables, &self.pronouncer);
        let lists = self.entries.of(request.lists, |words| Entries::new(words, pronouncer));
        let context = Context::new(tables, sentence);
        let matcher = Matcher { context: &context, pronouncer, lists: &lists };
        let (matches, writer) = (matcher.matches(), Writer::new(sentence, &tables.lexicon));
        let sets =
            by_token(matches.iter().map(|found| found.differing.clone()), MOST_MATCHES, |_, _| {
                true
            });
        let spell_out = |(token, set): (usize, Vec<usize>)| {
            let subject =
                |&at: &usize| english_custom::Subject::new(&matcher, &self.generator, &matches[at]);
            CandidateSet {
                token: sentence.span(token..token + 1),
                changes: set.iter().map(|&at| writer.custom(&matches[at])).collect(),
                features: english_custom::describe(&set.iter().map(subject).collect::<Vec<_>>()),
                settled: None,
            }
        };
        let run_on = |token| {
            let (readings, ranking) = matcher.run_ons(token)?;
            Some(CandidateSet {
                token: sentence.span(token..token + 1),
                changes: readings.iter().map(|parts| writer.run_on(token, parts)).collect(),
                features: Vec::new(),
                settled: Some(ranking),
            })
        };
        let run_ons = (0..sentence.tokens.len()).filter_map(run_on);
        Ok(sets.into_iter().map(spell_out).chain(run_ons).collect())
    }

    /// This ranker has no taps. It has a recogniser's confidence, but may not take a high one as a
    /// reason to leave a word.
    fn cautions(&self, sentence: &Sentence, changes: &[Change]) -> Vec<f64> {
        let (tables, passage) = (&self.generator.tables, sentence.passage);
        let meanings = caution::english::of_meaning(tables, passage, changes, true);
        let known = changes.iter().map(|change| {
            caution::rarity::of_known_words(tables, passage, change)
                + caution::of_taps(passage, change)
                + caution::of_confidence(passage, change).max(0.0)
        });
        meanings.into_iter().zip(known).map(|(meaning, known)| meaning + known).collect()
    }
}
