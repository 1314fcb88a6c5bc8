//! Count, sum, mean, spread and range of some numbers, in a form that merges.

use serde::{Deserialize, Serialize};

use crate::simd::vectorised;

/// Without weights, every row weighs 1. The order of the fields is part of the file format.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Moments {
    /// Rows with a value.
    pub count: f64,
    /// The weight of those rows, the sum of their squared weights, and the weight of the rows without a value.
    pub weight: f64,
    pub squared_weight: f64,
    pub missing: f64,
    pub sum: f64,
    pub mean: f64,
    /// The sum of squared deviations from the mean.
    pub deviations: f64,
    pub min: f64,
    pub max: f64,
}

impl Default for Moments {
    fn default() -> Self {
        Self::counted(0.0, 0.0)
    }
}

/// Sums of values less a shift. A shift near the mean keeps the spread from being lost in cancellation.
#[derive(Clone, Copy, Debug)]
pub(super) struct Sums {
    pub weight: f64,
    pub sum: f64,
    pub squares: f64,
    pub min: f64,
    pub max: f64,
}

impl Default for Sums {
    fn default() -> Self {
        Self { weight: 0.0, sum: 0.0, squares: 0.0, min: f64::INFINITY, max: f64::NEG_INFINITY }
    }
}

impl Sums {
    pub fn of(value: f64, weight: f64) -> Self {
        Self { weight, sum: weight * value, squares: weight * value * value, min: value, max: value }
    }

    pub fn add(&mut self, other: &Self) {
        self.weight += other.weight;
        self.sum += other.sum;
        self.squares += other.squares;
        self.min = self.min.min(other.min);
        self.max = self.max.max(other.max);
    }

    pub fn mean(&self) -> f64 {
        self.sum / self.weight
    }

    fn deviations(&self) -> f64 {
        let deviations = self.squares - self.sum * self.mean();
        if deviations < 0.0 { 0.0 } else { deviations }
    }

    /// Whether unshifted sums have lost more than about one digit of the spread, so that a second pass is due.
    pub fn need_shift(&self) -> bool {
        self.min < self.max
            && self.sum.is_finite()
            && (self.squares > 16.0 * self.deviations() || self.squares.is_infinite())
    }
}

impl Moments {
    /// Rows that are only counted.
    pub fn counted(count: f64, missing: f64) -> Self {
        let (min, max) = (f64::INFINITY, f64::NEG_INFINITY);
        Self { count, weight: count, squared_weight: count, missing, sum: 0.0, mean: 0.0, deviations: 0.0, min, max }
    }

    pub fn of(values: &[f64]) -> Self {
        let plain = shifted_sums(values, 0.0);
        let shifted = plain.need_shift().then(|| shifted_sums(values, plain.mean()));
        Self::counted(plain.weight, values.len() as f64 - plain.weight).with_sums(&plain, shifted.as_ref())
    }

    /// `shifted` holds the sums of the same values less their mean.
    #[inline]
    pub(super) fn with_sums(self, plain: &Sums, shifted: Option<&Sums>) -> Self {
        let (mean, deviations) = match shifted {
            _ if plain.weight == 0.0 => return self,
            _ if plain.min == plain.max && plain.min.is_finite() => (plain.min, 0.0),
            Some(shifted) => (plain.mean() + shifted.mean(), shifted.deviations()),
            None => (plain.mean(), plain.deviations()),
        };
        Self { sum: plain.sum, mean, deviations, min: plain.min, max: plain.max, ..self }
    }

    /// The pairwise update of Chan, Golub and LeVeque.
    #[inline]
    pub fn merge(&mut self, other: &Self) {
        let weight = self.weight + other.weight;
        if self.weight == 0.0 {
            (self.mean, self.deviations) = (other.mean, other.deviations);
        } else if other.weight > 0.0 {
            let (gap, share) = (other.mean - self.mean, other.weight / weight);
            self.mean =
                if gap.is_finite() { self.mean + gap * share } else { self.mean * (1.0 - share) + other.mean * share };
            self.deviations += other.deviations + gap * gap * self.weight * share;
        }
        self.weight = weight;
        self.count += other.count;
        self.squared_weight += other.squared_weight;
        self.missing += other.missing;
        self.sum += other.sum;
        self.min = self.min.min(other.min);
        self.max = self.max.max(other.max);
    }
}

/// Independent running sums. Their number is fixed, so that every CPU adds in the same order.
const LANES: usize = 8;

vectorised! {
    fn shifted_sums(values: &[f64], shift: f64) -> Sums {
        let (whole, rest) = values.as_chunks::<LANES>();
        let mut last = [f64::NAN; LANES];
        last[..rest.len()].copy_from_slice(rest);
        let (mut weight, mut sum, mut squares) = ([0.0; LANES], [0.0; LANES], [0.0; LANES]);
        let (mut min, mut max) = ([f64::INFINITY; LANES], [f64::NEG_INFINITY; LANES]);
        for part in [whole, &[last]] {
            for group in part {
                for lane in 0..LANES {
                    let value = group[lane];
                    let gap = if value.is_nan() { 0.0 } else { value - shift };
                    weight[lane] += if value.is_nan() { 0.0 } else { 1.0 };
                    sum[lane] += gap;
                    squares[lane] += gap * gap;
                    min[lane] = if value < min[lane] { value } else { min[lane] };
                    max[lane] = if value > max[lane] { value } else { max[lane] };
                }
            }
        }
        // Hiding the lanes from the optimiser keeps it from scalarising the loop to suit the sums below.
        let [weight, sum, squares, min, max] = std::hint::black_box([weight, sum, squares, min, max]);
        let mut total = Sums::default();
        for lane in 0..LANES {
            total.add(&Sums { weight: weight[lane], sum: sum[lane], squares: squares[lane], min: min[lane], max: max[lane] });
        }
        total
    }
}
