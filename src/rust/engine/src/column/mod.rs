//! Typed columns in R's layout.

mod interner;
mod kind;
mod numbering;
mod schema;
mod slots;
mod strings;

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

pub use interner::Interner;
pub use kind::Kind;
pub use numbering::{Numbering, find_repeats, number_distinct, rarely_repeat};
pub use schema::{Field, Schema};
pub use strings::{Coded, Strings};

use crate::simd;

pub const NA_INT: i32 = i32::MIN;
pub const NA_REAL: f64 = f64::from_bits(0x7ff0_0000_0000_07a2);

/// Tells `NA` from the other NaNs. Arithmetic may change its upper half, so only the lower one counts.
#[inline(always)]
pub fn is_na_real(value: f64) -> bool {
    value.is_nan() & (value.to_bits() & 0xffff_ffff == NA_REAL.to_bits() & 0xffff_ffff)
}

#[inline(always)]
pub fn int_to_real(value: i32) -> f64 {
    if value == NA_INT { NA_REAL } else { f64::from(value) }
}

/// Truncates. What R's integers can't hold is missing.
#[inline(always)]
pub fn real_to_int(value: f64) -> i32 {
    let fitting = if value.abs() < 2_147_483_648.0 { value } else { f64::from(NA_INT) };
    // SAFETY: `fitting` is finite and within the range of i32. The checked cast does not vectorise.
    unsafe { fitting.to_int_unchecked() }
}

/// The least and greatest value that is not missing. Without any, the first is above the second.
pub fn present_range(values: &[i32]) -> (i32, i32) {
    let widen = |(low, high): (i32, i32), v: i32| (low.min(if v == NA_INT { i32::MAX } else { v }), high.max(v));
    simd::fold(values, (i32::MAX, NA_INT), widen)
}

/// Whether each code is missing, or counts one of `strings` from 1.
pub fn codes_fit(codes: &[i32], strings: usize) -> bool {
    let strings = strings as u32;
    !simd::any(codes, move |code| (code != NA_INT) & (code.wrapping_sub(1) as u32 >= strings))
}

/// Equal for the numbers that `match()` takes as equal: both zeros, `NA` with `NA`, and `NaN` with `NaN`.
#[inline(always)]
pub fn key_bits(value: f64) -> u64 {
    let missing = if is_na_real(value) { NA_REAL } else { f64::NAN };
    if value.is_nan() { missing.to_bits() } else { (value + 0.0).to_bits() }
}

#[derive(Clone, Debug)]
pub enum Values {
    Int(Vec<i32>),
    Real(Vec<f64>),
    Coded(Coded),
}

#[derive(Clone, Debug)]
pub struct Column {
    pub kind: Kind,
    pub values: Values,
}

/// Some rows of a column.
#[derive(Clone, Debug)]
pub enum Rows<'a> {
    All,
    Span(Range<usize>),
    /// A page is only asked for rows in rising order, without repeats.
    Picked(&'a [u32]),
}

impl Rows<'_> {
    pub fn of<T: Copy>(&self, values: &[T]) -> Vec<T> {
        match self {
            Self::All => values.to_vec(),
            Self::Span(span) => values[span.clone()].to_vec(),
            Self::Picked(rows) => simd::take(values, rows),
        }
    }

    pub fn keep<T: Copy>(&self, values: Vec<T>) -> Vec<T> {
        if let Self::All = self { values } else { self.of(&values) }
    }

    /// Where `row` lands among these rows.
    pub fn position(&self, row: usize) -> Option<usize> {
        match self {
            Self::All => Some(row),
            Self::Span(span) => span.contains(&row).then(|| row - span.start),
            Self::Picked(rows) => rows.binary_search(&(row as u32)).ok(),
        }
    }
}

impl Column {
    pub fn ints(kind: Kind, values: Vec<i32>) -> Self {
        Self { kind, values: Values::Int(values) }
    }

    pub fn reals(kind: Kind, values: Vec<f64>) -> Self {
        Self { kind, values: Values::Real(values) }
    }

    pub fn coded(kind: Kind, codes: Vec<i32>, pool: Arc<Strings>) -> Self {
        Self { kind, values: Values::Coded(Coded { codes, pool }) }
    }

    pub fn missing(kind: Kind, rows: usize) -> Self {
        if kind.is_coded() {
            Self::coded(kind, vec![NA_INT; rows], Arc::default())
        } else if kind.is_real() {
            Self::reals(kind, vec![NA_REAL; rows])
        } else {
            Self::ints(kind, vec![NA_INT; rows])
        }
    }

