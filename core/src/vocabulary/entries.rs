//! What a vocabulary holds, and its JSON, as `docs/formats.md` has it.
//!
//! Version 2 adds `aliases`, `blocked`, `learnt` and `counted`, and a vocabulary that needs none of
//! them is saved as version 1. If another program wrote a key of such a name in version 1, version
//! 2 keeps it with `_of_version_1` added, as often as it takes to make the name free.
//!
//! `learnt` has each word in its own capitals, and each pair in lower case with a space between. A
//! Chinese character counts as a word. `counted` has a random number for each of the last 256 texts
//! in `learnt`, so that two copies of a vocabulary don't both add one.

use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::FxHashMap;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::learnt::Learnt;
use super::rejections::units;
use super::{MAX_WORDS, Word};
use crate::segment::atoms;
use crate::text::{Scan, case, is_space};
use crate::{Error, Neighbours, Result};

/// Version 2 adds aliases, blocked words and counts. A vocabulary that has none is saved as version 1.
const FORMAT_VERSION: u64 = 2;
const NEW_AT_THE_TOP: [&str; 3] = ["blocked", "learnt", "counted"];
const NEW_IN_AN_ENTRY: [&str; 1] = ["aliases"];
/// The texts that a file remembers having counted.
const MOST_COUNTED: usize = 256;
pub const MAX_ENTRY: usize = 200;

/// Fields that this release doesn't know are kept as they were written, for the next save.
type Fields = IndexMap<Word, Box<RawValue>>;

#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Key {
    Listed(String),
    /// The units of the original.
    Rejected(Vec<String>),
    /// These are only in a journal.
    Alias(String),
    Blocked(String),
    Learnt(String),
}

impl Key {
    pub fn listed(word: &Word) -> Self {
        Self::Listed(word_key(word))
    }

    pub fn blocked(word: &Word) -> Self {
        Self::Blocked(word_key(word))
    }

    pub fn alias(alias: &Word) -> Self {
        Self::Alias(alias_key(alias))
    }

    pub fn rejected(original: &Word) -> Self {
        Self::Rejected(units(&original.to_string()))
    }
}

#[derive(Clone, Default)]
pub struct Entry {
    pub text: Word,
    /// Empty for a listed word.
    pub rejected: Vec<Neighbours>,
    pub aliases: Vec<Word>,
    unknown: Fields,
}

impl Entry {
    pub fn listed(text: Word, aliases: Vec<Word>) -> Self {
        Self { text, aliases, ..Self::default() }
    }

    pub fn rejection(text: Word, place: Neighbours) -> Self {
        Self { text, rejected: vec![place], ..Self::default() }
    }

    pub fn key(&self) -> Key {
        if self.rejected.is_empty() { Key::listed(&self.text) } else { Key::rejected(&self.text) }
    }

    fn parse(json: &RawValue, version: u64) -> Result<Self, String> {
        let no_entry = || format!("{} is no entry", json.get().head(80));
        let mut unknown: Fields = serde_json::from_str(json.get()).map_err(|_| no_entry())?;
        let text: Word = take(&mut unknown, "text").flatten().ok_or_else(no_entry)?;
        let places: Vec<Box<RawValue>> =
            take(&mut unknown, "rejected").unwrap_or(Some(Vec::new())).ok_or_else(no_entry)?;
        if places.is_empty() && !(1..=MAX_ENTRY).contains(&length(&text)) {
            return Err(no_entry());
        }
        let aliases =
            if version > 1 && places.is_empty() { take(&mut unknown, "aliases") } else { None };
        let aliases: Vec<Word> = aliases.unwrap_or(Some(Vec::new())).ok_or_else(no_entry)?;
        let neighbours =
            places.iter().map(|place| match serde_json::from_str::<[Word; 2]>(place.get()) {
                Ok([before, after]) => {
                    Ok(Neighbours { before: before.to_string(), after: after.to_string() })
                }
                Err(_) => Err(format!("{} is no pair of neighbours", place.get().head(80))),
            });
        Ok(Self { text, rejected: neighbours.collect::<Result<_, _>>()?, aliases, unknown })
    }

    fn json(&self, version: u64) -> String {
        let quoted = |text: &str| Word::from(text).json();
        let places: Vec<_> = self
            .rejected
            .iter()
            .map(|p| format!("[{}, {}]", quoted(&p.before), quoted(&p.after)))
            .collect();
        let rejected = if places.is_empty() {
            String::new()
        } else {
            format!(", \"rejected\": [{}]", places.join(", "))
        };
        let fields = further(&self.unknown, version, &NEW_IN_AN_ENTRY);
        let aliases: Vec<String> = self.aliases.iter().map(Word::json).collect();
        let aliases = if aliases.is_empty() {
            String::new()
        } else {
            format!(", \"aliases\": [{}]", aliases.join(", "))
        };
        format!("{{\"text\": {}{rejected}{aliases}{fields}}}", self.text.json())
    }
}

