//! Caution with English negations, numbers, units and offensive words.

use std::cmp::Ordering;

use compact_str::CompactString;

use crate::propose::Change;
use crate::segment::Passage;
use crate::segment::english::{OPAQUE, keys, strays};
use crate::tables::english::Tables;
use crate::tables::english::rare_words::Rare;
use crate::text::distance::edits;
use crate::touch::FOR_APOSTROPHE;

/// For an edit that adds or drops a negation, changes a number, or makes an offensive word.
const SENSITIVE: f64 = 9.0;
/// For an offensive word, if nothing else is as near to what was typed.
const PLAINLY_OFFENSIVE: f64 = 2.0;
/// Of a word that a prefix negates. "Into" is not the opposite of "to".
const SHORTEST_STEM: usize = 5;

/// For a misspelling that is just as near to a negation or a number.
const AMBIGUOUS: f64 = 4.0;

type Keys = Vec<CompactString>;

/// For each of one token's changes. A custom word may be as offensive as its user likes.
pub fn of_meaning(
    tables: &Tables,
    passage: &Passage,
    changes: &[Change],
    custom: bool,
) -> Vec<f64> {
    let sides = |change: &Change| {
        let old =
            passage.text()[change.span.clone()].replace(FOR_APOSTROPHE, "'").replace("' ", "'");
        let [typed, new] = [&old, &change.replacement].map(|side| keys(side, true));
        // A word with a stray mark reads as an address.
        [if typed == [OPAQUE] { vec![strays::key(&old)] } else { typed }, new]
    };
    let all: Vec<[Keys; 2]> = changes.iter().map(sides).collect();
    let distance = |[old, new]: &[Keys; 2]| edits(letters(old), letters(new));
    let caution = |both @ [old, new]: &[Keys; 2]| {
        let least = all.iter().filter(|rival| rival[0] == *old).map(distance).min();
        let nearest =
            || all.iter().filter(|rival| rival[0] == *old && Some(distance(rival)) == least);
        // A misspelling means what any of its nearest words does.
        let is_misspelt = old.iter().any(|word| is_misspelling(tables, word));
        let keeps_meaning = match is_misspelt {
            true => nearest().any(|[_, near]| !differ_in_meaning(tables, near, new)),
            false => !differ_in_meaning(tables, old, new),
        };
        let is_offensive = |word| tables.classes.offensive.contains(word) && !old.contains(word);
        let loses_unit = |word| tables.classes.units.contains(word) && !new.contains(word);
        if !keeps_meaning
            || turns_on_a_prefix(tables, old, new)
            || swaps_a_prefix(tables, old, new)
            || old.iter().any(loses_unit)
        {
            SENSITIVE
        } else if custom || !new.iter().any(is_offensive) {
            if is_misspelt && !custom { of_lost_word(tables, old, new) } else { 0.0 }
        } else if is_misspelt && nearest().all(|near| near == both) {
            PLAINLY_OFFENSIVE
        } else {
            SENSITIVE
        }
    };
    all.iter().map(caution).collect()
}

fn letters(words: &[CompactString]) -> String {
    words.concat().replace('\'', "")
}

/// A negation that has lost its end, such as "isn", is a negation still.
fn is_misspelling(tables: &Tables, word: &str) -> bool {
    !tables.lexicon.frequencies(word).is_listed() && !tables.classes.negations.contains(word)
}

fn differ_in_meaning(tables: &Tables, old: &Keys, new: &Keys) -> bool {
    let classes = &tables.classes;
    let [negations, numbers] = [&classes.negations, &classes.numbers].map(|class| {
        [old, new].map(|words| Vec::from_iter(words.iter().filter(|w| class.contains(*w))))
    });
    // "Every one" and "everyone" count the same.
    negations[0].len() != negations[1].len()
        || (numbers[0] != numbers[1] && letters(old) != letters(new))
}

/// As from "atypical" to "typical" or "a typical", or back.
fn turns_on_a_prefix(tables: &Tables, old: &Keys, new: &Keys) -> bool {
    let negates = |whole: &Keys, parts: &Keys| {
        let ([whole], [spaced @ .., stem]) = (&whole[..], &parts[..]) else { return false };
        let prefix = whole.strip_suffix(stem.as_str()).filter(|_| stem.len() >= SHORTEST_STEM);
        let is_word = tables.lexicon.frequencies(whole).is_listed()
            || matches!(tables.rare.find(whole), Some(Rare::Word | Rare::Obscure));
        prefix.is_some_and(|prefix| {
            tables.classes.negating_prefixes.contains(prefix)
                && (spaced.is_empty() || (is_word && prefix.len() == 1))
        })
    };
    negates(old, new) || negates(new, old)
}

/// As from "hypokalemia" to "hyperkalemia".
fn swaps_a_prefix(tables: &Tables, old: &Keys, new: &Keys) -> bool {
    let opens = |words: &Keys, prefix: &str| {
        words.concat().strip_prefix(prefix).is_some_and(|stem| stem.len() >= SHORTEST_STEM)
    };
    let mut pairs = tables.classes.opposed_prefixes.iter();
    pairs.any(|[a, b]| (opens(old, a) && opens(new, b)) || (opens(old, b) && opens(new, a)))
}

/// For a misspelling that is about as near to a negation or a number as to `new`, which lacks it:
/// "shoudn", "canr", "sixy". That word need not be among the candidates.
fn of_lost_word(tables: &Tables, old: &Keys, new: &Keys) -> f64 {
    let ([typed], [_]) = (&old[..], &new[..]) else { return 0.0 };
    let (typed, classes) = (typed.replace('\'', ""), &tables.classes);
    let distance = edits(&typed, letters(new));
    let written = letters(new);
    // A contraction of the new word. Typed with its "n", it is surely one, whatever else is wrong.
    let contractions = classes.negations.iter().filter(|word| {
        word.strip_prefix(&written).is_some_and(|end| matches!(end, "n" | "nt" | "t"))
            && !classes.negations.contains(&new[0])
    });
    let has_its_n =
        usize::from(typed.trim_end_matches('t').ends_with('n') && !written.ends_with('n'));
    // Half of all slips are near a short number.
    let numbers = classes.spoken.keys().filter(|&word| {
        word.len() >= SHORTEST_STEM && classes.numbers.contains(word) && !new.contains(word)
    });
    let rivals = contractions
        .map(|word| edits(&typed, word).saturating_sub(2 * has_its_n))
        .chain(numbers.map(|word| edits(&typed, word)));
    match rivals.min().map(|nearest| nearest.cmp(&distance)) {
        Some(Ordering::Less) => SENSITIVE,
        Some(Ordering::Equal) if distance <= 2 => AMBIGUOUS,
        _ => 0.0,
    }
}
