//! The sink that writes a store: a new one, more rows, or more columns.

mod tidying;

use hashbrown::{HashMap, HashSet};
use parking_lot::{Mutex, RwLock};
use serde::Serialize;

use super::index::{BlockRun, Chain, ColumnEntry, ColumnFacts, Extent, Link, PageEntry, Root, Slot};
use super::page::{self, Compression, EncodedPage};
use super::{Store, Target};
use crate::column::{Batch, Column, Field, Schema, Values};
use crate::pipeline::{BATCH_BYTES, BATCH_ROWS, Block, Commit, Control, Sink, Table};
use crate::{Error, Result};

/// A column's page entries are written out after this many, so that memory does not grow with the rows.
const PAGES_PER_LINK: usize = 1024;
/// Batches with fewer rows and bytes, as a strict selection leaves them, are joined before they become pages.
const SMALL_ROWS: usize = BATCH_ROWS / 8;
const SMALL_BYTES: usize = BATCH_BYTES / 16;

#[derive(Clone, Debug)]
pub enum WriteMode {
    Create,
    AppendRows,
    /// The file keeps its rows and will have these columns. Those that the batches don't bring are its own, and
    /// others that they bring are ignored.
    SetColumns(Vec<String>),
}

#[derive(Default)]
struct ColumnWriter {
    entry: ColumnEntry,
    pages: Vec<PageEntry>,
    levels_stored: usize,
    level_counts: Vec<u64>,
    /// Admitted rows that are too few for a page.
    held: Option<Column>,
}

fn put(target: &mut Target, record: &impl Serialize) -> Result<Extent> {
    let bytes = postcard::to_stdvec(record).expect("index records serialise");
    target.append(&bytes, crc32fast::hash(&bytes))
}

pub(super) fn put_root(target: &mut Target, root: &Root) -> Result<Extent> {
    let bytes = root.to_bytes();
    target.append(&bytes, crc32fast::hash(&bytes))
}

pub(super) fn extend_chain<T: Serialize>(target: &mut Target, chain: &mut Chain, items: Vec<T>) -> Result<()> {
    if !items.is_empty() {
        *chain = Some(put(target, &Link { previous: *chain, items })?);
    }
    Ok(())
}

/// Writes the page.
fn page_entry(target: &mut Target, page: &EncodedPage) -> Result<PageEntry> {
    Ok(PageEntry {
        extent: target.append(&page.bytes, page.checksum)?,
        rows: page.rows as u32,
        decoded_bytes: page.decoded_bytes as u64,
        missing: page.moments.missing as u32,
        min: page.moments.min,
        max: page.moments.max,
    })
}

impl ColumnWriter {
    fn add_entry(&mut self, target: &mut Target, entry: PageEntry) -> Result<()> {
        self.pages.push(entry);
        if self.pages.len() >= PAGES_PER_LINK {
            extend_chain(target, &mut self.entry.pages, std::mem::take(&mut self.pages))?;
        }
        Ok(())
    }

    fn add_page(&mut self, target: &mut Target, page: &EncodedPage) -> Result<()> {
        self.entry.facts.moments.merge(&page.moments);
        for &(number, rows) in &page.level_counts {
            self.level_counts.resize(self.level_counts.len().max(number as usize), 0);
            self.level_counts[number as usize - 1] += rows;
        }
        let entry = page_entry(target, page)?;
        self.add_entry(target, entry)
    }

    fn release(&mut self, target: &mut Target, compression: Compression) -> Result<()> {
        self.held.take().map_or(Ok(()), |held| self.add_page(target, &page::encode(&held, compression)?))
    }

    fn hold(&mut self, target: &mut Target, mut column: Column, compression: Compression) -> Result<()> {
        if self.held.as_ref().is_some_and(|held| held.kind != column.kind) {
            self.release(target, compression)?;
        }
        // A few selected rows would otherwise carry the strings of their whole batch.
        if let Values::Coded(coded) = &mut column.values {
            *coded = coded.distinct();
        }
        match &mut self.held {
            Some(held) => held.append(&column),
            None => self.held = Some(column),
        }
        Ok(())
    }

    fn finish(mut self, target: &mut Target, field: Field) -> Result<ColumnEntry> {
        let counts = (1u32..).zip(self.level_counts).filter(|&(_, rows)| rows > 0).collect();
        extend_chain(target, &mut self.entry.pages, self.pages)?;
        if field.kind.is_factor() {
            extend_chain(target, &mut self.entry.labels, field.levels.iter().skip(self.levels_stored).collect())?;
        } else if self.entry.labels.is_none() {
            extend_chain(target, &mut self.entry.labels, field.value_labels.to_vec())?;
        }
        extend_chain(target, &mut self.entry.level_counts, counts)?;
        Ok(ColumnEntry { facts: ColumnFacts::new(&field, self.entry.facts.moments), ..self.entry })
    }

