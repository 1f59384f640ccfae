//! English text as sentences of words and marks.

mod fragments;
pub mod protect;
pub mod strays;
mod tokens;

use std::ops::Range;

use compact_str::CompactString;
pub use tokens::{MAX_WORD, tokens};

use super::Passage;
use crate::touch::Stroke;

/// What the models see in place of everything that is not a word.
pub const MARKS: [&str; 8] = [START, STOP, QUESTION, PAUSE, HYPHEN, NUMBER, OPAQUE, CODE];
pub const START: &str = "^";
pub const STOP: &str = ".";
pub const QUESTION: &str = "?";
pub const PAUSE: &str = ",";
pub const HYPHEN: &str = "-";
pub const NUMBER: &str = "0";
/// An address, or a word that isn't ASCII.
pub const OPAQUE: &str = "*";
pub const CODE: &str = "=";

const MAX_SENTENCE: usize = 96;
/// Tokens that the parts of a longer sentence read of each other.
const OVERLAP: usize = 4;

#[derive(Clone, Debug, PartialEq)]
pub struct Token {
    pub span: Range<usize>,
    /// A lower-case ASCII word, which may hold a [stray](strays) digit or mark, or one of [`MARKS`].
    pub key: CompactString,
    pub editable: bool,
}

impl Token {
    fn mark(span: Range<usize>, mark: &str) -> Self {
        Self { span, key: mark.into(), editable: false }
    }

    pub fn is_word(&self) -> bool {
        is_word(&self.key)
    }
}

pub fn is_word(key: &str) -> bool {
    key.bytes().any(|byte| byte.is_ascii_lowercase())
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ending {
    /// With a typed word and a space, as at a keyboard's space bar, or where a line was wrapped.
    Unfinished,
    /// With a typed word, as a message does that was sent without its stop.
    Bare,
    Other,
}

pub struct Sentence<'a> {
    pub passage: &'a Passage,
    pub tokens: Vec<Token>,
}

impl<'a> Sentence<'a> {
    pub fn key(&self, at: usize) -> &str {
        &self.tokens[at].key
    }

    /// A word with its capitals, unless it was heard. Empty for a mark.
    pub fn typed(&self, at: usize) -> &'a str {
        let token = &self.tokens[at];
        if token.is_word() { &self.passage.read()[token.span.clone()] } else { "" }
    }

    /// A word with its capitals, even if it was heard. Empty for a mark.
    pub fn written(&self, at: usize) -> &'a str {
        let token = &self.tokens[at];
        if token.is_word() { &self.passage.written()[token.span.clone()] } else { "" }
    }

    /// Whether it has several words, and all are written in capitals.
    pub fn is_shouted(&self) -> bool {
        let words =
            || (0..self.tokens.len()).map(|at| self.written(at)).filter(|word| word.len() > 1);
        words().count() > 1 && words().all(crate::text::case::is_upper)
    }

    pub fn ending(&self) -> Ending {
        match self.tokens.last() {
            Some(last) if last.is_word() && !self.passage.is_heard() => {
                let rest = &self.passage.written()[last.span.end..];
                let after = rest.trim_start_matches(' ');
                let next_line = ["\r\n", "\n", "\r"].iter().find_map(|end| after.strip_prefix(end));
                let goes_on = next_line.map_or(rest.starts_with(' '), |line| {
                    line.trim_start_matches([' ', '\t']).starts_with(char::is_lowercase)
                });
                if goes_on { Ending::Unfinished } else { Ending::Bare }
            }
            _ => Ending::Other,
        }
    }

    /// Where some tokens are in the text.
    pub fn span(&self, tokens: Range<usize>) -> Range<usize> {
        self.passage
            .in_text(self.tokens[tokens.start].span.start..self.tokens[tokens.end - 1].span.end)
    }

    /// The tokens that start in a span of the text.
    pub fn tokens_in(&self, span: &Range<usize>) -> Range<usize> {
        let before = |offset| {
            self.tokens.partition_point(|token| token.span.start < self.passage.start + offset)
        };
        before(span.start)..before(span.end)
    }

    /// Of some tokens that may be edited, and what is between them.
    pub fn strokes(&self, tokens: Range<usize>) -> Vec<Stroke> {
        self.passage
            .strokes(self.tokens[tokens.start].span.start..self.tokens[tokens.end - 1].span.end)
    }

    /// What is written between a token and the next.
    pub fn gap(&self, at: usize) -> &'a str {
        &self.passage.written()[self.tokens[at].span.end..self.tokens[at + 1].span.start]
    }

    /// Whether a token may be merged with the next.
    pub fn is_joinable(&self, at: usize) -> bool {
        at + 1 < self.tokens.len() && (self.passage.is_heard() || self.gap(at) == " ")
    }

    /// As in "Gate S". No slip holds shift for one letter.
    pub fn is_label(&self, at: usize) -> bool {
        matches!(self.typed(at).as_bytes(), [b'A'..=b'Z']) && !self.is_shouted()
    }
}

/// Sentences, each opened by [`START`]. A long one comes in parts that share read-only tokens.
pub fn sentences(mut tokens: impl Iterator<Item = Token>) -> impl Iterator<Item = Vec<Token>> {
    let mut sentence: Vec<Token> = Vec::new();
    std::iter::from_fn(move || {
        for token in tokens.by_ref() {
            let ends = matches!(&*token.key, START | STOP | QUESTION);
            if token.key != START {
                if sentence.is_empty() {
                    sentence.push(Token::mark(token.span.start..token.span.start, START));
                }
                sentence.push(token);
            }
            if ends && !sentence.is_empty() {
                break;
            }
            if sentence.len() == MAX_SENTENCE {
                let mut next = sentence[MAX_SENTENCE - 2 * OVERLAP..].to_vec();
                for token in
                    next[..OVERLAP].iter_mut().chain(&mut sentence[MAX_SENTENCE - OVERLAP..])
                {
                    token.editable = false;
                }
                return Some(std::mem::replace(&mut sentence, next));
            }
        }
        Some(std::mem::take(&mut sentence)).filter(|sentence| !sentence.is_empty())
    })
}

/// The tokens of a text as the models see them, without any [`START`].
pub fn keys(text: &str, heard: bool) -> Vec<CompactString> {
    let text = if heard { text.to_ascii_lowercase() } else { text.to_owned() };
    tokens(&text, heard).map(|token| token.key).filter(|key| key != START).collect()
}
