//! A beam search for the words that some strokes were meant as.
//!
//! It walks a trie of the words, one stroke at a time, and lets a tap be lost, extra, swapped or on
//! another key. The space bar is a key like the rest, so run-ons and splits need no rule.

use arrayvec::ArrayVec;

use super::Words;
use crate::tables::Id;
use crate::tables::english::Tables;
use crate::tables::english::lexicon::UNKNOWN;
use crate::tables::english::trie::{NUMBER_BITS, Node, Trie};
use crate::tables::language_model::History;
use crate::touch::spatial::SPACE;
use crate::touch::{SWAPPED, Stroke, lost};

const WIDTH: usize = 20;
/// In nats behind the best path.
const BEAM: f32 = 11.0;
/// About that of the commonest word, for a path that has no letter of its next.
const OPENING_COST: f32 = 3.0;

/// The user's words, each of which has this cost by the language model.
#[derive(Default)]
pub struct Custom<'a> {
    pub tries: Vec<&'a Trie>,
    pub cost: f32,
}

/// Its index in [`Custom::tries`] and its number there, unless it is a word of the lexicon.
///
/// The high bits of a word's number tell its trie, of which the lexicon's is the first.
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
    phrase: u32,
    node: u32,
    trie: u8,
    letters: u8,
    last: u8,
    /// Its last key made no stroke.
    skipped: bool,
    /// Of its slips and its finished words.
    cost: f32,
    /// With that of the likeliest word that it may become.
    estimate: f32,
    /// Of its slips alone.
    slips: f32,
}

/// The paths that have read so many strokes.
struct Column {
    paths: Vec<Path>,
    bound: f32,
    most_slips: f32,
}

impl Column {
    /// Takes a path with one more slip, if that is within the beam.
    #[inline(always)]
    fn offer(&mut self, path: Path, slip: f32, skipped: bool) {
        let (estimate, slips) = (path.estimate + slip, path.slips + slip);
        if estimate <= self.bound && slips <= self.most_slips {
            self.bound = self.bound.min(estimate + BEAM);
            self.paths.push(Path { cost: path.cost + slip, estimate, slips, skipped, ..path });
        }
    }

    /// Moves the best way to each of the best states into `kept`. With the best first, the next
    /// column's bound is tight from the start.
    fn prune(&mut self, kept: &mut Vec<Path>, order: &mut Vec<u64>) {
        let within = self.paths.iter().zip(0..).filter(|(path, _)| path.estimate <= self.bound);
        order.clear();
        // The bits of a positive number are in its order.
        order.extend(within.map(|(path, at)| u64::from(path.estimate.to_bits()) << 32 | at));
        order.sort_unstable();
        let mut states = ArrayVec::<_, WIDTH>::new();
        kept.clear();
        for path in order.iter().map(|&key| self.paths[key as u32 as usize]) {
            let state =
                u64::from(path.phrase) << 40 | u64::from(path.trie) << 32 | u64::from(path.node);
            if states.contains(&state) {
                continue;
            } else if states.try_push(state).is_err() {
                self.bound = path.estimate;
                break;
            }
            kept.push(path);
        }
        std::mem::swap(&mut self.paths, kept);
    }
}

/// Some finished words.
#[derive(Default)]
struct Phrase {
    words: Words,
    history: History,
    /// The language model's, of the last word.
    cost: f32,
}

pub struct Search<'a> {
    tables: &'a Tables,
    custom: &'a Custom<'a>,
    only_spaces: bool,
    phrases: Vec<Phrase>,
    /// For each phrase, the one before it and its last word.
    origins: Vec<(u32, Id)>,
    /// For the strokes read so far, and for one and two more.
    columns: [Column; 3],
}

impl<'a> Search<'a> {
    /// The readings of the strokes, best first, each with its cost by the language model and the
    /// spatial model. In none is a typed space a space: the words beside one have their own search.
    pub fn run(
        tables: &'a Tables,
        custom: &'a Custom<'a>,
        strokes: &[Stroke],
        slips: Slips,
    ) -> Vec<(Words, f32)> {
        let only_spaces = matches!(slips, Slips::OfSpaces);
        let most_slips = if let Slips::UpTo(cost) = slips { cost } else { f32::INFINITY };
        let room = || Vec::with_capacity(if only_spaces { 0 } else { 8 * WIDTH });
        let columns = [(); 3].map(|()| Column { paths: room(), bound: f32::INFINITY, most_slips });
        let (phrases, origins) = (vec![Phrase::default()], vec![(u32::MAX, 0)]);
        let mut search = Self { tables, custom, only_spaces, phrases, origins, columns };
        search.open(0, Path::default(), 0.0, false);
        let (mut found, mut spare, mut order) = (Vec::new(), room(), Vec::new());
        for at in 0..=strokes.len() {
            search.columns[0].prune(&mut spare, &mut order);
            // The column grows as keys are skipped.
            let mut index = 0;
            while let Some(&path) = search.columns[0].paths.get(index) {
                let node = search.trie(&path).node(path.node);
                search.extend(path, node, &strokes[at..]);
                if at == strokes.len() {
                    found.extend(search.finish(&path, node, false));
                }
                index += 1;
            }
            search.columns[0].paths.clear();
            search.columns[0].bound = f32::INFINITY;
            search.columns.rotate_left(1);
        }
        found.sort_unstable_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
        found.dedup_by_key(|(phrase, _)| *phrase);
        found.sort_by(|a, b| a.1.total_cmp(&b.1));
        let words = |phrase: u32| search.phrases[phrase as usize].words.clone();
        found.into_iter().map(|(phrase, cost)| (words(phrase), cost)).collect()
    }