    /// Copies a column into a new file without decoding it.
    fn copy(target: &mut Target, store: &Store, column: usize, control: &Control) -> Result<ColumnEntry> {
        let mut writer = Self { level_counts: store.level_counts(column)?, ..Self::default() };
        writer.entry.facts.moments = store.moments(column);
        let pages = store.pages(column)?;
        for (page, entry) in pages.entries.iter().enumerate() {
            control.check()?;
            let extent = target.append(&pages.encoded(page)?, entry.extent.checksum)?;
            writer.add_entry(target, PageEntry { extent, ..*entry })?;
        }
        writer.finish(target, store.field(column)?)
    }
}

struct Writing {
    target: Target,
    columns: Vec<ColumnWriter>,
    rows: u64,
    /// Rows and bytes that the columns hold back.
    held: (usize, usize),
    blocks: Vec<BlockRun>,
    settled: Option<Slot>,
}

impl Writing {
    fn release(&mut self, compression: Compression) -> Result<()> {
        self.held = (0, 0);
        self.columns.iter_mut().try_for_each(|column| column.release(&mut self.target, compression))
    }
}

pub struct StoreSink {
    mode: WriteMode,
    compression: Compression,
    old: Option<Store>,
    /// Whether the old file is extended, and not replaced.
    extends: bool,
    /// For each column of a batch, its place in the schema, if it is to be written.
    places: Vec<Option<usize>>,
    schema: RwLock<Schema>,
    writing: Mutex<Option<Writing>>,
}

fn places_by_name(fields: &[Field]) -> HashMap<&str, usize> {
    fields.iter().enumerate().map(|(place, field)| (field.name.as_str(), place)).collect()
}

/// Later writes match columns by name, so a name must stand for one column.
pub(super) fn distinct_names<'a>(mut names: impl Iterator<Item = &'a String>) -> Result<HashSet<&'a String>> {
    let mut seen = HashSet::new();
    match names.find(|&name| !seen.insert(name)) {
        Some(name) => Err(Error::Value { column: name.clone(), problem: "appears more than once".into() }),
        None => Ok(seen),
    }
}

impl StoreSink {
    pub fn new(mut target: Target, mode: WriteMode, mut fields: Vec<Field>, compression: Compression) -> Result<Self> {
        distinct_names(fields.iter().map(|field| &field.name))?;
        let kept = if let WriteMode::SetColumns(names) = &mode { Some(distinct_names(names.iter())?) } else { None };
        let is_kept = |field: &Field| kept.as_ref().is_none_or(|kept| kept.contains(&field.name));
        let mut next_place = 0..;
        let mut places: Vec<_> = fields.iter().map(|field| is_kept(field).then(|| next_place.next())?).collect();
        fields.retain(is_kept);
        let compression = Compression(compression.0.min(9));
        let old = (!matches!(mode, WriteMode::Create)).then(|| Store::open(target.path())).transpose()?;
        let mut columns: Vec<ColumnWriter> = fields.iter().map(|_| ColumnWriter::default()).collect();
        let mut schema = Schema::new(fields.clone());
        let offered = places_by_name(&fields);
        let extends = match (&mode, &old) {
            (WriteMode::AppendRows, Some(old)) => {
                let held = places_by_name(old.fields());
                let mismatch = |field: &Field, problem| Error::ColumnMismatch { column: field.name.clone(), problem };
                let place = |field: &Field| held.get(&*field.name).copied().ok_or_else(|| mismatch(field, "new"));
                places = fields.iter().map(|field| place(field).map(Some)).collect::<Result<_>>()?;
                if let Some(absent) = old.fields().iter().find(|field| !offered.contains_key(&*field.name)) {
                    return Err(mismatch(absent, "missing"));
                }
                schema = Schema::new((0..held.len()).map(|column| old.field(column)).collect::<Result<Vec<_>>>()?);
                for (place, (writer, entry)) in columns.iter_mut().zip(&old.root.columns).enumerate() {
                    (writer.entry, writer.levels_stored) = (entry.clone(), old.levels(place)?.len());
                    if entry.facts.moments.count > 0.0 {
                        schema.mark_used(place);
                    }
                }
                true
            }
            // A column that is dropped or replaced must really leave the file, which takes a new one.
            (WriteMode::SetColumns(_), Some(old)) => {
                old.fields().iter().all(|field| is_kept(field) && !offered.contains_key(&*field.name))
            }
            _ => false,
        };
        match &old {
            Some(old) if extends => target.extend(old.slot())?,
            _ => target.replace()?,
        }
        drop(kept);
        let writing = Writing { target, columns, rows: 0, held: (0, 0), blocks: Vec::new(), settled: None };
        Ok(Self {
            mode,
            compression,
            old,
            extends,
            places,
            schema: RwLock::new(schema),
            writing: Mutex::new(Some(writing)),
        })
    }

