//! One list of custom words, indexed for finding those that look or sound like a text.

use std::sync::OnceLock;

use compact_str::{CompactString, CompactStringExt};
use multiversion::multiversion;
use rustc_hash::FxHashMap;
use unicode_normalization::UnicodeNormalization;
use unicode_script::{Script, UnicodeScript};

use crate::segment::english::MAX_WORD;
use crate::tables::english::pronouncer::{Pronouncer, Pronunciation};
use crate::tables::english::trie::Trie;
use crate::text::{case, is_combining, single_spaced};
use crate::vocabulary::WordList;

pub const MOST_WORDS: usize = 5;
/// The share of bits in which signatures may differ is this slope times the unlikeness that is
/// allowed, or the floor. It passes about 19 real near misses in 20.
const SCREEN_SLOPE: f64 = 2.2;
const SCREEN_FLOOR: f64 = 0.68;
/// A short list can afford to pass them all.
const SHORT_LIST: usize = 500;
const SHORT_SLOPE: f64 = 2.7;
/// In letters. A shorter one is a shortcut, and tells nothing of a sound.
const SHORTEST_ALIAS: usize = 4;

pub struct Entry {
    pub text: String,
    pub keys: Vec<CompactString>,
    pub pronunciation: Pronunciation,
    /// Its keys and sound are those of an alias, whose words are one key.
    pub is_alias: bool,
}

pub struct Entries {
    /// Those with the fewest sounds first.
    entries: Vec<Entry>,
    signatures: Vec<[u64; 2]>,
    /// By their keys, joined by spaces.
    by_keys: FxHashMap<CompactString, usize>,
    pub most_words: usize,
    trie: OnceLock<Trie>,
}

impl Entries {
    pub fn new(words: &WordList, pronouncer: &Pronouncer) -> Self {
        let mut texts: Vec<String> = words.iter().map(|word| single_spaced(word)).collect();
        texts.sort_unstable();
        let mut distinct = indexmap::IndexMap::new();
        for text in &texts {
            // A last stop would end a sentence.
            let is_dotted = text.matches('.').count() > 1;
            let text = if is_dotted { text } else { text.trim_end_matches(['.', '!']) };
            if let Some(keys) = keys(text) {
                distinct.insert(keys, text);
            }
        }
        let entry = |(keys, text): (Vec<_>, &str)| Entry {
            text: text.into(),
            pronunciation: pronouncer.pronounce(&keys),
            keys,
            is_alias: false,
        };
        let mut entries: Vec<Entry> = distinct.into_iter().map(entry).collect();
        for (alias, text) in words.aliases() {
            let Some(keys) = keys(alias)
                .filter(|keys| (SHORTEST_ALIAS..=MAX_WORD).contains(&keys.concat().len()))
            else {
                continue;
            };
            let (text, pronunciation) = (text.clone(), pronouncer.pronounce(&keys));
            entries.push(Entry {
                text,
                keys: vec![keys.concat().into()],
                pronunciation,
                is_alias: true,
            });
        }
        entries.sort_by_key(|entry| entry.pronunciation.rough.len());
        Self {
            signatures: entries.iter().map(|entry| signatures(&entry.pronunciation)).collect(),
            by_keys: entries
                .iter()
                .zip(0..)
                .filter(|(entry, _)| !entry.is_alias)
                .map(|(entry, at)| (entry.keys.iter().join_compact(" "), at))
                .collect(),
            most_words: entries.iter().map(|entry| entry.keys.len()).max().unwrap_or(0),
            entries,
            trie: OnceLock::new(),
        }
    }

    pub fn get(&self, number: usize) -> &Entry {
        &self.entries[number]
    }

    /// Of the entries that are one word.
    pub fn trie(&self) -> &Trie {
        let words = self.entries.iter().zip(0..).filter(|(e, _)| e.keys.len() == 1 && !e.is_alias);
        self.trie.get_or_init(|| {
            Trie::new(words.map(|(e, at)| (e.keys[0].as_str(), at)).collect(), |_| 0.0)
        })
    }

