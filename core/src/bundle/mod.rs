//! A bundle: the networks, tables and thresholds of one language, as `docs/formats.md` has them.
//!
//! `manifest.json` has `format_version`, `language`, `format` (`onnx` if absent, `ort` or
//! `coreml`), `precision`, the `thresholds` of safety by source, and the SHA-256 of the source
//! `checkpoint` and, by path, of all other `files` but the notice. `tensors.rs` lists the arrays.
//!
//! A ranker that names a feature which this release lacks is an error. Version 1 names none, and
//! its rankers read those of `rank/features/version_1.txt`. It also lacks the classes of words and
//! the rare words, so it has none of the caution that needs them, and matches no number or symbol
//! that is spoken. The other rules that keep right text apply to it too.

mod tensors;

use std::collections::HashMap;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use bytes::Bytes;
use serde::Deserialize;
use sha2::{Digest, Sha256};
pub use tensors::{Array, Dtype, Element, Stored, Tensors};

use crate::error::require;
use crate::network::Graph;
use crate::request::BySource;
use crate::{Error, Language, Result};

pub const FORMAT_VERSION: u64 = 2;
pub const MANIFEST: &str = "manifest.json";
pub const TABLES: &str = "tables.safetensors";
pub const RANKER: &str = "ranker.safetensors";
/// The ranker and the sounds for custom words.
pub const VOCABULARY: &str = "vocabulary.safetensors";
/// HAT's vocabulary, and the weights that both of its graphs take as inputs.
pub const NETWORK: &str = "network.safetensors";
/// The formats that have a file for each graph.
pub const ONNX_FORMATS: &[&str] = &["onnx", "ort"];

type Reader = dyn Fn(&str) -> io::Result<Bytes> + Send + Sync;

#[derive(Clone)]
pub struct Bundle {
    name: String,
    read: Arc<Reader>,
    language: Language,
    manifest: Manifest,
}

#[derive(Deserialize)]
struct Versioned {
    format_version: u64,
}

#[derive(Clone, Deserialize)]
struct Manifest {
    language: String,
    format: Option<String>,
    thresholds: BySource<f64>,
    files: HashMap<String, String>,
}

impl Bundle {
    /// Reads the manifest alone. The other files are verified when the language is loaded.
    pub fn open(folder: impl Into<PathBuf>) -> Result<Self> {
        let folder: PathBuf = folder.into();
        let name = folder.display().to_string();
        if !folder.is_dir() {
            let problem = "there is no such folder";
            return Err(Error::Bundle(format!("the bundle {name} is missing: {problem}")));
        }
        // The program may have changed its working folder by the time that a file is read.
        let folder = std::path::absolute(&folder).unwrap_or(folder);
        Self::from_reader(name, move |file| map(&folder.join(file)))
    }

    /// Opens a bundle that is in no folder. `name` is for messages, and `read` gives one file.
    pub fn from_reader(
        name: impl Into<String>,
        read: impl Fn(&str) -> io::Result<Bytes> + Send + Sync + 'static,
    ) -> Result<Self> {
        let name = name.into();
        let refuse = |problem: String| Error::Bundle(format!("the bundle {name} {problem}"));
        let damaged = |problem: String| refuse(format!("is damaged: {MANIFEST}: {problem}"));
        let bytes = read(MANIFEST).map_err(|error| match error.kind() {
            io::ErrorKind::NotFound => refuse(format!("is missing: it has no {MANIFEST}")),
            _ => refuse(format!("can't be read: {MANIFEST}: {error}")),
        })?;
        let (json, ..) = encoding_rs::UTF_8.decode(&bytes);
        let Versioned { format_version } =
            serde_json::from_str(&json).map_err(|error| damaged(error.to_string()))?;
        if format_version > FORMAT_VERSION {
            return Err(refuse(format!(
                "has format version {format_version}, which is newer than this release reads \
                 ({FORMAT_VERSION}): upgrade ondevice-correct"
            )));
        }
        let manifest: Manifest =
            serde_json::from_str(&json).map_err(|error| damaged(error.to_string()))?;
        let BySource { keyboard, asr } = manifest.thresholds;
        if format_version == 0 || ![keyboard, asr].iter().all(|t| (0.0..=1.0).contains(t)) {
            return Err(damaged("a number is out of range".into()));
        }
        let code = &manifest.language;
        let language = (Language::ALL.into_iter().find(|language| language.code() == code))
            .ok_or_else(|| damaged(format!("this release knows no language {code:?}")))?;
        let bundle = Self { name: name.clone(), read: Arc::new(read), language, manifest };
        match bundle.files().iter().find(|file| bundle.checksum(file).is_none()) {
            Some(file) => Err(damaged(format!("it has no checksum of {file}"))),
            None => Ok(bundle),
        }
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    /// Of its graphs.
    pub fn format(&self) -> &str {
        self.manifest.format.as_deref().unwrap_or("onnx")
    }

    /// Refuses it unless it has one of the formats that a runtime runs.
    pub fn require_format(&self, formats: &[&str]) -> Result<()> {
        require!(
            formats.contains(&self.format()),
            "the bundle {} is in the {} format, which this engine doesn't run: use an {} bundle",
            self.name,
            self.format(),
            formats.join(" or ")
        );
        Ok(())
    }

    pub fn language(&self) -> Language {
        self.language
    }

    pub fn thresholds(&self) -> BySource<f64> {
        self.manifest.thresholds
    }

    /// The files that loading reads.
    pub fn files(&self) -> Vec<String> {
        let shared = (self.language == Language::English).then_some(NETWORK);
        let arrays = [TABLES, RANKER, VOCABULARY].into_iter().chain(shared).map(String::from);
        // A graph of any other format is its host's to read.
        let graphs =
            Graph::of(self.language).iter().filter(|_| ONNX_FORMATS.contains(&self.format()));
        arrays.chain(graphs.map(|&graph| self.graph_file(graph))).collect()
    }

    pub fn graph_file(&self, graph: Graph) -> String {
        format!("{}.{}", graph.name(), self.format())
    }

    pub fn checksum(&self, file: &str) -> Option<&str> {
        self.manifest.files.get(file).map(String::as_str)
    }

    /// A file that matches its checksum.
    pub fn file(&self, file: &str) -> Result<Bytes> {
        let bytes = (self.read)(file).map_err(|error| match error.kind() {
            io::ErrorKind::NotFound => Error::Bundle(format!("{file} is missing")),
            _ => Error::Bundle(format!("{file} can't be read: {error}")),
        })?;
        let digest: String = Sha256::digest(&bytes).iter().map(|b| format!("{b:02x}")).collect();
        require!(self.checksum(file) == Some(&digest), "{file} fails its checksum");
        Ok(bytes)
    }

    pub fn tensors(&self, file: &str) -> Result<Tensors> {
        let bytes = self.file(file)?;
        Tensors::parse(&bytes).map_err(|error| Error::Bundle(format!("{file}: {error}")))
    }

    /// Puts this bundle's name on a problem with one of its parts.
    pub fn blame(&self, error: Error) -> Error {
        match error {
            Error::Bundle(problem) => {
                Error::Bundle(format!("the bundle {} is damaged: {problem}", self.name))
            }
            other => other,
        }
    }
}

/// A file, mapped into memory.
#[allow(unsafe_code)]
pub fn map(path: &Path) -> io::Result<Bytes> {
    // SAFETY: nothing may write to a bundle's files while they are in use. Ours are only ever
    // replaced whole, which leaves a mapping as it was.
    Ok(Bytes::from_owner(unsafe { memmap2::Mmap::map(&File::open(path)?) }?))
}
