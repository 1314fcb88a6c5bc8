//! The sink that tallies several tables of groups in one pass.

use std::borrow::Cow;

use parking_lot::Mutex;

use super::cells::Cells;
use super::keys::{keys_rarely_repeat, text_as_factor};
use super::merged::Merged;
use super::{Binning, Inputs, Measure, Moments};
use crate::column::{Batch, Column, Field, NA_REAL, Rows};
use crate::pipeline::Sink;
use crate::{Result, simd};

/// What to work out for each combination of keys. Numbers are positions among the columns of a batch.
#[derive(Clone, Debug, Default)]
pub struct Tally {
    pub keys: Vec<(usize, Binning)>,
    /// Each measure is the product of its columns. One without columns counts rows. There is at least one.
    pub measures: Vec<Vec<usize>>,
    /// A row that lacks one of these columns counts as missing in every measure.
    pub required: Vec<usize>,
    pub weights: Option<usize>,
}

/// Groups with missing keys are among them. Those of a finished tally are distinct and have rows.
#[derive(Clone, Debug, Default)]
pub struct Groups<M = Moments> {
    pub keys: Vec<Column>,
    /// For each measure, the moments of each group.
    pub moments: Vec<Vec<M>>,
}

impl<M: Measure> Groups<M> {
    pub(super) fn len(&self) -> usize {
        self.moments[0].len()
    }

    fn at(&self, groups: &[u32]) -> Self {
        Self {
            keys: self.keys.iter().map(|key| key.select(&Rows::Picked(groups))).collect(),
            moments: self.moments.iter().map(|moments| simd::take(moments, groups)).collect(),
        }
    }

    /// Drops the groups that have no rows. Without keys, the one group always stays.
    pub(super) fn with_rows(self) -> Self {
        if self.keys.is_empty() || self.moments[0].iter().all(M::has_rows) {
            return self;
        }
        self.at(&simd::positions(&self.moments[0], |group| group.has_rows()))
    }
}

/// A measure's value in each row, unless it only counts rows.
type Measured<'a> = Option<Cow<'a, [f64]>>;

impl Tally {
    fn summarise<M: Measure>(&self, batch: &Batch, fields: &[Field]) -> Result<Groups<M>> {
        let inputs = Inputs { batch, fields };
        let weights = inputs.weights(self.weights)?;
        let keys = self.keys.iter().map(|(at, binning)| binning.apply(&batch.columns[*at], &fields[*at].name));
        let keys = keys.collect::<Result<Vec<_>>>()?;

        // 1 in complete rows and missing in the others, so that it can be a factor of every product.
        let present =
            |at: &usize| simd::map(&batch.columns[*at].as_reals(), |v| if v.is_nan() { NA_REAL } else { 1.0 });
        let complete = product(self.required.iter().map(|at| present(at).into()));
        let measures = self.measures.iter().map(|measure| {
            let factors = measure.iter().map(|&at| inputs.numbers(at)).collect::<Result<Vec<_>>>()?;
            Ok(product(factors.into_iter().chain(complete.as_deref().map(Cow::Borrowed))))
        });
        if keys_rarely_repeat(&keys, batch.rows) {
            row_by_row(keys, measures, weights.as_deref())
        } else {
            cell_by_cell(keys, batch.rows, measures, weights.as_deref())
        }
    }
}

/// Leaves all grouping to the merge. That saves a search that would find few repeats within the batch.
fn row_by_row<'a, M: Measure>(
    keys: Vec<Cow<Column>>,
    measures: impl Iterator<Item = Result<Measured<'a>>>,
    weights: Option<&[f64]>,
) -> Result<Groups<M>> {
    let of_rows = |values: Measured| {
        let values = values.unwrap_or_else(|| vec![0.0; keys[0].len()].into());
        match weights {
            Some(weights) => simd::zip(&values, weights, |v, w| if w > 0.0 { M::of_row(v, w) } else { M::default() }),
            None => simd::map(&values, |value| M::of_row(value, 1.0)),
        }
    };
    let moments = measures.map(|values| values.map(of_rows)).collect::<Result<_>>()?;
    Ok(Groups { keys: keys.into_iter().map(Cow::into_owned).collect(), moments })
}

fn cell_by_cell<'a, M: Measure>(
    keys: Vec<Cow<Column>>,
    rows: usize,
    measures: impl Iterator<Item = Result<Measured<'a>>>,
    weights: Option<&[f64]>,
) -> Result<Groups<M>> {
    let keys: Vec<_> = keys.into_iter().map(text_as_factor).collect();
    let cells = Cells::new(&keys.iter().map(|key| &**key).collect::<Vec<_>>(), rows);
    let moments: Vec<_> =
        measures.map(|values| Ok(M::of_cells(&cells, values?.as_deref(), weights))).collect::<Result<_>>()?;
    let used: Vec<bool> = moments[0].iter().map(M::has_rows).collect();
    let (rows, order) = if M::KEEPS_ORDER { cells.first_rows(used, weights) } else { cells.some_rows(&used) };
    Ok(Groups {
        keys: keys.iter().map(|key| key.select(&Rows::Picked(&rows))).collect(),
        moments: moments.iter().map(|cells| simd::take(cells, &order)).collect(),
    })
}

fn product<'a>(factors: impl Iterator<Item = Cow<'a, [f64]>>) -> Option<Cow<'a, [f64]>> {
    factors.reduce(|a, b| simd::zip(&a, &b, |a, b| a * b).into())
}

pub struct TallySink<M = Moments> {
    fields: Vec<Field>,
    tallies: Vec<Tally>,
    totals: Mutex<Vec<Merged<M>>>,
}

impl<M: Measure> TallySink<M> {
    pub fn new(fields: Vec<Field>, tallies: Vec<Tally>) -> Self {
        let totals = |tally: &Tally| {
            let keys = tally.keys.iter().map(|(at, binning)| binning.field(&fields[*at]));
            Merged::new(keys.collect(), tally.measures.len())
        };
        Self { totals: Mutex::new(tallies.iter().map(totals).collect()), fields, tallies }
    }

    pub fn finish(&self) -> Vec<Groups<M>> {
        self.totals.lock().iter_mut().map(Merged::finish).collect()
    }
}

impl<M: Measure> Sink for TallySink<M> {
    type Part = Vec<Groups<M>>;

    fn prepare(&self, batch: Batch, _: Option<u64>) -> Result<Vec<Groups<M>>> {
        self.tallies.iter().map(|tally| tally.summarise(&batch, &self.fields)).collect()
    }

    fn commit(&self, part: Vec<Groups<M>>) -> Result<()> {
        self.totals.lock().iter_mut().zip(part).try_for_each(|(totals, groups)| totals.merge(groups))
    }
}
