//! Words by their letters, laid out for the beam search: a node's children lie side by side.

use crate::tables::Id;
use crate::tables::language_model::STEP;
use crate::touch::spatial::{SYMBOLS, symbol};

/// Of a word's number.
pub const NUMBER_BITS: u32 = 24;
const IS_WORD: u32 = 1 << SYMBOLS.len();

/// The root is the first node.
pub struct Trie(Vec<Node>);

#[derive(Clone, Copy, Default)]
pub struct Node {
    /// A bit for each symbol that has a child, and [`IS_WORD`].
    keys: u32,
    first_child: u32,
    /// The number of its word, and above that the least cost from here on, in steps.
    packed: u32,
}

impl Node {
    pub fn word(self) -> Option<Id> {
        (self.keys & IS_WORD != 0).then_some(self.packed & ((1 << NUMBER_BITS) - 1))
    }

    /// That of the likeliest word that this prefix may still become.
    pub fn cost(self) -> f32 {
        (self.packed >> NUMBER_BITS) as f32 * STEP as f32
    }

    pub fn child(self, key: usize) -> Option<u32> {
        let before = (self.keys & ((1 << key) - 1)).count_ones();
        (self.keys & 1 << key != 0).then_some(self.first_child + before)
    }

    /// Each symbol that may come next, and its node's index.
    pub fn children(self) -> impl Iterator<Item = (usize, u32)> {
        let mut keys = self.keys & (IS_WORD - 1);
        (self.first_child..).map_while(move |index| {
            let key = (keys != 0).then(|| keys.trailing_zeros() as usize)?;
            keys &= keys - 1;
            Some((key, index))
        })
    }
}

impl Trie {
    /// Of words that are alike, the one with the lowest number is kept. `cost` is in nats.
    pub fn new(mut words: Vec<(&str, Id)>, cost: impl Fn(Id) -> f64) -> Self {
        words.retain(|(word, _)| word.bytes().all(|letter| symbol(letter).is_some()));
        words.sort_unstable();
        let mut trie = Self(vec![Node::default()]);
        trie.fill(0, &words, 0, &|word| (cost(word) / STEP).round() as u8);
        trie.0.shrink_to_fit();
        trie
    }

    pub fn node(&self, index: u32) -> Node {
        self.0[index as usize]
    }

    /// Makes the node of words that share `depth` letters, and returns its cost.
    fn fill(&mut self, at: u32, words: &[(&str, Id)], depth: usize, cost: &dyn Fn(Id) -> u8) -> u8 {
        let (ended, longer) = words.split_at(words.partition_point(|(w, _)| w.len() == depth));
        let key = |(word, _): &(&str, Id)| symbol(word.as_bytes()[depth]).unwrap_or_default();
        let groups = || longer.chunk_by(|a, b| a.0.as_bytes()[depth] == b.0.as_bytes()[depth]);
        let keys = groups().fold(0_u32, |keys, group| keys | 1 << key(&group[0]));
        let mut node = Node { keys, first_child: self.0.len() as u32, packed: 0 };
        self.0.resize(self.0.len() + keys.count_ones() as usize, Node::default());
        let mut least = u8::MAX;
        if let Some(&(_, word)) = ended.first() {
            (node.keys, node.packed, least) = (keys | IS_WORD, word, cost(word));
        }
        for group in groups() {
            let child = node.child(key(&group[0])).unwrap_or_default();
            least = least.min(self.fill(child, group, depth + 1, cost));
        }
        node.packed |= u32::from(least) << NUMBER_BITS;
        self.0[at as usize] = node;
        least
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_prefix_costs_what_its_likeliest_word_does() {
        let words = vec![("its", 3), ("it's", 2), ("it", 5), ("it", 7), ("i2", 1), ("a", 9)];
        let trie = Trie::new(words, f64::from);
        let find = |word: &str| {
            let step = |node: Node, letter| Some(trie.node(node.child(symbol(letter)?)?));
            let node = word.bytes().try_fold(trie.node(0), step)?;
            Some((node.word(), node.cost().round()))
        };
        assert_eq!(find("i"), Some((None, 2.0)));
        assert_eq!(find("it"), Some((Some(5), 2.0)));
        assert_eq!(find("its"), Some((Some(3), 3.0)));
        assert_eq!(find("it's"), Some((Some(2), 2.0)));
        assert_eq!([find("is"), find("itsy")], [None; 2]);
        assert_eq!(Vec::from_iter(trie.node(0).children()), [(0, 1), (8, 2)]);
    }
}
