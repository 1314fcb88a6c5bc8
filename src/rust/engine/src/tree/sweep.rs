//! Passes over the store for one tree, with each block's rows placed in the tree's nodes.

use parking_lot::Mutex;
use rayon::prelude::*;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::draws::Bag;
use super::histogram::Histogram;
use super::node::{MissingRule, Node};
use super::placement::{Placement, Values};
use super::sample::{Sample, Scales, Target};
use super::store::{Access, BinStore, Block};
use crate::Result;
use crate::pipeline::Control;

/// A thread's own copy of the histograms pays if it has this many rows to add for each of their cells.
const ROWS_FOR_COPIED_CELL: usize = 2;

/// What a tree is fitted to.
#[derive(Clone, Copy)]
pub(super) struct Task<'a> {
    pub bag: Bag<'a>,
    pub target: Target,
    pub scales: Scales,
    pub missing: MissingRule,
}

/// The rows of a block that are in the bag. They follow from the block and the tree, so for blocks on disk they are
/// worked out again in each pass.
pub(super) struct Bagged {
    pub sample: Sample,
    pub placement: Placement,
    missing: MissingRule,
}

pub(super) fn columns_of(block: &Block) -> Vec<Values<'_>> {
    block.bins.iter().map(|bins| Values::Bins(bins)).collect()
}

impl Bagged {
    /// Where the other rows of the block end.
    pub fn place_others(&self, block: &Block, nodes: &[Node]) -> Placement {
        let mut placement = Placement::new(self.sample.rows(block, false));
        placement.descend(nodes, &columns_of(block), self.missing, usize::MAX);
        placement
    }
}

impl Task<'_> {
    fn descend<'s>(&self, slot: &'s mut Option<Bagged>, block: &Block, nodes: &[Node], depth: usize) -> &'s Bagged {
        let bagged = slot.get_or_insert_with(|| {
            let sample = Sample::new(block, self.bag, self.target, self.scales);
            Bagged { placement: Placement::new(sample.rows(block, true)), sample, missing: self.missing }
        });
        bagged.placement.descend(nodes, &columns_of(block), self.missing, depth);
        bagged
    }
}

pub(super) struct Sweeper<'a> {
    store: &'a mut BinStore,
    control: &'a Control,
    pub task: Task<'a>,
    resident: Vec<Option<Bagged>>,
}

impl<'a> Sweeper<'a> {
    pub fn new(store: &'a mut BinStore, control: &'a Control, task: Task<'a>) -> Self {
        let resident = (0..store.resident_blocks()).map(|_| None).collect();
        Self { store, control, task, resident }
    }

    fn scan(&mut self, access: Access, mut visit: impl FnMut(&mut [Block], &mut [Option<Bagged>])) -> Result<()> {
        self.store.scan(access, self.control, |group| {
            let mut passing: Vec<Option<Bagged>> = group.blocks.iter().map(|_| None).collect();
            visit(group.blocks, if group.is_resident { &mut self.resident } else { &mut passing });
        })
    }

    /// Adds the rows of some nodes at `depth` to their histograms. `add` gets a node's rows in one block.
    pub fn fill(
        &mut self,
        nodes: &[Node],
        depth: usize,
        histograms: &mut Vec<(usize, Histogram)>,
        add: impl Fn(&mut Histogram, usize, Part) + Sync,
    ) -> Result<()> {
        let task = self.task;
        let add_block = |histograms: &mut [(usize, Histogram)], block: &Block, bagged: &Bagged| {
            let rows: usize = histograms.iter().map(|(node, _)| bagged.placement.rows_in(*node).len()).sum();
            if rows > block.rows() / 16 && histograms.len() > 1 {
                bagged.sample.prefetch(block);
            }
            for (node, histogram) in histograms {
                let rows = bagged.placement.rows_in(*node);
                if !rows.is_empty() {
                    add(histogram, *node, Part { block, sample: &bagged.sample, rows });
                }
            }
        };
        let cells: usize = histograms.iter().map(|(_, histogram)| histogram.cell_count()).sum();
        self.scan(Access::Read, |blocks, slots| {
            let (threads, rows) = (rayon::current_num_threads(), blocks.iter().map(Block::rows).sum::<usize>());
            let copies = (rows / (ROWS_FOR_COPIED_CELL * cells)).min(threads).min(blocks.len());
            if copies >= threads.min(histograms.len()).max(2) {
                // Threads share the blocks, and add each while placing its rows has it in their cache.
                let queue = Mutex::new(blocks.iter().zip(slots));
                in_copies(histograms, copies, &|histograms| {
                    for (block, slot) in std::iter::from_fn(|| queue.lock().next()) {
                        add_block(histograms, block, task.descend(slot, block, nodes, depth));
                    }
                });
            } else {
                // Threads share the nodes.
                let place = |(block, slot)| (block, task.descend(slot, block, nodes, depth));
                let placed: Vec<(&Block, &Bagged)> = blocks.par_iter().zip(slots).map(place).collect();
                let share = histograms.len().div_ceil(2 * threads);
                histograms.par_chunks_mut(share).for_each(|histograms| {
                    placed.iter().for_each(|(block, bagged)| add_block(histograms, block, bagged));
                });
            }
        })?;
        self.pool(histograms, |all, more| merge_histograms(all, &more))
    }

    /// Adds what other processes found in their rows.
    pub fn pool<T: Serialize + DeserializeOwned>(&self, value: &mut T, merge: impl FnMut(&mut T, T)) -> Result<()> {
        self.store.gang.pool(value, self.control, merge)
    }

    pub fn agree_on(&self, nodes: &[Node]) -> Result<()> {
        self.store.gang.agree_on(&nodes, self.control)
    }

    /// Takes the rows to their leaves, does `work` on each block, and hands the results to `merge` in order.
    pub fn fold<T: Send>(
        &mut self,
        nodes: &[Node],
        access: Access,
        work: impl Fn(&mut Block, &Bagged) -> T + Sync,
        mut merge: impl FnMut(T),
    ) -> Result<()> {
        let task = self.task;
        self.scan(access, |blocks, slots| {
            let results = blocks.par_iter_mut().zip(slots).map(|(block, slot)| {
                let bagged = task.descend(slot, block, nodes, usize::MAX);
                work(block, bagged)
            });
            results.collect::<Vec<T>>().into_iter().for_each(&mut merge);
        })
    }
}

/// The rows that one node has in one block.
#[derive(Clone, Copy)]
pub(super) struct Part<'a> {
    pub block: &'a Block,
    pub sample: &'a Sample,
    pub rows: &'a [u16],
}

/// Runs `fill` on `copies` sets of the histograms side by side, and merges them.
fn in_copies(histograms: &mut [(usize, Histogram)], copies: usize, fill: &(impl Fn(&mut [(usize, Histogram)]) + Sync)) {
    if copies == 1 {
        return fill(histograms);
    }
    let mut others: Vec<_> = histograms.iter().map(|(node, histogram)| (*node, histogram.cleared())).collect();
    rayon::join(|| in_copies(histograms, copies - copies / 2, fill), || in_copies(&mut others, copies / 2, fill));
    merge_histograms(histograms, &others);
}

fn merge_histograms(histograms: &mut [(usize, Histogram)], others: &[(usize, Histogram)]) {
    histograms.iter_mut().zip(others).for_each(|((_, histogram), (_, other))| histogram.merge(other));
}