    pub fn len(&self) -> usize {
        match &self.values {
            Values::Int(values) | Values::Coded(Coded { codes: values, .. }) => values.len(),
            Values::Real(values) => values.len(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Holds nothing but `NA`, and so fits a column of any type. `NaN` is a value.
    pub fn is_blank(&self) -> bool {
        match &self.values {
            Values::Int(values) | Values::Coded(Coded { codes: values, .. }) => !simd::any(values, |v| v != NA_INT),
            Values::Real(values) => !simd::any(values, |value| !is_na_real(value)),
        }
    }

    pub fn select(&self, rows: &Rows) -> Self {
        let kind = self.kind.clone();
        match &self.values {
            Values::Int(values) => Self::ints(kind, rows.of(values)),
            Values::Real(values) => Self::reals(kind, rows.of(values)),
            Values::Coded(coded) => Self::coded(kind, rows.of(&coded.codes), coded.pool.clone()),
        }
    }

    pub fn keep(self, rows: &Rows) -> Self {
        if let Rows::All = rows { self } else { self.select(rows) }
    }

    /// The first value, `rows` times.
    pub fn repeat(&self, rows: usize) -> Self {
        self.select(&Rows::Picked(&vec![0; rows]))
    }

    /// The numbers, or the codes of a factor, as doubles.
    pub fn as_reals(&self) -> Cow<'_, [f64]> {
        match &self.values {
            Values::Real(values) => Cow::Borrowed(values),
            Values::Int(values) | Values::Coded(Coded { codes: values, .. }) => simd::map(values, int_to_real).into(),
        }
    }

    /// The numbers, truncated, or the codes of a factor.
    pub fn as_ints(&self) -> Cow<'_, [i32]> {
        match &self.values {
            Values::Real(values) => simd::map(values, real_to_int).into(),
            Values::Int(values) | Values::Coded(Coded { codes: values, .. }) => Cow::Borrowed(values),
        }
    }

    /// Zero is false and any other number true.
    pub fn as_logicals(&self) -> Cow<'_, [i32]> {
        match &self.values {
            Values::Int(values) if self.kind == Kind::Logical => Cow::Borrowed(values),
            _ => simd::map(&self.as_reals(), |v| if v.is_nan() { NA_INT } else { i32::from(v != 0.0) }).into(),
        }
    }

    /// Gives the column the type of `field`, after a [`Schema`] has admitted it there.
    pub fn conform(self, field: &Field) -> Self {
        let kind = field.kind.clone();
        match self.values {
            Values::Int(codes) if kind.is_factor() => Self::coded(kind, codes, field.levels.clone()),
            Values::Int(ref values) if kind.is_real() => Self::reals(kind, simd::map(values, int_to_real)),
            Values::Int(values) if !kind.is_coded() => Self::ints(kind, values),
            Values::Real(values) if kind.is_real() => Self::reals(kind, values),
            Values::Coded(coded) if kind.is_coded() => Self { kind, values: Values::Coded(coded) },
            _ => Self::missing(kind, self.len()),
        }
    }

    /// Adds the rows of a column of the same type.
    pub fn append(&mut self, other: &Self) {
        match &mut self.values {
            Values::Int(values) => values.extend_from_slice(&other.as_ints()),
            Values::Real(values) => values.extend_from_slice(&other.as_reals()),
            Values::Coded(coded) => match &other.values {
                Values::Coded(more) => coded.append(more),
                _ => coded.codes.resize(coded.codes.len() + other.len(), NA_INT),
            },
        }
    }

    /// Roughly the memory that the rows take, without the levels of a factor.
    pub fn bytes(&self) -> usize {
        match &self.values {
            Values::Coded(coded) if self.kind == Kind::Text => 4 * coded.codes.len() + coded.pool.bytes().len(),
            Values::Real(values) => 8 * values.len(),
            _ => 4 * self.len(),
        }
    }
}

/// Consecutive rows of several columns: the unit of work of one thread.
#[derive(Clone, Debug, Default)]
pub struct Batch {
    pub rows: usize,
    pub columns: Vec<Column>,
}

impl Batch {
    pub fn select(&self, span: Range<usize>) -> Self {
        let rows = span.len();
        let span = Rows::Span(span);
        Self { rows, columns: self.columns.iter().map(|column| column.select(&span)).collect() }
    }
}
