//! Reads the committed state of a store, as it was when it was opened.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use serde::de::DeserializeOwned;

use super::index::{self, BlockRun, Chain, Extent, Link, PageEntry, Root, Slot};
use super::page::{self, Compression};
use crate::aggregate::Moments;
use crate::column::{Column, Field, Rows, Strings};
use crate::pipeline::{Scan, Source, Table};
use crate::source::{Pages, scan_pages};
use crate::{Error, Result};

/// A few bytes of the index can stand for any number of blocks.
const MOST_LISTED_BLOCKS: u64 = 20_000_000;

/// Positioned reads share no offset between threads or forked processes.
pub fn read_at(file: &File, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
    #[cfg(unix)]
    return std::os::unix::fs::FileExt::read_at(file, buffer, offset);
    #[cfg(windows)]
    return std::os::windows::fs::FileExt::seek_read(file, buffer, offset);
}

struct Committed {
    file: File,
    path: PathBuf,
    slot: Slot,
}

impl Committed {
    fn open(path: &Path) -> Result<Self> {
        let file = File::open(path).map_err(Error::reading(path))?;
        let mut header = [0; index::HEADER_BYTES];
        let read = read_at(&file, &mut header, 0).map_err(Error::reading(path))?;
        // Read after the header, so that a commit in between can only make it longer.
        let found = file.metadata().map_err(Error::reading(path))?.len();
        let path = path.to_owned();
        if !index::MAGIC.starts_with(&header[..read.min(8)]) {
            return Err(Error::NotStore { path });
        } else if read < header.len() {
            return Err(Error::Truncated { path, found, expected: header.len() as u64 });
        }
        let version = u32::from_le_bytes([header[8], header[9], header[10], header[11]]);
        if version != index::VERSION {
            return Err(Error::Version { path, version });
        }
        let slots = index::SLOT_OFFSETS.iter().filter_map(|&offset| Slot::from_bytes(&header[offset as usize..]));
        match slots.max_by_key(|slot| slot.generation) {
            None => Err(Error::Damaged { path, place: "its header".into() }),
            Some(slot) if slot.end() > found => Err(Error::Truncated { path, found, expected: slot.end() }),
            Some(slot) => Ok(Self { file, path, slot }),
        }
    }

    fn damaged(&self, place: String) -> Error {
        Error::Damaged { path: self.path.clone(), place }
    }

    /// `None` if the bytes are not those that were written.
    fn read(&self, extent: Extent) -> Result<Option<Vec<u8>>> {
        if extent.offset.saturating_add(extent.len) > self.slot.end() {
            return Ok(None);
        }
        let (mut bytes, mut filled) = (vec![0; extent.len as usize], 0);
        while filled < bytes.len() {
            let offset = extent.offset + filled as u64;
            match read_at(&self.file, &mut bytes[filled..], offset).map_err(Error::reading(&self.path))? {
                0 => {
                    return Err(Error::Truncated { path: self.path.clone(), found: offset, expected: self.slot.end() });
                }
                read => filled += read,
            }
        }
        Ok(index::is_intact(&bytes, extent.checksum).then_some(bytes))
    }

    fn decoded<T>(&self, extent: Extent, decode: impl Fn(&[u8]) -> Option<T>) -> Result<T> {
        self.read(extent)?.and_then(|bytes| decode(&bytes)).ok_or_else(|| match Self::open(&self.path) {
            // Setting a file's information erases its old labels, which a reader may not have reached yet.
            Ok(now) if now.slot.generation > self.slot.generation => Error::Changed { path: self.path.clone() },
            _ => self.damaged("its index".into()),
        })
    }

    fn record<T: DeserializeOwned>(&self, extent: Extent) -> Result<T> {
        self.decoded(extent, |bytes| postcard::from_bytes(bytes).ok())
    }

    fn chain<T: DeserializeOwned>(&self, chain: Chain) -> Result<Vec<T>> {
        self.tail(chain, |_| true).map(|(_, items)| items)
    }

