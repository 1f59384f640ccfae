//! A beam search for the words that some strokes were meant as.
//!
//! It walks a trie of the words, one stroke at a time, and lets a tap be lost, extra, swapped or on
//! another key. The space bar is a key like the rest, so run-ons and splits need no rule.

use fst::raw::{CompiledAddr, Fst, Node, Transition};

use super::Words;
use crate::tables::Id;
use crate::tables::english::Tables;
use crate::tables::english::lexicon::UNKNOWN;
use crate::tables::english::trie::Trie;
use crate::tables::language_model::History;
use crate::touch::spatial::{SPACE, SYMBOLS, symbol};
use crate::touch::{SWAPPED, Stroke, lost};

const WIDTH: usize = 40;
/// In nats behind the best path.
const BEAM: f32 = 11.0;
/// About that of the commonest word, for a path that has no letter of its next.
const OPENING_COST: f32 = 3.0;
/// Above these bits, a word's number tells its trie. The lexicon's is the first.
const NUMBER_BITS: u32 = 24;

/// The user's words, each of which has this cost by the language model.
#[derive(Default)]
pub struct Custom<'a> {
    pub tries: Vec<&'a Trie>,
    pub cost: f32,
}

/// Its index in [`Custom::tries`] and its number there, unless it is a word of the lexicon.
pub fn custom_word(word: Id) -> Option<(usize, usize)> {
    let trie = (word >> NUMBER_BITS).checked_sub(1)?;
    Some((trie as usize, (word & ((1 << NUMBER_BITS) - 1)) as usize))
}

/// What may have gone wrong.
#[derive(Clone, Copy)]
pub enum Slips {
    OfSpaces,
    /// Any, of this cost together.
    UpTo(f32),
    Any,
}

#[derive(Clone, Copy, Default)]
struct Path {
    /// The index of its finished words.
    phrase: usize,
    node: CompiledAddr,
    commonest: Id,
    letters: u8,
    last: Option<usize>,
    /// Of its slips and its finished words.
    cost: f32,
    /// With that of the commonest word.
    estimate: f32,
    /// Of its slips alone.
    slips: f32,
    /// Its last key made no stroke.
    skipped: bool,
}

/// The paths that have read so many strokes.
#[derive(Clone)]
struct Column {
    paths: Vec<Path>,
    bound: f32,
    most_slips: f32,
}

impl Column {
    fn offer(&mut self, path: Path) {
        if path.estimate <= self.bound && path.slips <= self.most_slips {
            self.bound = self.bound.min(path.estimate + BEAM);
            self.paths.push(path);
        }
    }

    /// The best way to each state, for the best states.
    fn prune(&mut self) {
        self.paths.retain(|path| path.estimate <= self.bound);
        let state = |path: &Path| (path.phrase, path.commonest, path.letters);
        self.paths.sort_unstable_by(|a, b| state(a).cmp(&state(b)).then(a.cost.total_cmp(&b.cost)));
        self.paths.dedup_by_key(|path| state(path));
        // With the best first, the next column's bound is tight from the start.
        self.paths.sort_by(|a, b| a.estimate.total_cmp(&b.estimate));
        if self.paths.len() > WIDTH {
            self.bound = self.paths[WIDTH].estimate;
            self.paths.truncate(WIDTH);
        }
    }
}

pub struct Search<'a> {
    tables: &'a Tables,
    custom: &'a Custom<'a>,
    strokes: &'a [Stroke],
    only_spaces: bool,
    /// With the language model's history and cost.
    phrases: Vec<(Words, History, f32)>,
    columns: Vec<Column>,
}

impl<'a> Search<'a> {
    /// The readings of the strokes, best first, each with its cost by the language model and the
    /// spatial model. In none is a typed space a space: the words beside one have their own search.
    pub fn run(
        tables: &'a Tables,
        custom: &'a Custom<'a>,
        strokes: &'a [Stroke],
        slips: Slips,
    ) -> Vec<(Words, f32)> {
        let only_spaces = matches!(slips, Slips::OfSpaces);
        let most_slips = if let Slips::UpTo(cost) = slips { cost } else { f32::INFINITY };
        let columns =
            vec![Column { paths: Vec::new(), bound: f32::INFINITY, most_slips }; strokes.len() + 1];
        let phrases = vec![(Words::new(), History::default(), 0.0)];
        let mut search = Self { tables, custom, strokes, only_spaces, phrases, columns };
        search.open(0, Path::default());
        let mut found = Vec::new();
        for at in 0..=strokes.len() {
            search.columns[at].prune();
            // The column grows as keys are skipped.
            let mut index = 0;
            while let Some(&path) = search.columns[at].paths.get(index) {
                search.extend(path, at);
                if at == strokes.len() {
                    let finished = search.finish(&path, &search.node(&path), false);
                    found.extend(finished);
                }
                index += 1;
            }
        }
        found.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
        found.dedup_by_key(|(phrase, _)| *phrase);
        found.sort_by(|a, b| a.1.total_cmp(&b.1));
        found.into_iter().map(|(phrase, cost)| (search.phrases[phrase].0.clone(), cost)).collect()
    }

