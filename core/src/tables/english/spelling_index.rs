//! Find the strings within a few edits of another.

use compact_str::CompactString;
use multiversion::multiversion;

use crate::tables::{Id, Strings};
use crate::text::distance::Pattern;

const LETTER_BITS: u32 = 26;
const LETTERS: u32 = (1 << LETTER_BITS) - 1;
/// Letters that only one of two near strings has.
const MOST_DIFFERENT: usize = 4;

/// The set of a string's letters in the low bits, and its length above them.
pub fn signature(text: &str) -> u32 {
    let letters = text.bytes().filter(u8::is_ascii_alphabetic);
    let set = letters.fold(0, |set, letter| set | 1 << (letter.to_ascii_lowercase() - b'a'));
    set | (text.len() as u32) << LETTER_BITS
}

/// The consonants of a word as they sound: "pepel" and "people" both give "pl".
pub fn sound_key(word: &str) -> CompactString {
    let spoken = without_silent_letters(word);
    let (mut rest, mut key) = (spoken.as_bytes(), CompactString::default());
    while let Some(&letter) = rest.first() {
        let opens = rest.len() == spoken.len();
        let (letters, sounds): (usize, &[u8]) = match rest {
            [b't', b'c', b'h', ..] => (3, b"C"),
            [b'c' | b's', b'h', ..] | [b't' | b's' | b'c', b'i', b'a' | b'o' | b'u', ..] => {
                (2, b"C")
            }
            [b'p', b'h', ..] => (2, b"f"),
            [b't', b'h', ..] => (2, b"T"),
            [b'c', b'e' | b'i' | b'y', ..] | [b'z', ..] => (1, b"s"),
            [b'c' | b'q', ..] => (1, b"k"),
            [b'x', ..] => (1, b"ks"),
            [b'd', b'g', ..] => (2, b"g"),
            [b'j', ..] => (1, b"g"),
            _ if opens && b"aeiou".contains(&letter) => (1, b"A"),
            _ if !opens && b"aeiouyhw".contains(&letter) => (1, b""),
            _ => (1, &rest[..1]),
        };
        for sound in sounds.iter().copied().map(char::from) {
            if !key.ends_with(sound) {
                key.push(sound);
            }
        }
        rest = &rest[letters..];
    }
    key
}

fn without_silent_letters(word: &str) -> CompactString {
    let bytes = word.as_bytes();
    let is_silent = |at: usize| {
        matches!(
            bytes.split_at(at),
            ([], [b'k' | b'g' | b'p', b'n', ..] | [b'w', b'r', ..])
                | ([.., b'm'], [b'b'])
                | ([_, ..], [b'g', b'h', ..])
                | ([_, .., b'g'], [b'h', ..])
                | (_, [b'\'', ..])
        )
    };
    word.char_indices().filter(|&(at, _)| !is_silent(at)).map(|(_, c)| c).collect()
}

/// The strings by their length.
pub struct SpellingIndex(Vec<Shelf>);

/// Strings of one length, each with its number and its set of letters.
#[derive(Clone, Default)]
struct Shelf {
    ids: Vec<Id>,
    sets: Vec<u32>,
    letters: Vec<u8>,
}

impl SpellingIndex {
    pub fn new(strings: &Strings, signatures: impl Iterator<Item = (Id, u32)>) -> Self {
        let mut shelves = vec![Shelf::default(); 1 << (32 - LETTER_BITS)];
        for (id, signature) in signatures {
            if let Some(shelf) = shelves.get_mut(strings[id].len()) {
                shelf.ids.push(id);
                shelf.sets.push(signature & LETTERS);
                shelf.letters.extend(strings[id].bytes());
            }
        }
        for Shelf { ids, sets, letters } in &mut shelves {
            ids.shrink_to_fit();
            sets.shrink_to_fit();
            letters.shrink_to_fit();
        }
        Self(shelves)
    }

    /// Adds to `found` the numbers of the strings that are within `limit` edits.
    pub fn near(&self, pattern: &Pattern, limit: usize, found: &mut Vec<Id>) {
        let (text, mut likely) = (pattern.text(), Vec::with_capacity(256));
        let letters = signature(text) & LETTERS;
        for (length, shelf) in self.0.iter().enumerate() {
            let Some(spare) = limit.checked_sub(length.abs_diff(text.len())) else { continue };
            // A letter that only one of the two has takes an edit, as does each that evens the lengths.
            let bounds = Bounds {
                lost: (limit - length.saturating_sub(text.len())) as u32,
                added: (limit - text.len().saturating_sub(length)) as u32,
                both: (limit + spare).min(MOST_DIFFERENT) as u32,
            };
            screen(&shelf.sets, letters, bounds, &mut likely);
            let is_near =
                |&at: &usize| pattern.edits(&shelf.letters[at * length..][..length]) <= limit;
            found.extend(likely.drain(..).filter(is_near).map(|at| shelf.ids[at]));
        }
    }
}

#[derive(Clone, Copy)]
struct Bounds {
    lost: u32,
    added: u32,
    both: u32,
}

/// Adds the indexes of the sets that differ little enough from `letters`.
#[multiversion(targets(
    "x86_64+avx512f+avx512bw+avx512vl+avx512vpopcntdq+popcnt",
    "x86_64+avx2+popcnt"
))]
fn screen(sets: &[u32], letters: u32, most: Bounds, found: &mut Vec<usize>) {
    const BLOCK: usize = 32;
    for (block, sets) in sets.chunks(BLOCK).enumerate() {
        let mut passed = 0u32;
        for (at, &set) in sets.iter().enumerate() {
            passed |= u32::from((letters ^ set).count_ones() <= most.both) << at;
        }
        while passed != 0 {
            let at = passed.trailing_zeros() as usize;
            let (lost, added) = (letters & !sets[at], sets[at] & !letters);
            if lost.count_ones() <= most.lost && added.count_ones() <= most.added {
                found.push(block * BLOCK + at);
            }
            passed &= passed - 1;
        }
    }
}