fn word_key(word: &Word) -> String {
    case::fold(&word.single_spaced().escaped())
}

fn alias_key(alias: &Word) -> String {
    atoms::key(&alias.to_string())
}

/// In characters, without the space around it.
pub fn length(word: &Word) -> usize {
    word.to_string().trim_matches(is_space).chars().count()
}

/// `None` if the field is absent, and `Some(None)` if it is of another type.
fn take<T: DeserializeOwned>(fields: &mut Fields, name: &str) -> Option<Option<T>> {
    fields.shift_remove(&Word::from(name)).map(|value| serde_json::from_str(value.get()).ok())
}

/// A field of another program is renamed if version 2 has taken its name.
fn further(fields: &Fields, version: u64, taken: &[&str]) -> String {
    let field = |(name, value): (&Word, &RawValue)| {
        let mut name = name.clone();
        if version > 1 && taken.contains(&name.to_string().as_str()) {
            while fields.contains_key(&name) {
                name = format!("{name}_of_version_1").as_str().into();
            }
        }
        format!(", {}: {value}", name.json())
    };
    fields.iter().map(|(name, value)| field((name, value))).collect()
}

#[derive(Clone, Default)]
pub struct Entries {
    by_key: IndexMap<Key, Entry>,
    /// The entry of each alias, by [`alias_key`].
    claims: FxHashMap<String, Key>,
    pub blocked: IndexMap<Key, Word>,
    pub learnt: Arc<Learnt>,
    /// Random names of the latest texts among `learnt`, so that no save counts one twice.
    counted: Vec<u64>,
    unknown: Fields,
}

impl Entries {
    pub fn by_key(&self) -> &IndexMap<Key, Entry> {
        &self.by_key
    }

    pub fn retain(&mut self, keep: impl Fn(&Key) -> bool) {
        self.by_key.retain(|key, _| keep(key));
        self.claims.retain(|_, key| keep(key));
        self.blocked.retain(|key, _| keep(key));
    }

    fn require_room(&self, added: usize) -> Result<()> {
        let size = self.by_key.len() + self.claims.len() + self.blocked.len();
        if size + added > MAX_WORDS { Err(Error::VocabularyFull) } else { Ok(()) }
    }

    pub fn block(&mut self, word: Word) -> Result<()> {
        let key = Key::blocked(&word);
        self.require_room(usize::from(!self.blocked.contains_key(&key)))?;
        self.blocked.insert(key, word);
        Ok(())
    }

    /// The names of the latest texts that were counted.
    pub fn counted(&self) -> &[u64] {
        &self.counted
    }

    /// Adds the counts of a text, unless those of that `name` are there already.
    pub fn count(&mut self, name: u64, counts: &Learnt) {
        if !self.counted.contains(&name) {
            Arc::make_mut(&mut self.learnt).add(counts);
            self.counted.push(name);
            self.counted.drain(..self.counted.len().saturating_sub(MOST_COUNTED));
        }
    }

    pub fn remove(&mut self, key: &Key) -> Option<Entry> {
        let entry = self.by_key.shift_remove(key)?;
        for alias in &entry.aliases {
            self.claims.remove(&alias_key(alias));
        }
        Some(entry)
    }

    /// Takes an alias from any other entry than `own` that has it.
    pub fn release(&mut self, alias: &Word, own: &Key) {
        let alias = alias_key(alias);
        if self.claims.get(&alias) == Some(own) {
            return;
        }
        if let Some(owner) = self.claims.remove(&alias).and_then(|key| self.by_key.get_mut(&key)) {
            owner.aliases.retain(|other| alias_key(other) != alias);
        }
    }

    /// The other entry that is this text, or has it as an alias.
    fn owner(&self, text: &Word, own: &Key) -> Option<&Entry> {
        let claim = (!self.claims.is_empty()).then(|| self.claims.get(&alias_key(text))).flatten();
        let key = claim.cloned().unwrap_or_else(|| Key::listed(text));
        self.by_key.get(&key).filter(|_| key != *own)
    }

    pub fn is_free(&self, text: &Word, own: &Key) -> bool {
        self.owner(text, own).is_none()
    }

    fn require_free(&self, alias: &Word, key: &Key) -> Result<()> {
        let (quoted, has_markup) =
            (alias.json(), atoms::atoms(&alias.to_string()).iter().any(|atom| atom.key.is_empty()));
        let problem = match (length(alias), self.owner(alias, key)) {
            (_, Some(owner)) => {
                format!("the alias {quoted} already belongs to {}", owner.text.json())
            }
            (0, _) => "an alias is empty".into(),
            (1..=MAX_ENTRY, _) if has_markup => format!(
                "the alias {quoted} holds markup or a lost character, which nothing replaces"
            ),
            (1..=MAX_ENTRY, _) => return Ok(()),
            (length, _) => {
                format!("an alias has {length} characters, and the limit is {MAX_ENTRY}")
            }
        };
        Err(Error::Argument(problem))
    }

