//! Caution with Chinese negations, numbers and offensive words.

use crate::propose::Change;
use crate::segment::Passage;
use crate::tables::word_classes::{Class, WordClasses, has_character};
use crate::text::{Scan, is_digit};

/// For an edit that adds or drops a negation, changes a number, or makes an offensive word.
const SENSITIVE: f64 = 6.0;
/// In characters, of any class.
const LONGEST_WORD: usize = 4;
/// By itself before a measure word it is "a", and no count.
const ARTICLE: char = '一';

/// A custom word may be as offensive as its user likes.
pub fn of_meaning(classes: &WordClasses, passage: &Passage, change: &Change, custom: bool) -> f64 {
    let span = passage.start + change.span.start..passage.start + change.span.end;
    let (whole, reach) = (passage.written(), LONGEST_WORD - 1);
    let (before, after) = (whole[..span.start].tail(reach), whole[span.end..].head(reach));
    let middles = [&whole[span], &change.replacement];
    let [old, new] = middles.map(|middle| [before, middle, after].concat());

    let negations = |text: &str| {
        let [all, idle] =
            [&classes.negations, &classes.not_negations].map(|class| words(text, class).count());
        all.saturating_sub(idle)
    };
    let has_numeral = middles.iter().any(|middle| words(middle, &classes.numbers).next().is_some());
    let is_new = |word: &str| !old.contains(word);
    let is_sensitive = negations(&old) != negations(&new)
        || (has_numeral && counts(classes, &old) != counts(classes, &new))
        || (!custom && words(&new, &classes.offensive).any(is_new));
    SENSITIVE * f64::from(is_sensitive)
}

/// Every place where a text has a word of a class.
fn words<'a>(text: &'a str, class: &'a Class) -> impl Iterator<Item = &'a str> {
    let runs = text.char_indices().flat_map(|(start, _)| {
        let longest = text[start..].head(LONGEST_WORD);
        longest.char_indices().map(move |(at, c)| &longest[..at + c.len_utf8()])
    });
    runs.filter(|run| class.contains(*run))
}

/// The numerals that stand beside another or before a measure word. Those of 一起 and 十足 don't.
fn counts(classes: &WordClasses, text: &str) -> String {
    let characters: Vec<char> = text.chars().collect();
    let is_numeral = |at: usize| {
        characters.get(at).is_some_and(|&c| is_digit(c) || has_character(&classes.numbers, c))
    };
    let is_measure =
        |at: usize| characters.get(at).is_some_and(|&c| has_character(&classes.measures, c));
    let is_count = |&at: &usize| {
        is_numeral(at)
            && (is_numeral(at.wrapping_sub(1))
                || is_numeral(at + 1)
                || (is_measure(at + 1) && characters[at] != ARTICLE))
    };
    (0..characters.len()).filter(is_count).map(|at| characters[at]).collect()
}
