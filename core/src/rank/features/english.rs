//! The features of an English candidate, short of the network's opinion.

use compact_str::{CompactString, CompactStringExt};

use super::{Schema, lead};
use crate::propose::english::{Context, Kind, Rivals, Scored};
use crate::segment::english::{CODE, Ending, HYPHEN, NUMBER, OPAQUE};
use crate::tables::Id;
use crate::tables::english::Tables;
use crate::tables::english::lexicon::{Frequencies, REGIONAL, UNKNOWN};
use crate::tables::english::morphology::{are_variants, root};
use crate::tables::english::rare_words::Rare;
use crate::tables::english::spelling_index::sound_key;
use crate::text::case;
use crate::text::distance::edits;

/// On any log probability or cost.
pub const LIMIT: f64 = 30.0;
/// The log probability that stands for a word which the language model lacks.
pub const UNKNOWN_UNIGRAM: f64 = -18.0;

type Feature = (&'static str, fn(&Subject) -> f64);

/// "Old" is what was typed, and "new" what the candidate writes. "Others" are the sentence's other
/// words, and "beside" the two tokens next to the one in doubt.
const FEATURES: &[Feature] = &[
    ("score", |s| limit(s.scored.score())),
    ("gain", |s| limit(s.scored.fit.gain())),
    ("gain_as_typed", |s| {
        limit(s.context.fit(&s.context.typed, s.scored.tokens(), &s.scored.candidate.words).gain())
    }),
    ("new_log_prob", |s| limit(s.scored.fit.new.log_prob)),
    ("new_following", |s| limit(s.scored.fit.new.following)),
    ("old_log_prob", |s| limit(s.scored.fit.old.log_prob)),
    ("old_following", |s| limit(s.scored.fit.old.following)),
    ("new_order", |s| s.scored.fit.new.order.into()),
    ("new_next_order", |s| s.scored.fit.new.next_order.into()),
    ("old_order", |s| s.scored.fit.old.order.into()),
    ("old_next_order", |s| s.scored.fit.old.next_order.into()),
    ("score_lead", |s| lead(s.set.candidates.iter().map(Scored::score), s.index)),
    ("cost", |s| limit(s.scored.candidate.cost)),
    ("is_word", |s| (s.scored.candidate.kind() == Kind::Word).into()),
    ("is_split", |s| (s.scored.candidate.kind() == Kind::Split).into()),
    ("is_merge", |s| (s.scored.candidate.kind() == Kind::Merge).into()),
    ("is_moved_space", |s| (s.scored.candidate.kind() == Kind::MovedSpace).into()),
    ("letter_edits", |s| edits(&s.old, &s.new) as f64),
    ("sound_edits", |s| edits(sound_key(&s.old), sound_key(&s.new)) as f64),
    ("log_length", |s| (s.old.len() as f64).ln()),
    ("added_length", |s| s.new.len() as f64 - s.old.len() as f64),
    ("shortest_word", |s| {
        s.old.split(' ').chain(s.new.split(' ')).map(str::len).fold(4, usize::min) as f64
    }),
    ("same_first_letter", |s| (s.old.bytes().next() == s.new.bytes().next()).into()),
    ("same_last_letter", |s| (s.old.bytes().next_back() == s.new.bytes().next_back()).into()),
    ("is_anagram", |s| is_anagram(&s.old, &s.new).into()),
    ("only_apostrophe", |s| s.only_apostrophe().into()),
    ("only_possessive", |s| {
        (s.only_apostrophe() && (s.old.contains("'s") || s.new.contains("'s"))).into()
    }),
    ("is_variant", |s| are_variants(&s.old, &s.new).into()),
    ("restores_g", |s| (s.new.strip_suffix('g') == Some(&s.old)).into()),
    ("is_stretched", |s| s.old.as_bytes().chunk_by(u8::eq).any(|run| run.len() > 2).into()),
    ("has_digit", |s| s.old.contains(|c: char| c.is_ascii_digit()).into()),
    ("old_listed", |s| s.old_word.frequencies.listed.into()),
    ("old_web", |s| s.old_word.frequencies.web.into()),
    ("old_foreign", |s| s.old_word.frequencies.foreign.into()),
    ("old_is_listed", |s| s.old_word.frequencies.is_listed().into()),
    ("old_is_known", |s| s.old_word.is_known.into()),
    ("old_unigram", |s| s.old_word.unigram),
    ("old_capitals", |s| s.old_word.capitals),
    ("old_regional", |s| s.old_word.regional),
    ("new_listed", |s| s.new_word.frequencies.listed.into()),
    ("new_web", |s| s.new_word.frequencies.web.into()),
    ("new_foreign", |s| s.new_word.frequencies.foreign.into()),
    ("new_is_listed", |s| s.new_word.frequencies.is_listed().into()),
    ("new_is_known", |s| s.new_word.is_known.into()),
    ("new_unigram", |s| s.new_word.unigram),
    ("new_capitals", |s| s.new_word.capitals),
    ("new_regional", |s| s.new_word.regional),
    ("has_recorded_fix", |s| s.recorded_fix.is_some().into()),
    ("is_recorded_fix", |s| {
        (s.recorded_fix.as_slice() == s.scored.candidate.words.as_slice()).into()
    }),
    ("last_is_title", |s| {
        case::is_title(s.context.sentence.typed(s.scored.tokens().end - 1)).into()
    }),
    ("is_first", |s| s.token().is_first.into()),
    ("is_first_capital", |s| (s.token().is_first && s.token().is_capital).into()),
    ("is_inner_capital", |s| (s.token().has_inner_capital() && !s.is_shouted()).into()),
    ("is_shouted", |s| s.is_shouted().into()),
    ("is_last", |s| (s.set.token + 1 == s.traits.len()).into()),
    ("is_repeated", |s| s.is_repeated().into()),
    ("log_others", |s| s.others().ln()),
    ("any_capital", |s| s.traits.iter().any(|token| token.is_capital).into()),
    ("others_inner_capital", |s| s.share(|t| t.has_inner_capital().into())),
    ("others_unlisted", |s| s.share(|t| (t.is_unlisted && !t.is_mended).into())),
    ("others_mended", |s| s.share(|t| t.is_mended.into())),
    ("others_foreignness", |s| s.share(|t| t.foreignness)),
    ("others_log_prob", |s| s.share(|t| t.log_prob)),
    ("others_code", |s| s.share(|t| t.is_code.into())),
    ("beside_inner_capital", |s| s.beside(|t| t.has_inner_capital().into())),
    ("beside_unlisted", |s| s.beside(|t| t.is_unlisted.into())),
    ("beside_foreignness", |s| s.beside(|t| t.foreignness)),
    ("beside_hyphen", |s| s.beside(|t| t.is_hyphen.into())),
    ("beside_code_or_number", |s| s.beside(|t| (t.is_code || t.is_number).into())),
    ("root_is_listed", |s| s.context.tables.lexicon.frequencies(root(s.key())).is_listed().into()),
    ("touch_cost", |s| limit(s.scored.candidate.touch_cost)),
    ("touch_score", |s| limit(s.scored.touch_score())),
    ("touch_lead", |s| lead(s.set.candidates.iter().map(Scored::touch_score), s.index)),
    ("best_lead", |s| lead(s.set.candidates.iter().map(Scored::best_score), s.index)),
    ("tapped_touch_cost", |s| s.token().tapped * limit(s.scored.candidate.touch_cost)),
    ("tapped_touch_lead", |s| {
        s.token().tapped * lead(s.set.candidates.iter().map(Scored::touch_score), s.index)
    }),
    ("tapped", |s| s.token().tapped),
    ("off_centre", |s| s.token().off_centre),
    ("others_off_centre", |s| s.share(|t| t.off_centre)),
    ("has_layout", |s| s.context.sentence.passage.layout.is_some().into()),
    ("has_mark", |s| (s.old.contains(['.', ';']) || s.old.ends_with('\'')).into()),
    ("opens_with_digit", |s| s.old.starts_with(|c: char| c.is_ascii_digit()).into()),
    ("ends_with_digit", |s| s.old.ends_with(|c: char| c.is_ascii_digit()).into()),
    ("new_words", |s| s.scored.candidate.words.len() as f64),
    ("only_spaces", |s| s.old.replace(' ', "").eq(&s.new.replace(' ', "")).into()),
    ("old_is_rare_word", |s| s.context.tables.rare.find(s.key()).is_some().into()),
    ("old_is_name", |s| (s.context.tables.rare.find(s.key()) == Some(Rare::Name)).into()),
    ("same_root", |s| (root(&s.old) == root(&s.new)).into()),
    ("context_new_fit", |s| limit(s.scored.word_fit.new)),
    ("context_old_fit", |s| limit(s.scored.word_fit.old)),
    ("context_gain", |s| limit(s.scored.word_fit.gain)),
    ("context_lead", |s| lead(s.set.candidates.iter().map(Scored::context_score), s.index)),
    ("joint_score", |s| limit(s.scored.joint_score())),
    ("joint_lead", |s| lead(s.set.candidates.iter().map(Scored::joint_score), s.index)),
    ("ending_gain", |s| limit(s.context.ending_gain(s.scored.tokens(), &s.scored.candidate.words))),
    ("near_unfinished_ending", |s| s.is_near(Ending::Unfinished).into()),
    ("near_bare_ending", |s| s.is_near(Ending::Bare).into()),
];

pub fn schema() -> Schema<'static> {
    Schema::new("english", FEATURES)
}

