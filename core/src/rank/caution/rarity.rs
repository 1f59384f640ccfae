//! Caution with English words that may well be right: rare ones, names, and those that were heard.

use compact_str::CompactString;

use crate::propose::Change;
use crate::segment::Passage;
use crate::segment::english::{Sentence, keys};
use crate::tables::english::Tables;
use crate::tables::english::morphology::without_possessive;
use crate::tables::english::rare_words::Rare;
use crate::tables::english::spelling_index::sound_key;
use crate::text::{Scan, case};

/// More than any ranker gives.
const NEVER: f64 = 50.0;
const LONG_RARE_WORD: f64 = 6.0;
const OBSCURE_WORD: f64 = 3.0;
const NAME_OR_SLANG: f64 = 5.0;
/// For a short rare word, and for a heard name that has no capital.
const MAYBE_CHANCE: f64 = 2.0;
const SLIGHT: f64 = 1.0;
const MAYBE_STYLE: f64 = 2.0;
/// A slip often lands on a shorter rare word by chance, and hardly ever on one this long.
const LONG_LETTERS: usize = 6;
/// In English at large, in eighths.
const UNCOMMON_ZIPF: u16 = 26;
const RUN_ON_ZIPF: u16 = 20;
const RARE_ZIPF: u16 = 16;

/// For a change to a custom word, of known words that a recogniser wrote.
pub fn of_known_words(tables: &Tables, passage: &Passage, change: &Change) -> f64 {
    let are_known =
        || keys(&passage.text()[change.span.clone()], true).iter().all(|word| tables.knows(word));
    SLIGHT * f64::from(passage.is_heard() && are_known())
}

/// A recogniser's own language model chose its words of the word list, and how to space them.
fn of_heard_words(tables: &Tables, old: &[CompactString], new: &[CompactString]) -> f64 {
    match old.iter().all(|word| tables.lexicon.frequencies(word).is_listed()) {
        true if old.concat() == new.concat() => MAYBE_STYLE,
        true => SLIGHT,
        false => 0.0,
    }
}

/// For an ordinary change.
pub fn of_rarity(tables: &Tables, sentence: &Sentence, change: &Change) -> f64 {
    let (passage, written) = (sentence.passage, &sentence.passage.text()[change.span.clone()]);
    // A recogniser holds no key down by mistake, so its inner capitals are meant.
    let has_inner_capital = |word: &str| word.chars().skip(1).any(char::is_uppercase);
    if passage.is_heard() && written.split(' ').any(has_inner_capital) && !sentence.is_shouted() {
        return NEVER;
    }
    let (old, new) = (keys(written, true), keys(&change.replacement, true));
    let heard = if passage.is_heard() { of_heard_words(tables, &old, &new) } else { 0.0 };
    let [old] = &old[..] else {
        // Many a compound is right either way, as "any more" is.
        let are_listed = || old.iter().all(|word| tables.lexicon.frequencies(word).is_listed());
        return heard.max(
            MAYBE_STYLE * f64::from(new.len() == 1 && old.concat() == new[0] && are_listed()),
        );
    };
    if matches!(&new[..], [new] if new.replace('\'', "") == old.replace('\'', "")) {
        return heard;
    }
    let word = without_possessive(old);
    let (rare, frequencies) = (tables.rare.find(word), tables.lexicon.frequencies(word));
    // The word list leaves out "thankyou" on purpose, however many dictionaries have it.
    if new.concat() == word && !frequencies.is_listed() && frequencies.web >= RUN_ON_ZIPF {
        return heard;
    }
    let is_usual_slip = tables.lexicon.recorded_fix(word).is_some();
    let before = passage.written()[..passage.start + change.span.start].trim_end_matches(' ');
    let has_capital = case::is_title(written.head(2));
    let is_written_as_name =
        has_capital && before.ends_with(|c: char| c.is_alphabetic() || c == ',');
    let is_name = rare == Some(Rare::Name) && (is_written_as_name || !is_usual_slip);
    // An obscure word that sounds like its replacement is an old spelling of it.
    let is_obscure = rare == Some(Rare::Obscure) && sound_key(word) != sound_key(&new.concat());
    let is_word = rare == Some(Rare::Word)
        || (frequencies.is_listed() && frequencies.web < RARE_ZIPF && word.len() >= LONG_LETTERS);

    let reasons = [
        (is_word && word.len() >= LONG_LETTERS, LONG_RARE_WORD),
        (rare == Some(Rare::Slang) || (has_capital && (is_name || is_word)), NAME_OR_SLANG),
        (is_word || (is_name && passage.is_heard() && !frequencies.is_listed()), MAYBE_CHANCE),
        (frequencies.is_listed() && frequencies.web < UNCOMMON_ZIPF, SLIGHT),
        (!frequencies.is_listed() && is_written_as_name && !is_usual_slip, SLIGHT),
        (is_obscure && word.len() >= LONG_LETTERS, OBSCURE_WORD),
        (rare == Some(Rare::InUse) && has_capital, SLIGHT),
    ];
    reasons.into_iter().filter(|&(holds, _)| holds).map(|(_, nats)| nats).fold(heard, f64::max)
}
