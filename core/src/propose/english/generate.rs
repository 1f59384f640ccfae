//! What a typed word, or a run of them, may have been meant as, before any context.

use std::sync::Arc;

use arrayvec::ArrayVec;
use compact_str::{CompactString, CompactStringExt};

use super::beam::{Custom, Search, Slips};
use super::heard;
use crate::cache::Cache;
use crate::segment::english::{NUMBER, strays};
use crate::tables::Id;
use crate::tables::english::Tables;
use crate::tables::english::mishearings::Mishearings;
use crate::tables::english::morphology::{american, are_variants};
use crate::touch::{self, Stroke};

/// The most words that a candidate replaces.
pub const LONGEST_SPAN: usize = 3;
const MOST_WRITTEN: usize = 8;
const SEARCHED: usize = 24;
const SEARCH_BEAM: f64 = 2.0;
const MOST_SPELLINGS: usize = 12;
/// Of the beam search's readings: the most of one word, and of several, and their nats behind the best.
const MOST_SLIPS: usize = 8;
const MOST_SPLITS: usize = 3;
const READINGS_BEAM: f32 = 12.0;
const ONE_SLIP: f64 = 6.5;
/// It is finite, so that features which compare two costs are numbers.
const UNPRICED: f64 = 100.0;
/// The most that the spatial model may ask for joining two words, or for mending a stray.
const ONE_SLIP_AND_A_MISS: f32 = 12.0;
/// A word of up to this number is surely one, where it stands at an end of what was typed.
const EVERYDAY: Id = 1000;
/// What the spatial model's cost counts for beside the error model's, in choosing candidates.
const TOUCH_HANDICAP: f64 = 1.0;
/// Of a space that was lost, or added. A second costs half as much.
const SPLIT_COST: f64 = 6.0;
const MERGE_COST: f64 = 4.0;
/// Of a space typed early or late.
const MOVED_COST: f64 = 8.5;
const REGIONAL_COST: f64 = 1.0;
/// At most, for a misspelling that people are known to make.
const RECORDED_COST: f64 = 7.0;
/// Against 1 for the cost, in choosing which spellings are kept.
const RARITY_WEIGHT: f64 = 0.7;
const CACHED_WORDS: usize = 3000;

pub type Words = ArrayVec<Id, MOST_WRITTEN>;

#[derive(Clone, Debug, PartialEq)]
pub struct Candidate {
    /// How many typed words it replaces.
    pub span: usize,
    pub words: Words,
    /// The error model's, in nats.
    pub cost: f64,
    /// The spatial model's, once it is [priced](Self::price).
    pub touch_cost: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Word,
    Split,
    Merge,
    MovedSpace,
}

impl Candidate {
    pub fn new(span: usize, words: &[Id], cost: f64) -> Self {
        Self { span, words: words.iter().copied().collect(), cost, touch_cost: UNPRICED }
    }

    pub fn price(&mut self, strokes: &[Stroke], tables: &Tables) {
        self.touch_cost = touch::alignment_cost(strokes, &self.text(tables));
    }

    /// By whichever model explains it better.
    pub fn least_cost(&self) -> f64 {
        self.cost.min(self.touch_cost + TOUCH_HANDICAP)
    }

    pub fn is_one_slip(&self) -> bool {
        self.touch_cost <= ONE_SLIP
    }

    pub fn kind(&self) -> Kind {
        match (self.span, self.words.len()) {
            (1, 1) => Kind::Word,
            (1, _) => Kind::Split,
            (_, 1) => Kind::Merge,
            _ => Kind::MovedSpace,
        }
    }

    /// Its words, joined by spaces.
    pub fn text(&self, tables: &Tables) -> CompactString {
        self.words.iter().map(|&id| tables.lexicon.word(id)).join_compact(" ")
    }
}

pub struct Generator {
    pub tables: Arc<Tables>,
    /// For a recogniser's text, if the bundle has them.
    pub mishearings: Option<Mishearings>,
    recent: Cache<String, Arc<[Candidate]>>,
}

impl Generator {
    pub fn new(tables: Arc<Tables>, mishearings: Option<Mishearings>) -> Self {
        Self { tables, mishearings, recent: Cache::new(CACHED_WORDS) }
    }

