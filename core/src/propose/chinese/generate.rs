//! What a typed character, or two, may have been meant as.

use std::ops::Range;

use arrayvec::ArrayVec;

use crate::network::spellgcn::LogProbs;
use crate::segment::chinese::protect::Sentence;
use crate::tables::Id;
use crate::tables::chinese::Tables;
use crate::tables::chinese::alphabet::{PAD, is_character};

/// The network's log probability from which it proposes a character by itself.
const PROPOSED: f32 = -4.0;
/// The same, from which a known confusion needs no bigram with a neighbour.
const SUPPORTED: f64 = -6.0;
/// The same, below which nothing else is asked about a character.
const DISMISSED: f64 = -13.0;
/// Commoner words (我们, 可以) are no verbs with an object.
const GRAMMAR_ZIPF: f64 = 5.6;
/// In nats, for the kinds that the table of confusions doesn't price.
const NETWORK_COST: f64 = 14.0;
const HOMOPHONE_COST: f64 = 9.0;
const SWAPPED_COST: f64 = 10.0;
const DOUBLED_COST: f64 = 9.0;
const EXTRA_COST: f64 = 15.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Confusion,
    Network,
    /// A word of two characters, both mistyped.
    Homophone,
    Swapped,
    Doubled,
    Extra,
}

pub struct Candidate {
    pub kind: Kind,
    pub tokens: Range<usize>,
    pub new: ArrayVec<Id, 2>,
    pub cost: f64,
    /// As the table of confusions has them.
    pub recorded: u8,
    pub like_shape: bool,
}

impl Candidate {
    fn new(kind: Kind, tokens: Range<usize>, new: &[Id], cost: f64) -> Self {
        let new = new.iter().copied().collect();
        Self { kind, tokens, new, cost, recorded: 0, like_shape: false }
    }
}

pub fn is_editable(sentence: &Sentence, at: usize) -> bool {
    sentence.tokens.own.contains(&at) && sentence.free[at] && is_character(sentence.tokens.ids[at])
}

/// Gives `each` every candidate of a sentence.
pub fn generate(
    tables: &Tables,
    sentence: &Sentence,
    log_probs: &LogProbs,
    mut each: impl FnMut(Candidate),
) {
    let Tables { alphabet, lexicon, language_model, confusions, .. } = tables;
    let ids = &sentence.tokens.ids;
    let id = |at: usize| ids.get(at).copied().unwrap_or(PAD);
    for at in (0..ids.len()).filter(|&at| is_editable(sentence, at)) {
        let (previous, typed, next, one) = (ids[at - 1], ids[at], id(at + 1), at..at + 1);
        for confusion in confusions.of(typed) {
            let (meant, log_prob) = (confusion.meant, log_probs.get(at, confusion.meant));
            let has_bigram = || {
                language_model.has_bigram(previous, meant) || language_model.has_bigram(meant, next)
            };
            if log_prob > SUPPORTED || (log_prob > DISMISSED && has_bigram()) {
                let plain = Candidate::new(
                    Kind::Confusion,
                    one.clone(),
                    &[confusion.meant],
                    confusion.cost,
                );
                each(Candidate {
                    recorded: confusion.recorded,
                    like_shape: confusion.like_shape,
                    ..plain
                });
            }
        }
        for new in log_probs.above(at, PROPOSED) {
            if is_character(new) && alphabet.may_replace(typed, new) && !confusions.has(typed, new)
            {
                each(Candidate::new(Kind::Network, one.clone(), &[new], NETWORK_COST));
            }
        }
        // At the end of a clause, any character may open a word that was never finished.
        let may_go = alphabet.choice(typed).is_none();
        if may_go && typed != previous && typed != next && is_character(next) {
            each(Candidate::new(Kind::Extra, one, &[], EXTRA_COST));
        }

        if !(sentence.touches_next(at) && sentence.free[at + 1] && is_character(next)) {
            continue;
        }
        for word in lexicon.homophones(alphabet.sounds(typed).near, alphabet.sounds(next).near) {
            let mean = (log_probs.get(at, word[0]) + log_probs.get(at + 1, word[1])) / 2.0;
            if mean > DISMISSED
                && alphabet.may_replace(typed, word[0])
                && alphabet.may_replace(next, word[1])
            {
                each(Candidate::new(Kind::Homophone, at..at + 2, &word, HOMOPHONE_COST));
            }
        }
        if alphabet.may_replace(typed, next) && language_model.has_bigram(next, typed) {
            each(Candidate::new(Kind::Swapped, at..at + 2, &[next, typed], SWAPPED_COST));
        }
        if may_go && typed == next {
            // A verb is doubled before its object (理理发), so a word's first character is left alone.
            let (ended, opened) =
                (lexicon.zipf(&[previous, typed]), lexicon.zipf(&[typed, id(at + 2)]));
            if opened <= ended || opened >= GRAMMAR_ZIPF {
                each(Candidate::new(Kind::Doubled, at + 1..at + 2, &[], DOUBLED_COST));
            }
        }
    }
}
