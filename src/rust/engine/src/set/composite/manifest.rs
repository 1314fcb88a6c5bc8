//! The file that says what a composite set holds. Its records are serialised with postcard, in this order.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::aggregate::Moments;
use crate::column::{Field, Kind};
use crate::store::index::{ColumnFacts, is_intact};
use crate::{Error, Result};

const MAGIC: [u8; 8] = *b"RXSCSET\x1a";
const VERSION: u32 = 1;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Manifest {
    /// The level of the latest write.
    pub compression: u8,
    pub columns: Vec<ColumnRecord>,
    pub parts: Vec<PartRecord>,
}

/// A column over all parts. The levels of each part are the first few of these.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct ColumnRecord {
    pub facts: ColumnFacts,
    /// The label of each level, and its rows.
    pub levels: Vec<(Vec<u8>, u64)>,
    pub value_labels: Vec<(String, String)>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct PartRecord {
    /// A number, and not a name, so that no manifest can point outside its folder.
    pub number: u64,
    /// That of the part's root, which shows that it is the file described.
    pub checksum: u32,
    /// The rows of each block.
    pub blocks: Vec<u64>,
}

pub fn manifest_path(set: &Path) -> PathBuf {
    set.join("metadata").join("manifest.xdfm")
}

pub fn parts_folder(set: &Path) -> PathBuf {
    set.join("data")
}

pub fn part_name(number: u64) -> String {
    format!("part-{number:05}.xdfd")
}

impl ColumnRecord {
    /// What is said about a column, before any of its rows are counted.
    pub fn without_rows(field: &Field) -> Self {
        let facts = ColumnFacts { kind: Kind::default(), ..ColumnFacts::new(field, Moments::default()) };
        Self { facts, levels: Vec::new(), value_labels: field.value_labels.to_vec() }
    }

    pub fn field(&self) -> Field {
        let levels = Arc::new(self.levels.iter().map(|(label, _)| label).collect());
        Field { levels, value_labels: self.value_labels.as_slice().into(), ..self.facts.field() }
    }
}

impl PartRecord {
    pub fn rows(&self) -> u64 {
        self.blocks.iter().sum()
    }

    pub fn path(&self, set: &Path) -> PathBuf {
        parts_folder(set).join(part_name(self.number))
    }
}

impl Manifest {
    pub fn read(set: &Path) -> Result<Self> {
        let path = manifest_path(set);
        let bytes = std::fs::read(&path).map_err(Error::reading(&path))?;
        let Some(rest) = bytes.strip_prefix(&MAGIC) else { return Err(Error::NotStore { path }) };
        let damaged = || Error::Damaged { path: path.clone(), place: "its list of parts".into() };
        let (version, rest) = rest.split_first_chunk().ok_or_else(damaged)?;
        let (checksum, body) = rest.split_first_chunk().ok_or_else(damaged)?;
        match u32::from_le_bytes(*version) {
            VERSION if is_intact(body, u32::from_le_bytes(*checksum)) => {
                postcard::from_bytes(body).map_err(|_| damaged())
            }
            VERSION => Err(damaged()),
            version => Err(Error::Version { path, version }),
        }
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let body = postcard::to_stdvec(self).expect("a manifest serialises");
        [&MAGIC[..], &VERSION.to_le_bytes(), &crc32fast::hash(&body).to_le_bytes(), &body].concat()
    }

    pub fn rows(&self) -> u64 {
        self.parts.iter().map(PartRecord::rows).sum()
    }

    pub fn fields(&self) -> Vec<Field> {
        self.columns.iter().map(ColumnRecord::field).collect()
    }
}
