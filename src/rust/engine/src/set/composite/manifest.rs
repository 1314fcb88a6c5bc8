//! The file that says what a composite set holds. Its records are serialised with postcard, in this order.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::aggregate::Moments;
use crate::column::{Field, Interner, Kind, Schema};
use crate::store::WriteMode;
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

/// A column over all parts. A part has some of these levels, in an order of its own.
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

/// The first number after `last` that no file of the set has.
pub fn free_number(set: &Path, last: u64) -> u64 {
    (last + 1..).find(|&number| !parts_folder(set).join(part_name(number)).exists()).expect("there is a free number")
}

impl ColumnRecord {
    /// `counts` are the rows of each level.
    pub fn new(field: &Field, moments: Moments, counts: Vec<u64>) -> Self {
        let counts = counts.into_iter().chain(std::iter::repeat(0));
        let levels = field.levels.iter().map(<[u8]>::to_vec).zip(counts).collect();
        Self { facts: ColumnFacts::new(field, moments), levels, value_labels: field.value_labels.to_vec() }
    }

    /// Adds what later parts hold of the column.
    fn absorb(&mut self, other: Self) -> Result<()> {
        let mut schema = Schema::new([self.facts.field()]);
        if self.facts.moments.count > 0.0 {
            schema.mark_used(0);
        }
        schema.widen(0, &other.facts.kind, other.facts.moments.count == 0.0)?;
        self.facts.kind = schema.fields().remove(0).kind;
        self.facts.moments.merge(&other.facts.moments);
        let mut numbers = Interner::from(&*self.field().levels);
        let places: Vec<usize> = other.levels.iter().map(|(label, _)| numbers.intern(label) as usize - 1).collect();
        if self.facts.kind == Kind::Ordered && !places.is_sorted() {
            let problem = "has its levels in another order in some rows. Give its `levels`".into();
            return Err(Error::Value { column: self.facts.name.clone(), problem });
        }
        for (place, (label, rows)) in places.into_iter().zip(other.levels) {
            match self.levels.get_mut(place) {
                Some((_, all)) => *all += rows,
                None => self.levels.push((label, rows)),
            }
        }
        Ok(())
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
        Self::from_bytes(&bytes, set)
    }

    /// That of a set which is about to be written.
    pub fn held(set: &Path, mode: &WriteMode) -> Result<Self> {
        match (Self::read(set), mode) {
            // A damaged set can be overwritten. Its parts are not known, so they stay.
            (Err(Error::Damaged { .. } | Error::NotStore { .. }), WriteMode::Create) => Ok(Self::default()),
            (Err(_), WriteMode::Create) if !manifest_path(set).exists() => Ok(Self::default()),
            (held, _) => held,
        }
    }

    pub fn from_bytes(bytes: &[u8], set: &Path) -> Result<Self> {
        let path = manifest_path(set);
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

    /// Takes in the `columns` of parts that are about to be listed.
    pub fn absorb(&mut self, mut columns: Vec<ColumnRecord>) -> Result<()> {
        if self.parts.is_empty() {
            self.columns = columns;
            return Ok(());
        }
        let names = |columns: &[ColumnRecord]| columns.iter().map(|it| it.facts.field()).collect::<Vec<_>>();
        let order = Field::appended_order(&names(&self.columns), &names(&columns))?;
        self.columns.iter_mut().zip(order).try_for_each(|(held, at)| held.absorb(std::mem::take(&mut columns[at])))
    }

    pub fn last_number(&self) -> u64 {
        self.parts.iter().map(|part| part.number).max().unwrap_or(0)
    }

    pub fn rows(&self) -> u64 {
        self.parts.iter().map(PartRecord::rows).sum()
    }

    pub fn fields(&self) -> Vec<Field> {
        self.columns.iter().map(ColumnRecord::field).collect()
    }
}
