//! Caution with a typed English word that only its neighbours could show to be wrong.

use std::ops::Range;

use crate::propose::Change;
use crate::segment::english::{CODE, Ending, OPAQUE, START, Sentence};
use crate::tables::english::{ORDER, Tables};

/// The next word is still to come, as at a keyboard's space bar.
const UNFINISHED: f64 = 6.0;
/// A word alone in quotation marks is spoken of, and need not fit its neighbours.
const MENTIONED: f64 = 6.0;
const OPENING_QUOTES: [char; 4] = ['"', '\'', '“', '‘'];
const CLOSING_QUOTES: [char; 4] = ['"', '\'', '”', '’'];
/// No word or mark follows, or one that is near is code or an address.
const HALF_READ: f64 = 2.0;

pub fn of_missing_context(tables: &Tables, sentence: &Sentence, change: &Change) -> f64 {
    let (tokens, passage) = (&sentence.tokens, sentence.passage);
    let Range { start: first, end } = sentence.tokens_in(&change.span);
    let is_listed = |at| tables.lexicon.frequencies(sentence.key(at)).is_listed();
    if passage.is_heard() || !(first..end).all(|at| sentence.key(at) == START || is_listed(at)) {
        return 0.0;
    }
    let text = passage.text();
    if text[..change.span.start].ends_with(OPENING_QUOTES)
        && text[change.span.end..].starts_with(CLOSING_QUOTES)
    {
        return MENTIONED;
    }
    if only_tidies(&text[change.span.clone()], &change.replacement) {
        return 0.0;
    }
    let mut near = first.saturating_sub(ORDER - 1)..tokens.len().min(end + ORDER - 1);
    if end == tokens.len() && sentence.ending() == Ending::Unfinished {
        UNFINISHED
    } else if end == tokens.len() || near.any(|at| matches!(sentence.key(at), CODE | OPAQUE)) {
        HALF_READ
    } else {
        0.0
    }
}

/// Spaces and stray marks need no context, nor does "cant". But "ill" and "wed" are words too.
fn only_tidies(old: &str, new: &str) -> bool {
    let letters = |text| str::chars(text).filter(char::is_ascii_alphabetic);
    let may_be_meant = old.chars().all(char::is_alphabetic)
        && !new.contains(' ')
        && !new.to_lowercase().replace('’', "'").ends_with("n't");
    letters(old).eq(letters(new)) && !may_be_meant
}