/// Appends the features of one of a token's candidates.
pub fn describe(subject: &Subject, row: &mut Vec<f32>) {
    row.extend(FEATURES.iter().map(|(_, feature)| feature(subject) as f32));
}

pub fn limit(value: f64) -> f64 {
    value.clamp(-LIMIT, LIMIT)
}

fn is_anagram(a: &str, b: &str) -> bool {
    a.len() == b.len() && a.chars().all(|c| a.matches(c).count() == b.matches(c).count())
}

/// How well known the rarest of some words is.
pub struct Familiarity {
    pub frequencies: Frequencies,
    pub is_known: bool,
    pub unigram: f64,
    pub capitals: f64,
    regional: f64,
}

impl Familiarity {
    pub fn of<'a>(words: impl Iterator<Item = &'a str>, tables: &Tables) -> Self {
        let lexicon = &tables.lexicon;
        let numbered = words.map(|word| (word, lexicon.find(word)));
        let rarest = numbered.min_by_key(|(_, id)| std::cmp::Reverse(id.unwrap_or(Id::MAX)));
        let (word, id) = rarest.unwrap_or_default();
        Self {
            frequencies: lexicon.frequencies(word),
            is_known: id.is_some(),
            unigram: id.map_or(UNKNOWN_UNIGRAM, |id| tables.language_model.unigram(id)),
            capitals: lexicon.capitals(id.unwrap_or(UNKNOWN)).into(),
            regional: (lexicon.flags(id.unwrap_or(UNKNOWN)) & REGIONAL).into(),
        }
    }
}

