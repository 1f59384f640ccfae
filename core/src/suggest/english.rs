//! Completions, corrections and next words in English, by the language model and the error model.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use compact_str::{CompactString, CompactStringExt};
use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use super::chunk::Finished;
use super::completions::{Completions, Sorted};
use super::{Choices, Suggester, best, personal};
use crate::apply::Choice;
use crate::apply::conventions::Conventions;
use crate::apply::style::{self, Style};
use crate::propose::Change;
use crate::propose::english::{Candidate, Generator, MOST_WORDS};
use crate::rank::round;
use crate::request::Request;
use crate::segment::english::{MAX_WORD, Token, keys, sentences, tokens};
use crate::segment::markup;
use crate::tables::Id;
use crate::tables::english::lexicon::UNKNOWN;
use crate::text::{
    APOSTROPHES, Scan, case, is_combining, is_han, is_letter, is_space, is_word_character,
};
use crate::vocabulary::{Indexes, Surroundings};

/// Only the commonest words are scored: so many as the next word, and so many as completions.
const MOST_NEXT_WORDS: usize = 3000;
const MOST_COMPLETIONS: usize = 1000;
/// The error model's costs take it as given that a slip was made.
const SLIP_NATS: f64 = 2.0;
/// For each letter of a word that the language model doesn't know.
const LETTER_NATS: f64 = 2.5;
/// That a custom phrase goes on, once it is begun.
const PHRASE_PROBABILITY: f64 = 0.3;
/// Characters of a word on either side of the cursor.
const REACH: usize = 2 * MAX_WORD;
/// Model-written. The language model has seen little chat, and English at large not much more.
const CHAT_WORDS: &str = include_str!("chat_words.txt");
/// How many times commoner they are on a phone's keyboard than in English at large.
const CHAT_FACTOR: f64 = 8.0;
/// In eighths. From here on everyone writes a word.
const COMMON_ZIPF: u16 = 32;

pub struct EnglishSuggester {
    generator: Arc<Generator>,
    custom: Indexes<Sorted>,
    /// The producible words, commonest first, under their first two letters, their first, and none.
    by_opening: OnceLock<FxHashMap<CompactString, Vec<Id>>>,
}

impl EnglishSuggester {
    pub fn new(generator: Arc<Generator>) -> Self {
        Self { generator, custom: Indexes::default(), by_opening: OnceLock::new() }
    }

    fn completions(&self, prefix: &str) -> impl Iterator<Item = Id> {
        let lexicon = &self.generator.tables.lexicon;
        let lists = self.by_opening.get_or_init(|| {
            let mut lists = FxHashMap::<_, Vec<_>>::default();
            for (id, word) in (0..).zip(lexicon.words().iter()) {
                for letters in (0..=word.len().min(2)).filter(|_| lexicon.can_produce(id)) {
                    let list = lists.entry(word.head(letters).into()).or_default();
                    list.extend((letters == 2 || list.len() < MOST_NEXT_WORDS).then_some(id));
                }
            }
            lists
        });
        let words = lists.get(prefix.head(2)).into_iter().flatten().copied();
        let begins = move |word: &str| {
            // Comparing in place is faster than a call, as nearly all differ within two letters.
            word.len() >= prefix.len() && word.bytes().zip(prefix.bytes()).all(|(a, b)| a == b)
        };
        let most = if prefix.is_empty() { MOST_NEXT_WORDS } else { MOST_COMPLETIONS };
        words.filter(move |&id| begins(lexicon.word(id))).take(most)
    }

    /// Those that `key` begins, with the probability of each.
    fn chat_words(&self, key: &str) -> impl Iterator<Item = (&'static str, f64)> {
        let begun =
            CHAT_WORDS.split_whitespace().filter(move |w| !key.is_empty() && w.starts_with(key));
        begun.map(|word| {
            let zipf = f64::from(self.generator.tables.lexicon.frequencies(word).web) / 8.0;
            (word, CHAT_FACTOR * 10f64.powf(zipf - 9.0))
        })
    }

    /// The words that `key` may begin or be a slip for, with the probability of each after `context`.
    /// Then the probability that it is some other word.
    fn predict(&self, key: &str, context: &[Token]) -> (Vec<Candidate>, Vec<f64>, f64) {
        let tables = &self.generator.tables;
        let completions: Vec<Id> = self.completions(key).collect();
        let mut found: Vec<_> =
            completions.iter().map(|&id| Candidate::new(1, &[id], 0.0)).collect();
        if key.ends_with(is_letter)
            && is_spellable(key)
            && !tables.lexicon.frequencies(key).is_protected()
        {
            let slips = self.generator.for_word(key);
            found.extend(
                slips.iter().map(|slip| Candidate { cost: slip.cost + SLIP_NATS, ..slip.clone() }),
            );
        }
        let ids: Vec<Id> = context.iter().map(|token| tables.lexicon.id(&token.key)).collect();
        let history = tables.language_model.after(&ids);
        let probability = |words: &[Id], cost: f64| {
            let mut history = history;
            (words.iter().map(|&id| tables.language_model.predict(&mut history, id)).sum::<f64>()
                - cost)
                .exp()
        };
        let completed = tables.language_model.predictions(&history, &completions);
        let slips = found[completions.len()..].iter().map(|c| probability(&c.words, c.cost));
        let probabilities = completed.into_iter().map(f64::exp).chain(slips).collect();
        (found, probabilities, probability(&[UNKNOWN], LETTER_NATS * key.chars().count() as f64))
    }
}

