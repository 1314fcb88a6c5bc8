//! The records that say where the pages are. They are serialised with postcard, so their order is the format.

use serde::{Deserialize, Serialize};

use crate::aggregate::Moments;
use crate::column::{Field, Kind};

pub const MAGIC: [u8; 8] = *b"RXSCALE\x1a";
pub const VERSION: u32 = 1;
pub const SLOT_OFFSETS: [u64; 2] = [16, 48];
pub const HEADER_BYTES: usize = 80;

/// A fuzzer can't forge checksums, which would keep it out of the decoders.
pub fn is_intact(bytes: &[u8], checksum: u32) -> bool {
    cfg!(fuzzing) || crc32fast::hash(bytes) == checksum
}

/// A stretch of the file and its CRC-32.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Extent {
    pub offset: u64,
    pub len: u64,
    pub checksum: u32,
}

/// One of the header's two pointers to the root, which ends the committed bytes.
#[derive(Clone, Copy, Debug, Default)]
pub struct Slot {
    pub generation: u64,
    pub root: Extent,
}

impl Slot {
    pub fn to_bytes(self) -> Vec<u8> {
        let mut bytes = [self.generation, self.root.offset, self.root.len].map(u64::to_le_bytes).concat();
        bytes.extend(self.root.checksum.to_le_bytes());
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }

    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        let mut input = super::codec::Input(bytes);
        let mut word = || input.array().map(u64::from_le_bytes);
        let (generation, offset, len, checksums) = (word()?, word()?, word()?, word()?);
        let intact = is_intact(&bytes[..28], (checksums >> 32) as u32) && offset.checked_add(len).is_some();
        intact.then_some(Self { generation, root: Extent { offset, len, checksum: checksums as u32 } })
    }

    pub fn end(&self) -> u64 {
        self.root.offset + self.root.len
    }
}

/// The last link of a list that grows at its end, or `None` for an empty list.
pub type Chain = Option<Extent>;

#[derive(Serialize, Deserialize)]
pub struct Link<T> {
    pub previous: Chain,
    pub items: Vec<T>,
}

/// Its size depends on the number of columns alone.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Root {
    /// The root that this one replaced in the same file.
    pub previous: Option<Extent>,
    pub rows: u64,
    pub block_count: u64,
    /// Of [`BlockRun`].
    pub blocks: Chain,
    /// The level of the latest write.
    pub compression: u8,
    pub columns: Vec<ColumnEntry>,
    /// Of the whole file. It takes up the rest of the root's bytes.
    #[serde(skip)]
    pub description: String,
}

impl Root {
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = postcard::to_stdvec(self).expect("index records serialise");
        bytes.extend_from_slice(self.description.as_bytes());
        bytes
    }

    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        let (root, rest) = postcard::take_from_bytes(bytes).ok()?;
        Some(Self { description: str::from_utf8(rest).ok()?.to_owned(), ..root })
    }
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct BlockRun {
    pub rows: u64,
    pub repeats: u64,
}

/// What a store and the manifest of a set both say about a column.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct ColumnFacts {
    pub name: String,
    pub kind: Kind,
    pub description: Option<String>,
    pub low: Option<f64>,
    pub high: Option<f64>,
    /// Of all its rows.
    pub moments: Moments,
}

impl ColumnFacts {
    pub fn new(field: &Field, moments: Moments) -> Self {
        let Field { name, kind, description, low, high, .. } = field.clone();
        Self { name, kind, description, low, high, moments }
    }

    /// It has neither levels nor value labels.
    pub fn field(&self) -> Field {
        let Self { name, kind, description, low, high, .. } = self.clone();
        Field { name, kind, description, low, high, ..Field::default() }
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct ColumnEntry {
    pub facts: ColumnFacts,
    /// Of [`PageEntry`].
    pub pages: Chain,
    /// Of the bytes of a factor's levels. In another column, of pairs of a code and its value label.
    pub labels: Chain,
    /// Of pairs of a level's number and some of its rows.
    pub level_counts: Chain,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct PageEntry {
    pub extent: Extent,
    pub rows: u32,
    pub decoded_bytes: u64,
    pub missing: u32,
    pub min: f64,
    pub max: f64,
}
