//! R's strings, to the engine and back. R keeps one copy of each string, so equal pointers find the repeats.

use std::ffi::{CStr, c_int, c_void};
use std::sync::{Arc, OnceLock, Weak};

use extendr_api::prelude::*;
use extendr_ffi::{LENGTH, R_CHAR, R_NaString, Rf_mkCharLenCE, SEXP, STRING_PTR_RO, cetype_t};
use rxscale_engine::column::{Coded, NA_INT, Numbering, Strings, find_repeats};
use rxscale_engine::pipeline::BATCH_ROWS;
use rxscale_engine::simd;

use super::about_to_write;

/// Strings lie all over R's heap, so the memory of each is asked for this many turns before it is used.
pub const AHEAD: usize = 24;

/// A string that something protects from R's garbage collector. R never moves or changes its bytes, so any thread
/// can read them.
#[derive(Clone, Copy, PartialEq)]
#[repr(transparent)]
pub struct RString(SEXP);

// SAFETY: only `bytes()` is used away from R's thread, and it does not call R.
unsafe impl Send for RString {}
// SAFETY: as above.
unsafe impl Sync for RString {}

/// How far the bytes of a string lie from its start. It is set before any string is handed out.
static HEADER_BYTES: OnceLock<usize> = OnceLock::new();

impl RString {
    pub fn missing() -> Self {
        // SAFETY: R sets it once, as it starts.
        Self(unsafe { R_NaString })
    }

    /// # Safety
    ///
    /// This must be R's thread, `text` must be UTF-8 without a NUL, and the caller has to protect the string before R
    /// allocates again.
    pub unsafe fn new(text: &[u8]) -> Self {
        // SAFETY: the caller sees to it.
        Self(unsafe { Rf_mkCharLenCE(text.as_ptr().cast(), text.len() as i32, cetype_t::CE_UTF8) })
    }

    pub fn pointer(self) -> SEXP {
        self.0
    }

    /// Must run on R's thread.
    pub fn length(self) -> usize {
        // SAFETY: the string is protected.
        unsafe { LENGTH(self.0) as usize }
    }

    fn bytes(&self) -> Option<&[u8]> {
        let start = self.0.cast::<u8>().wrapping_add(*HEADER_BYTES.get().expect("it is set first"));
        // SAFETY: the string is protected, and R ends its bytes with a NUL.
        (*self != Self::missing()).then(|| unsafe { CStr::from_ptr(start.cast()) }.to_bytes())
    }

    #[inline(always)]
    pub fn prefetch(self) {
        simd::prefetch(self.0);
        simd::prefetch(self.0.cast::<u8>().wrapping_add(63));
    }
}

pub fn strings_of(vector: &Robj) -> &[RString] {
    if !vector.is_string() || vector.is_empty() {
        return &[];
    }
    // SAFETY: it is a character vector of this length, which lives as long as `vector`. This is R's thread.
    unsafe {
        HEADER_BYTES.get_or_init(|| R_CHAR(R_NaString) as usize - R_NaString as usize);
        std::slice::from_raw_parts(STRING_PTR_RO(vector.get()).cast(), vector.len())
    }
}

/// Each of `strings`, with the memory of those that follow on its way.
pub fn prefetched(strings: &[RString]) -> impl Iterator<Item = &RString> {
    strings.iter().enumerate().map(|(at, string)| {
        strings.get(at + AHEAD).inspect(|later| later.prefetch());
        string
    })
}

/// The strings must be UTF-8.
pub fn coded_from_r(strings: &[RString]) -> Coded {
    let (repeats, firsts) = find_repeats(strings.len(), |row| strings[row].0 as u64);
    let firsts = simd::take(strings, &firsts);
    let mut pool = Strings::with_capacity(firsts.len(), 16 * firsts.len());
    let codes: Vec<_> =
        prefetched(&firsts).map(|string| string.bytes().map_or(NA_INT, |text| pool.push(text))).collect();
    Coded { codes: simd::take(&codes, &repeats), pool: Arc::new(pool) }
}

