//! How a column's values become the keys of groups.

use std::borrow::Cow;
use std::hash::{BuildHasher, Hash, Hasher};

use foldhash::fast::FixedState;

use crate::column::{Column, Field, Kind, NA_INT, Values, rarely_repeat, real_to_int};
use crate::expr::Breaks;
use crate::{Error, Result, simd};

const MOST_INT: f64 = i32::MAX as f64;

#[derive(Clone, Debug)]
pub enum Binning {
    /// Each distinct value is a group.
    Value,
    /// The whole number at or below the value. All values below `low` become `low - 1`, and likewise above `high`.
    Floor { low: f64, high: f64 },
    /// The number of the interval that holds the value.
    Intervals(Breaks),
}

impl Binning {
    pub(super) fn field(&self, input: &Field) -> Field {
        match self {
            Self::Value if input.kind == Kind::Text => Field::new(&input.name, Kind::Factor),
            Self::Value => input.clone(),
            _ => Field::new(&input.name, Kind::Integer),
        }
    }

    pub(super) fn apply<'a>(&self, column: &'a Column, name: &str) -> Result<Cow<'a, Column>> {
        let refuse = |problem: String| Err(Error::Value { column: name.to_owned(), problem });
        let keys = match (self, &column.values) {
            (Self::Value, _) => return Ok(Cow::Borrowed(column)),
            (_, Values::Coded(_)) if !column.is_blank() => return refuse("holds text where numbers are needed".into()),
            (&Self::Floor { low, high }, _) if low > high || low.is_nan() || high.is_nan() => {
                return refuse(format!("can't be grouped from `low` = {low} to `high` = {high}"));
            }
            (&Self::Floor { low, high }, Values::Int(values)) if low <= MOST_INT && high >= -MOST_INT => {
                let (below, above) = ((low - 1.0).max(-MOST_INT) as i32, (high + 1.0) as i32);
                Column::ints(
                    Kind::Integer,
                    simd::map(values, move |v| if v == NA_INT { v } else { v.max(below).min(above) }),
                )
            }
            (&Self::Floor { low, high }, _) => {
                let floors = simd::map(&column.as_reals(), |value| value.floor().clamp(low - 1.0, high + 1.0));
                if simd::any(&floors, |floor| floor.abs() > MOST_INT) {
                    return refuse("has values beyond the range of integers, so `F()` needs `low` and `high`".into());
                }
                Column::ints(Kind::Integer, simd::map(&floors, real_to_int))
            }
            (Self::Intervals(breaks), _) => Column::ints(Kind::Integer, breaks.intervals(&column.as_reals())),
        };
        Ok(Cow::Owned(keys))
    }
}

/// The levels come in order of appearance.
pub(super) fn text_as_factor(key: Cow<Column>) -> Cow<Column> {
    match &key.values {
        Values::Coded(coded) if key.kind == Kind::Text => {
            Cow::Owned(Column { kind: Kind::Factor, values: Values::Coded(coded.distinct()) })
        }
        _ => key,
    }
}

/// The answer decides how sums are rounded, so it depends on nothing but the keys.
pub(super) fn keys_rarely_repeat(keys: &[Cow<Column>], rows: usize) -> bool {
    let hash_row = |row: usize| {
        let mut hasher = FixedState::default().build_hasher();
        for key in keys {
            match &key.values {
                Values::Int(values) => values[row].hash(&mut hasher),
                Values::Real(values) => values[row].to_bits().hash(&mut hasher),
                Values::Coded(coded) if key.kind.is_factor() => coded.codes[row].hash(&mut hasher),
                Values::Coded(coded) => coded.pool.by_code(coded.codes[row]).hash(&mut hasher),
            }
        }
        hasher.finish()
    };
    !keys.is_empty() && rarely_repeat(rows, hash_row)
}
