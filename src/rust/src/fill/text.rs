//! Fills a character vector. Making a string is slow, and only R's thread can, so workers find the repeats first.

use std::sync::{Arc, Mutex};

use extendr_ffi::{SET_STRING_ELT, SEXP};
use rxscale_engine::column::{Coded, Interner, Strings};
use rxscale_engine::{Error, Result};

use crate::values::strings::{AHEAD, RString};

/// With this many strings known, or this much text, they are forgotten. That bounds the memory.
const MOST_KNOWN: (usize, usize) = (1 << 21, 64 << 20);

/// What R's thread works on.
struct Target {
    vector: SEXP,
    /// Protects the vector, and with it each string that is made.
    _token: Arc<()>,
    /// The string for each code so far, after the missing one.
    made: Mutex<Vec<RString>>,
}

// SAFETY: only R's thread uses the vector.
unsafe impl Send for Target {}
// SAFETY: as above.
unsafe impl Sync for Target {}

pub struct TextVector {
    target: Arc<Target>,
    known: Mutex<Interner>,
}

/// Rows of a character vector that are yet to be set.
pub struct TextRows {
    target: Arc<Target>,
    offset: usize,
    /// Those up to `known` stand for strings of earlier rows. The others count `fresh`, in order of appearance.
    codes: Vec<i32>,
    known: usize,
    fresh: Strings,
}

impl TextVector {
    pub fn new(vector: SEXP, token: Arc<()>) -> Self {
        let made = Mutex::new(vec![RString::missing()]);
        Self { target: Arc::new(Target { vector, _token: token, made }), known: Mutex::default() }
    }

    /// The rows must lie within the vector. They have to be written in the order in which they are sent.
    pub fn offer(&self, offset: usize, text: &Coded, send: impl FnOnce(TextRows)) -> Result<()> {
        let interner = &mut *self.known.lock().expect("no worker has failed");
        if interner.strings().len() > MOST_KNOWN.0 || interner.strings().bytes().len() > MOST_KNOWN.1 {
            *interner = Interner::default();
        }
        let known = interner.strings().len();
        let codes = text.codes_in(interner);
        let fresh: Strings = (known..interner.strings().len()).map(|at| interner.strings().get(at)).collect();
        if fresh.bytes().contains(&0) {
            *interner = Interner::default();
            return Err(Error::Internal("text holds a NUL".into()));
        }
        send(TextRows { target: self.target.clone(), offset, codes, known, fresh });
        Ok(())
    }
}

impl TextRows {
    /// Must run on R's thread.
    pub fn write(&self) {
        // R may fail to allocate and jump out, so no lock is held meanwhile.
        let lock = || self.target.made.lock().expect("only this thread locks it");
        let mut made = std::mem::take(&mut *lock());
        made.truncate(self.known + 1);
        let mut fresh = self.fresh.iter();
        for (row, &code) in self.codes.iter().enumerate() {
            if let Some(later) = self.codes.get(row + AHEAD).and_then(|&code| made.get(code as usize)) {
                later.prefetch();
            }
            let code = code.max(0) as usize;
            // SAFETY: the row is within the vector, and a new string goes into it before R allocates again.
            unsafe {
                if code == made.len() {
                    made.push(RString::new(fresh.next().expect("each new code has its text")));
                }
                SET_STRING_ELT(self.target.vector, (self.offset + row) as isize, made[code].pointer());
            }
        }
        *lock() = made;
    }
}
