//! The sink that writes into R vectors whose length and types are known beforehand.

mod text;

use std::ffi::c_void;
use std::sync::Arc;
use std::sync::mpsc::Sender;

use extendr_api::prelude::*;
use extendr_ffi::{INTEGER, REAL, Rf_allocVector, TYPEOF};
use rxscale_engine::column::{Batch, Coded, Kind, Values};
use rxscale_engine::pipeline::Sink;
use rxscale_engine::{Error, Result};

use crate::arguments::elements;
pub use crate::fill::text::TextRows;
use crate::fill::text::TextVector;
use crate::job::{Event, with_job};
use crate::streams::SharedStream;
use crate::values::{about_to_write, make_room};

unsafe extern "C" {
    fn SHALLOW_DUPLICATE_ATTRIB(to: *mut c_void, from: *mut c_void);
}

enum Destination {
    Ints(*mut i32),
    Reals(*mut f64),
    Text(TextVector),
}

// SAFETY: workers write disjoint rows of the numbers.
unsafe impl Send for Destination {}
// SAFETY: as above.
unsafe impl Sync for Destination {}

/// # Safety
///
/// The rows must lie within the vector at `start`, and no other thread may have them.
unsafe fn write_rows<T>(start: *mut T, offset: usize, values: &[T]) {
    about_to_write(start.wrapping_add(offset), values.len());
    // SAFETY: the caller sees to it.
    unsafe { start.add(offset).copy_from_nonoverlapping(values.as_ptr(), values.len()) }
}

struct FillSink {
    destinations: Vec<Destination>,
    rows: usize,
    events: Sender<Event>,
    _token: Arc<()>,
}

impl Sink for FillSink {
    type Part = ();

    fn prepare(&self, batch: Batch, offset: Option<u64>) -> Result<()> {
        let offset = offset.expect("the rows are known") as usize;
        assert!(offset + batch.rows <= self.rows);
        for (column, destination) in batch.columns.iter().zip(&self.destinations) {
            assert_eq!(column.len(), batch.rows);
            match (destination, &column.values) {
                (&Destination::Ints(start), Values::Int(values) | Values::Coded(Coded { codes: values, .. })) => {
                    // SAFETY: the rows are within the vector, and no other batch has them.
                    unsafe { write_rows(start, offset, values) }
                }
                // SAFETY: as above.
                (&Destination::Reals(start), Values::Real(values)) => unsafe { write_rows(start, offset, values) },
                (Destination::Text(vector), Values::Coded(text)) => {
                    vector.offer(offset, text, |rows| _ = self.events.send(Event::Text(rows)))?;
                }
                _ => return Err(Error::Internal("a column changed its type".into())),
            }
        }
        Ok(())
    }

    fn commit(&self, (): ()) -> Result<()> {
        Ok(())
    }
}

#[extendr]
fn rs_make_room(bytes: f64) {
    make_room(bytes as usize);
}

/// A vector like `prototype` with unset elements. It holds no job, so R may fail to allocate and jump out.
#[extendr]
fn rs_allocate(prototype: Robj, rows: f64) -> Robj {
    // SAFETY: this is R's thread, and the new vector is protected before R allocates again.
    unsafe {
        let vector = Robj::from_sexp(Rf_allocVector(TYPEOF(prototype.get()), rows as isize));
        SHALLOW_DUPLICATE_ATTRIB(vector.get().cast(), prototype.get().cast());
        vector
    }
}

/// Starts the task that fills `vectors`, which come from `rs_allocate()` and are shared with nothing.
#[extendr]
fn rs_fill(job: i32, stream: i32, vectors: Robj) -> Robj {
    with_job(job, |job| {
        let shared = job.get::<SharedStream>(stream).clone();
        let rows = shared.rows.expect("the rows are known") as usize;
        let token = job.borrow(vectors.clone());
        let destination = |(vector, kind): (Robj, &Kind)| {
            assert!(
                vector.len() == rows
                    && vector.is_real() == kind.is_real()
                    && vector.is_string() == (*kind == Kind::Text)
            );
            // SAFETY: this is R's thread, and the vector has the type that is asked for.
            unsafe {
                match vector.rtype() {
                    Rtype::Strings => Destination::Text(TextVector::new(vector.get(), token.clone())),
                    Rtype::Doubles => Destination::Reals(REAL(vector.get())),
                    _ => Destination::Ints(INTEGER(vector.get())),
                }
            }
        };
        let kinds = shared.fields.iter().map(|field| &field.kind);
        let destinations: Vec<_> = elements(&vectors).into_iter().zip(kinds).map(destination).collect();
        job.start(move |control, events| {
            shared.drain(&FillSink { destinations, rows, events: events.clone(), _token: token }, control)
        })
    })
}

extendr_module! {
    mod fill;
    fn rs_make_room;
    fn rs_allocate;
    fn rs_fill;
}
