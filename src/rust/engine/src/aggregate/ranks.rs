//! Finds the values at given ranks, exactly and in bounded memory, by going over the data a few times.
//!
//! Each pass looks only at windows of values that are known to hold a wanted rank. A window with few values keeps
//! them, which settles its ranks. One with many counts them in bins, and a bin is the window of the next pass.

use std::collections::BTreeMap;

use parking_lot::{Mutex, RwLock};
use serde::{Deserialize, Serialize};

use super::histogram::{Histogram, Span};
use super::inputs::Inputs;
use crate::cluster::{Share, decode, encode};
use crate::column::{Batch, Field};
use crate::pipeline::Sink;
use crate::{Result, simd};

/// Values that one window may keep, and all windows together.
const MOST_KEPT: (usize, usize) = (1 << 17, 1 << 22);
/// Bins in each third of one window's histogram, and of all together.
const MOST_BINS: (usize, usize) = (1 << 16, 1 << 20);
/// Either, for a window whose state other processes send. Less to send costs a pass or two more.
const MOST_SENT: (usize, usize) = (1 << 12, 1 << 16);
const FEW_WINDOWS: usize = 12;

/// An integer that sorts as the number does. Both zeros are 0, and `NaN` lies beyond the infinities.
#[inline(always)]
fn key_of(value: f64) -> i64 {
    let size = value.abs().to_bits() as i64;
    if value < 0.0 { -size } else { size }
}

fn value_of(key: i64) -> f64 {
    f64::from_bits(key.unsigned_abs()).copysign(key as f64)
}

/// Without weights, each key weighs 1.
#[derive(Default, Serialize, Deserialize)]
pub struct Keys {
    keys: Vec<i64>,
    weights: Option<Vec<f64>>,
}

impl Keys {
    fn at(&self, rows: &[u32]) -> Self {
        Self { keys: simd::take(&self.keys, rows), weights: self.weights.as_ref().map(|all| simd::take(all, rows)) }
    }

    fn weight(&self, row: usize) -> f64 {
        self.weights.as_ref().map_or(1.0, |weights| weights[row])
    }
}

struct Window {
    span: Span,
    /// The weight of all smaller values.
    below: f64,
    rows: u64,
    weight: f64,
    /// The least and greatest key that came.
    seen: Span,
    kept: Keys,
    histogram: Option<Histogram>,
}

#[derive(Serialize, Deserialize)]
struct SentWindow {
    rows: u64,
    weight: f64,
    seen: Span,
    keys: Keys,
    are_bins: bool,
}

/// What decides how much one window may hold.
#[derive(Clone, Copy)]
struct Room {
    windows: usize,
    is_shared: bool,
}

impl Room {
    fn of(self, limits: (usize, usize)) -> usize {
        let (each, all) = if self.is_shared { MOST_SENT } else { limits };
        (all / self.windows).clamp(16, each)
    }
}

impl Window {
    fn new(span: Span, below: f64) -> Self {
        Self { span, below, rows: 0, weight: 0.0, seen: (i64::MAX, i64::MIN), kept: Keys::default(), histogram: None }
    }

    fn add(&mut self, part: Keys, room: Room) {
        self.rows += part.keys.len() as u64;
        self.weight += part.weights.as_ref().map_or(part.keys.len() as f64, |weights| weights.iter().sum());
        self.seen = simd::fold(&part.keys, self.seen, |(low, high), key| (low.min(key), high.max(key)));
        self.hold(part, room, false);
    }

    /// Keys that `are_bins` each stand for all the values of their bin.
    fn hold(&mut self, part: Keys, room: Room, are_bins: bool) {
        if are_bins {
            self.start_counting(room);
        }
        if let Some(histogram) = &mut self.histogram {
            return histogram.add(&part.keys, part.weights.as_deref());
        }
        self.kept.keys.extend(part.keys);
        if let Some(weights) = part.weights {
            self.kept.weights.get_or_insert_default().extend(weights);
        }
        if self.kept.keys.len() > room.of(MOST_KEPT) {
            self.start_counting(room);
        }
    }

