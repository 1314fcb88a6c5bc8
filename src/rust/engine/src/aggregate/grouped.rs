//! Moments for each cell of one batch.

use super::Measure;
use super::cells::{Cells, copies};
use super::moments::{Moments, Sums};
use crate::simd;

impl Measure for Moments {
    const KEEPS_ORDER: bool = true;

    fn of_cells(cells: &Cells, values: Option<&[f64]>, weights: Option<&[f64]>) -> Vec<Self> {
        match (values, weights) {
            (None, None) => cells.counts().map(|count| Self::counted(count.into(), 0.0)).collect(),
            (Some(values), None) if cells.of_row.is_none() => vec![Self::of(values)],
            (Some(values), None) => unweighted(&cells.each_row(), cells.count, values),
            (Some(values), Some(weights)) => weighted(&cells.each_row(), cells.count, values, weights),
            (None, Some(weights)) => weighted(&cells.each_row(), cells.count, &vec![0.0; cells.rows], weights),
        }
    }

    #[inline(always)]
    fn of_row(value: f64, weight: f64) -> Self {
        if value.is_nan() {
            return Self::counted(0.0, weight);
        }
        let counted = Self { weight, squared_weight: weight * weight, ..Self::counted(1.0, 0.0) };
        counted.with_sums(&Sums::of(value, weight), None)
    }

    #[inline(always)]
    fn has_rows(&self) -> bool {
        self.weight + self.missing > 0.0
    }

    #[inline(always)]
    fn merge(&mut self, other: &Self) {
        Self::merge(self, other);
    }
}

/// Pairs, so that each is one vector instruction: sum and squares, and the least value and least negated value.
#[derive(Clone, Copy)]
#[repr(C, align(16))]
struct Running {
    sums: [f64; 2],
    least: [f64; 2],
    count: u64,
}

simd::vectorised! {
    fn run(slots: &[u32], values: &[f64], state: &mut [Running]) {
        for (&slot, &value) in slots.iter().zip(values) {
            let running = &mut state[slot as usize];
            let (terms, signed) = ([value, value * value], [value, -value]);
            running.sums = [0, 1].map(|i| running.sums[i] + terms[i]);
            running.least = [0, 1].map(|i| if running.least[i] < signed[i] { running.least[i] } else { signed[i] });
            running.count += 1;
        }
    }

    /// Missing values go to slots of their own, after all others, so that the loop over the rows has no branch.
    fn slots(of_row: &[u32], values: &[f64], copies: u32, missing: u32) -> Vec<u32> {
        let mut slots = of_row.to_vec();
        for (row, (slot, value)) in (0..of_row.len() as u32).zip(slots.iter_mut().zip(values)) {
            *slot = *slot * copies + (row & (copies - 1)) + if value.is_nan() { missing } else { 0 };
        }
        slots
    }
}

/// The sums of each cell's values, followed by as many for its missing values, of which only the weight counts.
fn cell_sums(slots: &[u32], cells: usize, values: &[f64]) -> Vec<Sums> {
    let mut state = vec![Running { sums: [0.0; 2], least: [f64::INFINITY; 2], count: 0 }; 2 * cells * copies(cells)];
    run(slots, values, &mut state);
    let total = |copies: &[Running]| {
        let mut total = Sums::default();
        for Running { sums, least, count } in copies {
            total.add(&Sums { weight: *count as f64, sum: sums[0], squares: sums[1], min: least[0], max: -least[1] });
        }
        total
    };
    state.chunks(copies(cells)).map(total).collect()
}

fn unweighted(of_row: &[u32], cells: usize, values: &[f64]) -> Vec<Moments> {
    let slots = slots(of_row, values, copies(cells) as u32, (cells * copies(cells)) as u32);
    let sums = cell_sums(&slots, cells, values);
    let (plain, missing) = sums.split_at(cells);
    let counted = plain.iter().zip(missing).map(|(sums, missing)| Moments::counted(sums.weight, missing.weight));
    refined(counted, plain, of_row, values, |gaps| cell_sums(&slots, cells, gaps))
}

fn weighted(of_row: &[u32], cells: usize, values: &[f64], weights: &[f64]) -> Vec<Moments> {
    let rows = || of_row.iter().map(|&cell| cell as usize).zip(weights).enumerate().filter(|(_, (_, w))| **w > 0.0);
    let mut counted = vec![Moments::default(); cells];
    for (row, (cell, &weight)) in rows() {
        let moments = &mut counted[cell];
        if values[row].is_nan() {
            moments.missing += weight;
        } else {
            moments.count += 1.0;
            moments.weight += weight;
            moments.squared_weight += weight * weight;
        }
    }
    let sums_of = |values: &[f64]| {
        let mut sums = vec![Sums::default(); cells];
        for (row, (cell, &weight)) in rows().filter(|(row, _)| !values[*row].is_nan()) {
            sums[cell].add(&Sums::of(values[row], weight));
        }
        sums
    };
    refined(counted.into_iter(), &sums_of(values), of_row, values, sums_of)
}

/// Completes the moments, with a second pass around the means if any cell needs one.
fn refined(
    counted: impl Iterator<Item = Moments>,
    plain: &[Sums],
    of_row: &[u32],
    values: &[f64],
    sums_of: impl Fn(&[f64]) -> Vec<Sums>,
) -> Vec<Moments> {
    let shifted = plain.iter().any(Sums::need_shift).then(|| {
        let means: Vec<f64> = plain.iter().map(Sums::mean).collect();
        sums_of(&simd::zip(of_row, values, |cell, value| value - means[cell as usize]))
    });
    let complete = |(cell, moments): (usize, Moments)| {
        moments.with_sums(&plain[cell], shifted.as_ref().filter(|_| plain[cell].need_shift()).map(|sums| &sums[cell]))
    };
    counted.enumerate().map(complete).collect()
}
