//! The first pass: counts the rows, and learns enough of each predictor to choose its bins.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use hashbrown::HashSet;
use parking_lot::Mutex;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::bins::{Feature, MOST_BINS};
use super::draws::row_hashes;
use super::reader::{Read, Reader};
use crate::cluster::{Share, decode, encode};
use crate::column::Batch;
use crate::model::Counts;
use crate::pipeline::Sink;
use crate::{Error, Result, simd};

/// The sample has at most this many values in all, within the limits on its rows.
const SAMPLE_VALUES: usize = 1 << 23;
const SAMPLE_ROWS: std::ops::RangeInclusive<usize> = 1 << 13..=1 << 17;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Resolution {
    /// At most so many bins.
    Bins(usize),
    /// A bin from each whole number to the next.
    Units,
}

pub struct SurveySink {
    reader: Arc<Reader>,
    finest: Resolution,
    /// For each predictor, whether it has too many values for each to get a bin.
    is_crowded: Vec<AtomicBool>,
    state: Mutex<Findings>,
}

struct Findings {
    counts: Counts,
    /// The usable rows of other processes that come before these.
    rows_before: u64,
    distinct: Vec<HashSet<u64>>,
    sample: Sample,
}

/// The rows whose hashes are at most `bound`.
#[derive(Clone, Serialize, Deserialize)]
struct Sample {
    bound: u32,
    hashes: Vec<u32>,
    /// Empty for a factor.
    numbers: Vec<Vec<f64>>,
}

#[derive(Serialize, Deserialize)]
struct SentFindings {
    counts: Counts,
    /// `None` for a predictor that is crowded.
    distinct: Vec<Option<Vec<u64>>>,
    sample: Sample,
}

pub struct Surveyed {
    counts: Counts,
    /// Empty for a factor.
    numbers: Vec<Vec<f64>>,
    distinct: Vec<HashSet<u64>>,
}

impl SurveySink {
    /// The bins that are asked for in the end may be fewer than `finest`.
    pub fn new(reader: Arc<Reader>, finest: Resolution) -> Self {
        let width = reader.predictors.len();
        let findings = Findings {
            counts: Counts::default(),
            distinct: vec![HashSet::new(); width],
            rows_before: 0,
            sample: Sample { bound: u32::MAX, hashes: Vec::new(), numbers: vec![Vec::new(); width] },
        };
        let is_crowded = (0..width).map(|_| AtomicBool::new(false)).collect();
        Self { reader, finest, is_crowded, state: Mutex::new(findings) }
    }

    pub fn counts(&self) -> Counts {
        self.state.lock().counts
    }

    pub fn features(&self, resolution: Resolution) -> Result<Vec<Feature>> {
        let state = &*self.state.lock();
        let feature = |at: usize| {
            let predictor = &self.reader.predictors[at];
            if let Some(coding) = &predictor.variable.coding {
                return Ok(Feature::Levels { count: coding.count(), is_ordered: predictor.is_ordered });
            }
            let values: Vec<f64> = state.distinct[at].iter().map(|&bits| f64::from_bits(bits)).collect();
            let is_crowded = self.is_crowded[at].load(Relaxed);
            match resolution {
                Resolution::Units if is_crowded => Err(Error::Limit(format!(
                    "With `maxNumBins = 0`, `{}` would have more than {MOST_BINS} bins, which is the limit.",
                    predictor.variable.name
                ))),
                Resolution::Units => Ok(Feature::units(values)),
                Resolution::Bins(bins) if is_crowded || values.len() > bins => {
                    Ok(Feature::quantiles(&state.sample.numbers[at], bins))
                }
                Resolution::Bins(_) => Ok(Feature::exact(values)),
            }
        };
        let features: Vec<Result<Feature>> = (0..self.reader.predictors.len()).into_par_iter().map(feature).collect();
        features.into_iter().collect()
    }

    fn most_values(&self) -> usize {
        if let Resolution::Bins(bins) = self.finest { bins } else { MOST_BINS }
    }

    fn most_sample_rows(&self) -> usize {
        let affordable = SAMPLE_VALUES / self.reader.predictors.len();
        affordable.clamp(*SAMPLE_ROWS.start(), *SAMPLE_ROWS.end()).max(8 * self.most_values())
    }

