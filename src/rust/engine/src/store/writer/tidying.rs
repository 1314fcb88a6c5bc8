//! Keeps a file that grows by many small appends quick to read.
//!
//! Each append leaves a short page and a link in every column, and each of those costs a reader as much as a thousand
//! rows do. So now and then an append writes the short pages before it again as one. Nothing is overwritten.

use super::{ColumnWriter, extend_chain, page_entry};
use crate::Result;
use crate::column::{Column, Field, Kind};
use crate::pipeline::{BATCH_ROWS, Table};
use crate::store::index::{BlockRun, Chain, PageEntry};
use crate::store::page::{self, Compression};
use crate::store::{Store, Target};

const BLOCKS_BETWEEN_TIDYINGS: u64 = 32;
/// A page is short below both of these. They bound what an append may have to write again.
const SHORT_ROWS: u32 = 1024;
const SHORT_BYTES: u64 = 64 << 10;
/// A link with more runs of blocks has been joined before.
const FEW_RUNS: usize = 8;

/// `rows` and `blocks` are those being appended.
pub fn is_due(old: &Store, rows: u64, blocks: u64) -> bool {
    let round = |blocks: u64| blocks / BLOCKS_BETWEEN_TIDYINGS;
    rows < SHORT_ROWS.into() && round(old.block_count()) < round(old.block_count() + blocks)
}

/// `writer` continues `column` of `old`, and has written no link yet.
pub fn join_short_pages(
    target: &mut Target,
    old: &Store,
    column: usize,
    writer: &mut ColumnWriter,
    compression: Compression,
) -> Result<()> {
    let mut rows = 0;
    let is_short = |page: &PageEntry| (1..SHORT_ROWS).contains(&page.rows) && page.decoded_bytes < SHORT_BYTES;
    let (mut chain, pages) = old.tail(writer.entry.pages, |pages: &[PageEntry]| {
        rows += pages.iter().map(|page| page.rows as usize).sum::<usize>();
        rows <= BATCH_ROWS && pages.iter().all(is_short)
    })?;
    if pages.len() > 1 {
        let joined = page::encode(&joined(old, column, &pages)?, compression)?;
        let entry = page_entry(target, &joined)?;
        extend_chain(target, &mut chain, vec![entry])?;
        writer.entry.pages = chain;
    }
    Ok(())
}

fn joined(old: &Store, column: usize, pages: &[PageEntry]) -> Result<Column> {
    let field = &old.fields()[column];
    // A page holds a factor as plain level numbers.
    let stored = Field::new("", if field.kind.is_factor() { Kind::Integer } else { field.kind.clone() });
    let mut joined = Column::missing(stored.kind.clone(), 0);
    for page in pages {
        joined.append(&old.page(column, page)?.conform(&stored));
    }
    Ok(joined)
}

/// The chain of blocks, with its last short links as one.
pub fn joined_blocks(target: &mut Target, old: &Store) -> Result<Chain> {
    let (mut chain, runs) = old.tail(old.root.blocks, |runs: &[BlockRun]| runs.len() < FEW_RUNS)?;
    let repeated = |same: &[BlockRun]| BlockRun { repeats: same.iter().map(|run| run.repeats).sum(), ..same[0] };
    extend_chain(target, &mut chain, runs.chunk_by(|a, b| a.rows == b.rows).map(repeated).collect())?;
    Ok(chain)
}
