//! The arrays of a safetensors file, used where they lie.
//!
//! Arrays are little-endian. A list of strings is UTF-8, with a line feed after each, gzipped and
//! stored as bytes. Read every gzip member: a bundle trained on a user's text has their words in a
//! second one. A Zipf is the decimal logarithm of a count in 10⁹ words.
//!
//! The arrays are in `tables.safetensors`, except for these. `ranker.safetensors` has `ranker.*`,
//! and `asr.*` if that source has a ranker of its own. English adds its first pass, `screen.*`,
//! and, with `asr.*`, `asr_screen.*` and `heard.*`. `vocabulary.safetensors` has the `ranker.*` of
//! the user's words, its two `thresholds`, for `keyboard` and then `asr`, and `sounds.*`.
//!
//! # English
//!
//! A word's number is its place in `lexicon.words`, from 0.
//!
//! - `lexicon.words`, `strings`: The eight marks `^.?,-0*=`, the empty string for any unknown word,
//!   and then the words, commonest first. A user's own come last.
//! - `lexicon.flags`, `u8 [words]`: 1 if a correction may produce the word, plus 2 for a regional
//!   spelling.
//! - `lexicon.capitals`, `u8 [words]`: How often it is capitalised inside a sentence, out of 255.
//! - `lexicon.sounds`, `strings`: Each word's `sound_key`, as
//!   `core/src/tables/english/spelling_index.rs` defines it.
//! - `lexicon.signatures`, `lexicon.sound_signatures`, `u32 [words]`: Of the word, and of its sound
//!   key: bits 0 to 25 for the letters `a` to `z` that it has, in either case, and its length above
//!   them.
//! - `lexicon.listed`, `hash table`: 1 to 61 by frequency in the word list, 62 for an informal word
//!   and 63 for an offensive one.
//! - `lexicon.web`, `lexicon.foreign`, `hash tables`: The Zipf in eighths: in English at large, and
//!   the highest in 19 other languages.
//! - `lexicon.misspellings`, `hash table`: The number of the word that was most often meant. A
//!   value past the last word means absent.
//! - `lexicon.rare`, `hash table`: Optional. 1 for a dictionary's word, 2 for a name, 3 for slang,
//!   4 for a long word that only English at large has, and 5 for one that only one dictionary has.
//!   `#` and the sound key of a long word give 1. Any other value means absent.
//! - `confusions.bounds`, `u32 [common words + 1]`: Word *w* has the items of the next two arrays
//!   from `bounds[w]` to before `bounds[w + 1]`.
//! - `confusions.words`, `confusions.costs`, `u16, u8`: The number of a word that may have been
//!   meant, and its cost in eighths of a nat.
//! - `errors.typed`, `errors.meant`, `errors.costs`, `strings, strings, u8`: One item for each
//!   rule: two pieces of up to three characters, in which `^` and `$` are a word's ends, and the
//!   cost in eighths of a nat.
//! - `ngrams.unigrams`, `ngrams.backoffs`, `u8 [words]`: A back-off trigram model over the numbers,
//!   with the next item.
//! - `ngrams.bigrams`, `ngrams.trigrams`, `hash tables`: The longer n-grams.
//! - `context.*`: Optional. HAT's word context, as `core/src/tables/english/word_context.rs` reads
//!   it. Each matrix has a `weight` of `i8 [rows, columns]`, the `f16` `scales` of its rows and,
//!   except for `context.vectors`, an `f32` `bias`.
//! - `own.*`: Only in a bundle trained on your own text. `own.listed` is a hash table whose value,
//!   if higher, replaces those of `lexicon.listed` and `lexicon.web`. The rest is as `ngrams.*`,
//!   and gives 30% of each probability.
//! - `heard.runs`, `strings`: Runs of words in transcripts, joined by spaces.
//! - `heard.sightings`, `u16 [runs, 3]`: How often each was heard, heard wrongly, and said.
//! - `heard.mistakes`, `u16 [mistakes, 3]`: The places in `heard.runs` of what was heard and of
//!   what was said, and a count.
//! - `heard.phonemes`, `strings`: For the first words by number, a character for each phoneme;
//!   empty if the word is never produced.
//! - `sounds.first`, `sounds.second`, `sounds.bias`, `f16 [243, hidden], [hidden, 80], [80]`: The
//!   letter-to-sound network of `core/src/tables/english/pronouncer.rs`, which also lists the
//!   phonemes.
//!
//! # Chinese
//!
//! `ondevice/export/spellgcn.py` lists the tokens.
//!
//! - `alphabet.characters`, `strings`: The tokens from 21.
//! - `alphabet.traditional`, `strings`: The characters that are read as traditional.
//! - `alphabet.simplified`, `u8 [tokens]`: 1 for a character that only simplified Chinese has.
//! - `alphabet.syllables`, `strings`: Toneless pinyin, after the empty string.
//! - `alphabet.sounds`, `u16 [tokens, 3]`: Places in `alphabet.syllables`: the first reading, a
//!   second or the same, and the *near sound*, which like readings share.
//! - `words.frequencies`, `hash table`: The Zipf, in eighths, of words of up to four characters.
//! - `words.pairs`, `words.sounds`, `u16 [pairs, 2], u32 [pairs]`: Two-character words as tokens,
//!   and their near sounds as first << 16 | second. They are sorted by that, and then commonest
//!   first.
//! - `confusions.meant`, `u16 [tokens, 48]`: For each typed token, what it may have been meant as;
//!   0 is none.
//! - `confusions.costs`, `u8 [tokens, 48]`: In twelfths of a nat.
//! - `confusions.facts`, `u8 [tokens, 48]`: round(2 ln(1 + its count in real errors)) << 1, plus 1
//!   for a like shape.
//! - `ngrams.unigrams`, `ngrams.backoffs`, `u8 [tokens]`: A back-off 4-gram model over the tokens,
//!   with the next item.
//! - `ngrams.bigrams`, `ngrams.trigrams`, `ngrams.fourgrams`, `hash tables`: The longer n-grams.
//! - `sounds.readings`, `u16 [20,992, 3]`: Up to three syllables for each of U+4E00 to U+9FFF; 0 is
//!   none. They are not numbered as in `alphabet.syllables`.
//! - `sounds.near`, `u16 [syllables]`: The near sound of each of those.
//!
//! # Classes of words
//!
//! Both languages may have these lists of strings. One that is absent is empty.
//!
//! - `classes.negations`, `classes.negating_prefixes`, `classes.opposed_prefixes`,
//!   `classes.not_negations`: Words that negate, prefixes that do, pairs of opposite prefixes, and
//!   Chinese words that hold a negation and negate nothing.
//! - `classes.numbers`, `classes.measures`, `classes.units`: Number words, words for what they
//!   count, and units.
//! - `classes.surnames`, `classes.given_names`: The characters of Chinese names.
//! - `classes.offensive`: Offensive and violent words.
//! - `spoken.words`, `spoken.written`: A word, and the digits or symbol that it stands for.
//!
//! # Hash tables
//!
//! A hash table is an XOR filter, which stores no keys. With `n` cells, `t = n / 3` rounded down,
//! and unsigned 64-bit arithmetic, a key is looked up so:
//!
//! 1. `a = mix(key + n)` and `b = mix(a)`, where `mix` is the finaliser of SplitMix64.
//! 2. For `j` = 0, 1, 2, let `h` be the low 32 bits of `a`, the high 32 of `a`, and the low 32 of
//!    `b`. Read cell `j*t+(h*t>>32)`.
//! 3. XOR the three cells and `(b>>32)<<v`, cut to the size of a cell. A result under `2^v` is the
//!    value, and any other means absent.
//!
//! 16-bit cells have `v` = 6, and find 1 absent key in 1,024. 32-bit cells have `v` = 16, and find
//! 1 in 65,536. A word's key is the CRC-32 of its UTF-8. An n-gram's key, and a Chinese word's, is
//! its items' numbers side by side, the first highest, in 21 bits each for English and 15 for
//! Chinese.
//!
//! # N-grams
//!
//! Unigrams and back-offs are negative log probabilities, in twelfths of a nat. The longest
//! n-grams' values are the same in fifths. The others' are `backoff<<8|probability`, in twelfths.
//! An n-gram counts only if both of its shorter parts are found.
//!
//! # Rankers
//!
//! `NAME.features` has the names of the inputs, as strings. For layers N from 0 to 2,
//! `NAME.N.weight` is `[members, inputs, outputs]` and `NAME.N.bias` is `[members, 1, outputs]`, in
//! f32 or f16, with ReLU between layers. The four members' logits are averaged. A token's
//! candidates share a softmax, in which leaving the text alone scores 0. If the last layer has a
//! second output, its mean over the candidates joins that softmax, for "no candidate mends it".