    /// A failure may leave the columns at different lengths, so it ends the write, which undoes it.
    fn with_writing(&self, work: impl FnOnce(&mut Writing) -> Result<()>) -> Result<()> {
        let mut shared = self.writing.lock();
        let mut writing = shared.take().ok_or(Error::Cancelled)?;
        work(&mut writing)?;
        *shared = Some(writing);
        Ok(())
    }

    /// Writes the index and syncs. Readers see nothing of it until [`StoreSink::publish`].
    pub fn settle(&self, control: &Control) -> Result<()> {
        self.with_writing(|writing| {
            if writing.settled.is_some() {
                return Ok(());
            }
            writing.release(self.compression)?;
            let Writing { target, columns, rows, blocks, settled, .. } = writing;
            match rows.checked_sub(blocks.iter().map(|run| run.rows * run.repeats).sum()) {
                None => return Err(Error::Internal("blocks have more rows than were written".into())),
                Some(0) => {}
                Some(unclaimed) => add_block(blocks, unclaimed),
            }
            let new_blocks = blocks.iter().map(|run| run.repeats).sum();
            let old_blocks = self.tidy(target, columns, *rows, new_blocks)?;
            let fields = self.schema.write().fields();
            let finished = columns.drain(..).zip(fields).map(|(column, field)| column.finish(target, field));
            let mut written = finished.collect::<Result<Vec<_>>>()?;
            let mut root = match &self.old {
                Some(old) if self.extends => {
                    Root { previous: Some(old.slot().root), blocks: old_blocks, ..old.root.clone() }
                }
                Some(old) => Root { description: old.root.description.clone(), ..Root::default() },
                None => Root::default(),
            };
            if let (WriteMode::SetColumns(names), Some(old)) = (&self.mode, &self.old) {
                if *rows != old.root.rows {
                    return Err(Error::RowMismatch {
                        path: target.path().to_owned(),
                        held: old.root.rows,
                        offered: *rows,
                    });
                }
                written = self.arrange(names, written, old, target, control)?;
                (*rows, *blocks) = (0, Vec::new());
                if !self.extends {
                    old.block_sizes()?.into_iter().flatten().for_each(|size| add_block(blocks, size));
                    *rows = old.root.rows;
                }
            }
            root.rows += *rows;
            root.block_count += blocks.iter().map(|run| run.repeats).sum::<u64>();
            extend_chain(target, &mut root.blocks, std::mem::take(blocks))?;
            let root = put_root(target, &Root { columns: written, compression: self.compression.0, ..root })?;
            *settled = Some(target.settle(root)?);
            Ok(())
        })
    }

    /// Returns the chain of the old file's blocks. `rows` and `blocks` count the new ones.
    fn tidy(&self, target: &mut Target, columns: &mut [ColumnWriter], rows: u64, blocks: u64) -> Result<Chain> {
        let Some(old) = &self.old else { return Ok(None) };
        if !matches!(self.mode, WriteMode::AppendRows) || !tidying::is_due(old, rows, blocks) {
            return Ok(old.root.blocks);
        }
        for (column, writer) in columns.iter_mut().enumerate() {
            tidying::join_short_pages(target, old, column, writer, self.compression)?;
        }
        tidying::joined_blocks(target, old)
    }

    /// The columns called `names`: those just written, or else those of the old file.
    fn arrange(
        &self,
        names: &[String],
        written: Vec<ColumnEntry>,
        old: &Store,
        target: &mut Target,
        control: &Control,
    ) -> Result<Vec<ColumnEntry>> {
        let mut written: HashMap<_, _> = written.into_iter().map(|entry| (entry.facts.name.clone(), entry)).collect();
        let held = places_by_name(old.fields());
        let entry = |name: &String| match (written.remove(name), held.get(name.as_str())) {
            (Some(entry), _) => Ok(entry),
            (None, Some(&column)) if self.extends => Ok(old.root.columns[column].clone()),
            (None, Some(&column)) => ColumnWriter::copy(target, old, column, control),
            (None, None) => Err(Error::ColumnMismatch { column: name.clone(), problem: "missing" }),
        };
        names.iter().map(entry).collect()
    }

