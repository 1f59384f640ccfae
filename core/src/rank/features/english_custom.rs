//! The features of a match between English words and a custom word.

use compact_str::CompactString;

use super::english::{Familiarity, UNKNOWN_UNIGRAM, limit};
use super::{Schema, lead};
use crate::propose::english::custom::{Match, Matcher};
use crate::propose::english::{Fit, Generator, WordFit, Words};
use crate::rank::caution::log_odds;
use crate::tables::Id;
use crate::tables::english::Tables;
use crate::tables::english::pronouncer::Pronunciation;
use crate::tables::english::rare_words::Rare;
use crate::tables::english::spelling_index::sound_key;
use crate::text::case;
use crate::text::distance::{common_prefix, common_suffix, edits, similarity};

const ENDINGS: [&str; 8] = ["s", "es", "'s", "d", "ed", "ing", "ly", "er"];

type Feature = (&'static str, fn(&Subject) -> f64);
/// Of the matches for one token, and the index of one.
type SetFeature = (&'static str, fn(&[Subject], usize) -> f64);

/// "Old" is the typed words that differ from the entry's, and "new" what they would become.
const FEATURES: &[Feature] = &[
    ("likeness", |s| s.likeness),
    ("letter_edits", |s| few_edits(&s.heard.letters, &s.said.letters)),
    ("phoneme_edits", |s| few_edits(&s.heard.phonemes, &s.said.phonemes)),
    ("rough_edits", |s| few_edits(&s.heard.rough, &s.said.rough)),
    ("consonant_edits", |s| few_edits(&s.heard.consonants, &s.said.consonants)),
    ("letter_similarity", |s| similarity(&s.heard.letters, &s.said.letters)),
    ("phoneme_similarity", |s| similarity(&s.heard.phonemes, &s.said.phonemes)),
    ("rough_similarity", |s| similarity(&s.heard.rough, &s.said.rough)),
    ("consonant_similarity", |s| similarity(&s.heard.consonants, &s.said.consonants)),
    ("same_opening_sounds", |s| {
        common_prefix(s.heard.rough.as_bytes(), s.said.rough.as_bytes()).min(4) as f64
    }),
    ("same_closing_sounds", |s| {
        common_suffix(s.heard.rough.as_bytes(), s.said.rough.as_bytes()).min(4) as f64
    }),
    ("log_length", |s| (s.said.letters.len() as f64).ln()),
    ("added_sounds", |s| s.said.rough.len() as f64 - s.heard.rough.len() as f64),
    ("old_words", |s| s.old.len() as f64),
    ("new_words", |s| s.found.new.len() as f64),
    ("shares_words", |s| (s.old.len() < s.found.tokens.len()).into()),
    ("only_case", |s| (s.found.new == s.old).into()),
    ("only_ending", |s| s.only_ending().into()),
    ("likeness_over_parts", |s| s.likeness - s.likeness_of_parts()),
    ("likeness_over_rival", |s| {
        s.rival.as_ref().map_or(0.5, |rival| s.likeness - s.likeness_of(rival))
    }),
    ("rival_unigram", |s| {
        s.rival.as_ref().map_or(UNKNOWN_UNIGRAM, |rival| {
            s.matcher.context.tables.language_model.unigram(rival[0])
        })
    }),
    ("is_inner_title", |s| s.is_inner_title().into()),
    ("gain", |s| limit(s.fit.gain())),
    ("new_log_prob", |s| limit(s.fit.new.log_prob)),
    ("new_following", |s| limit(s.fit.new.following)),
    ("old_log_prob", |s| limit(s.fit.old.log_prob)),
    ("old_following", |s| limit(s.fit.old.following)),
    ("new_order", |s| s.fit.new.order.into()),
    ("new_next_order", |s| s.fit.new.next_order.into()),
    ("old_order", |s| s.fit.old.order.into()),
    ("old_next_order", |s| s.fit.old.next_order.into()),
    ("old_listed", |s| s.old_word.frequencies.listed.into()),
    ("old_web", |s| s.old_word.frequencies.web.into()),
    ("old_foreign", |s| s.old_word.frequencies.foreign.into()),
    ("old_is_listed", |s| s.old_word.frequencies.is_listed().into()),
    ("old_is_known", |s| s.old_word.is_known.into()),
    ("old_unigram", |s| s.old_word.unigram),
    ("old_capitals", |s| s.old_word.capitals),
    ("new_web", |s| s.new_word.frequencies.web.into()),
    ("new_is_listed", |s| s.new_word.frequencies.is_listed().into()),
    ("new_unigram", |s| s.new_word.unigram),
    ("new_capitals", |s| s.new_word.capitals),
    ("log_list_size", |s| (s.matcher.list_size() as f64).ln()),
    ("is_heard", |s| s.matcher.context.sentence.passage.is_heard().into()),
    ("sounds_same", |s| s.heard.sounds_like(&s.said).into()),
    ("old_unknown_words", |s| s.old.iter().filter(|word| !s.tables().knows(word)).count() as f64),
    ("old_is_rare_word", |s| (s.has_rare(Rare::Word) || s.has_rare(Rare::Obscure)).into()),
    ("old_is_rare_name", |s| s.has_rare(Rare::Name).into()),
    ("old_cohesion", |s| {
        s.matcher.cohesion(s.found, &s.matcher.context.typed.ids[s.found.differing.clone()])
    }),
    ("cohesion_gain", |s| s.matcher.cohesion_gain(s.found)),
    ("same_sound_key", |s| (sound_key(&s.heard.letters) == sound_key(&s.said.letters)).into()),
    ("old_inner_cohesion", |s| s.inner_cohesion()),
    ("old_shortest_word", |s| s.old.iter().map(|word| word.len()).fold(5, usize::min) as f64),
    ("entry_has_capital", |s| s.found.entry.text.contains(char::is_uppercase).into()),
    ("is_first", |s| (s.found.differing.start <= 1).into()),
    ("slip_cost", |s| limit(s.tables().error_model.cost(&s.heard.letters, &s.said.letters))),
    ("has_confidence", |s| s.confidence().is_some().into()),
    ("confidence", |s| s.confidence().map_or(0.0, log_odds)),
    ("surest_confidence", |s| s.surest_confidence().map_or(0.0, log_odds)),
    ("context_old_fit", |s| limit(s.word_fit.old)),
    ("context_new_fit", |s| if s.new_word.is_known { limit(s.word_fit.new) } else { 0.0 }),
];

const SET_FEATURES: &[SetFeature] =
    &[("likeness_lead", |set, at| lead(set.iter().map(|s| 10.0 * s.likeness), at))];

pub fn schema() -> Schema<'static> {
    Schema::new("english custom", FEATURES).and(SET_FEATURES)
}

/// A row for each of one token's matches.
pub fn describe(set: &[Subject]) -> Vec<f32> {
    let mut rows = Vec::new();
    for (at, subject) in set.iter().enumerate() {
        rows.extend(FEATURES.iter().map(|(_, feature)| feature(subject) as f32));
        rows.extend(SET_FEATURES.iter().map(|(_, feature)| feature(set, at) as f32));
    }
    rows
}

fn few_edits(a: &str, b: &str) -> f64 {
    edits(a, b).min(6) as f64
}

pub struct Subject<'a> {
    matcher: &'a Matcher<'a>,
    found: &'a Match<'a>,
    old: Vec<&'a str>,
    heard: Pronunciation,
    said: Pronunciation,
    likeness: f64,
    /// The best ordinary candidate for a misspelling, which may be nearer than the entry.
    rival: Option<Words>,
    fit: Fit,
    word_fit: WordFit,
    old_word: Familiarity,
    new_word: Familiarity,
}

