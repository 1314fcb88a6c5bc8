//! Weighs integer keys in bins that are narrow where a sample of the keys lies.

use crate::simd;

/// The least and greatest key of a range.
pub type Span = (i64, i64);

/// Three parts with equally many bins: below the bulk of the sample, the bulk, and above it.
/// However badly the sample misleads, a bin is far narrower than the whole span.
pub(super) struct Histogram {
    starts: [i64; 3],
    last: i64,
    /// The bins of a part are `1 << shift` keys wide.
    shifts: [u32; 3],
    part_bits: u32,
    weights: Vec<f64>,
}

impl Histogram {
    /// For keys within `span`, of which `sample` has some. Each part has `1 << part_bits` bins.
    pub fn suiting(sample: &[i64], (first, last): Span, part_bits: u32) -> Self {
        let mut sample: Vec<i64> = sample.iter().copied().step_by(sample.len().div_ceil(500)).collect();
        sample.sort_unstable();
        let (low, high) = (sample[sample.len() / 10], sample[sample.len() * 9 / 10]);
        let margin = high.abs_diff(low);
        let starts =
            [first, low.saturating_sub_unsigned(margin).max(first), high.saturating_add_unsigned(margin).min(last)];
        Self::with_starts(starts, last, part_bits)
    }

    /// Bins of one width, which other processes can choose too.
    pub fn even((first, last): Span, bits: u32) -> Self {
        Self::with_starts([first, first, last], last, bits)
    }

    fn with_starts(starts: [i64; 3], last: i64, part_bits: u32) -> Self {
        let ends = [starts[1], starts[2], last];
        let width_bits = |part: usize| u64::BITS - ends[part].abs_diff(starts[part]).leading_zeros();
        let shifts = [0, 1, 2].map(|part| width_bits(part).saturating_sub(part_bits));
        Self { starts, last, shifts, part_bits, weights: vec![0.0; 3 << part_bits] }
    }

    pub fn add(&mut self, keys: &[i64], weights: Option<&[f64]>) {
        let Self { starts, shifts, part_bits, .. } = *self;
        let bins = simd::map(keys, move |key| {
            let bin_in =
                |part: usize| (part as u64) << part_bits | key.wrapping_sub(starts[part]) as u64 >> shifts[part];
            let upper = if key < starts[2] { bin_in(1) } else { bin_in(2) };
            (if key < starts[1] { bin_in(0) } else { upper }) as u32
        });
        match weights {
            Some(weights) => bins.iter().zip(weights).for_each(|(&bin, weight)| self.weights[bin as usize] += weight),
            None => bins.iter().for_each(|&bin| self.weights[bin as usize] += 1.0),
        }
    }

    /// In rising order, the span and the weight of each bin that has some.
    pub fn used_bins(&self) -> impl Iterator<Item = (Span, f64)> {
        self.weights.iter().enumerate().filter(|(_, weight)| **weight > 0.0).map(|(bin, &weight)| {
            let (part, within) = (bin >> self.part_bits, bin as u64 % (1 << self.part_bits));
            let low = self.starts[part].wrapping_add_unsigned(within << self.shifts[part]);
            let part_end = self.starts.get(part + 1).map_or(self.last, |next| next - 1);
            ((low, low.saturating_add_unsigned((1 << self.shifts[part]) - 1).min(part_end)), weight)
        })
    }
}