impl Suggester for EnglishSuggester {
    fn word_at(&self, text: &str, cursor: usize, request: &Request) -> Option<Range<usize>> {
        let (left, right) = (text[..cursor].tail(REACH), text[cursor..].head(REACH));
        let (mut unread_left, mut unread_right) = (left, right);
        while let Some(rest) =
            unread_left.strip_suffix(APOSTROPHES).unwrap_or(unread_left).skip_back(1.., is_part)
        {
            unread_left = rest;
        }
        while let Some(rest) = unread_right.skip_optional(&APOSTROPHES).skip(1.., is_part) {
            unread_right = rest;
        }
        let (head, tail) = (&left[unread_left.len()..], right.until(unread_right));

        // A custom word is completed whole, whatever it holds: Coca-Cola, Müller, Node.js, an address.
        let joined = left.trim_end_matches(|c| is_part(c) || "-.'’+#&/@_".contains(c));
        let chunk = left[joined.len()..].trim_start_matches(|c| !is_part(c));
        let whole = cursor - chunk.len()..cursor + tail.len();
        if !chunk.is_empty() && !is_spellable(&text[whole.clone()]) {
            let custom = Completions::new(&self.custom, request.lists);
            let typed = &text[whole.clone()];
            let before = markup::recent(&text[..whole.start]);
            if !custom.of(typed).is_empty()
                || !rest_of_phrases(&before, typed, &custom).is_empty()
                || request
                    .habits
                    .iter()
                    .any(|h| h.learnt.starting(&case::fold(typed)).next().is_some())
            {
                return Some(whole);
            }
        }

        let has_tail = !head.is_empty() || tail.starts_with(is_letter);
        let word = cursor - head.len()..if has_tail { whole.end } else { cursor };
        if word.is_empty() && text[..cursor].ends_with(|c| !is_space(c)) {
            return None;
        }
        // Only what the first stage would take for a whole word gets suggestions.
        let before = markup::recent(&text[..word.start]);
        let typed =
            Some(text[word.clone()].trim_end_matches(APOSTROPHES)).filter(|w| !w.is_empty());
        let (typed, after) = (typed.unwrap_or("a"), text[word.end..].head(markup::CONTEXT));
        let (around, span) =
            ([&before, typed, after].concat(), before.len()..before.len() + typed.len());
        let found = tokens(&around, false).find(|token| token.span.end >= span.end);
        found.filter(|token| token.span == span && token.is_word()).map(|_| word)
    }

    fn finished(&self, text: &str, cursor: usize) -> Option<Finished> {
        Finished::chunk(text, cursor)
    }