/// How one token of a sentence is written, and what kind of text it suggests.
pub struct Traits {
    is_word: bool,
    is_first: bool,
    is_capital: bool,
    is_unlisted: bool,
    /// A clear misspelling, and no name.
    is_mended: bool,
    is_code: bool,
    is_number: bool,
    is_hyphen: bool,
    /// How much commoner it is in another language.
    foreignness: f64,
    log_prob: f64,
    /// The share of its characters that have a tap.
    tapped: f64,
    /// The most that any of those is, where a key's edge is at 1.
    off_centre: f64,
}

impl Traits {
    pub fn of_sentence(context: &Context) -> Vec<Self> {
        let sentence = context.sentence;
        let first = sentence.tokens.iter().position(|token| token.is_word());
        let traits = |at: usize| {
            let (key, is_word) = (sentence.key(at), sentence.tokens[at].is_word());
            let Frequencies { listed, web, foreign } = context.words[at].frequencies;
            let is_capital = sentence.typed(at).starts_with(char::is_uppercase);
            let has_taps = sentence.tokens[at].editable && !sentence.passage.taps.is_empty();
            let strokes = if has_taps { sentence.strokes(at..at + 1) } else { Vec::new() };
            let offsets = || strokes.iter().filter_map(|stroke| stroke.off_centre);
            Self {
                tapped: offsets().count() as f64 / strokes.len().max(1) as f64,
                off_centre: offsets().fold(0.0, f64::max),
                is_word,
                is_first: first == Some(at),
                is_capital,
                is_unlisted: is_word && listed == 0,
                is_mended: context.is_mended(at) && !is_capital,
                is_code: key == CODE || key == OPAQUE,
                is_number: key == NUMBER,
                is_hyphen: key == HYPHEN,
                foreignness: if is_word { foreign.saturating_sub(web).into() } else { 0.0 },
                log_prob: if is_word { context.guessed.scores[at].log_prob } else { 0.0 },
            }
        };
        (0..sentence.tokens.len()).map(traits).collect()
    }

