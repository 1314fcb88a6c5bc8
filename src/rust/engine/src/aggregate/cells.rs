//! Gives each row of a batch the number of its combination of keys.

use std::borrow::Cow;

use crate::column::{Column, NA_INT, Values, key_bits, number_distinct, present_range};
use crate::simd;

/// Cell numbers hold for one batch only, and some may be unused. A missing key is a value like any other.
pub struct Cells {
    pub rows: usize,
    pub count: usize,
    /// `None` without keys, when all rows are in cell 0.
    pub of_row: Option<Vec<u32>>,
}

/// With few cells, consecutive rows often share one. Copies of each cell's state let their additions overlap.
pub(super) fn copies(cells: usize) -> usize {
    match cells {
        ..=64 => 8,
        65..=256 => 4,
        _ => 1,
    }
}

/// Numbers below a bound, equal where the rows are equal. Borrowed ones are codes, to be read with [`settled`].
type Numbered<'a> = (Cow<'a, [u32]>, usize);

/// Makes a missing code 0.
#[inline(always)]
fn settled(number: u32) -> u32 {
    (number as i32).max(0) as u32
}

fn hashed<'a>(keys: impl ExactSizeIterator<Item = u64>) -> Numbered<'a> {
    let (numbers, firsts) = number_distinct(keys);
    (numbers.into(), firsts.len())
}

fn numbered(key: &Column, most_direct: usize) -> Numbered<'_> {
    match &key.values {
        Values::Real(values) => hashed(values.iter().map(|&value| key_bits(value))),
        Values::Coded(coded) if coded.pool.len() < most_direct => {
            (Cow::Borrowed(bytemuck::cast_slice(&coded.codes)), coded.pool.len() + 1)
        }
        _ => {
            let values = key.as_ints();
            let (low, high) = present_range(&values);
            let offset = move |value: i32| if value == NA_INT { 0 } else { value.wrapping_sub(low) as u32 + 1 };
            match (i64::from(high) - i64::from(low)).max(0) as usize + 2 {
                bound if bound > most_direct => hashed(values.iter().map(|&value| value as u64)),
                bound => (simd::map(&values, offset).into(), bound),
            }
        }
    }
}

fn combined<'a>((first, stride): Numbered, (second, bound): Numbered, most_direct: usize) -> Numbered<'a> {
    if stride * bound > most_direct {
        return hashed(first.iter().zip(second.iter()).map(|(&a, &b)| u64::from(a) << 32 | u64::from(b)));
    }
    (simd::zip(&first, &second, move |a, b| settled(a) + settled(b) * stride as u32).into(), stride * bound)
}

/// Drops the unused numbers, if they are so many that the state of their cells would crowd the cache.
fn compacted((numbers, bound): Numbered) -> (Vec<u32>, usize) {
    let mut numbers = match numbers {
        Cow::Borrowed(codes) => simd::map(codes, settled),
        Cow::Owned(numbers) => numbers,
    };
    if bound <= 256 {
        return (numbers, bound);
    }
    let mut is_used = vec![false; bound];
    numbers.iter().for_each(|&number| is_used[number as usize] = true);
    let (used, mut renumbered) = (simd::positions(&is_used, |is_used| is_used), vec![0u32; bound]);
    (0..).zip(&used).for_each(|(new, &old)| renumbered[old as usize] = new);
    numbers.iter_mut().for_each(|number| *number = renumbered[*number as usize]);
    (numbers, used.len())
}

simd::vectorised! {
    /// The first row of each of `cells`, if they are so few that a search for each beats a pass over all rows.
    fn searched_rows(of_row: &[u32], cells: &[u32]) -> Option<Vec<u32>> {
        const SPAN: usize = 128;
        let (mut rows, mut spans_left) = (Vec::new(), 8 * of_row.len() / SPAN);
        for &cell in Some(cells).filter(|cells| cells.len() <= 64)? {
            let has_cell = |span: &[u32]| span.iter().fold(false, |found, &other| found | (other == cell));
            let span = of_row.chunks(SPAN).take(spans_left).position(has_cell)?;
            spans_left -= span;
            rows.push((span * SPAN + of_row[span * SPAN..].iter().position(|&other| other == cell)?) as u32);
        }
        Some(rows)
    }
}

impl Cells {
    /// Equal text has one code in each of `keys`.
    pub(super) fn new(keys: &[&Column], rows: usize) -> Self {
        let most_direct = 8 * rows + 256;
        let each = keys.iter().map(|key| numbered(key, most_direct));
        match each.reduce(|first, second| combined(first, second, most_direct)).map(compacted) {
            Some((of_row, count)) => Self { rows, count, of_row: Some(of_row) },
            None => Self { rows, count: 1, of_row: None },
        }
    }

    pub(super) fn each_row(&self) -> Cow<'_, [u32]> {
        self.of_row.as_deref().map_or_else(|| vec![0; self.rows].into(), Cow::Borrowed)
    }

    /// The rows in each cell.
    pub(super) fn counts(&self) -> impl Iterator<Item = u32> {
        let copies = copies(self.count);
        let mut counts = vec![0u32; self.count * copies];
        match &self.of_row {
            Some(of_row) => {
                (0..).zip(of_row).for_each(|(row, &cell)| counts[cell as usize * copies + (row & (copies - 1))] += 1)
            }
            None => counts[0] = self.rows as u32,
        }
        (0..self.count).map(move |cell| counts[cell * copies..][..copies].iter().sum())
    }

    /// A row of each wanted cell, and those cells, in their own order.
    pub(super) fn some_rows(&self, wanted: &[bool]) -> (Vec<u32>, Vec<u32>) {
        let Some(of_row) = &self.of_row else { return (vec![0], vec![0]) };
        let cells = simd::positions(wanted, |wanted| wanted);
        if let Some(rows) = searched_rows(of_row, &cells) {
            return (rows, cells);
        }
        let mut last_rows = vec![0; self.count];
        (0..).zip(of_row).for_each(|(row, &cell)| last_rows[cell as usize] = row);
        (simd::take(&last_rows, &cells), cells)
    }

    /// The first row of each wanted cell, in the order of the rows, and the cells in that order.
    /// Rows without weight are passed over, or the order would depend on where batches end.
    pub(super) fn first_rows(&self, mut wanted: Vec<bool>, weights: Option<&[f64]>) -> (Vec<u32>, Vec<u32>) {
        let Some(of_row) = &self.of_row else { return (vec![0], vec![0]) };
        let cells = simd::positions(&wanted, |wanted| wanted);
        if let Some(mut rows) = weights.is_none().then(|| searched_rows(of_row, &cells)).flatten() {
            rows.sort_unstable();
            let cells = simd::take(of_row, &rows);
            return (rows, cells);
        }
        let count = cells.len();
        let mut rows = Vec::with_capacity(count);
        for (row, &cell) in of_row.iter().enumerate() {
            if wanted[cell as usize] && weights.is_none_or(|weights| weights[row] > 0.0) {
                wanted[cell as usize] = false;
                rows.push(row as u32);
                if rows.len() == count {
                    break;
                }
            }
        }
        let cells = simd::take(of_row, &rows);
        (rows, cells)
    }
}