    /// Where there is no tap, and the keyboard is a phone's QWERTY.
    pub fn for_word(&self, typed: &str) -> Arc<[Candidate]> {
        self.recent.get(typed, || {
            let lexicon = &self.tables.lexicon;
            let confusions = lexicon.confusions(lexicon.id(typed));
            let only_spaces = confusions.is_some() || self.is_for_speech();
            let slips = if only_spaces { Slips::OfSpaces } else { any_slips(typed) };
            let found = match (confusions, strays::counted(typed, lexicon)) {
                (Some(words), _) => {
                    words.map(|(id, cost)| Candidate::new(1, &[id], cost)).collect()
                }
                (_, Some(word)) => vec![Candidate::new(1, &[lexicon.id(NUMBER), word], SPLIT_COST)],
                _ if strays::is_stray(typed) => Vec::new(),
                _ => self.spellings(typed),
            };
            let strokes = touch::strokes(typed, &[], None);
            self.complete(self.with_mishearings(found, &[typed]), &[typed], &strokes, slips).into()
        })
    }

    pub fn for_strokes(&self, typed: &str, strokes: &[Stroke]) -> Vec<Candidate> {
        self.complete(self.for_word(typed).to_vec(), &[typed], strokes, any_slips(typed))
    }

    /// Those that replace two or three words. Without `slips`, only their spaces may be wrong.
    pub fn for_run(
        &self,
        typed: &[&str],
        strokes: impl FnOnce() -> Vec<Stroke>,
        slips: bool,
    ) -> Vec<Candidate> {
        let (lexicon, joined) = (&self.tables.lexicon, typed.concat_compact());
        let mut found = Vec::new();
        if let Some(word) = lexicon.producible(&joined) {
            found.push(Candidate::new(typed.len(), &[word], MERGE_COST * typed.len() as f64 / 2.0));
        }
        if let [first, _] = typed {
            for cut in [first.len() - 1, first.len() + 1] {
                if let Some(head) = lexicon.producible(&joined[..cut])
                    && let Some(tail) = lexicon.producible(&joined[cut..])
                {
                    found.push(Candidate::new(2, &[head, tail], MOVED_COST));
                }
            }
        }
        let mut found = self.with_mishearings(found, typed);
        if slips {
            return self.complete(found, typed, &strokes(), Slips::UpTo(ONE_SLIP_AND_A_MISS));
        } else if !found.is_empty() && !self.is_for_speech() {
            let strokes = strokes();
            found.iter_mut().for_each(|candidate| candidate.price(&strokes, &self.tables));
        }
        found
    }

    /// Adds the beam search's readings, and prices them all.
    fn complete(
        &self,
        mut found: Vec<Candidate>,
        typed: &[&str],
        strokes: &[Stroke],
        slips: Slips,
    ) -> Vec<Candidate> {
        let readings = Search::run(&self.tables, &Custom::default(), strokes, slips);
        let bound = readings.first().map_or(0.0, |(_, cost)| cost + READINGS_BEAM);
        let mut room = [MOST_SLIPS, MOST_SPLITS];
        for (words, _) in readings.iter().take_while(|(_, cost)| *cost <= bound) {
            let room = &mut room[usize::from(words.len() > 1 || typed.len() > 1)];
            if *room > 0 && self.is_a_change(typed, words) {
                *room -= 1;
                if found.iter().all(|known| known.words != *words) {
                    found.push(Candidate::new(typed.len(), words, self.cost(typed, words)));
                }
            }
        }
        self.keep_one_spelling(&mut found);
        found.retain(|candidate| !self.drops_a_word(typed, candidate));
        if !self.is_for_speech() {
            found.iter_mut().for_each(|candidate| candidate.price(strokes, &self.tables));
        }
        found
    }

    /// A recogniser has no thumbs.
    fn is_for_speech(&self) -> bool {
        self.mishearings.is_some()
    }

    /// Of the first word and the last, and to no other right spelling of the same word.
    fn is_a_change(&self, typed: &[&str], words: &[Id]) -> bool {
        let lexicon = &self.tables.lexicon;
        let [first, last] = [words[0], words[words.len() - 1]].map(|id| lexicon.word(id));
        let is_variant = || {
            words.len() == 1
                && lexicon.frequencies(typed[0]).is_listed()
                && (lexicon.is_regional(words[0]) || are_variants(typed[0], first))
        };
        first != typed[0] && last != typed[typed.len() - 1] && !is_variant()
    }

