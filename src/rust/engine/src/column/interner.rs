//! Numbers distinct strings in order of first appearance.

use std::hash::{Hash, Hasher};

use super::slots::{AHEAD, Slots};
use super::{NA_INT, Strings};
use crate::simd;

const SHORT: usize = 16;

/// A string's length and two words, which say all about a short one. Those of a long one are a hash.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct Digest {
    /// Without alignment of their own, so that a slot has no padding.
    words: [u8; SHORT],
    len: u32,
}

impl Hash for Digest {
    #[inline(always)]
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        hasher.write_u128(u128::from_ne_bytes(self.words));
    }
}

#[derive(Clone, Default)]
pub struct Interner {
    strings: Strings,
    slots: Slots<Digest>,
}

impl Interner {
    #[inline(always)]
    fn digest(&self, text: &[u8]) -> Digest {
        let words: [u64; 2] = if text.len() > SHORT {
            [self.slots.hash(text), 0]
        } else if let (Some(first), Some(last)) = (text.first_chunk(), text.last_chunk()) {
            [*first, *last].map(u64::from_le_bytes)
        } else if let (Some(first), Some(last)) = (text.first_chunk(), text.last_chunk()) {
            [*first, *last].map(|half| u32::from_le_bytes(half).into())
        } else if let (Some(&first), Some(&last)) = (text.first(), text.last()) {
            [u16::from_le_bytes([first, text[text.len() / 2]]).into(), last.into()]
        } else {
            [0; 2]
        };
        Digest { words: bytemuck::cast(words), len: text.len() as u32 }
    }

    /// Whether `code`, which has the digest of `text`, stands for it.
    #[inline(always)]
    fn confirms(&self, code: u32, text: &[u8]) -> bool {
        text.len() <= SHORT || self.strings.get(code as usize - 1) == text
    }

    #[inline(always)]
    fn find_at(&self, text: &[u8], digest: Digest, hash: u64) -> Option<i32> {
        self.slots.find(digest, hash, |code| self.confirms(code, text)).map(|code| code as i32)
    }

    #[inline(always)]
    fn intern_at(&mut self, text: &[u8], digest: Digest, hash: u64) -> i32 {
        self.find_at(text, digest, hash).unwrap_or_else(|| self.insert(text, digest, hash))
    }

    fn insert(&mut self, text: &[u8], digest: Digest, hash: u64) -> i32 {
        self.slots.insert(digest, hash);
        self.strings.push(text)
    }

    /// The code of `text`, counted from 1.
    #[inline(always)]
    pub fn find(&self, text: &[u8]) -> Option<i32> {
        let digest = self.digest(text);
        self.find_at(text, digest, self.slots.hash(digest))
    }

    #[inline(always)]
    pub fn intern(&mut self, text: &[u8]) -> i32 {
        let digest = self.digest(text);
        self.intern_at(text, digest, self.slots.hash(digest))
    }

    /// The code of each of `texts`. Among many strings, this is several times as fast as one at a time.
    pub fn intern_all<'a>(&mut self, mut texts: impl ExactSizeIterator<Item = Option<&'a [u8]>>) -> Vec<i32> {
        let (mut codes, mut located) = (Vec::with_capacity(texts.len()), Vec::with_capacity(AHEAD));
        while texts.len() > 0 {
            located.clear();
            located.extend(texts.by_ref().take(AHEAD).map(|text| {
                let digest = self.digest(text?);
                Some((text?, digest, self.slots.locate(digest)))
            }));
            let start = codes.len();
            codes.extend(
                located.iter().map(|row| row.map_or(NA_INT, |(_, digest, hash)| self.likely_code(digest, hash))),
            );
            for (code, row) in codes[start..].iter_mut().zip(&located) {
                if let &Some((text, digest, hash)) = row
                    && (*code == 0 || !self.confirms(*code as u32, text))
                {
                    *code = self.intern_at(text, digest, hash);
                }
            }
        }
        codes
    }

    /// The code of a string with this digest, or 0. The text of a long one will soon be in the cache.
    #[inline(always)]
    fn likely_code(&self, digest: Digest, hash: u64) -> i32 {
        let Some(code) = self.slots.find(digest, hash, |_| true) else { return 0 };
        if digest.len as usize > SHORT {
            let text = self.strings.get(code as usize - 1).as_ptr();
            simd::prefetch(text);
            simd::prefetch(text.wrapping_add(31));
        }
        code as i32
    }

    pub fn strings(&self) -> &Strings {
        &self.strings
    }

    pub fn into_strings(self) -> Strings {
        self.strings
    }
}

impl From<&Strings> for Interner {
    fn from(strings: &Strings) -> Self {
        let mut interner = Self::default();
        interner.intern_all(strings.iter().map(Some));
        interner
    }
}