    fn has_inner_capital(&self) -> bool {
        self.is_capital && !self.is_first
    }
}

/// One candidate for one token.
pub struct Subject<'a> {
    pub context: &'a Context<'a>,
    traits: &'a [Traits],
    pub set: &'a Rivals,
    index: usize,
    scored: &'a Scored,
    /// Words joined by spaces.
    pub old: CompactString,
    pub new: CompactString,
    old_word: Familiarity,
    new_word: Familiarity,
    recorded_fix: Option<Id>,
}

impl<'a> Subject<'a> {
    pub fn new(context: &'a Context, traits: &'a [Traits], set: &'a Rivals, index: usize) -> Self {
        let (tables, scored) = (context.tables, &set.candidates[index]);
        let old = scored.tokens().map(|at| context.sentence.key(at)).join_compact(" ");
        let new = scored.candidate.text(tables);
        let [old_word, new_word] =
            [&old, &new].map(|words| Familiarity::of(words.split(' '), tables));
        let recorded_fix = tables.lexicon.recorded_fix(context.sentence.key(set.token));
        Self { context, traits, set, index, scored, old, new, old_word, new_word, recorded_fix }
    }

    fn key(&self) -> &str {
        self.context.sentence.key(self.set.token)
    }

    fn token(&self) -> &Traits {
        &self.traits[self.set.token]
    }

    fn is_shouted(&self) -> bool {
        self.key().len() > 1 && case::is_upper(self.context.sentence.typed(self.set.token))
    }

    fn is_repeated(&self) -> bool {
        self.context.sentence.tokens.iter().filter(|token| token.key == self.key()).count() > 1
    }

    fn is_near(&self, ending: Ending) -> bool {
        self.traits.len() - self.scored.tokens().end < 2 && self.context.sentence.ending() == ending
    }

    fn only_apostrophe(&self) -> bool {
        self.old.bytes().filter(|&c| c != b'\'').eq(self.new.bytes().filter(|&c| c != b'\''))
    }

    /// How many other words the sentence has, or 1.
    fn others(&self) -> f64 {
        self.traits.iter().filter(|token| token.is_word).count().saturating_sub(1).max(1) as f64
    }

    /// The total over the other tokens, for each of the other words.
    fn share(&self, value: impl Fn(&Traits) -> f64) -> f64 {
        (self.traits.iter().map(&value).sum::<f64>() - value(self.token())) / self.others()
    }

    fn beside(&self, value: impl Fn(&Traits) -> f64) -> f64 {
        let neighbours = [self.set.token.wrapping_sub(1), self.set.token + 1];
        neighbours.iter().filter_map(|&at| self.traits.get(at)).map(value).sum()
    }
}
