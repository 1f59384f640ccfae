//! The words that can be produced, what is known of others, and search by spelling and sound.

use super::error_model::COST_STEP;
use super::spelling_index::{SpellingIndex, sound_key};
use crate::Result;
use crate::bundle::{Array, Tensors};
use crate::error::require;
use crate::segment::english::MARKS;
use crate::tables::hash_table::{HashTable, word_key};
use crate::tables::{Dictionary, Id, Strings};
use crate::text::distance::Pattern;

/// The number of every word that has none of its own.
pub const UNKNOWN: Id = MARKS.len() as Id;
pub const PRODUCIBLE: u8 = 1;
pub const REGIONAL: u8 = 2;
/// A listed word's value is its frequency or one of these, which is never corrected.
pub const INFORMAL: u16 = 62;
pub const OFFENSIVE: u16 = 63;
/// Of a word's uses, out of 255: those with a capital, from which it is always written with one.
pub const ALWAYS_CAPITAL: u8 = 215;
/// In a search, against 1 for an edit of the spelling.
const SOUND_WEIGHT: f64 = 0.6;
const RARITY_WEIGHT: f64 = 0.25;
/// From this number, a word is found only if it is nearer: a far one would never be chosen.
const RARE: Id = 20_000;

/// How common a word is, where 0 is absent.
#[derive(Clone, Copy, Debug)]
pub struct Frequencies {
    /// In the word list.
    pub listed: u16,
    /// In English at large, as a Zipf in eighths.
    pub web: u16,
    /// The same, in the other language that has it most.
    pub foreign: u16,
}

impl Frequencies {
    pub fn is_listed(self) -> bool {
        self.listed > 0
    }

    pub fn is_protected(self) -> bool {
        self.listed >= INFORMAL
    }
}

/// Words are numbered from the commonest, after the marks and [`UNKNOWN`].
pub struct Lexicon {
    words: Dictionary,
    flags: Array<u8>,
    capitals: Array<u8>,
    sounds: Strings,
    /// Each of the common words, and of the rest.
    by_spelling: [SpellingIndex; 2],
    by_sound: [SpellingIndex; 2],
    listed: HashTable,
    web: HashTable,
    foreign: HashTable,
    own: Option<HashTable>,
    misspellings: HashTable,
    confusion_bounds: Array<u32>,
    confusions: Array<u16>,
    confusion_costs: Array<u8>,
}

impl Lexicon {
    pub fn read(tensors: &Tensors) -> Result<Self> {
        let words = Dictionary::new(tensors.ascii_strings("lexicon.words")?);
        let (sounds, size) = (tensors.ascii_strings("lexicon.sounds")?, words.len());
        require!(words.find("") == Some(UNKNOWN), "lexicon.words doesn't open with the marks");
        require!(sounds.len() == size, "lexicon.sounds is not as long as lexicon.words");
        let flags = tensors.sized::<u8>("lexicon.flags", size)?;
        let table = |name| HashTable::read(tensors, name);
        let own = tensors.has("own.listed").then(|| table("own.listed")).transpose()?;
        // A user's own words have the last numbers, however common they are to that user.
        let is_rare = |id: Id| {
            id >= RARE && own.as_ref().is_none_or(|own| own.get(word_key(&words[id])).is_none())
        };
        let index = |name, strings: &Strings| -> Result<_> {
            let signatures = tensors.sized::<u32>(name, size)?;
            let numbered = (0..).zip(signatures.iter().copied());
            let producible = numbered.filter(|&(id, _)| flags[id as usize] & PRODUCIBLE > 0);
            let part = |rare| producible.clone().filter(move |&(id, _)| is_rare(id) == rare);
            Ok([false, true].map(|rare| SpellingIndex::new(strings, part(rare))))
        };
        let confusions = tensors.indexes("confusions.words", size)?;
        let bounds = tensors.array::<u32>("confusions.bounds")?;
        let covered = bounds.last().is_some_and(|&end| end as usize == confusions.len());
        require!(bounds.is_sorted() && covered, "confusions.bounds doesn't fit confusions.words");
        Ok(Self {
            by_spelling: index("lexicon.signatures", &words)?,
            by_sound: index("lexicon.sound_signatures", &sounds)?,
            capitals: tensors.sized("lexicon.capitals", size)?,
            listed: table("lexicon.listed")?,
            web: table("lexicon.web")?,
            foreign: table("lexicon.foreign")?,
            misspellings: table("lexicon.misspellings")?,
            confusion_costs: tensors.sized("confusions.costs", confusions.len())?,
            confusion_bounds: bounds,
            own,
            confusions,
            words,
            flags,
            sounds,
        })
    }