    /// Offers every path that is one step on from one that has yet to read `unread`.
    fn extend(&mut self, path: Path, node: Node, unread: &[Stroke]) {
        let (trie, stroke) = (self.trie(&path), unread.first());
        if let Some(stroke) = stroke {
            if !self.only_spaces || stroke.symbol == Some(SPACE) {
                self.columns[1].offer(path, stroke.extra, false);
            }
            if path.estimate + lost(SPACE, None) <= self.columns[0].bound + BEAM / 2.0
                && let Some((phrase, cost)) = self.finish(&path, node, true)
            {
                let finished = Path { phrase, cost, ..path };
                self.open(0, finished, lost(SPACE, None), true);
                if !self.only_spaces && stroke.symbol != Some(SPACE) {
                    self.open(1, finished, stroke.costs[SPACE], false);
                }
            }
        }
        let base = path.cost + if path.trie > 0 { self.custom.cost } else { 0.0 };
        let child = |key: usize, node: u32, letters: u8| {
            let (estimate, letters) =
                (base + trie.node(node).cost(), path.letters.saturating_add(letters));
            Path { node, letters, last: key as u8, estimate, ..path }
        };
        let by_key = |node: Node, key: Option<usize>| key.zip(key.and_then(|key| node.child(key)));
        let typed = stroke.and_then(|stroke| stroke.symbol);
        if self.only_spaces {
            if let Some((key, index)) = by_key(node, typed) {
                self.columns[1].offer(child(key, index, 1), 0.0, false);
            }
            return;
        }
        // One more letter was typed by a stroke, or not at all, or swapped with the next.
        let last = (path.letters > 0).then_some(path.last.into());
        for (key, index) in node.children() {
            let child = child(key, index, 1);
            if !path.skipped {
                self.columns[0].offer(child, lost(key, last), true);
            }
            if let Some(stroke) = stroke {
                self.columns[1].offer(child, stroke.costs[key], false);
            }
        }
        if let Some((_, first)) = by_key(node, unread.get(1).and_then(|next| next.symbol))
            && let Some((key, index)) = by_key(trie.node(first), typed)
        {
            self.columns[2].offer(child(key, index, 2), SWAPPED, false);
        }
    }

    /// Offers a column the start of a word of each trie.
    fn open(&mut self, column: usize, finished: Path, slip: f32, skipped: bool) {
        for trie in 0..=self.custom.tries.len() as u8 {
            let estimate = finished.cost + OPENING_COST;
            let path = Path { node: 0, trie, letters: 0, estimate, ..finished };
            self.columns[column].offer(path, slip, skipped);
        }
    }

    fn trie(&self, path: &Path) -> &'a Trie {
        path.trie.checked_sub(1).map_or(&self.tables.trie, |at| self.custom.tries[usize::from(at)])
    }

    /// The phrase that ends with a path's word, and the path's cost then.
    fn finish(&mut self, path: &Path, node: Node, goes_on: bool) -> Option<(u32, f32)> {
        let word = node.word()? | Id::from(path.trie) << NUMBER_BITS;
        let (before, is_custom) = (&self.phrases[path.phrase as usize], path.trie > 0);
        let is_letter = path.letters == 1
            && (is_custom || !matches!(self.tables.lexicon.word(word), "a" | "i"));
        if before.words.remaining_capacity() <= usize::from(goes_on)
            || (is_letter && (goes_on || !before.words.is_empty()))
        {
            return None;
        }
        let known = self.origins.iter().rposition(|&origin| origin == (path.phrase, word));
        let phrase = known.unwrap_or(self.phrases.len());
        if known.is_none() {
            let (mut words, mut history) = (before.words.clone(), before.history);
            let model = &self.tables.language_model;
            let read = model.predict(&mut history, if is_custom { UNKNOWN } else { word });
            let cost = if is_custom { self.custom.cost } else { -read as f32 };
            words.push(word);
            self.phrases.push(Phrase { words, history, cost });
            self.origins.push((path.phrase, word));
        }
        Some((phrase as u32, path.cost + self.phrases[phrase].cost))
    }
}