    fn choices(&self, text: &str, word: Range<usize>, request: &Request, limit: usize) -> Choices {
        let (tables, typed) = (&self.generator.tables, &text[word.clone()]);
        let (key, before) =
            (typed.to_lowercase().replace('’', "'"), markup::recent(&text[..word.start]));
        let continued = format!("{before} a");
        let mut context = sentences(tokens(&continued, false)).last().unwrap_or_default();
        context.pop();
        let (candidates, probabilities, unknown) = self.predict(&key, &context);

        let sentence =
            context.first().and_then(|first| before.get(first.span.start..)).unwrap_or("");
        let has_capitals = [sentence, typed].iter().any(|text| text.contains(char::is_uppercase));
        let style = Style { has_capitals, apostrophe: style::usual_apostrophe(&before) };
        let opens = context.len() == 1 && !case::is_lower(&before);
        let like = match typed {
            "" if is_shouting(&before) => "AA",
            "" if opens => "A",
            "" => "a",
            typed => typed,
        };

        let custom = Completions::new(&self.custom, request.lists);
        let entries = if key.is_empty() { Vec::new() } else { custom.of(&key) };
        let spelt: IndexMap<String, String> =
            entries.iter().map(|e| (case::fold(e), style::write_custom(e, like, opens))).collect();
        let completed = spelt.values().map(|entry| (entry.as_str(), custom.probability()));
        let continuing = rest_of_phrases(&before, typed, &custom)
            .into_iter()
            .map(|rest| (rest, PHRASE_PROBABILITY));
        let mut found: IndexMap<String, f64> = completed
            .chain(continuing)
            .map(|(entry, p)| (unwritten(entry, &text[word.end..]).into(), p))
            .collect();
        let ordinary =
            if key.is_empty() { 1.0 } else { probabilities.iter().sum::<f64>() + unknown };
        let mut total = ordinary + found.values().sum::<f64>();

        let write = |words: &[Id]| {
            let key = words.iter().map(|&id| tables.lexicon.word(id)).join_compact(" ");
            spelt.get(key.as_str()).cloned().unwrap_or_else(|| {
                let replacement = style::write(words, like, style, &tables.lexicon);
                let mut change = Change { span: word.clone(), replacement };
                let around = Surroundings { before: "", text };
                Conventions::rewrite(&mut change, around, request.writing, true);
                change.replacement
            })
        };
        // A word may be there twice, as a completion and as a slip, and one may be what is typed.
        for at in best(&probabilities, 2 * limit + 1) {
            *found.entry(write(&candidates[at].words)).or_default() += probabilities[at];
        }
        let previous = before.strip_suffix(' ').map_or("", |rest| {
            &rest[rest.trim_end_matches(|c| is_part(c) || APOSTROPHES.contains(&c)).len()..]
        });
        let learnt =
            personal::guesses(request, &case::fold(previous), &case::fold(typed), 2 * limit + 1);
        let learnt = learnt.into_iter().map(|guess| {
            let written = match tables.lexicon.producible(guess.key) {
                Some(id) if !has_inner_capital(guess.written) => write(&[id]),
                _ => spelt
                    .get(guess.key)
                    .cloned()
                    .unwrap_or_else(|| style::write_custom(guess.written, like, opens)),
            };
            (written, guess.probability)
        });
        let chat = self.chat_words(&key).map(|(word, p)| (style::match_case(word, like), p));
        for (written, probability) in learnt.chain(chat) {
            *found.entry(written).or_default() += probability;
            total += probability;
        }
        let choice = |(replacement, p)| Choice {
            confidence: round(p / total),
            change: Change { span: word.clone(), replacement },
        };
        let slips = candidates.iter().zip(&probabilities).filter(|(slip, _)| slip.cost > 0.0);
        let begun = 1.0 - (slips.map(|(_, p)| p).sum::<f64>() + unknown) / total;
        Choices { best: found.sorted_by(|_, a, _, b| b.total_cmp(a)).map(choice).collect(), begun }
    }

    fn is_valid(&self, text: &str) -> bool {
        keys(text, false)
            .iter()
            .all(|key| self.generator.tables.lexicon.frequencies(key).is_listed())
    }

    fn is_common(&self, word: &str) -> bool {
        let frequencies = self.generator.tables.lexicon.frequencies(word);
        frequencies.is_listed() && frequencies.web >= COMMON_ZIPF
    }
}

fn is_part(c: char) -> bool {
    (is_letter(c) || is_combining(c) || c.is_numeric()) && !is_han(c)
}

/// As "iPhone" has. A first capital, or a shout, may have been its sentence's.
fn has_inner_capital(word: &str) -> bool {
    !case::is_upper(word) && word.chars().skip(1).any(char::is_uppercase)
}

fn is_spellable(word: &str) -> bool {
    word.chars().all(|c| c.is_ascii_alphanumeric() || APOSTROPHES.contains(&c))
}

/// Whether two words in capitals come last.
fn is_shouting(before: &str) -> bool {
    let words = std::iter::successors(Some(before), |rest| {
        rest.strip_suffix(' ')?.skip_back(2.., char::is_uppercase)
    });
    words.skip(2).take(1).any(|rest| !rest.ends_with(is_word_character))
}

/// The entries that began before the word at the cursor, from that word on.
fn rest_of_phrases<'a>(before: &str, typed: &str, custom: &'a Completions) -> Vec<&'a str> {
    let (mut begun, mut found) = (typed.to_owned(), Vec::new());
    let earlier = before.rsplit(is_space).filter(|word| !word.is_empty() && before.ends_with(' '));
    for (count, word) in (1..MOST_WORDS).zip(earlier) {
        begun = format!("{word} {begun}");
        found.extend(
            custom.of(&begun).into_iter().filter_map(|entry| entry.splitn(count + 1, ' ').last()),
        );
    }
    found
}

/// The entry's first word alone, if the text has the rest already.
fn unwritten<'a>(entry: &'a str, after: &str) -> &'a str {
    let (first, rest) = entry.split_at(entry.find(' ').unwrap_or(entry.len()));
    if after.head(rest.chars().count()).to_lowercase() == rest.to_lowercase() {
        first
    } else {
        entry
    }
}
