//! Finds a value near the mean of each dense column, from the first usable rows.
//!
//! Cross-products are taken about these origins, which keeps the digits in which large values differ.

use std::sync::OnceLock;

use super::Design;
use crate::Result;
use crate::cluster::{Share, decode, encode};
use crate::column::Batch;
use crate::pipeline::Sink;

pub struct OriginSink {
    design: Design,
    origins: OnceLock<Vec<f64>>,
}

/// The mean, rounded to a power of two that is small beside the spread, so that subtracting it is mostly exact.
fn origin(values: &[f64], weights: Option<&[f64]>) -> f64 {
    let weight = |row: usize| weights.map_or(1.0, |weights| weights[row]);
    let total: f64 = (0..values.len()).map(weight).sum();
    let mean_of =
        |f: &dyn Fn(f64) -> f64| values.iter().enumerate().map(|(row, &x)| weight(row) * f(x)).sum::<f64>() / total;
    let mean = values[0] + mean_of(&|x| x - values[0]);
    let step = (mean_of(&|x| (x - mean).abs()).log2().floor() - 4.0).exp2();
    [(mean / step).round() * step, mean].into_iter().find(|origin| origin.is_finite()).unwrap_or(0.0)
}

impl OriginSink {
    pub fn new(design: Design) -> Self {
        Self { design, origins: OnceLock::new() }
    }

    /// One for each term and then for each response. `None` if no row is usable.
    pub fn finish(&self) -> Option<Vec<f64>> {
        self.origins.get().cloned()
    }
}

impl Sink for OriginSink {
    type Part = Option<Vec<f64>>;

    fn prepare(&self, batch: Batch, _: Option<u64>) -> Result<Self::Part> {
        if self.is_full() {
            return Ok(None);
        }
        let matrix = self.design.matrix(batch)?;
        let of = |values: &[f64]| origin(values, matrix.weights.as_ref().map(|weights| &weights[..]));
        let terms = self.design.terms.iter().zip(&matrix.terms).map(|(term, entries)| {
            if term.factors.is_empty() && !term.numbers.is_empty() { of(&entries.values) } else { 0.0 }
        });
        let responses = matrix.responses.iter().map(|values| match &matrix.offset {
            Some(offset) => of(values) - of(offset),
            None => of(values),
        });
        Ok((matrix.rows > 0).then(|| terms.chain(responses).collect()))
    }

    fn commit(&self, part: Self::Part) -> Result<()> {
        if let Some(origins) = part {
            self.origins.get_or_init(|| origins);
        }
        Ok(())
    }

    fn is_full(&self) -> bool {
        self.origins.get().is_some()
    }
}

impl Share for OriginSink {
    fn state(&self) -> Vec<u8> {
        encode(&self.finish())
    }

    fn absorb(&self, state: &[u8]) -> Result<()> {
        self.commit(decode(state)?)
    }
}