use std::io::Read;
use std::marker::PhantomData;
use std::ops::Deref;

use bytemuck::Pod;
use bytes::Bytes;
use flate2::read::MultiGzDecoder;
use half::f16;
use rustc_hash::FxHashMap;
pub use safetensors::Dtype;
use safetensors::SafeTensors;

use crate::error::require;
use crate::tables::Strings;
use crate::{Error, Result};

const _: () = assert!(cfg!(target_endian = "little"), "arrays are stored little-endian");

/// No list of strings unpacks to more, so a damaged one can't take all memory.
const MOST_STRING_BYTES: u64 = 1 << 26;

pub trait Element: Pod + Send + Sync {
    const DTYPE: Dtype;
}

macro_rules! elements {
    ($($element:ty: $dtype:ident),*) => {
        $(impl Element for $element {
            const DTYPE: Dtype = Dtype::$dtype;
        })*
    };
}
elements!(u8: U8, i8: I8, u16: U16, u32: U32, f16: F16, f32: F32);

/// The items of a stored array, in row-major order.
#[derive(Clone)]
pub struct Array<T>(Bytes, PhantomData<T>);

impl<T: Element> Deref for Array<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        // An empty array may have any address.
        bytemuck::try_cast_slice(&self.0).unwrap_or_default()
    }
}