    pub fn words(&self) -> &Strings {
        &self.words
    }

    #[inline]
    pub fn word(&self, id: Id) -> &str {
        &self.words[id]
    }

    pub fn find(&self, word: &str) -> Option<Id> {
        self.words.find(word)
    }

    pub fn id(&self, word: &str) -> Id {
        self.find(word).unwrap_or(UNKNOWN)
    }

    pub fn flags(&self, id: Id) -> u8 {
        self.flags[id as usize]
    }

    pub fn can_produce(&self, id: Id) -> bool {
        self.flags(id) & PRODUCIBLE > 0
    }

    /// The number of a word that a correction may write.
    pub fn producible(&self, word: &str) -> Option<Id> {
        self.find(word).filter(|&id| self.can_produce(id))
    }

    /// The same, for a word that is common enough to have [`Self::confusions`].
    pub fn common(&self, word: &str) -> Option<Id> {
        self.producible(word).filter(|&id| self.confusions(id).is_some())
    }

    pub fn is_regional(&self, id: Id) -> bool {
        self.flags(id) & REGIONAL > 0
    }

    /// How often it is capitalised inside a sentence, out of 255.
    pub fn capitals(&self, id: Id) -> u8 {
        self.capitals[id as usize]
    }

    pub fn frequencies(&self, word: &str) -> Frequencies {
        let key = word_key(word);
        let get = |table: &HashTable| table.get(key).unwrap_or(0);
        // The words of a user's training text count as listed, and as English.
        let own = self.own.as_ref().map_or(0, get);
        let (listed, web) = (get(&self.listed).max(own), get(&self.web).max(own));
        Frequencies { listed, web, foreign: get(&self.foreign) }
    }

    /// The word that people have most often meant by a misspelling.
    pub fn recorded_fix(&self, word: &str) -> Option<Id> {
        let found = self.misspellings.get(word_key(word));
        found.filter(|&id| usize::from(id) < self.words.len()).map(Id::from)
    }

    /// What a common word may have been typed for, with the error costs. `None` for a rarer word.
    pub fn confusions(&self, id: Id) -> Option<impl Iterator<Item = (Id, f64)>> {
        let bounds =
            self.confusion_bounds.get(id as usize..id as usize + 2).filter(|_| id > UNKNOWN)?;
        let cost = |at: usize| f64::from(self.confusion_costs[at]) * COST_STEP;
        let span = bounds[0] as usize..bounds[1] as usize;
        Some(span.map(move |at| (self.confusions[at].into(), cost(at))))
    }

    /// At most `limit` producible words that look or sound like `typed`: the nearest and commonest
    /// first. `beam` drops those that are so many edits worse than the best.
    pub fn search(&self, typed: &str, limit: usize, beam: f64) -> Vec<Id> {
        let (sound, mut found) = (sound_key(typed), Vec::with_capacity(256));
        let edits = match typed.len() {
            ..3 => 1,
            3..8 => 2,
            8.. => 3,
        };
        let sounds = usize::from(sound.len() > 2);
        let (spelt, said) = (Pattern::new(typed), Pattern::new(&sound));
        self.by_spelling[0].near(&spelt, edits, &mut found);
        self.by_spelling[1].near(&spelt, edits.min(2), &mut found);
        self.by_sound[0].near(&said, sounds, &mut found);
        self.by_sound[1].near(&said, 0, &mut found);
        found.sort_unstable();
        found.dedup();

        let (mut ranked, mut best) = (Vec::new(), f64::INFINITY);
        for id in found.into_iter().filter(|&id| self.word(id) != typed) {
            let edits = spelt.edits(self.word(id).as_bytes()) as f64;
            if edits > best + beam {
                continue;
            }
            let distance = edits
                + SOUND_WEIGHT * said.edits(self.sounds[id].as_bytes()) as f64
                + RARITY_WEIGHT * f64::from(id + 50).ln();
            best = best.min(distance);
            ranked.push((distance, id));
        }
        ranked.retain(|&(distance, _)| distance <= best + beam);
        ranked.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        ranked.into_iter().take(limit).map(|(_, id)| id).collect()
    }
}
