//! Counts and moments by group: the one accumulator behind summaries, tables and histograms. Also ranks.

mod cells;
mod grouped;
mod histogram;
mod index;
mod inputs;
mod keys;
mod merged;
mod moments;
mod ranks;
mod tally;
mod totals;

pub use cells::Cells;
pub use inputs::Inputs;
pub use keys::Binning;
pub use moments::Moments;
pub use ranks::RankSink;
pub use tally::{Groups, Tally, TallySink};
pub use totals::Total;

/// What a tally works out for each group. It is plain data, so that another process can send its share.
pub trait Measure: Copy + Default + Send + Sync {
    /// Whether groups come in order of first appearance, which takes a little longer.
    const KEEPS_ORDER: bool;

    /// Without `values`, the rows are only counted. A row whose weight is missing or 0 counts for nothing.
    fn of_cells(cells: &Cells, values: Option<&[f64]>, weights: Option<&[f64]>) -> Vec<Self>;

    /// One row alone. Its weight is above 0.
    fn of_row(value: f64, weight: f64) -> Self;

    fn has_rows(&self) -> bool;

    fn merge(&mut self, other: &Self);
}
