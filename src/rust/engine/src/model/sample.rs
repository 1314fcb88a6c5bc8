//! A seeded sample of a model's rows, which does not depend on where batches end.

use parking_lot::Mutex;

use super::{Design, Matrix};
use crate::Result;
use crate::cluster::{Share, decode, encode};
use crate::column::Batch;
use crate::pipeline::Sink;
use crate::random::derived;

/// Each row has a key, and the sample is the rows with the least keys.
pub struct SampleSink {
    design: Design,
    size: usize,
    /// Without one, a row's key is its number, and the sample is the first rows.
    seed: Option<u64>,
    state: Mutex<Candidates>,
}

struct Candidates {
    rows_seen: u64,
    /// No greater key can be in the sample.
    bound: u64,
    rows: Vec<(u64, Vec<f64>)>,
}

impl Candidates {
    fn keep_least(&mut self, size: usize) {
        self.rows.sort_unstable_by_key(|&(key, _)| key);
        self.rows.truncate(size);
        self.bound = self.rows.last().map_or(0, |&(key, _)| key);
    }
}

impl SampleSink {
    pub fn new(design: Design, size: usize, seed: Option<u64>) -> Self {
        Self { design, size, seed, state: Mutex::new(Candidates { rows_seen: 0, bound: u64::MAX, rows: Vec::new() }) }
    }

    /// The values of the terms, for each row in turn.
    pub fn finish(&self) -> Vec<f64> {
        let mut state = self.state.lock();
        state.keep_least(self.size);
        state.rows.iter().flat_map(|(_, values)| values).copied().collect()
    }
}

impl Sink for SampleSink {
    type Part = Matrix;

    fn prepare(&self, batch: Batch, _: Option<u64>) -> Result<Matrix> {
        self.design.matrix(batch)
    }

    fn commit(&self, matrix: Matrix) -> Result<()> {
        let state = &mut *self.state.lock();
        for row in 0..matrix.rows {
            let number = state.rows_seen + row as u64;
            let key = self.seed.map_or(number, |seed| derived(derived(seed, 0), number));
            if key <= state.bound {
                state.rows.push((key, matrix.terms.iter().map(|term| term.values[row]).collect()));
                if state.rows.len() / 2 >= self.size {
                    state.keep_least(self.size);
                }
            }
        }
        state.rows_seen += matrix.rows as u64;
        Ok(())
    }

    fn is_full(&self) -> bool {
        self.seed.is_none() && self.state.lock().rows_seen >= self.size as u64
    }
}

impl Share for SampleSink {
    fn state(&self) -> Vec<u8> {
        let mut state = self.state.lock();
        state.keep_least(self.size);
        encode(&state.rows)
    }

    fn absorb(&self, state: &[u8]) -> Result<()> {
        let candidates = &mut *self.state.lock();
        candidates.rows.append(&mut decode(state)?);
        candidates.keep_least(self.size);
        Ok(())
    }

    fn rows_numbered(&self) -> Option<u64> {
        Some(self.state.lock().rows_seen)
    }

    fn number_from(&self, before: u64, total: u64) {
        let state = &mut *self.state.lock();
        state.rows_seen = before;
        if self.seed.is_some() {
            // Keys are spread evenly, so the sample lies below this bound by a margin of over ten standard deviations.
            state.bound = (u64::MAX / total.max(1)).saturating_mul(2 * self.size as u64 + 200);
        }
    }
}