    fn start_counting(&mut self, room: Room) {
        let (kept, bits) = (std::mem::take(&mut self.kept), room.of(MOST_BINS).ilog2());
        let histogram = self.histogram.get_or_insert_with(|| match room.is_shared {
            true => Histogram::even(self.span, bits),
            false => Histogram::suiting(&kept.keys, self.span, bits),
        });
        histogram.add(&kept.keys, kept.weights.as_deref());
    }

    fn sent(&mut self) -> SentWindow {
        let bins = self.histogram.as_ref().map(|histogram| {
            let (keys, weights) = histogram.used_bins().map(|((low, _), weight)| (low, weight)).unzip();
            Keys { keys, weights: Some(weights) }
        });
        let (are_bins, keys) = (bins.is_some(), bins.unwrap_or(std::mem::take(&mut self.kept)));
        SentWindow { rows: self.rows, weight: self.weight, seen: self.seen, keys, are_bins }
    }

    fn absorb(&mut self, other: SentWindow, room: Room) {
        self.rows += other.rows;
        self.weight += other.weight;
        self.seen = (self.seen.0.min(other.seen.0), self.seen.1.max(other.seen.1));
        self.hold(other.keys, room, other.are_bins);
    }

    /// In rising order, the spans that have values, each with the weight of all values up to its end.
    fn steps(&self) -> Vec<(Span, f64)> {
        let mut steps: Vec<(Span, f64)> = match &self.histogram {
            Some(histogram) => histogram.used_bins().collect(),
            None => self.kept.keys.iter().enumerate().map(|(row, &key)| ((key, key), self.kept.weight(row))).collect(),
        };
        steps.sort_unstable_by_key(|step| step.0.0);
        let mut total = self.below;
        for ((low, high), weight) in &mut steps {
            total += *weight;
            (*low, *high, *weight) = (self.seen.0.max(*low), self.seen.1.min(*high), total);
        }
        steps
    }
}

pub struct RankSink {
    fields: Vec<Field>,
    values: usize,
    weights: Option<usize>,
    /// Those of the windows, in rising order.
    spans: RwLock<Vec<Span>>,
    search: Mutex<Search>,
}

struct Search {
    windows: Vec<Window>,
    /// For each target, the span known to hold its value.
    found: Vec<Span>,
    is_shared: bool,
}

impl Search {
    fn room(&self) -> Room {
        Room { windows: self.windows.len(), is_shared: self.is_shared }
    }
}

const ALL_NUMBERS: Span = (-(f64::INFINITY.to_bits() as i64), f64::INFINITY.to_bits() as i64);

impl RankSink {
    /// `values` and `weights` are positions among the columns. Rows that lack either are passed over.
    pub fn new(fields: Vec<Field>, values: usize, weights: Option<usize>) -> Self {
        let search = Search { windows: vec![Window::new(ALL_NUMBERS, 0.0)], found: Vec::new(), is_shared: false };
        Self { fields, values, weights, spans: RwLock::new(vec![ALL_NUMBERS]), search: Mutex::new(search) }
    }

    /// The number and the weight of all values. To be asked after the first pass, before [`narrow`](Self::narrow).
    pub fn totals(&self) -> (u64, f64) {
        let all = &self.search.lock().windows[0];
        (all.rows, all.weight)
    }