    /// Stops early once there are too many.
    fn distinct(&self, predictor: usize, numbers: &[f64]) -> HashSet<u64> {
        let mut distinct = HashSet::new();
        for part in numbers.chunks(1024).take_while(|_| !self.is_crowded[predictor].load(Relaxed)) {
            for &value in part.iter().filter(|value| !value.is_nan()) {
                let value = if self.finest == Resolution::Units { value.floor() } else { value };
                // The sum makes one value of both zeros.
                distinct.insert((value + 0.0).to_bits());
            }
            self.is_crowded[predictor].fetch_or(distinct.len() > self.most_values(), Relaxed);
        }
        distinct
    }

    fn add_distinct(&self, state: &mut Findings, predictor: usize, more: impl IntoIterator<Item = u64>) {
        let (all, is_crowded) = (&mut state.distinct[predictor], &self.is_crowded[predictor]);
        if !is_crowded.load(Relaxed) {
            all.extend(more);
            is_crowded.fetch_or(all.len() > self.most_values(), Relaxed);
        }
    }
}

impl Sample {
    fn add(&mut self, hashes: &[u32], numbers: &[Vec<f64>], most_rows: usize) {
        let picked = simd::positions(hashes, |hash| hash <= self.bound);
        self.hashes.extend(simd::take(hashes, &picked));
        for (sample, numbers) in self.numbers.iter_mut().zip(numbers).filter(|(_, numbers)| !numbers.is_empty()) {
            sample.extend(simd::take(numbers, &picked));
        }
        while self.hashes.len() > most_rows {
            self.narrow_to(self.bound / 2);
        }
    }

    fn narrow_to(&mut self, bound: u32) {
        self.bound = bound;
        let kept = simd::positions(&self.hashes, |hash| hash <= bound);
        self.hashes = simd::take(&self.hashes, &kept);
        for values in self.numbers.iter_mut().filter(|values| !values.is_empty()) {
            *values = simd::take(values, &kept);
        }
    }
}

impl Sink for SurveySink {
    type Part = Surveyed;

    fn prepare(&self, batch: Batch, _: Option<u64>) -> Result<Surveyed> {
        let usable = self.reader.read(&batch)?;
        let owned = |values| if let Read::Numbers(numbers) = values { numbers.into_owned() } else { Vec::new() };
        let numbers: Vec<Vec<f64>> = usable.predictors.into_iter().map(owned).collect();
        let distinct = numbers.iter().enumerate().map(|(at, numbers)| self.distinct(at, numbers)).collect();
        Ok(Surveyed { counts: usable.outcome.counts, numbers, distinct })
    }

    fn commit(&self, part: Surveyed) -> Result<()> {
        let state = &mut *self.state.lock();
        part.distinct.into_iter().enumerate().for_each(|(at, more)| self.add_distinct(state, at, more));
        let first = state.rows_before + state.counts.rows as u64;
        let numbers: Vec<u32> = (first..first + part.counts.rows as u64).map(|row| row as u32).collect();
        state.sample.add(&row_hashes(&numbers, 0), &part.numbers, self.most_sample_rows());
        state.counts.merge(part.counts);
        Ok(())
    }
}

impl Share for SurveySink {
    fn state(&self) -> Vec<u8> {
        let state = &*self.state.lock();
        let distinct = (state.distinct.iter().zip(&self.is_crowded))
            .map(|(values, is_crowded)| (!is_crowded.load(Relaxed)).then(|| values.iter().copied().collect()));
        encode(&SentFindings { counts: state.counts, distinct: distinct.collect(), sample: state.sample.clone() })
    }

    fn absorb(&self, sent: &[u8]) -> Result<()> {
        let (state, SentFindings { counts, distinct, sample }) = (&mut *self.state.lock(), decode(sent)?);
        for (at, more) in distinct.into_iter().enumerate() {
            self.is_crowded[at].fetch_or(more.is_none(), Relaxed);
            self.add_distinct(state, at, more.unwrap_or_default());
        }
        state.sample.narrow_to(state.sample.bound.min(sample.bound));
        state.sample.add(&sample.hashes, &sample.numbers, self.most_sample_rows());
        state.counts.merge(counts);
        Ok(())
    }

    fn rows_numbered(&self) -> Option<u64> {
        Some(self.counts().rows as u64)
    }

    fn number_from(&self, before: u64, total: u64) {
        let state = &mut *self.state.lock();
        state.rows_before = before;
        // The whole sample is sure to be halved this often, so no worker need send more.
        let halvings = (total / (2 * self.most_sample_rows() as u64)).max(1).ilog2();
        state.sample.bound = u32::MAX >> halvings;
    }
}