    pub fn size(&self) -> usize {
        self.entries.len()
    }

    pub fn find(&self, keys: &[&str]) -> Option<&Entry> {
        self.by_keys.get(&keys.join_compact(" ")).map(|&at| &self.entries[at])
    }

    /// The entries whose likeness to some words is at least `least`, each after it. `among` is the
    /// size of all the lists together.
    pub fn near(
        &self,
        words: &Pronunciation,
        least: f64,
        among: usize,
    ) -> impl Iterator<Item = (f64, &Entry)> {
        let length = words.rough.len();
        let slack = (length as f64 * (1.0 - least)) as usize + 1;
        let [low, high] = [length.saturating_sub(slack), length + slack + 1]
            .map(|bound| self.entries.partition_point(|e| e.pronunciation.rough.len() < bound));
        let slope = if among <= SHORT_LIST { SHORT_SLOPE } else { SCREEN_SLOPE };
        let own = signatures(words);
        let bits = f64::from(own[0].count_ones() + own[1].count_ones());
        let most = ((slope * (1.0 - least)).max(SCREEN_FLOOR) * bits) as u32 + 1;
        let close = screen(&self.signatures[low..high], own, most).into_iter();
        let entries = close.map(move |at| &self.entries[low + at]);
        let compared = entries.map(|entry| (words.likeness(&entry.pronunciation), entry));
        compared.filter(move |&(likeness, _)| likeness >= least)
    }
}

/// The indexes of the signatures that differ from `own` in at most so many bits.
#[multiversion(targets("x86_64+popcnt"))]
fn screen(signatures: &[[u64; 2]], own: [u64; 2], most: u32) -> Vec<usize> {
    let mut found = Vec::new();
    for (at, [letters, sounds]) in signatures.iter().enumerate() {
        if (letters ^ own[0]).count_ones() + (sounds ^ own[1]).count_ones() <= most {
            found.push(at);
        }
    }
    found
}

/// The pairs of neighbouring letters, and of sounds, each hashed to 64 bits.
fn signatures(words: &Pronunciation) -> [u64; 2] {
    [&words.letters, &words.rough].map(|text| {
        let pairs = b"^".iter().chain(text.as_bytes()).zip(text.as_bytes().iter().chain(b"$"));
        let hashes = pairs.map(|(&a, &b)| (u32::from(a), u32::from(b)));
        hashes.fold(0, |bits, (a, b)| bits | 1 << ((a * 37 + b * 11 + a * b) % 64))
    })
}

/// An entry's words without their accents. Digits and symbols can't be guessed from a near miss, so
/// an entry that has any has no keys, and is only matched [exactly](crate::propose::exact).
fn keys(text: &str) -> Option<Vec<CompactString>> {
    let is_latin = |c: char| c.script() == Script::Latin;
    let is_spelt = |c| is_latin(c) || is_combining(c) || "'’.!&- ".contains(c);
    if !text.starts_with(is_latin) || !text.chars().all(is_spelt) {
        return None;
    }
    let mut plain = String::new();
    for c in case::fold(text).nfkd() {
        match c {
            'æ' => plain += "ae",
            'œ' => plain += "oe",
            'þ' => plain += "th",
            'ø' => plain.push('o'),
            'ł' => plain.push('l'),
            'đ' | 'ð' => plain.push('d'),
            'ı' => plain.push('i'),
            _ => plain.extend(c.is_ascii().then_some(c)),
        }
    }
    let words =
        plain.split(|c: char| !c.is_ascii_lowercase() && c != '\'').flat_map(|w| w.split("''"));
    let words = words.map(|word| word.trim_matches('\'')).filter(|word| !word.is_empty());
    let keys: Vec<CompactString> = words.map(CompactString::from).collect();
    let fits = (1..=MOST_WORDS).contains(&keys.len())
        && keys.iter().all(|k| k.len() <= MAX_WORD)
        && (keys.len() == 1 || keys.iter().any(|k| k.len() > 1));
    fits.then_some(keys)
}
