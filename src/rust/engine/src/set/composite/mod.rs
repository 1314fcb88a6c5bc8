//! A composite set: a folder of stores, and a manifest that lists them in order.

mod join;
mod manifest;
mod writer;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use hashbrown::HashMap;

pub use join::{JoinedSet, excerpt};
pub use writer::SetWriter;

use self::manifest::Manifest;
use crate::aggregate::Moments;
use crate::column::Field;
use crate::pipeline::{Scan, Source, Table};
use crate::source::{Part, PartsTable};
use crate::store::{Compression, Store};
use crate::{Error, Result};

pub struct CompositeSet {
    manifest: Manifest,
    table: PartsTable,
}

fn open_part(path: &Path, checksum: u32) -> Result<Store> {
    let store = Store::open(path)?;
    if store.checksum() != checksum {
        return Err(Error::PartMismatch { path: path.to_owned(), problem: "it has been changed or replaced".into() });
    }
    Ok(store)
}

impl CompositeSet {
    /// Reads only the manifest.
    pub fn open(folder: &Path) -> Result<Self> {
        let manifest = Manifest::read(folder)?;
        // Parts are opened late, and users' code may change the working directory meanwhile.
        let folder = std::path::absolute(folder).map_err(Error::reading(folder))?;
        let parts = manifest.parts.iter().map(|part| Part { path: part.path(&folder), rows: Some(part.rows()) });
        let checksums: HashMap<PathBuf, u32> =
            manifest.parts.iter().map(|part| (part.path(&folder), part.checksum)).collect();
        let opener = move |path: &Path| Ok(Arc::new(open_part(path, checksums[path])?) as _);
        Ok(Self { table: PartsTable::described(parts.collect(), manifest.fields(), opener), manifest })
    }

    pub fn parts(&self) -> &[Part] {
        self.table.parts()
    }
}

impl Table for CompositeSet {
    fn fields(&self) -> &[Field] {
        self.table.fields()
    }

    fn rows(&self) -> Option<u64> {
        self.table.rows()
    }

    fn block_sizes(&self) -> Result<Option<Vec<u64>>> {
        Ok(Some(self.manifest.parts.iter().flat_map(|part| part.blocks.clone()).collect()))
    }

    fn scan(&self, scan: &Scan) -> Result<Box<dyn Source>> {
        self.table.scan(scan)
    }
}

/// As those of a [`Store`].
impl CompositeSet {
    pub fn block_count(&self) -> u64 {
        self.manifest.parts.iter().map(|part| part.blocks.len() as u64).sum()
    }

    pub fn compression(&self) -> Compression {
        Compression(self.manifest.compression)
    }

    pub fn moments(&self, column: usize) -> Moments {
        self.manifest.columns[column].facts.moments
    }

    pub fn level_counts(&self, column: usize) -> impl Iterator<Item = u64> {
        self.manifest.columns[column].levels.iter().map(|&(_, rows)| rows)
    }
}
