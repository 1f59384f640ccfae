//! Caution with English words that may well be right: rare ones, names, and those that were heard.

use std::ops::Range;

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
const SHORT_FORM: f64 = 4.0;
const OBSCURE_WORD: f64 = 3.0;
const NAME_OR_SLANG: f64 = 5.0;
/// For a short rare word, for jargon, and for a heard name that has no capital.
const MAYBE_CHANCE: f64 = 2.0;
const SLIGHT: f64 = 1.0;
const MAYBE_STYLE: f64 = 2.0;
/// A slip often lands on a shorter rare word by chance, and hardly ever on one this long.
const LONG_LETTERS: usize = 6;
/// In English at large, in eighths.
const UNCOMMON_ZIPF: u16 = 26;
const RUN_ON_ZIPF: u16 = 20;
const RARE_ZIPF: u16 = 16;
/// Dictionaries give these apart as well as joined, often as the British form.
const RIGHT_APART: [&str; 9] = [
    "a while",
    "any more",
    "any place",
    "any time",
    "for ever",
    "health care",
    "per cent",
    "some day",
    "under way",
];
/// Chat writes these for a word or a date, and the text that the models read seldom does.
const SHORT_FORMS: &str = "b c k n o r v w x y tue tues wed thu thur thurs fri jan feb apr jun jul aug sep sept oct nov dec";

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

/// Many a compound is right either way.
fn of_joining(tables: &Tables, old: &[CompactString], new: &[CompactString]) -> f64 {
    let are_listed = || old.iter().all(|word| tables.lexicon.frequencies(word).is_listed());
    match new {
        [joined] if *joined == old.concat() && RIGHT_APART.contains(&&*old.join(" ")) => NEVER,
        [joined] if *joined == old.concat() && are_listed() => MAYBE_STYLE,
        _ => 0.0,
    }
}

/// Beside a piece that is no word, a letter is rather the rest of one.
fn loses_a_short_form(tables: &Tables, old: &[CompactString], new: &[CompactString]) -> bool {
    let is_short_form = |word: &str| SHORT_FORMS.split(' ').any(|form| form == word);
    old.iter().any(|word| is_short_form(word) && !new.contains(word))
        && old
            .iter()
            .all(|word| is_short_form(word) || tables.lexicon.frequencies(word).is_listed())
}

/// A long word that is right, though the word list lacks it, as a drug's name is.
fn is_beside_a_term(tables: &Tables, sentence: &Sentence, change: &Change) -> bool {
    let Range { start, end } = sentence.tokens_in(&change.span);
    let beside = [start.wrapping_sub(1), end].map(|at| sentence.tokens.get(at));
    beside.into_iter().flatten().any(|token| {
        token.key.len() >= LONG_LETTERS
            && matches!(tables.rare.find(&token.key), Some(Rare::Word | Rare::InUse))
    })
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
    if !passage.is_heard() && loses_a_short_form(tables, &old, &new) {
        return SHORT_FORM;
    }
    let [old] = &old[..] else {
        return heard.max(of_joining(tables, &old, &new));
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
    let may_be_jargon = !frequencies.is_listed()
        && frequencies.web > 0
        && !is_usual_slip
        && is_beside_a_term(tables, sentence, change);

    let reasons = [
        (is_word && word.len() >= LONG_LETTERS, LONG_RARE_WORD),
        (rare == Some(Rare::Slang) || (has_capital && (is_name || is_word)), NAME_OR_SLANG),
        (is_word || (is_name && passage.is_heard() && !frequencies.is_listed()), MAYBE_CHANCE),
        (frequencies.is_listed() && frequencies.web < UNCOMMON_ZIPF, SLIGHT),
        (!frequencies.is_listed() && is_written_as_name && !is_usual_slip, SLIGHT),
        (may_be_jargon, MAYBE_CHANCE),
        (is_obscure && word.len() >= LONG_LETTERS, OBSCURE_WORD),
        (rare == Some(Rare::InUse) && has_capital, SLIGHT),
    ];
    reasons.into_iter().filter(|&(holds, _)| holds).map(|(_, nats)| nats).fold(heard, f64::max)
}