    /// The items of the last links, back to one that is not `wanted`, and the chain that ends with that one.
    fn tail<T: DeserializeOwned>(
        &self,
        mut chain: Chain,
        mut wanted: impl FnMut(&[T]) -> bool,
    ) -> Result<(Chain, Vec<T>)> {
        let mut links = Vec::new();
        while let Some(extent) = chain {
            let link: Link<T> = self.record(extent)?;
            if link.previous.is_some_and(|previous| previous.offset >= extent.offset) {
                return Err(self.damaged("its index".into()));
            } else if !wanted(&link.items) {
                break;
            }
            chain = link.previous;
            links.push(link.items);
        }
        Ok((chain, links.into_iter().rev().flatten().collect()))
    }
}

pub struct Store {
    file: Arc<Committed>,
    pub(super) root: Root,
    fields: Vec<Field>,
    levels: Vec<OnceLock<Arc<Strings>>>,
}

impl Store {
    /// Reads only the header, the root and any value labels.
    pub fn open(path: &Path) -> Result<Self> {
        let file = Committed::open(path)?;
        let root = file.decoded(file.slot.root, Root::from_bytes)?;
        let field = |column: &index::ColumnEntry| {
            let value_labels = file.chain(column.labels.filter(|_| !column.facts.kind.is_factor()))?.into();
            Ok(Field { value_labels, ..column.facts.field() })
        };
        let fields: Vec<Field> = root.columns.iter().map(field).collect::<Result<_>>()?;
        Ok(Self { file: Arc::new(file), levels: vec![OnceLock::new(); fields.len()], fields, root })
    }

    pub fn is_store(path: &Path) -> bool {
        let mut magic = [0; 8];
        File::open(path).and_then(|file| read_at(&file, &mut magic, 0)).is_ok() && magic == index::MAGIC
    }

    /// Of the whole file.
    pub fn description(&self) -> &str {
        &self.root.description
    }

    pub fn block_count(&self) -> u64 {
        self.root.block_count
    }

    pub fn compression(&self) -> Compression {
        Compression(self.root.compression)
    }

    /// Of the numbers, or the level numbers, of all rows. Text is only counted.
    pub fn moments(&self, column: usize) -> Moments {
        self.root.columns[column].facts.moments
    }

    pub fn level_counts(&self, column: usize) -> Result<Vec<u64>> {
        let mut counts = vec![0u64; self.levels(column)?.len()];
        for (number, rows) in self.file.chain::<(u32, u64)>(self.root.columns[column].level_counts)? {
            let count = counts.get_mut((number as usize).wrapping_sub(1));
            let count = count.ok_or_else(|| self.file.damaged("its index".into()))?;
            *count = count.saturating_add(rows);
        }
        Ok(counts)
    }

    /// That of the root, through which it covers every page.
    pub fn checksum(&self) -> u32 {
        self.file.slot.root.checksum
    }

    pub(super) fn root_at(&self, extent: Extent) -> Result<Root> {
        self.file.decoded(extent, Root::from_bytes)
    }

    /// A link of any chain starts with the extent of the one before it.
    pub(super) fn link_before(&self, link: Extent) -> Result<Chain> {
        self.file.record(link)
    }

    pub(super) fn tail<T: DeserializeOwned>(
        &self,
        chain: Chain,
        wanted: impl FnMut(&[T]) -> bool,
    ) -> Result<(Chain, Vec<T>)> {
        self.file.tail(chain, wanted)
    }

    /// One page, without a walk through the column's index.
    pub(super) fn page(&self, column: usize, entry: &PageEntry) -> Result<Column> {
        let field = self.field(column)?;
        let page = self.file.read(entry.extent)?.and_then(|bytes| decode_page(&bytes, entry, &Rows::All, &field));
        page.ok_or_else(|| self.file.damaged(format!("the last rows of column `{}`", field.name)))
    }

    pub(super) fn slot(&self) -> Slot {
        self.file.slot
    }