    /// An entry that is there already takes the new text, and gains the new aliases, rejections and
    /// fields. After an error nothing has changed.
    pub fn insert(&mut self, key: Key, mut new: Entry) -> Result<()> {
        if let Some(owner) = self.owner(&new.text, &key).filter(|_| new.rejected.is_empty()) {
            let (text, owner) = (new.text.json(), owner.text.json());
            return Err(Error::Argument(format!("{text} is already an alias of {owner}")));
        }
        new.aliases.iter().try_for_each(|alias| self.require_free(alias, &key))?;
        let unclaimed =
            new.aliases.iter().filter(|alias| !self.claims.contains_key(&alias_key(alias)));
        let added = usize::from(!self.by_key.contains_key(&key)) + unclaimed.count();
        self.require_room(added)?;
        new.aliases.retain(|alias| self.claims.insert(alias_key(alias), key.clone()).is_none());
        let entry = self.by_key.entry(key).or_default();
        entry.text = new.text;
        entry.aliases.extend(new.aliases);
        entry.unknown.extend(new.unknown);
        let mut places: indexmap::IndexSet<_> = entry.rejected.drain(..).collect();
        places.extend(new.rejected);
        entry.rejected.extend(places);
        Ok(())
    }

    /// Adds those of `other`'s fields at the top that this lacks.
    pub fn keep_fields_of(&mut self, other: &Self) {
        for (name, value) in &other.unknown {
            self.unknown.entry(name.clone()).or_insert_with(|| value.clone());
        }
    }

    /// `name` is for messages.
    pub fn parse(bytes: &[u8], name: impl std::fmt::Display) -> Result<Self> {
        let refuse =
            |problem: &str| Error::VocabularyFile(format!("the vocabulary {name} is {problem}"));
        let damaged = |problem: String| refuse(&format!("damaged: {problem}"));
        let (json, encoding, is_malformed) = encoding_rs::UTF_8.decode(bytes);
        if is_malformed {
            return Err(damaged(format!("it is not {} text", encoding.name())));
        }
        let mut unknown: Fields =
            serde_json::from_str(&json).map_err(|e| damaged(e.to_string()))?;
        let version: Option<u64> = take(&mut unknown, "format_version").flatten();
        let rows: Vec<Box<RawValue>> = match (version, take(&mut unknown, "entries").flatten()) {
            (Some(1..=FORMAT_VERSION), Some(rows)) => rows,
            (Some(newer), _) if newer > FORMAT_VERSION => {
                return Err(refuse("from a newer release: upgrade ondevice-correct"));
            }
            _ => return Err(damaged("it has no format_version, or no list of entries".into())),
        };
        let mut entries = Self { unknown, ..Self::default() };
        if version > Some(1) {
            entries.take_version_2().map_err(damaged)?;
        }
        for row in rows {
            let entry = Entry::parse(&row, version.unwrap_or(1)).map_err(damaged)?;
            entries.insert(entry.key(), entry).map_err(|error| damaged(error.to_string()))?;
        }
        Ok(entries)
    }

    fn take_version_2(&mut self) -> Result<(), String> {
        fn field<T: DeserializeOwned + Default>(
            from: &mut Fields,
            name: &str,
        ) -> Result<T, String> {
            let Some(value) = from.shift_remove(&Word::from(name)) else { return Ok(T::default()) };
            serde_json::from_str(value.get()).map_err(|error| format!("in {name}, {error}"))
        }
        for word in field::<Vec<Word>>(&mut self.unknown, "blocked")? {
            if !(1..=MAX_ENTRY).contains(&length(&word)) {
                return Err(format!("{} can't be blocked", word.json().head(80)));
            }
            self.block(word.single_spaced()).map_err(|error| error.to_string())?;
        }
        self.learnt = Arc::new(field(&mut self.unknown, "learnt")?);
        self.counted = field(&mut self.unknown, "counted")?;
        Ok(())
    }

    /// One line for each entry, the listed words first.
    pub fn json(&self) -> String {
        let (listed, rejected): (Vec<_>, Vec<_>) =
            self.by_key.values().partition(|e| e.rejected.is_empty());
        let mut added = String::new();
        if !self.blocked.is_empty() {
            let words: Vec<String> = self.blocked.values().map(Word::json).collect();
            added += &format!(",\n\"blocked\": [{}]", words.join(", "));
        }
        if !self.learnt.is_empty() {
            let (learnt, counted) = (serde_json::json!(*self.learnt), &self.counted);
            added += &format!(",\n\"learnt\": {learnt},\n\"counted\": {counted:?}");
        }
        let version = if self.claims.is_empty() && added.is_empty() { 1 } else { FORMAT_VERSION };
        let rows: Vec<String> =
            listed.into_iter().chain(rejected).map(|entry| entry.json(version)).collect();
        let head = format!("{version}{}", further(&self.unknown, version, &NEW_AT_THE_TOP));
        format!("{{\"format_version\": {head}, \"entries\": [\n{}\n]{added}}}\n", rows.join(",\n"))
    }
}
