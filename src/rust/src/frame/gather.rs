//! Takes the same rows from many of R's vectors, on all threads.

use extendr_api::prelude::*;
use rxscale_engine::column::{NA_INT, NA_REAL};
use rxscale_engine::pipeline::{BATCH_ROWS, in_order};

use crate::arguments::elements;
use crate::job::with_job;
use crate::values::{about_to_write, ints_of};

/// The vector to take from, and the one to fill.
struct Pair<T: 'static> {
    from: &'static [T],
    to: *mut T,
    missing: T,
}

// SAFETY: the task's token protects both vectors, and its threads write disjoint rows.
unsafe impl<T: Sync> Send for Pair<T> {}
// SAFETY: as above.
unsafe impl<T: Sync> Sync for Pair<T> {}

impl<T: Copy> Pair<T> {
    /// # Safety
    ///
    /// Both vectors must be protected for as long as the pair is used, and `to` must be shared with nothing.
    unsafe fn new(from: &[T], to: *mut T, missing: T) -> Self {
        // SAFETY: the caller sees to it.
        Self { from: unsafe { std::slice::from_raw_parts(from.as_ptr(), from.len()) }, to, missing }
    }

    /// # Safety
    ///
    /// The vector to fill must have room for `rows` from `start` on, and no other thread may have those.
    unsafe fn fill(&self, start: usize, rows: &[i32]) {
        about_to_write(self.to.wrapping_add(start), rows.len());
        for (at, &row) in (start..).zip(rows) {
            let value = self.from.get((row as usize).wrapping_sub(1)).copied().unwrap_or(self.missing);
            // SAFETY: the caller sees to it.
            unsafe { self.to.add(at).write(value) };
        }
    }
}

enum Numbers {
    Ints(Pair<i32>),
    Reals(Pair<f64>),
}

/// Starts the task that fills each of `targets` with the `rows` of the same element of `sources`, as `[` would.
/// The targets come from `rs_allocate()` and are shared with nothing.
#[extendr]
fn rs_gather(job: i32, sources: Robj, rows: Robj, targets: Robj) -> Robj {
    with_job(job, |job| {
        let token = job.borrow(list!(sources.clone(), rows.clone(), targets.clone()).into());
        let pair = |(from, to): (Robj, Robj)| {
            assert!(to.len() == rows.len() && to.rtype() == from.rtype() && !from.is_string());
            // SAFETY: the token protects both vectors, which have the type that is asked for.
            unsafe {
                match from.as_real_slice() {
                    Some(reals) => Numbers::Reals(Pair::new(reals, extendr_ffi::REAL(to.get()), NA_REAL)),
                    None => Numbers::Ints(Pair::new(ints_of(&from), extendr_ffi::INTEGER(to.get()), NA_INT)),
                }
            }
        };
        let pairs: Vec<_> = elements(&sources).into_iter().zip(elements(&targets)).map(pair).collect();
        let numbers = rows.as_integer_slice().expect("rows are integers");
        // SAFETY: the token protects the vector.
        let rows: &'static [i32] = unsafe { std::slice::from_raw_parts(numbers.as_ptr(), numbers.len()) };
        job.start(move |control, _| {
            let _protected = token;
            // Short vectors are taken several at a time.
            let groups = pairs.chunks((BATCH_ROWS / rows.len().max(1)).max(1));
            let mut parts = groups.flat_map(|group| (0..rows.len()).step_by(BATCH_ROWS).map(move |at| (group, at)));
            let fill = |(group, start): (&[Numbers], usize)| {
                let rows = &rows[start..rows.len().min(start + BATCH_ROWS)];
                for numbers in group {
                    match numbers {
                        // SAFETY: each target is as long as all rows, and each part is handed out once.
                        Numbers::Ints(pair) => unsafe { pair.fill(start, rows) },
                        // SAFETY: as above.
                        Numbers::Reals(pair) => unsafe { pair.fill(start, rows) },
                    }
                }
                Ok(())
            };
            in_order(|| control.check().map(|()| parts.next()), fill, Ok).map(|()| None)
        })
    })
}

extendr_module! {
    mod gather;
    fn rs_gather;
}