    /// Makes the settled write the file's state, in one step.
    pub fn publish(&self) -> Result<()> {
        let Writing { mut target, settled, .. } = self.writing.lock().take().ok_or(Error::Cancelled)?;
        target.commit(settled.ok_or(Error::Cancelled)?)
    }
}

fn add_block(runs: &mut Vec<BlockRun>, rows: u64) {
    match runs.last_mut() {
        Some(run) if run.rows == rows => run.repeats += 1,
        _ => runs.push(BlockRun { rows, repeats: 1 }),
    }
}

enum Prepared {
    Page(EncodedPage),
    /// It needs the batches before it: to number new levels, or to make up a page.
    Raw(Column),
}

/// The rows of one page.
struct Piece {
    rows: usize,
    /// The size of a batch that is too small for pages of its own.
    small_bytes: Option<usize>,
    /// Each with its place in the schema.
    columns: Vec<(Prepared, usize)>,
}

pub struct StorePart(Vec<Piece>);

impl StoreSink {
    fn prepare_piece(&self, batch: Batch) -> Result<Piece> {
        let bytes = batch.columns.iter().map(Column::bytes).sum();
        let small_bytes = (batch.rows < SMALL_ROWS && bytes < SMALL_BYTES).then_some(bytes);
        let prepare = |(column, place): (Column, usize)| {
            let stored = if small_bytes.is_some() { Err(column) } else { self.schema.read().preview(place, column) };
            Ok(match stored {
                Ok(ready) => (Prepared::Page(page::encode(&ready, self.compression)?), place),
                Err(raw) => (Prepared::Raw(raw), place),
            })
        };
        let placed = batch.columns.into_iter().zip(&self.places).filter_map(|(column, &place)| Some((column, place?)));
        Ok(Piece { rows: batch.rows, small_bytes, columns: placed.map(prepare).collect::<Result<_>>()? })
    }

    fn commit_piece(&self, piece: Piece) -> Result<()> {
        self.with_writing(|writing| {
            if writing.settled.is_some() {
                return Err(Error::Internal("rows came after the index".into()));
            }
            if piece.small_bytes.is_none() || writing.held.0 + piece.rows > BATCH_ROWS || writing.held.1 > BATCH_BYTES {
                writing.release(self.compression)?;
            }
            for (prepared, place) in piece.columns {
                let (writer, target) = (&mut writing.columns[place], &mut writing.target);
                match prepared {
                    Prepared::Page(page) => {
                        self.schema.write().widen(place, &page.kind, page.blank)?;
                        writer.add_page(target, &page)?;
                    }
                    Prepared::Raw(column) => {
                        let column = self.schema.write().admit(place, column)?;
                        match piece.small_bytes {
                            Some(_) => writer.hold(target, column, self.compression)?,
                            None => writer.add_page(target, &page::encode(&column, self.compression)?)?,
                        }
                    }
                }
            }
            if let Some(bytes) = piece.small_bytes {
                writing.held = (writing.held.0 + piece.rows, writing.held.1 + bytes);
            }
            writing.rows += piece.rows as u64;
            Ok(())
        })
    }
}

impl Commit for StoreSink {
    fn settle(&self, control: &Control) -> Result<()> {
        Self::settle(self, control)
    }

    fn publish(&self) -> Result<()> {
        Self::publish(self)
    }
}

impl Sink for StoreSink {
    type Part = StorePart;

    fn prepare(&self, batch: Batch, _: Option<u64>) -> Result<StorePart> {
        if (1..=page::MOST_ROWS).contains(&batch.rows) {
            return Ok(StorePart(vec![self.prepare_piece(batch)?]));
        }
        let piece = |start| self.prepare_piece(batch.select(start..batch.rows.min(start + BATCH_ROWS)));
        (0..batch.rows).step_by(BATCH_ROWS).map(piece).collect::<Result<_>>().map(StorePart)
    }

    fn commit(&self, part: StorePart) -> Result<()> {
        part.0.into_iter().try_for_each(|piece| self.commit_piece(piece))
    }

    fn end_block(&self, block: Block) {
        if let Some(writing) = self.writing.lock().as_mut() {
            add_block(&mut writing.blocks, block.rows);
        }
    }
}
