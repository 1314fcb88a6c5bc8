//! The binned rows: in memory while they fit a budget, and beyond that in temporary files.

use std::fs::File;
use std::io::{Read as _, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

use bytemuck::{cast_slice, cast_slice_mut};
use parking_lot::Mutex;
use rayon::prelude::*;

use super::bins::Feature;
use super::reader::{Read, Reader};
use crate::cluster::Gang;
use crate::column::Batch;
use crate::pipeline::{Control, Sink};
use crate::{Error, Result, simd};

/// A row's place in its block fits 16 bits, and a block fits the cache of one core.
pub(super) const BLOCK_ROWS: usize = 1 << 15;
const BLOCK_BYTES: usize = 4 << 20;
/// The blocks that are read from disk together take about this much.
const GROUP_BYTES: usize = 48 << 20;
/// What the learner adds to each row while it grows a tree.
const WORKING_BYTES: usize = 28;
/// Blocks on disk are dealt to several files, which threads can read at once.
const FILES: usize = 8;

/// Consecutive usable rows. A column that the model does not have is empty.
#[derive(Clone, Default)]
pub struct Block {
    /// The places of the rows among all that were selected, usable or not.
    pub(super) numbers: Vec<u32>,
    pub(super) bins: Vec<Vec<u16>>,
    pub(super) strata: Vec<u16>,
    /// A class counts from 0.
    pub(super) response: Vec<f64>,
    pub(super) weights: Vec<f64>,
    pub(super) frequencies: Vec<f64>,
    /// What an ensemble remembers of each row from tree to tree.
    pub(super) state: Vec<Vec<f64>>,
}

impl Block {
    pub(super) fn rows(&self) -> usize {
        self.numbers.len()
    }

    #[inline(always)]
    pub(super) fn weight(&self, row: usize) -> f64 {
        self.weights.get(row).copied().unwrap_or(1.0)
    }

    #[inline(always)]
    pub(super) fn frequency(&self, row: usize) -> f64 {
        self.frequencies.get(row).copied().unwrap_or(1.0)
    }

    fn append(&mut self, other: &Self, rows: Range<usize>) {
        fn extend<T: Copy>(column: &mut Vec<T>, more: &[T], rows: &Range<usize>) {
            column.extend_from_slice(more.get(rows.clone()).unwrap_or_default());
        }
        self.bins.resize(other.bins.len(), Vec::new());
        self.bins.iter_mut().zip(&other.bins).for_each(|(bins, more)| extend(bins, more, &rows));
        extend(&mut self.numbers, &other.numbers, &rows);
        extend(&mut self.strata, &other.strata, &rows);
        extend(&mut self.response, &other.response, &rows);
        extend(&mut self.weights, &other.weights, &rows);
        extend(&mut self.frequencies, &other.frequencies, &rows);
    }

    /// The columns as they lie on disk, with the state first.
    fn bytes(&mut self) -> impl Iterator<Item = &mut [u8]> {
        let reals = self.state.iter_mut().chain([&mut self.response, &mut self.weights, &mut self.frequencies]);
        let codes = self.bins.iter_mut().chain([&mut self.strata]);
        (reals.map(|column| cast_slice_mut(column)))
            .chain(codes.map(|column| cast_slice_mut(column)))
            .chain([cast_slice_mut(&mut self.numbers)])
    }

    /// A block of zeros with the same columns.
    fn like(&self, rows: usize) -> Self {
        fn zeros<T: Clone + Default>(like: &[T], rows: usize) -> Vec<T> {
            vec![T::default(); if like.is_empty() { 0 } else { rows }]
        }
        Self {
            numbers: vec![0; rows],
            bins: vec![vec![0; rows]; self.bins.len()],
            strata: zeros(&self.strata, rows),
            response: vec![0.0; rows],
            weights: zeros(&self.weights, rows),
            frequencies: zeros(&self.frequencies, rows),
            state: vec![vec![0.0; rows]; self.state.len()],
        }
    }
}

/// Brings a column into the cache in one sweep, which is far quicker than meeting its parts in the order of the nodes.
pub(super) fn prefetch<T: Copy>(column: &[T]) {
    column.iter().step_by(64 / size_of::<T>()).for_each(|&value| _ = std::hint::black_box(value));
}

struct Extent {
    file: usize,
    offset: u64,
    rows: usize,
}

pub struct BinStore {
    pub features: Arc<[Feature]>,
    /// The processes that hold the other rows.
    pub gang: Arc<Gang>,
    resident: Vec<Block>,
    /// The blocks that follow the resident ones.
    spilled: Vec<Extent>,
    files: Vec<Mutex<File>>,
    /// One row with the columns that all blocks have.
    shape: Block,
    state_columns: usize,
    folder: PathBuf,
    budget: usize,
}

/// Blocks that are in memory together.
pub(super) struct Group<'a> {
    pub blocks: &'a mut [Block],
    /// They are all the blocks that stay in memory.
    pub is_resident: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Access {
    Read,
    WriteState,
}

impl BinStore {
    /// `budget` is the memory for rows, in bytes. Other rows go to files in `folder`.
    pub fn new(features: Vec<Feature>, state_columns: usize, folder: PathBuf, budget: usize) -> Self {
        let (gang, resident, spilled, files, shape) = Default::default();
        Self { features: features.into(), gang, resident, spilled, files, shape, state_columns, folder, budget }
    }

    pub(super) fn resident_blocks(&self) -> usize {
        self.resident.len()
    }

    fn row_bytes(&self) -> usize {
        let reals = 1 + self.state_columns + self.shape.weights.len() + self.shape.frequencies.len();
        2 * self.features.len() + 8 * reals + 4 + WORKING_BYTES
    }

    /// It depends on the model alone, because sums of doubles depend on it.
    fn block_rows(&self) -> usize {
        (BLOCK_BYTES / (2 * self.features.len() + 8 * self.state_columns)).clamp(256, BLOCK_ROWS)
    }

    fn push(&mut self, mut block: Block) -> Result<()> {
        block.state = vec![vec![0.0; block.rows()]; self.state_columns];
        self.shape = block.like(1);
        if (self.resident.len() + 1) * self.block_rows() * self.row_bytes() <= self.budget {
            self.resident.push(block);
            return Ok(());
        }
        let (number, failure) = (self.spilled.len() % FILES, Error::writing(&self.folder));
        if number == self.files.len() {
            self.files.push(Mutex::new(tempfile::tempfile_in(&self.folder).map_err(&failure)?));
        }
        let file = self.files[number].get_mut();
        let offset = file.seek(SeekFrom::End(0)).map_err(&failure)?;
        self.spilled.push(Extent { file: number, offset, rows: block.rows() });
        block.bytes().try_for_each(|bytes| file.write_all(bytes)).map_err(failure)
    }

    fn load(&self, extent: &Extent, block: &mut Block) -> std::io::Result<()> {
        if block.rows() != extent.rows {
            *block = self.shape.like(extent.rows);
        }
        let mut file = self.files[extent.file].lock();
        file.seek(SeekFrom::Start(extent.offset))?;
        block.bytes().try_for_each(|bytes| file.read_exact(bytes))
    }

    fn save_state(&self, extent: &Extent, block: &Block) -> std::io::Result<()> {
        let mut file = self.files[extent.file].lock();
        file.seek(SeekFrom::Start(extent.offset))?;
        block.state.iter().try_for_each(|column| file.write_all(cast_slice(column)))
    }

    /// Shows `visit` all blocks in order, some at a time.
    pub(super) fn scan(&mut self, access: Access, control: &Control, mut visit: impl FnMut(Group)) -> Result<()> {
        let size = (GROUP_BYTES / (self.block_rows() * self.row_bytes())).max(rayon::current_num_threads());
        control.check()?;
        visit(Group { blocks: &mut self.resident, is_resident: true });
        let mut blocks = Vec::new();
        for extents in self.spilled.chunks(size) {
            control.check()?;
            blocks.resize(extents.len(), Block::default());
            let loaded = extents.par_iter().zip(&mut blocks).try_for_each(|(extent, block)| self.load(extent, block));
            loaded.map_err(Error::reading(&self.folder))?;
            visit(Group { blocks: &mut blocks, is_resident: false });
            if access == Access::WriteState {
                let saved = extents.par_iter().zip(&blocks).try_for_each(|(at, block)| self.save_state(at, block));
                saved.map_err(Error::writing(&self.folder))?;
            }
        }
        Ok(())
    }

    pub(super) fn any(&mut self, control: &Control, test: impl Fn(&Block) -> bool) -> Result<bool> {
        let mut found = self.resident.iter().any(&test);
        if !found {
            self.scan(Access::Read, control, |group| found = found || group.blocks.iter().any(&test))?;
        }
        self.gang.pool(&mut found, control, |found, elsewhere| *found |= elsewhere)?;
        Ok(found)
    }

    /// Does `work` on each block of this process, on any thread, and hands the results to `merge` in the blocks' order.
    pub(super) fn fold<T: Send>(
        &mut self,
        access: Access,
        control: &Control,
        work: impl Fn(&mut Block) -> T + Sync,
        mut merge: impl FnMut(T),
    ) -> Result<()> {
        self.scan(access, control, |group| {
            group.blocks.par_iter_mut().map(&work).collect::<Vec<T>>().into_iter().for_each(&mut merge);
        })
    }
}

/// The second pass: turns rows into bins, and cuts them into the store's blocks.
pub struct BinSink {
    reader: Arc<Reader>,
    features: Arc<[Feature]>,
    state: Mutex<Filling>,
}

struct Filling {
    store: Option<BinStore>,
    open: Block,
    rows_seen: u32,
}

impl BinSink {
    /// Other processes have the `rows_before` the first, usable or not.
    pub fn new(reader: Arc<Reader>, store: BinStore, rows_before: u64) -> Self {
        let features = store.features.clone();
        Self {
            reader,
            features,
            state: Mutex::new(Filling { store: Some(store), open: Block::default(), rows_seen: rows_before as u32 }),
        }
    }

    pub fn finish(&self) -> Result<BinStore> {
        let state = &mut *self.state.lock();
        let mut store = state.store.take().expect("a sink is finished once");
        if state.open.rows() > 0 {
            store.push(std::mem::take(&mut state.open))?;
        }
        Ok(store)
    }
}

impl Sink for BinSink {
    /// The usable rows, numbered within their batch, and the size of the batch.
    type Part = (Block, usize);

    fn prepare(&self, batch: Batch, _: Option<u64>) -> Result<Self::Part> {
        let usable = self.reader.read(&batch)?;
        let binned = |(values, feature): (Read, &Feature)| match values {
            Read::Numbers(numbers) => feature.bins_of(&numbers),
            Read::Levels(levels) => levels,
        };
        let outcome = usable.outcome;
        let mut responses = outcome.responses.into_iter().map(Arc::unwrap_or_clone);
        let block = Block {
            numbers: outcome.kept.unwrap_or_else(|| (0..batch.rows as u32).collect()),
            bins: usable.predictors.into_iter().zip(self.features.iter()).map(binned).collect(),
            response: responses.next().expect("a tree has a response"),
            strata: simd::map(&responses.next().unwrap_or_default(), |stratum| stratum as u16),
            weights: outcome.weights.map(Arc::unwrap_or_clone).unwrap_or_default(),
            frequencies: outcome.frequencies.map(Arc::unwrap_or_clone).unwrap_or_default(),
            state: Vec::new(),
        };
        Ok((block, batch.rows))
    }

    fn commit(&self, (mut block, batch_rows): Self::Part) -> Result<()> {
        let Filling { store, open, rows_seen } = &mut *self.state.lock();
        let store = store.as_mut().expect("the sink is not finished");
        simd::update(&mut block.numbers, |number| number.wrapping_add(*rows_seen));
        *rows_seen = rows_seen.wrapping_add(batch_rows as u32);
        let mut start = 0;
        while start < block.rows() {
            let end = block.rows().min(start + store.block_rows() - open.rows());
            open.append(&block, start..end);
            if open.rows() == store.block_rows() {
                // The copy has no spare capacity.
                store.push(std::mem::take(open).clone())?;
            }
            start = end;
        }
        Ok(())
    }
}
