//! The English tables. Every word in them is lower-case ASCII.

pub mod error_model;
pub mod lexicon;
pub mod mishearings;
pub mod morphology;
pub mod pronouncer;
pub mod rare_words;
pub mod spelling_index;
pub mod trie;
pub mod word_context;

use error_model::ErrorModel;
use lexicon::Lexicon;
use rare_words::RareWords;
use trie::Trie;
use word_context::WordContext;

use super::language_model::LanguageModel;
use super::word_classes::WordClasses;
use crate::Result;
use crate::bundle::Tensors;

pub const ORDER: usize = 3;
/// English at large has every short string. It vouches for one only from this Zipf, in eighths.
const SHORT_WORD_ZIPF: u16 = 18;
const SHORT_WORD: usize = 4;

pub struct Tables {
    pub lexicon: Lexicon,
    pub language_model: LanguageModel,
    pub word_context: Option<WordContext>,
    pub error_model: ErrorModel,
    pub rare: RareWords,
    pub classes: WordClasses,
    /// Of the words that a correction may write.
    pub trie: Trie,
}

impl Tables {
    /// Whether any table has it as a word or a name, and none as a misspelling.
    pub fn knows(&self, word: &str) -> bool {
        let word = morphology::without_possessive(word);
        let frequencies = self.lexicon.frequencies(word);
        let is_in_use =
            frequencies.web >= if word.len() <= SHORT_WORD { SHORT_WORD_ZIPF } else { 1 };
        frequencies.is_listed()
            || self.rare.find(word).is_some()
            || (is_in_use && self.lexicon.recorded_fix(word).is_none())
    }

    pub fn read(tensors: &Tensors) -> Result<Self> {
        let lexicon = Lexicon::read(tensors)?;
        let producible =
            (0..).zip(lexicon.words().iter()).filter(|&(id, _)| lexicon.can_produce(id));
        let language_model = LanguageModel::read(tensors, ORDER, lexicon.words().len())?;
        let words = producible.map(|(id, word)| (word, id)).collect();
        let trie = Trie::new(words, |word| -language_model.unigram(word));
        Ok(Self {
            lexicon,
            language_model,
            word_context: WordContext::read(tensors)?,
            error_model: ErrorModel::read(tensors)?,
            rare: RareWords::read(tensors)?,
            classes: WordClasses::read(tensors)?,
            trie,
        })
    }
}
