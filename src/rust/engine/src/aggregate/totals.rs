//! Counts and sums alone, which is all that tables and histograms need, and much quicker than moments.

use serde::{Deserialize, Serialize};

use super::Measure;
use super::cells::{Cells, copies};
use crate::simd;

/// The fields are those of [`super::Moments`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Total {
    pub count: f64,
    pub weight: f64,
    pub missing: f64,
    pub sum: f64,
}

/// A batch has fewer rows than this, so one number can count both its values and, in these units, its missing ones.
const MISSING: f64 = (1 << 26) as f64;

simd::vectorised! {
    /// `state` has the sum and the count of `copies` copies of each cell.
    fn add_rows(of_row: &[u32], values: &[f64], copies: u32, state: &mut [[f64; 2]]) {
        const SPAN: usize = 256;
        let (mut slots, mut terms) = ([0; SPAN], [[0.0; 2]; SPAN]);
        let Some(last) = (state.len() as u32).checked_sub(1) else { return };
        for (cells, values) in of_row.chunks(SPAN).zip(values.chunks(SPAN)) {
            for (row, (slot, &cell)) in (0..SPAN as u32).zip(slots.iter_mut().zip(cells)) {
                *slot = (cell * copies + (row & (copies - 1))).min(last);
            }
            for (term, &value) in terms.iter_mut().zip(values) {
                *term = if value.is_nan() { [0.0, MISSING] } else { [value, 1.0] };
            }
            for (&slot, term) in slots[..cells.len()].iter().zip(&terms) {
                // SAFETY: no slot is above `last`. Without a check for each row, the loop is unrolled.
                let running = unsafe { state.get_unchecked_mut(slot as usize) };
                *running = [running[0] + term[0], running[1] + term[1]];
            }
        }
    }
}

fn unweighted(of_row: &[u32], cells: usize, values: &[f64]) -> Vec<Total> {
    assert!((values.len() as f64) < MISSING);
    let mut state = vec![[0.0; 2]; cells * copies(cells)];
    add_rows(of_row, values, copies(cells) as u32, &mut state);
    let total = |copies: &[[f64; 2]]| {
        let [sum, both] = copies.iter().fold([0.0; 2], |total, copy| [total[0] + copy[0], total[1] + copy[1]]);
        let missing = f64::from((both / MISSING) as u32);
        let count = both - missing * MISSING;
        Total { count, weight: count, missing, sum }
    };
    state.chunks_exact(copies(cells)).map(total).collect()
}

fn weighted(of_row: &[u32], cells: usize, values: &[f64], weights: &[f64]) -> Vec<Total> {
    let mut totals = vec![Total::default(); cells];
    for ((&cell, &value), &weight) in of_row.iter().zip(values).zip(weights).filter(|(_, weight)| **weight > 0.0) {
        totals[cell as usize].merge(&Total::of_row(value, weight));
    }
    totals
}

impl Measure for Total {
    const KEEPS_ORDER: bool = false;

    fn of_cells(cells: &Cells, values: Option<&[f64]>, weights: Option<&[f64]>) -> Vec<Self> {
        let of_row = cells.each_row();
        let counted = |count: u32| Self { count: count.into(), weight: count.into(), ..Self::default() };
        match (values, weights) {
            (None, None) => cells.counts().map(counted).collect(),
            (Some(values), None) => unweighted(&of_row, cells.count, values),
            (Some(values), Some(weights)) => weighted(&of_row, cells.count, values, weights),
            (None, Some(weights)) => weighted(&of_row, cells.count, &vec![0.0; cells.rows], weights),
        }
    }

    #[inline(always)]
    fn of_row(value: f64, weight: f64) -> Self {
        match value.is_nan() {
            true => Self { missing: weight, ..Self::default() },
            false => Self { count: 1.0, weight, missing: 0.0, sum: weight * value },
        }
    }

    #[inline(always)]
    fn has_rows(&self) -> bool {
        self.weight + self.missing > 0.0
    }

    #[inline(always)]
    fn merge(&mut self, other: &Self) {
        self.count += other.count;
        self.weight += other.weight;
        self.missing += other.missing;
        self.sum += other.sum;
    }
}
