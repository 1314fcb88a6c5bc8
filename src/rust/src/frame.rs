//! A data frame as a table. Its values are read where R keeps them.

mod gather;

use std::sync::Arc;

use extendr_api::prelude::*;
use rxscale_engine::column::{Column, Field, Kind, Rows, Values, codes_fit};
use rxscale_engine::pipeline::{BATCH_BYTES, BATCH_ROWS};
use rxscale_engine::source::{MemoryTable, Pages};
use rxscale_engine::{Error, Result};

use crate::arguments::Spec;
use crate::job::{Job, with_job};
use crate::values::strings::{RString, coded_from_r, number_strings, prefetched, strings_of, which_not_utf8};
use crate::values::{field_from_r, ints_of};

/// Longer pages of text would no longer stay in the CPU's cache, and would share out badly among threads.
const TEXT_PAGE_BYTES: usize = 64 * BATCH_ROWS;

struct BorrowedPages<T: 'static> {
    /// Valid while `_token` lives, which is as long as any borrow of `self`.
    values: &'static [T],
    _token: Arc<()>,
    column: fn(Kind, Vec<T>) -> Column,
    kind: Kind,
    cuts: Cuts,
}

/// Where each page ends, and the memory that it takes once read.
#[derive(Default)]
struct Cuts {
    ends: Vec<u64>,
    bytes: Vec<usize>,
}

impl Cuts {
    fn push(&mut self, rows: usize, bytes: usize) {
        self.ends.push(self.ends.last().unwrap_or(&0) + rows as u64);
        self.bytes.push(bytes);
    }

    fn of_numbers<T>(values: &[T], page_rows: usize) -> Self {
        let mut cuts = Self::default();
        values.chunks(page_rows).for_each(|page| cuts.push(page.len(), size_of_val(page)));
        cuts
    }

    /// Long text makes shorter pages.
    fn of_text(strings: &[RString], page_rows: usize) -> Self {
        let bytes_of = |page: &[RString]| prefetched(page).map(|string| 4 + string.length()).sum::<usize>();
        let mut cuts = Self::default();
        for page in strings.chunks(page_rows) {
            match bytes_of(page) {
                bytes @ ..=TEXT_PAGE_BYTES => cuts.push(page.len(), bytes),
                bytes => {
                    let part_rows = page.len().div_ceil(bytes.div_ceil(TEXT_PAGE_BYTES));
                    page.chunks(part_rows).for_each(|part| cuts.push(part.len(), bytes_of(part)));
                }
            }
        }
        cuts
    }
}

impl<T: Copy + Send + Sync> BorrowedPages<T> {
    fn shared(values: &[T], token: Arc<()>, column: fn(Kind, Vec<T>) -> Column, kind: Kind, cuts: Cuts) -> Arc<Self> {
        // SAFETY: the token protects the vector, R does not move vectors, and it copies a shared one to change it.
        let values = unsafe { std::slice::from_raw_parts(values.as_ptr(), values.len()) };
        Arc::new(Self { values, _token: token, column, kind, cuts })
    }
}

impl<T: Copy + Send + Sync> Pages for BorrowedPages<T> {
    fn ends(&self) -> &[u64] {
        &self.cuts.ends
    }

    fn read(&self, page: usize, rows: &Rows) -> Result<Column> {
        let start = page.checked_sub(1).map_or(0, |before| self.cuts.ends[before]);
        Ok((self.column)(self.kind.clone(), rows.of(&self.values[start as usize..self.cuts.ends[page] as usize])))
    }

    fn bytes(&self, page: usize) -> usize {
        self.cuts.bytes[page]
    }
}

fn text_column(kind: Kind, strings: Vec<RString>) -> Column {
    Column { kind, values: Values::Coded(coded_from_r(&strings)) }
}

fn pages_of(job: &mut Job, field: &Field, vector: Robj, page_rows: usize) -> Result<Arc<dyn Pages>> {
    let (kind, token) = (field.kind.clone(), job.borrow(vector.clone()));
    if kind == Kind::Text {
        let strings = strings_of(&vector);
        return Ok(BorrowedPages::shared(strings, token, text_column, kind, Cuts::of_text(strings, page_rows)));
    } else if kind.is_real() {
        let values = vector.as_real_slice().unwrap_or_default();
        return Ok(BorrowedPages::shared(values, token, Column::reals, kind, Cuts::of_numbers(values, page_rows)));
    }
    let values = ints_of(&vector);
    if kind.is_factor() && !codes_fit(values, field.levels.len()) {
        return Err(Error::Value {
            column: field.name.clone(),
            problem: "is a factor with codes that have no level".into(),
        });
    }
    Ok(BorrowedPages::shared(values, token, Column::ints, kind, Cuts::of_numbers(values, page_rows)))
}

#[extendr]
fn rs_which_not_utf8(text: Robj) -> Vec<f64> {
    which_not_utf8(strings_of(&text))
}

/// Fills `codes`, which come from `rs_allocate()` and are shared with nothing. Returns the first row of each code.
#[extendr]
fn rs_number_strings(text: Robj, mut codes: Robj) -> Vec<f64> {
    let firsts = number_strings(strings_of(&text), codes.as_integer_slice_mut().unwrap_or_default());
    firsts.into_iter().map(|row| row as f64 + 1.0).collect()
}

fn bare_kind(vector: &Robj) -> Kind {
    match vector.rtype() {
        Rtype::Logicals => Kind::Logical,
        Rtype::Integers => Kind::Integer,
        Rtype::Doubles => Kind::Double,
        _ => Kind::Text,
    }
}

/// Each of `columns` is a list that describes a column, a list with its `position` in the table `from`, or a bare
/// vector that is named in `columns`.
#[extendr]
fn rs_new_frame(job: i32, rows: f64, columns: List, from: Option<i32>) -> Robj {
    with_job(job, |job| {
        let from = from.map(|from| job.get::<MemoryTable>(from).clone()).unwrap_or_default();
        let page_rows = (2 * BATCH_BYTES / 8 / columns.len().max(1)).clamp(256, BATCH_ROWS);
        let mut table = MemoryTable::new(rows as u64);
        for (name, column) in columns.iter() {
            let spec = Spec::new(&column);
            let (field, values) = if !column.is_list() {
                (Field::new(name, bare_kind(&column)), column)
            } else if let Some(position) = spec.position("position") {
                table.add_from(&from, position);
                continue;
            } else {
                let field = field_from_r(&spec);
                job.levels.remember(&field.levels, spec.get("levels"));
                (field, spec.get("values"))
            };
            let pages = pages_of(job, &field, values, page_rows)?;
            table.add(field, pages);
        }
        Ok(job.add(table))
    })
}

extendr_module! {
    mod frame;
    fn rs_which_not_utf8;
    fn rs_number_strings;
    fn rs_new_frame;
    use gather;
}