/// Sets the code of each string, in order of appearance, and returns the position at which each code first appears.
/// Text that R holds in two encodings gets two codes.
pub fn number_strings(strings: &[RString], codes: &mut [i32]) -> Vec<usize> {
    let (mut numbering, mut firsts) = (Numbering::default(), Vec::new());
    numbering.number([RString::missing().0 as u64].into_iter());
    for (part, (strings, codes)) in strings.chunks(BATCH_ROWS).zip(codes.chunks_mut(BATCH_ROWS)).enumerate() {
        let (numbers, fresh) = numbering.number(strings.iter().map(|string| string.0 as u64));
        firsts.extend(fresh.iter().map(|&row| part * BATCH_ROWS + row as usize));
        about_to_write(codes.as_mut_ptr(), codes.len());
        codes.iter_mut().zip(numbers).for_each(|(code, n)| *code = if n == 0 { NA_INT } else { n as i32 });
    }
    firsts
}

/// R can't hold a NUL, which only a forged file could bring.
pub fn texts_to_r<T: AsRef<[u8]>>(texts: impl ExactSizeIterator<Item = T>) -> Robj {
    let vector: Robj = extendr_api::Strings::new(texts.len()).into();
    for (at, text) in (0..vector.len()).zip(texts) {
        let mut text = String::from_utf8_lossy(text.as_ref());
        if text.contains('\0') {
            text = text.replace('\0', "").into();
        }
        // SAFETY: this is R's thread, the text has been mended, and the vector protects the new string at once.
        unsafe { extendr_ffi::SET_STRING_ELT(vector.get(), at as isize, RString::new(text.as_bytes()).0) };
    }
    vector
}

unsafe extern "C" {
    fn Rf_getCharCE(string: *const c_void) -> c_int;
}

fn is_utf8(string: RString) -> bool {
    const LATIN1: c_int = 2;
    // SAFETY: the string is protected, and this is R's thread.
    let is_latin1 = || unsafe { Rf_getCharCE(string.0.cast()) == LATIN1 };
    string.bytes().is_none_or(|text| text.is_ascii() || !is_latin1() && str::from_utf8(text).is_ok())
}

/// The positions, counted from 1, of the strings that need converting before the engine can take them.
pub fn which_not_utf8(strings: &[RString]) -> Vec<f64> {
    // A string that was seen lately needs no second look. No two start within 32 bytes of each other.
    let mut known_good = vec![RString::missing(); (strings.len() / 8).clamp(16, 1 << 20).next_power_of_two()];
    let mask = known_good.len() - 1;
    let place = |string: RString| (string.0 as usize >> 5) & mask;
    let mut others = Vec::new();
    for (start, part) in (1u64..).step_by(1024).zip(strings.chunks(1024)) {
        let rows = simd::positions(part, |string| known_good[place(string)] != string);
        for (&string, &row) in prefetched(&simd::take(part, &rows)).zip(&rows) {
            if is_utf8(string) {
                known_good[place(string)] = string;
            } else {
                others.push((start + u64::from(row)) as f64);
            }
        }
    }
    others
}

/// The vectors that R has for factors' levels. They may be many, and making their strings again would be slow.
#[derive(Default)]
pub struct KnownLevels(Vec<(Weak<Strings>, Robj)>);

/// Fewer levels are not worth remembering.
const MANY_LEVELS: usize = 1000;

impl KnownLevels {
    pub fn remember(&mut self, levels: &Arc<Strings>, vector: Robj) {
        if levels.len() >= MANY_LEVELS && levels.len() == vector.len() {
            self.0.retain(|(levels, _)| levels.strong_count() > 0);
            self.0.push((Arc::downgrade(levels), vector));
        }
    }

    pub fn vector_of(&mut self, levels: &Arc<Strings>) -> Robj {
        if let Some((_, vector)) = self.0.iter().find(|(known, _)| known.as_ptr() == Arc::as_ptr(levels)) {
            return vector.clone();
        }
        let vector = texts_to_r(levels.iter());
        self.remember(levels, vector.clone());
        vector
    }
}