impl<'a> Subject<'a> {
    pub fn new(matcher: &'a Matcher, generator: &Generator, found: &'a Match) -> Self {
        let (context, tables, tokens) = (matcher.context, matcher.context.tables, &found.differing);
        let old = matcher.old(found);
        let old_word = Familiarity::of(tokens.clone().map(|at| context.sentence.key(at)), tables);
        let new: Words = found.new.iter().map(|key| tables.lexicon.id(key)).collect();
        let is_misspelt = old.len() == 1 && !context.words[tokens.start].frequencies.is_listed();
        let rivals = if is_misspelt { generator.for_word(old[0]) } else { Default::default() };
        let (heard, said) = (matcher.pronouncer.pronounce(&old), matcher.sound_of(found));
        Self {
            likeness: heard.likeness(&said),
            rival: rivals.iter().map(|rival| &rival.words).find(|&words| *words != new).cloned(),
            fit: context.fit(&context.typed, tokens.clone(), &new),
            word_fit: context.word_fit(tokens.clone(), &new),
            new_word: Familiarity::of(found.new.iter().map(CompactString::as_str), tables),
            matcher,
            found,
            old,
            heard,
            said,
            old_word,
        }
    }

    fn tables(&self) -> &Tables {
        self.matcher.context.tables
    }

    fn has_rare(&self, kind: Rare) -> bool {
        self.old.iter().any(|word| self.tables().rare.find(word) == Some(kind))
    }

    /// Of the two old words that suit each other least.
    fn inner_cohesion(&self) -> f64 {
        let pair = |ids: &[Id]| self.tables().language_model.cohesion(&[], &ids[..1], &ids[1..]);
        let pairs = self.matcher.context.typed.ids[self.found.differing.clone()].windows(2);
        pairs.map(pair).reduce(f64::min).unwrap_or(0.0)
    }

    /// The recogniser's, in the least sure of the old words.
    fn confidence(&self) -> Option<f64> {
        let sentence = self.matcher.context.sentence;
        sentence.passage.confidence(&sentence.span(self.found.differing.clone()))
    }

    fn surest_confidence(&self) -> Option<f64> {
        let sentence = self.matcher.context.sentence;
        let each = self.found.differing.clone().map(|at| sentence.span(at..at + 1));
        each.filter_map(|span| sentence.passage.confidence(&span)).reduce(f64::max)
    }

    fn only_ending(&self) -> bool {
        let (old, new) = (self.old.join(" "), self.found.new.join(" "));
        old.strip_prefix(&new).or(new.strip_prefix(&old)).is_some_and(|end| ENDINGS.contains(&end))
    }

    /// A span that takes in a neighbour is alike too, but less so than it is without.
    fn likeness_of_parts(&self) -> f64 {
        let parts = self.old.windows(self.old.len().max(2) - 1).filter(|_| self.old.len() > 1);
        parts
            .map(|part| self.matcher.pronouncer.pronounce(part).likeness(&self.said))
            .fold(0.0, f64::max)
    }

    fn likeness_of(&self, rival: &Words) -> f64 {
        let words = rival.iter().map(|&id| self.matcher.context.tables.lexicon.word(id));
        self.heard.likeness(&self.matcher.pronouncer.pronounce(words))
    }

    fn is_inner_title(&self) -> bool {
        let first = self.found.differing.start;
        first > 1 && case::is_title(self.matcher.context.sentence.typed(first))
    }
}
