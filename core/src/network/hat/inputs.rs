//! Words as the rows that HAT reads. Training and correcting share this one encoding.

use crate::Result;
use crate::bundle::Tensors;
use crate::error::require;
use crate::network::Tensor;
use crate::tables::Dictionary;
use crate::tables::english::word_context::{ENDINGS, ending_row};

/// Padding, the end, the gap after a word, and then the characters of words and marks.
pub const ALPHABET: &str = "_$#'abcdefghijklmnopqrstuvwxyz^.?,-0*=";
pub const PAD: i64 = 0;
pub const END: i64 = 1;
pub const GAP: i64 = 2;
const MOST_ENCODERS: usize = 16;

/// A decoder's token, word, offset, prefix, finished word, and the bounds of what it attends to.
pub type Row = [i64; 7];

/// What the encoders read of one window.
pub struct Source {
    /// Each word's number as typed, and that of the best guess at it.
    pub words: Vec<[i64; 2]>,
    /// For each encoder: token, word and offset.
    pub grams: Vec<Vec<[i64; 3]>>,
}

/// Other words for one place in a draft.
#[derive(PartialEq)]
pub struct Branch<'a> {
    /// How many words of the draft come before.
    pub after: usize,
    /// The index of the source word that it starts at.
    pub word: usize,
    pub words: Vec<&'a str>,
}

/// A draft and its branches as one sequence, so that one pass scores them all.
pub struct Tree {
    pub rows: Vec<Row>,
    /// For each character of each branch: the branch, the position that predicts it, and itself.
    pub reads: Vec<[usize; 3]>,
    /// For each branch, the position that has read all of it.
    pub ends: Vec<usize>,
}

/// Every digit counts as `0`, and what the alphabet lacks as `*`.
fn token(byte: u8) -> i64 {
    let find = |byte| ALPHABET.bytes().position(|other| other == byte);
    let known = find(if byte.is_ascii_digit() { b'0' } else { byte });
    known.or_else(|| find(b'*')).unwrap_or_default() as i64
}

/// The decoder's output for some words, short of [`END`]: a [`GAP`] closes each word.
pub fn characters(words: &[impl AsRef<str>]) -> Vec<i64> {
    words.iter().flat_map(|word| word.as_ref().bytes().map(token).chain([GAP])).collect()
}

/// One batch, with rows of zeros after the shorter sequences.
pub fn pad<'a, const N: usize>(
    sequences: impl Iterator<Item = &'a Vec<[i64; N]>> + Clone,
) -> Tensor<i64> {
    let length = sequences.clone().map(Vec::len).max().unwrap_or(0);
    let (mut data, mut batch) = (Vec::new(), 0);
    for rows in sequences {
        batch += 1;
        data.extend(rows.as_flattened());
        data.resize(batch * length * N, PAD);
    }
    Tensor { shape: vec![batch, length, N], data }
}

pub struct Inputs {
    encoders: usize,
    buckets: u32,
    vocabulary: Dictionary,
}

impl Inputs {
    pub fn new(encoders: usize, buckets: u32, vocabulary: Dictionary) -> Result<Self> {
        let possible = (1..=MOST_ENCODERS).contains(&encoders) && i64::from(buckets) > GAP + 1;
        require!(possible, "HAT can't have {encoders} encoders and {buckets} buckets");
        Ok(Self { encoders, buckets, vocabulary })
    }

    pub fn read(tensors: &Tensors) -> Result<Self> {
        let sizes = tensors.sized::<u32>("encoders_and_buckets", 2)?;
        Self::new(sizes[0] as usize, sizes[1], Dictionary::new(tensors.strings("vocabulary")?))
    }

    /// A word's row of the word vectors: padding comes first, then the endings, then known words.
    pub fn word_row(&self, word: &str) -> i64 {
        let own = self.vocabulary.find(word).map(|id| 1 + ENDINGS + id as usize);
        own.unwrap_or_else(|| ending_row(word)) as i64
    }

    /// `guesses` are a cleaner reading of the same words, from which each learns of its neighbours.
    pub fn source(&self, words: &[impl AsRef<str>], guesses: &[impl AsRef<str>]) -> Source {
        let pairs = words.iter().zip(guesses);
        Source {
            words: pairs
                .map(|(a, b)| [self.word_row(a.as_ref()), self.word_row(b.as_ref())])
                .collect(),
            grams: (1..=self.encoders).map(|order| self.grams(words, order)).collect(),
        }
    }

    /// Table 3 of the paper: n-grams stay inside a word, and a shorter word is one token.
    fn grams(&self, words: &[impl AsRef<str>], order: usize) -> Vec<[i64; 3]> {
        let mut rows = Vec::new();
        for (number, word) in (0..).zip(words) {
            let word = word.as_ref().as_bytes();
            for at in 0..=word.len().saturating_sub(order) {
                let gram = &word[at..word.len().min(at + order)];
                // Unigrams and bigrams have a row each. Longer n-grams share the buckets.
                let own =
                    || gram.iter().rfold(PAD, |row, &c| row * ALPHABET.len() as i64 + token(c));
                rows.push([
                    if order > 2 { self.bucket(&[gram]) } else { own() },
                    number,
                    at as i64,
                ]);
            }
            rows.push([GAP, number, word.len() as i64]);
        }
        if let Some(last) = rows.last_mut() {
            last[0] = END;
        }
        rows
    }

    /// The decoder's input, which opens with a [`GAP`].
    pub fn target(&self, words: &[impl AsRef<str>]) -> Vec<Row> {
        let mut rows = vec![[GAP, 0, 0, 0, 0, 0, 0]];
        self.append(&mut rows, words, 0, [0, 0]);
        rows
    }

    pub fn tree(&self, draft: &[&str], branches: &[Branch]) -> Tree {
        let mut tree = Tree { rows: self.target(draft), reads: Vec::new(), ends: Vec::new() };
        let gaps: Vec<usize> = (0..tree.rows.len()).filter(|&at| tree.rows[at][0] == GAP).collect();
        for (number, branch) in branches.iter().enumerate() {
            let (gap, first) = (gaps[branch.after], tree.rows.len());
            self.append(&mut tree.rows, &branch.words, branch.word, [gap as i64 + 1, first as i64]);
            for at in first..tree.rows.len() {
                tree.reads.push([
                    number,
                    if at == first { gap } else { at - 1 },
                    tree.rows[at][0] as usize,
                ]);
            }
            tree.ends.push(tree.rows.len() - 1);
        }
        tree
    }

    fn append(
        &self,
        rows: &mut Vec<Row>,
        words: &[impl AsRef<str>],
        word: usize,
        [sees, first]: [i64; 2],
    ) {
        for (number, text) in (word as i64..).zip(words) {
            let (text, bytes) = (text.as_ref(), text.as_ref().as_bytes());
            for length in 1..=bytes.len() {
                let prefix = self.bucket(&[&bytes[..length]]);
                rows.push([
                    token(bytes[length - 1]),
                    number,
                    length as i64,
                    prefix,
                    0,
                    sees,
                    first,
                ]);
            }
            rows.push([
                GAP,
                number + 1,
                0,
                self.bucket(&[bytes, b"#"]),
                self.word_row(text),
                sees,
                first,
            ]);
        }
    }

    fn bucket(&self, parts: &[&[u8]]) -> i64 {
        let mut hasher = crc32fast::Hasher::new();
        parts.iter().for_each(|part| hasher.update(part));
        GAP + 1 + i64::from(hasher.finalize()) % (i64::from(self.buckets) - GAP - 1)
    }
}