    /// Offers every path that is one step on from one that has read `at` strokes.
    fn extend(&mut self, path: Path, at: usize) {
        let (node, stroke) = (self.node(&path), self.strokes.get(at));
        if let Some(stroke) =
            stroke.filter(|stroke| !self.only_spaces || stroke.symbol == Some(SPACE))
        {
            self.columns[at + 1].offer(path.after(stroke.extra, false));
        }
        if let Some(stroke) = stroke
            && path.estimate + lost(SPACE, None) <= self.columns[at].bound + BEAM / 2.0
            && let Some((phrase, cost)) = self.finish(&path, &node, true)
        {
            let finished = Path { phrase, cost, ..path };
            self.open(at, finished.after(lost(SPACE, None), true));
            if !self.only_spaces && stroke.symbol != Some(SPACE) {
                self.open(at + 1, finished.after(stroke.costs[SPACE], false));
            }
        }
        if self.only_spaces {
            let typed = stroke.and_then(|stroke| stroke.symbol);
            if let Some(child) = typed.and_then(|key| self.child_by_key(&path, &node, key)) {
                self.columns[at + 1].offer(child);
            }
            return;
        }
        let keys = self.keys_in_reach(&path, at);
        if (keys.count_ones() as usize) < node.len() {
            let keys = (0..SYMBOLS.len()).filter(|key| keys & 1 << key != 0);
            for index in keys.filter_map(|key| node.find_input(SYMBOLS[key])) {
                self.step(&path, node.transition(index), at);
            }
        } else {
            node.transitions().for_each(|step| self.step(&path, step, at));
        }
    }

    /// A bit for each key that could still lead to a path within the beam.
    fn keys_in_reach(&self, path: &Path, at: usize) -> u32 {
        let room =
            |column: &Column| (column.bound - path.estimate).min(column.most_slips - path.slips);
        let skipping = if path.skipped { f32::NEG_INFINITY } else { room(&self.columns[at]) };
        let (stroke, next) = (self.strokes.get(at), self.strokes.get(at + 1));
        let typing = stroke.map_or(0.0, |_| room(&self.columns[at + 1]));
        let mut keys = 0;
        for key in 0..SYMBOLS.len() {
            let is_in_reach = lost(key, path.last) <= skipping
                || stroke.is_some_and(|stroke| stroke.costs[key] <= typing)
                || next.is_some_and(|next| next.symbol == Some(key));
            keys |= u32::from(is_in_reach) << key;
        }
        keys
    }

    /// Offers the ways in which one more letter was typed: not at all, by a stroke, or swapped.
    fn step(&mut self, path: &Path, step: Transition, at: usize) {
        let Some(key) = symbol(step.inp) else { return };
        let child = self.child(path, step, key);
        if !path.skipped {
            self.columns[at].offer(child.after(lost(key, path.last), true));
        }
        let Some(stroke) = self.strokes.get(at) else { return };
        self.columns[at + 1].offer(child.after(stroke.costs[key], false));
        if let Some(first) = stroke.symbol
            && self.strokes.get(at + 1).is_some_and(|next| next.symbol == Some(key))
            && let Some(both) = self.child_by_key(&child, &self.node(&child), first)
        {
            self.columns[at + 2].offer(both.after(SWAPPED, false));
        }
    }

    fn child(&self, path: &Path, step: Transition, key: usize) -> Path {
        let commonest = path.commonest + step.out.value() as Id;
        Path {
            node: step.addr,
            commonest,
            letters: path.letters.saturating_add(1),
            last: Some(key),
            estimate: path.cost
                + match custom_word(commonest) {
                    Some(_) => self.custom.cost,
                    None => -self.tables.language_model.unigram(commonest) as f32,
                },
            skipped: false,
            ..*path
        }
    }

    fn child_by_key(&self, path: &Path, node: &Node, key: usize) -> Option<Path> {
        Some(self.child(path, node.transition(node.find_input(SYMBOLS[key])?), key))
    }

    /// Offers the start of a word of each trie, after `at` strokes.
    fn open(&mut self, at: usize, finished: Path) {
        for trie in 0..=self.custom.tries.len() as Id {
            let (commonest, estimate) = (trie << NUMBER_BITS, finished.cost + OPENING_COST);
            let node = self.trie(commonest).root().addr();
            let path = Path { node, commonest, letters: 0, last: None, estimate, ..finished };
            self.columns[at].offer(path);
        }
    }

    fn trie(&self, word: Id) -> &'a Fst<Vec<u8>> {
        &custom_word(word).map_or(&self.tables.trie, |(trie, _)| self.custom.tries[trie]).0
    }

    fn node(&self, path: &Path) -> Node<'a> {
        self.trie(path.commonest).node(path.node)
    }

    /// The phrase that ends with a path's word, and the path's cost then.
    fn finish(&mut self, path: &Path, node: &Node, goes_on: bool) -> Option<(usize, f32)> {
        let word = node.is_final().then(|| path.commonest + node.final_output().value() as Id)?;
        let (before, history, _) = &self.phrases[path.phrase];
        let is_custom = custom_word(word).is_some();
        let is_letter = path.letters == 1
            && (is_custom || !matches!(self.tables.lexicon.word(word), "a" | "i"));
        if before.remaining_capacity() <= usize::from(goes_on)
            || (is_letter && (goes_on || !before.is_empty()))
        {
            return None;
        }
        let is_same =
            |(words, ..): &(Words, _, _)| words.split_last() == Some((&word, &before[..]));
        let phrase = match self.phrases.iter().rposition(is_same) {
            Some(known) => known,
            None => {
                let (mut words, mut history) = (before.clone(), *history);
                let read = self
                    .tables
                    .language_model
                    .predict(&mut history, if is_custom { UNKNOWN } else { word });
                let cost = if is_custom { self.custom.cost } else { -read as f32 };
                words.push(word);
                self.phrases.push((words, history, cost));
                self.phrases.len() - 1
            }
        };
        Some((phrase, path.cost + self.phrases[phrase].2))
    }
}

impl Path {
    fn after(self, slip: f32, skipped: bool) -> Self {
        Self {
            cost: self.cost + slip,
            estimate: self.estimate + slip,
            slips: self.slips + slip,
            skipped,
            ..self
        }
    }
}