    /// Ends a pass. Gives, for each target, the least value at which the cumulative weight reaches it, or else the
    /// greatest. `None` asks for another pass over the same rows, and then a call with the same targets.
    pub fn narrow(&self, targets: &[f64]) -> Option<Vec<f64>> {
        let Search { windows, found, .. } = &mut *self.search.lock();
        found.resize(targets.len(), ALL_NUMBERS);
        let steps: Vec<_> = windows.iter().map(Window::steps).collect();
        let mut next = BTreeMap::new();
        for (span, &target) in found.iter_mut().zip(targets).filter(|(span, _)| span.0 < span.1) {
            let at = windows.partition_point(|window| window.span.1 < span.0);
            let (window, steps) = (&windows[at], &steps[at]);
            let step = steps.partition_point(|step| step.1 < target);
            *span = match steps.get(step) {
                _ if steps.is_empty() => (key_of(f64::NAN), key_of(f64::NAN)),
                None => (window.seen.1, window.seen.1),
                Some(_) if target <= 0.0 => (window.seen.0, window.seen.0),
                Some(&(narrower, _)) => narrower,
            };
            if span.0 < span.1 {
                next.insert(*span, step.checked_sub(1).map_or(window.below, |before| steps[before].1));
            }
        }
        *self.spans.write() = next.keys().copied().collect();
        *windows = next.into_iter().map(|(span, below)| Window::new(span, below)).collect();
        windows.is_empty().then(|| found.iter().map(|span| value_of(span.0)).collect())
    }
}

/// The rows of `keys` that fall in each of `spans`.
fn rows_within(keys: &[i64], spans: &[Span]) -> Vec<Vec<u32>> {
    if spans.len() <= FEW_WINDOWS {
        return spans
            .iter()
            .map(|&(low, high)| simd::positions(keys, move |key| (low <= key) & (key <= high)))
            .collect();
    }
    let mut rows = vec![Vec::new(); spans.len()];
    for (row, &key) in keys.iter().enumerate() {
        let at = spans.partition_point(|span| span.1 < key);
        if spans.get(at).is_some_and(|span| span.0 <= key) {
            rows[at].push(row as u32);
        }
    }
    rows
}

impl Sink for RankSink {
    /// For each window.
    type Part = Vec<Keys>;

    fn prepare(&self, batch: Batch, _: Option<u64>) -> Result<Vec<Keys>> {
        let inputs = Inputs { batch: &batch, fields: &self.fields };
        let (values, weights) = (inputs.numbers(self.values)?, inputs.weights(self.weights)?);
        let keys = match &weights {
            Some(weights) => {
                simd::zip(&values, weights, |value, weight| if weight > 0.0 { key_of(value) } else { i64::MAX })
            }
            None => simd::map(&values, key_of),
        };
        let (all, spans) = (Keys { keys, weights: weights.map(|weights| weights.into_owned()) }, self.spans.read());
        if spans[..] == [ALL_NUMBERS] && !simd::any(&all.keys, |key| key > ALL_NUMBERS.1) {
            return Ok(vec![all]);
        }
        Ok(rows_within(&all.keys, &spans).iter().map(|rows| all.at(rows)).collect())
    }

    fn commit(&self, parts: Vec<Keys>) -> Result<()> {
        let search = &mut *self.search.lock();
        let room = search.room();
        search.windows.iter_mut().zip(parts).for_each(|(window, part)| window.add(part, room));
        Ok(())
    }
}

impl Share for RankSink {
    fn state(&self) -> Vec<u8> {
        encode(&self.search.lock().windows.iter_mut().map(Window::sent).collect::<Vec<_>>())
    }

    fn absorb(&self, state: &[u8]) -> Result<()> {
        let search = &mut *self.search.lock();
        search.is_shared = true;
        let (room, sent) = (search.room(), decode::<Vec<SentWindow>>(state)?);
        search.windows.iter_mut().zip(sent).for_each(|(window, other)| window.absorb(other, room));
        Ok(())
    }

    fn brief(&self) -> Vec<u8> {
        encode(&*self.spans.read())
    }

    fn follow(&self, brief: &[u8]) -> Result<()> {
        let spans: Vec<Span> = decode(brief)?;
        let windows = spans.iter().map(|&span| Window::new(span, 0.0)).collect();
        *self.search.lock() = Search { windows, found: Vec::new(), is_shared: true };
        *self.spans.write() = spans;
        Ok(())
    }
}
