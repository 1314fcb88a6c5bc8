//! Text as codes into a pool of strings. Character columns and factors share this layout.

use std::sync::Arc;

use super::{Interner, NA_INT};

/// UTF-8 strings, end to end.
#[derive(Clone, Debug, PartialEq)]
pub struct Strings {
    bytes: Vec<u8>,
    /// Starts at 0 and has one element more than there are strings.
    offsets: Vec<usize>,
}

impl Default for Strings {
    fn default() -> Self {
        Self::with_capacity(0, 0)
    }
}

impl Strings {
    pub fn with_capacity(strings: usize, bytes: usize) -> Self {
        let mut offsets = Vec::with_capacity(strings + 1);
        offsets.push(0);
        Self { bytes: Vec::with_capacity(bytes), offsets }
    }

    /// `None` unless the lengths add up to the bytes.
    pub fn from_lengths(bytes: Vec<u8>, lengths: &[i32]) -> Option<Self> {
        let mut offsets = Vec::with_capacity(lengths.len() + 1);
        let mut end = 0;
        offsets.push(end);
        offsets.extend(lengths.iter().map(|&length| {
            end += length as u32 as usize;
            end
        }));
        (end == bytes.len()).then_some(Self { bytes, offsets })
    }

    pub fn len(&self) -> usize {
        self.offsets.len() - 1
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    #[inline(always)]
    pub fn get(&self, index: usize) -> &[u8] {
        &self.bytes[self.offsets[index]..self.offsets[index + 1]]
    }

    /// Codes count from 1, as those of a factor do.
    #[inline(always)]
    pub fn by_code(&self, code: i32) -> Option<&[u8]> {
        (code != NA_INT).then(|| self.get(code as usize - 1))
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = &[u8]> + Clone {
        self.offsets.windows(2).map(|ends| &self.bytes[ends[0]..ends[1]])
    }

    /// Returns the new string's code.
    #[inline(always)]
    pub fn push(&mut self, text: &[u8]) -> i32 {
        self.push_prefix(text, text.len())
    }

    /// Pushes `source[..len]`. A copy of fixed size is much faster, so it takes more bytes where it can.
    #[inline(always)]
    pub fn push_prefix(&mut self, source: &[u8], len: usize) -> i32 {
        let end = self.bytes.len() + len;
        match source.first_chunk::<32>() {
            Some(padded) if len <= 32 => {
                self.bytes.extend_from_slice(padded);
                self.bytes.truncate(end);
            }
            _ => self.bytes.extend_from_slice(&source[..len]),
        }
        self.offsets.push(end);
        self.len() as i32
    }
}

impl<T: AsRef<[u8]>> FromIterator<T> for Strings {
    fn from_iter<I: IntoIterator<Item = T>>(texts: I) -> Self {
        let mut strings = Self::default();
        for text in texts {
            strings.push(text.as_ref());
        }
        strings
    }
}

/// The pool may hold repeats and unused strings, except where it is a factor's levels.
#[derive(Clone, Debug, Default)]
pub struct Coded {
    pub codes: Vec<i32>,
    pub pool: Arc<Strings>,
}

impl Coded {
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Option<&[u8]>> + Clone {
        self.codes.iter().map(|&code| self.pool.by_code(code))
    }

    /// `f` of each row's string, called once for each string of the pool where those are fewer.
    pub fn map<T: Copy>(&self, missing: T, mut f: impl FnMut(&[u8]) -> T) -> Vec<T> {
        if self.pool.len() >= self.codes.len() {
            return self.iter().map(|text| text.map_or(missing, &mut f)).collect();
        }
        let table: Vec<T> = std::iter::once(missing).chain(self.pool.iter().map(f)).collect();
        self.codes.iter().map(|&code| table[code.max(0) as usize]).collect()
    }

    /// Each row's code in `interner`, which takes the strings that it lacks in the order of the rows.
    pub fn codes_in(&self, interner: &mut Interner) -> Vec<i32> {
        if 4 * self.pool.len() >= 3 * self.codes.len() {
            return interner.intern_all(self.iter());
        }
        let (mut known, mut used) = (vec![0; self.pool.len() + 1], Vec::new());
        known[0] = NA_INT;
        for &code in &self.codes {
            let slot = &mut known[code.max(0) as usize];
            if *slot == 0 {
                *slot = code;
                used.push(code);
                if used.len() == self.pool.len() {
                    break;
                }
            }
        }
        let found = interner.intern_all(used.iter().map(|&code| self.pool.by_code(code)));
        used.iter().zip(found).for_each(|(&code, found)| known[code as usize] = found);
        self.codes.iter().map(|&code| known[code.max(0) as usize]).collect()
    }

    /// The same rows over a pool of the distinct strings used, in order of first appearance.
    pub fn distinct(&self) -> Self {
        let mut interner = Interner::default();
        let codes = self.codes_in(&mut interner);
        Self { codes, pool: Arc::new(interner.into_strings()) }
    }

    pub fn append(&mut self, other: &Self) {
        if Arc::ptr_eq(&self.pool, &other.pool) {
            self.codes.extend_from_slice(&other.codes);
        } else {
            let pool = Arc::make_mut(&mut self.pool);
            self.codes.extend(other.map(NA_INT, |text| pool.push(text)));
        }
    }
}

impl<T: AsRef<[u8]>> FromIterator<Option<T>> for Coded {
    fn from_iter<I: IntoIterator<Item = Option<T>>>(texts: I) -> Self {
        let mut pool = Strings::default();
        let codes = texts.into_iter().map(|text| text.map_or(NA_INT, |text| pool.push(text.as_ref()))).collect();
        Self { codes, pool: Arc::new(pool) }
    }
}