    pub(super) fn pages(&self, column: usize) -> Result<StoredPages> {
        let entries: Vec<PageEntry> = self.file.chain(self.root.columns[column].pages)?;
        let mut rows = 0;
        let ends = entries.iter().map(|page| {
            rows += u64::from(page.rows);
            rows
        });
        let ends = ends.collect();
        if rows != self.root.rows || entries.iter().any(|page| !(1..=page::MOST_ROWS).contains(&(page.rows as usize))) {
            return Err(self.file.damaged("its index".into()));
        }
        Ok(StoredPages { file: self.file.clone(), field: self.field(column)?, entries, ends })
    }
}

impl Table for Store {
    fn fields(&self) -> &[Field] {
        &self.fields
    }

    fn levels(&self, column: usize) -> Result<Arc<Strings>> {
        if let Some(levels) = self.levels[column].get() {
            return Ok(levels.clone());
        }
        let entry = &self.root.columns[column];
        let labels: Vec<Vec<u8>> = self.file.chain(entry.labels.filter(|_| entry.facts.kind.is_factor()))?;
        Ok(self.levels[column].get_or_init(|| Arc::new(labels.iter().collect())).clone())
    }

    fn rows(&self) -> Option<u64> {
        Some(self.root.rows)
    }

    fn block_sizes(&self) -> Result<Option<Vec<u64>>> {
        let runs: Vec<BlockRun> = self.file.chain(self.root.blocks)?;
        let add = |rows: u64, run: &BlockRun| rows.checked_add(run.rows.max(1).checked_mul(run.repeats)?);
        if runs.iter().try_fold(0, add) != Some(self.root.rows) {
            return Err(self.file.damaged("its index".into()));
        }
        if runs.iter().map(|run| run.repeats).sum::<u64>() > MOST_LISTED_BLOCKS {
            let file = self.file.path.display();
            return Err(Error::Limit(format!("'{file}' has more than {MOST_LISTED_BLOCKS} blocks, too many to list.")));
        }
        Ok(Some(runs.iter().flat_map(|run| std::iter::repeat_n(run.rows, run.repeats as usize)).collect()))
    }

    fn scan(&self, scan: &Scan) -> Result<Box<dyn Source>> {
        let open = |&column: &usize| self.pages(column).map(|pages| (pages.field.clone(), Arc::new(pages) as _));
        Ok(scan_pages(scan.columns.iter().map(open).collect::<Result<_>>()?, self.root.rows, scan))
    }
}

fn decode_page(bytes: &[u8], entry: &PageEntry, rows: &Rows, field: &Field) -> Option<Column> {
    page::decode(bytes, entry.rows as usize, rows, field.kind.is_factor().then(|| field.levels.len()))
}

pub(super) struct StoredPages {
    file: Arc<Committed>,
    field: Field,
    pub entries: Vec<PageEntry>,
    ends: Vec<u64>,
}

impl StoredPages {
    fn damaged(&self, page: usize) -> Error {
        let (last, rows) = (self.ends[page], u64::from(self.entries[page].rows));
        self.file.damaged(format!("rows {} to {last} of column `{}`", last - rows + 1, self.field.name))
    }

    pub fn encoded(&self, page: usize) -> Result<Vec<u8>> {
        self.file.read(self.entries[page].extent)?.ok_or_else(|| self.damaged(page))
    }
}

impl Pages for StoredPages {
    fn ends(&self) -> &[u64] {
        &self.ends
    }

    fn read(&self, page: usize, rows: &Rows) -> Result<Column> {
        decode_page(&self.encoded(page)?, &self.entries[page], rows, &self.field).ok_or_else(|| self.damaged(page))
    }

    fn bytes(&self, page: usize) -> usize {
        self.entries[page].decoded_bytes as u32 as usize
    }

    fn bounds(&self, page: usize) -> Option<(f64, f64)> {
        (!self.field.kind.is_coded()).then(|| (self.entries[page].min, self.entries[page].max))
    }
}