#[derive(Clone)]
pub struct Stored {
    pub dtype: Dtype,
    pub shape: Vec<usize>,
    pub data: Bytes,
}

/// A copy of some bytes, at an address that suits any element.
struct Aligned(Vec<u64>);

impl AsRef<[u8]> for Aligned {
    fn as_ref(&self) -> &[u8] {
        bytemuck::cast_slice(&self.0)
    }
}

impl Stored {
    /// A host may map a file at any offset, as inside an APK.
    fn aligned(self) -> Self {
        if self.data.as_ptr().addr().is_multiple_of(self.dtype.bitsize().div_ceil(8)) {
            return self;
        }
        let copy = Bytes::from_owner(Aligned(bytemuck::pod_collect_to_vec(&self.data)));
        Self { data: copy.slice(..self.data.len()), ..self }
    }
}

pub struct Tensors(FxHashMap<String, Stored>);

impl FromIterator<(String, Stored)> for Tensors {
    fn from_iter<I: IntoIterator<Item = (String, Stored)>>(arrays: I) -> Self {
        Self(arrays.into_iter().map(|(name, stored)| (name, stored.aligned())).collect())
    }
}

impl IntoIterator for Tensors {
    type Item = (String, Stored);
    type IntoIter = std::collections::hash_map::IntoIter<String, Stored>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}

impl Tensors {
    pub fn parse(file: &Bytes) -> Result<Self> {
        let parsed = SafeTensors::deserialize(file).map_err(|e| Error::Bundle(e.to_string()))?;
        let stored = parsed.iter().map(|(name, view)| {
            let (dtype, shape) = (view.dtype(), view.shape().to_vec());
            (name.to_owned(), Stored { dtype, shape, data: file.slice_ref(view.data()) })
        });
        Ok(stored.collect())
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    pub fn has(&self, name: &str) -> bool {
        self.0.contains_key(name)
    }

    pub fn stored(&self, name: &str) -> Result<&Stored> {
        self.0.get(name).ok_or_else(|| Error::Bundle(format!("the array {name} is missing")))
    }

    pub fn array<T: Element>(&self, name: &str) -> Result<Array<T>> {
        let Stored { dtype, data, .. } = self.stored(name)?;
        require!(*dtype == T::DTYPE, "the array {name} is of type {dtype}, not {}", T::DTYPE);
        Ok(Array(data.clone(), PhantomData))
    }

    /// An array that must have `length` items.
    pub fn sized<T: Element>(&self, name: &str, length: usize) -> Result<Array<T>> {
        let array = self.array::<T>(name)?;
        require!(array.len() == length, "the array {name} has {} items, not {length}", array.len());
        Ok(array)
    }

    /// An array of indexes into something of `length` items.
    pub fn indexes(&self, name: &str, length: usize) -> Result<Array<u16>> {
        let array = self.array::<u16>(name)?;
        let inside = array.iter().max().is_none_or(|&index| usize::from(index) < length);
        require!(inside, "the array {name} points past the end of another");
        Ok(array)
    }

    /// Weights of either precision, and their shape.
    pub fn weights<const RANK: usize>(&self, name: &str) -> Result<(Vec<f32>, [usize; RANK])> {
        let stored = self.stored(name)?;
        let values: Vec<f32> = match stored.dtype {
            Dtype::F16 => self.array::<f16>(name)?.iter().map(|value| value.to_f32()).collect(),
            _ => self.array::<f32>(name)?.to_vec(),
        };
        require!(values.iter().all(|value| value.is_finite()), "a weight of {name} is not finite");
        match stored.shape.as_slice().try_into() {
            Ok(shape) if !values.is_empty() => Ok((values, shape)),
            _ => Err(Error::Bundle(format!("the array {name} has the shape {:?}", stored.shape))),
        }
    }

    pub fn strings(&self, name: &str) -> Result<Strings> {
        let (packed, mut lines) = (self.array::<u8>(name)?, String::new());
        MultiGzDecoder::new(&*packed)
            .take(MOST_STRING_BYTES)
            .read_to_string(&mut lines)
            .map_err(|error| Error::Bundle(format!("the strings of {name}: {error}")))?;
        Ok(Strings::from_lines(lines))
    }

    pub fn ascii_strings(&self, name: &str) -> Result<Strings> {
        let strings = self.strings(name)?;
        require!(strings.iter().all(str::is_ascii), "the strings of {name} are not all ASCII");
        Ok(strings)
    }
}