    /// As from "ihave" to "have", or from "20minutes" to "minutes".
    fn drops_a_word(&self, typed: &[&str], candidate: &Candidate) -> bool {
        let words = candidate.words.iter().map(|&id| self.tables.lexicon.word(id));
        let (typed, written) = (typed.concat_compact(), words.concat_compact());
        let is_word = |rest: &str| match rest.len() {
            0 => false,
            _ if rest.bytes().all(|byte| byte.is_ascii_digit()) => true,
            1 => matches!(rest, "a" | "i"),
            _ => self.tables.lexicon.producible(rest).is_some_and(|id| id <= EVERYDAY),
        };
        let is_recorded =
            || self.tables.lexicon.recorded_fix(&typed).as_slice() == &candidate.words[..];
        let is_counted = self.tables.lexicon.word(candidate.words[0]) == NUMBER;
        let rests = [typed.strip_prefix(&*written), typed.strip_suffix(&*written)];
        rests.into_iter().flatten().any(is_word) && !is_counted && !is_recorded()
    }

    /// The error model knows letters, and spaces have costs of their own.
    fn cost(&self, typed: &[&str], words: &[Id]) -> f64 {
        let written = words.iter().map(|&id| self.tables.lexicon.word(id)).concat_compact();
        let spaces =
            |cost: f64, words: usize| if words > 1 { cost * words as f64 / 2.0 } else { 0.0 };
        let spacing = match (typed.len(), words.len()) {
            (2, 2) => MOVED_COST,
            (typed, words) => spaces(MERGE_COST, typed) + spaces(SPLIT_COST, words),
        };
        let typed = typed.concat_compact();
        spacing
            + if typed == written { 0.0 } else { self.tables.error_model.cost(&typed, &written) }
    }

    fn with_mishearings(&self, found: Vec<Candidate>, typed: &[&str]) -> Vec<Candidate> {
        match &self.mishearings {
            Some(mishearings) => heard::extend(found, typed, mishearings, &self.tables),
            None => found,
        }
    }

    fn spellings(&self, typed: &str) -> Vec<Candidate> {
        let Tables { lexicon, language_model, error_model, .. } = &*self.tables;
        let mut words = lexicon.search(typed, SEARCHED, SEARCH_BEAM);
        let recorded = lexicon.recorded_fix(typed);
        words.extend(recorded.filter(|id| lexicon.can_produce(*id) && !words.contains(id)));
        if lexicon.frequencies(typed).is_listed() {
            words.retain(|&id| !lexicon.is_regional(id) && !are_variants(typed, lexicon.word(id)));
        }
        let price = |id| {
            let cost = error_model.cost(typed, lexicon.word(id));
            Candidate::new(
                1,
                &[id],
                if recorded == Some(id) { cost.min(RECORDED_COST) } else { cost },
            )
        };
        let mut found: Vec<_> = words.into_iter().map(price).collect();
        let rarity = |c: &Candidate| c.cost - RARITY_WEIGHT * language_model.unigram(c.words[0]);
        found.sort_by(|a, b| rarity(a).total_cmp(&rarity(b)));
        found.truncate(MOST_SPELLINGS);
        found
    }

    /// Of "color" and "colour", the nearer: given both, the ranker is sure of neither.
    fn keep_one_spelling(&self, found: &mut Vec<Candidate>) {
        let lexicon = &self.tables.lexicon;
        let words = found.iter().filter(|candidate| candidate.words.len() == 1);
        let words: Vec<Id> = words.map(|candidate| candidate.words[0]).collect();
        for word in words.into_iter().filter(|&word| lexicon.is_regional(word)) {
            let index = |word| found.iter().position(|candidate| *candidate.words == [word]);
            let usual = lexicon.find(&american(lexicon.word(word))).filter(|&usual| usual != word);
            if let Some((regional, usual)) = index(word).zip(usual.and_then(index)) {
                let is_nearer = found[regional].cost + REGIONAL_COST < found[usual].cost;
                found.remove(if is_nearer { usual } else { regional });
            }
        }
    }
}

fn any_slips(typed: &str) -> Slips {
    if strays::is_stray(typed) { Slips::UpTo(ONE_SLIP_AND_A_MISS) } else { Slips::Any }
}
