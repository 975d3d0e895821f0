//! Other tools' data, written out as classes.

mod keys;
mod srd;

use schemars::JsonSchema;
use serde::Serialize;

use crate::base::{Name, Result, Source};
use crate::request::{ImportFormat, ImportRequest};

/// The result of `import`.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Imported {
    /// A file of definitions, for `include` or `--rules`.
    pub toml: String,
    /// Each class in it, in the order of the data.
    pub classes: Vec<ImportedClass>,
}

/// What became of one entry in the data.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct ImportedClass {
    /// Its name.
    pub name: Name,
    /// What it has lost that could count in a fight. With any, the class is `incomplete`.
    pub left_out: Vec<Name>,
    /// What it has lost that could not, such as its senses and its ways of moving.
    pub ignored: Vec<Name>,
}

impl ImportRequest {
    /// Reads the file, and writes it out as classes.
    pub fn answer(self) -> Result<Imported> {
        let source = Source::open(&self.file, Source::LIMIT)?;
        match self.format {
            ImportFormat::Srd => srd::import(&source),
        }
    }
}
