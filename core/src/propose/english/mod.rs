//! Score each word's candidates in their sentence, and keep the few that deserve a closer look.

mod beam;
mod context;
pub mod custom;
mod custom_index;
mod expectations;
mod garbles;
mod generate;
mod heard;
mod prose;
pub mod rescore;
mod right_words;
pub mod run_ons;

use std::ops::Range;
use std::sync::Arc;

pub use context::{Context, Fit, Word};
pub use custom_index::{Entries, Entry, MOST_WORDS};
pub use expectations::WordFit;
pub use generate::{Candidate, Generator, Kind, LONGEST_SPAN, Words};

use crate::segment::english::{Sentence, strays};
use crate::tables::english::lexicon::UNKNOWN;

/// A score is the language model's gain less the error cost, in nats.
const LOWEST_SCORE: f64 = -4.0;
const LOWEST_UNLISTED_SCORE: f64 = -9.0;
const BEAM: f64 = 7.0;
const MOST_CANDIDATES: usize = 6;
/// Above it, the best candidate for an unknown word is its neighbours' context.
const GUESS_SCORE: f64 = 2.0;

/// A candidate in its sentence.
#[derive(Clone)]
pub struct Scored {
    /// The first token that it replaces.
    pub start: usize,
    pub candidate: Candidate,
    /// Beside the guessed neighbours.
    pub fit: Fit,
    /// Only once it is [kept](Self::kept), as this costs far more.
    pub word_fit: WordFit,
}

impl Scored {
    pub fn new(context: &Context, start: usize, candidate: Candidate) -> Self {
        let fit = context.fit(&context.guessed, start..start + candidate.span, &candidate.words);
        Self { start, candidate, fit, word_fit: WordFit::default() }
    }

    pub fn kept(self, context: &Context) -> Self {
        Self { word_fit: context.word_fit(self.tokens(), &self.candidate.words), ..self }
    }

    pub fn tokens(&self) -> Range<usize> {
        self.start..self.start + self.candidate.span
    }

    pub fn score(&self) -> f64 {
        self.fit.gain() - self.candidate.cost
    }

    pub fn touch_score(&self) -> f64 {
        self.fit.gain() - self.candidate.touch_cost
    }

    pub fn context_score(&self) -> f64 {
        self.word_fit.gain - self.candidate.least_cost()
    }

    /// By the mean of the language model and the word context.
    pub fn joint_score(&self) -> f64 {
        (self.best_score() + self.context_score()) / 2.0
    }

    pub fn best_score(&self) -> f64 {
        self.fit.gain() - self.candidate.least_cost()
    }
}

/// The rivals for one token, best first. A candidate that spans several tokens is listed at each.
pub struct Rivals {
    pub token: usize,
    pub candidates: Vec<Scored>,
}

/// Every candidate of a sentence, in lists that each follow the first token that they replace.
pub fn generate(generator: &Generator, context: &Context) -> Vec<(usize, Arc<[Candidate]>)> {
    let (sentence, mut found) = (context.sentence, Vec::new());
    let keys: Vec<&str> = sentence.tokens.iter().map(|token| token.key.as_str()).collect();
    // A space in place of a letter nearly always leaves a piece that is no word.
    let is_a_piece = |at: usize| match keys[at] {
        "a" | "i" => false,
        key => key.len() == 1 || !context.words[at].frequencies.is_listed(),
    };
    let is_typed = !sentence.passage.is_heard();
    let has_layout = is_typed && sentence.passage.layout.is_some();
    let is_unlisted = |at: usize| !context.words[at].frequencies.is_listed();
    for start in (0..keys.len()).filter(|&at| sentence.tokens[at].editable) {
        if context.is_free(start) {
            let strokes = || sentence.strokes(start..start + 1);
            found.push(match has_layout {
                true => (start, generator.for_strokes(keys[start], &strokes()).into()),
                false => (start, generator.for_word(keys[start])),
            });
        }
        let joined = |&last: &usize| {
            sentence.is_joinable(last - 1)
                && sentence.tokens[last].editable
                && !sentence.is_label(last)
                && !keys[last - 1..=last].iter().any(|key| strays::is_stray(key))
        };
        for last in (start + 1..start + LONGEST_SPAN).take_while(joined) {
            let (typed, strokes) = (&keys[start..=last], || sentence.strokes(start..last + 1));
            let slips = typed.len() == 2 && is_typed && (is_a_piece(start) || is_a_piece(last));
            let are_free = (start..=last).all(|at| context.is_free(at));
            // Beside a piece that is no word, slang is as likely the rest of one: "diffi ult".
            if are_free || (slips && (is_unlisted(start) || is_unlisted(last))) {
                let mut run = generator.for_run(typed, strokes, slips);
                run.retain(|candidate| {
                    are_free || (candidate.kind() == Kind::Merge && candidate.is_one_slip())
                });
                if !run.is_empty() {
                    found.push((start, run.into()));
                }
            }
        }
    }
    found
}

pub fn propose<'a>(generator: &'a Generator, sentence: &'a Sentence) -> (Context<'a>, Vec<Rivals>) {
    let mut context = Context::new(&generator.tables, sentence);
    let generated = generate(generator, &context);
    guess(&generated, &mut context);
    let mut plausible = Vec::new();
    for (start, candidates) in &generated {
        let is_listed = context.words[*start].frequencies.is_listed();
        let lowest = if is_listed { LOWEST_SCORE } else { LOWEST_UNLISTED_SCORE };
        let may_pass = |c: &&Candidate| {
            context.may_gain(*start..start + c.span, &c.words, lowest + c.least_cost())
        };
        let scored =
            candidates.iter().filter(may_pass).map(|c| Scored::new(&context, *start, c.clone()));
        plausible.extend(scored.filter(|scored| scored.best_score() > lowest));
    }
    plausible.sort_by(|a, b| b.best_score().total_cmp(&a.best_score()));
    let in_beam =
        |at: usize, best: usize| plausible[at].best_score() > plausible[best].best_score() - BEAM;
    let sets = super::by_token(plausible.iter().map(Scored::tokens), MOST_CANDIDATES, in_beam);
    let rivals = sets.into_iter().map(|(token, indexes)| Rivals {
        token,
        candidates: indexes.into_iter().map(|at| plausible[at].clone().kept(&context)).collect(),
    });
    let rivals = rivals.collect();
    (context, rivals)
}

/// Clear misspellings are mended first, so that they don't spoil their neighbours' context.
fn guess(generated: &[(usize, Arc<[Candidate]>)], context: &mut Context) {
    let mut guesses = context.typed.ids.clone();
    for &(at, ref candidates) in generated {
        if guesses[at] != UNKNOWN || context.words[at].frequencies.is_listed() {
            continue;
        }
        let scores = candidates.iter().filter(|c| c.kind() == Kind::Word).map(|candidate| {
            let gain = context.fit(&context.typed, at..at + 1, &candidate.words).gain();
            (gain - candidate.least_cost(), candidate.words[0])
        });
        let best =
            scores.filter(|&(score, _)| score > GUESS_SCORE).max_by(|a, b| a.0.total_cmp(&b.0));
        guesses[at] = best.map_or(UNKNOWN, |(_, word)| word);
    }
    context.set_guesses(guesses);
}
