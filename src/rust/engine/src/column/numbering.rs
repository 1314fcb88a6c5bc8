//! Numbers distinct integers in order of first appearance.

use std::hash::{Hash, Hasher};

use super::slots::{AHEAD, Slots};

/// How many keys to look at for repeats.
const PROBE: usize = 4096;

/// Without alignment of its own, so that a slot has no padding.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct Word([u8; 8]);

impl Hash for Word {
    #[inline(always)]
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        hasher.write_u64(u64::from_ne_bytes(self.0));
    }
}

#[derive(Default)]
pub struct Numbering {
    slots: Slots<Word>,
}

impl Numbering {
    /// Each key's number, counted from 0, and the position of each key that no call has seen before.
    pub fn number(&mut self, mut keys: impl ExactSizeIterator<Item = u64>) -> (Vec<u32>, Vec<u32>) {
        let (mut numbers, mut firsts) = (Vec::with_capacity(keys.len()), Vec::new());
        let mut located = Vec::with_capacity(AHEAD);
        while keys.len() > 0 {
            let words = keys.by_ref().take(AHEAD).map(|key| Word(key.to_ne_bytes()));
            located.extend(words.map(|word| (word, self.slots.locate(word))));
            let start = numbers.len();
            numbers.extend(located.drain(..).enumerate().map(|(at, (word, hash))| {
                let number = self.slots.find(word, hash, |_| true).unwrap_or_else(|| {
                    firsts.push((start + at) as u32);
                    self.slots.insert(word, hash)
                });
                number - 1
            }));
        }
        (numbers, firsts)
    }
}

/// Each key's number, counted from 0, and the position at which each number first appears.
pub fn number_distinct(keys: impl ExactSizeIterator<Item = u64>) -> (Vec<u32>, Vec<u32>) {
    Numbering { slots: Slots::expecting(keys.len().min(PROBE).max(keys.len() / 4)) }.number(keys)
}

/// Whether the first of `len` keys are nearly all distinct, so that a search for repeats is unlikely to pay.
pub fn rarely_repeat(len: usize, key_at: impl Fn(usize) -> u64) -> bool {
    // A glance settles most cases.
    let are_distinct = |count: usize| number_distinct((0..count).map(&key_at)).1.len() * 8 > count * 7;
    len >= 256 && are_distinct(256) && are_distinct(len.min(PROBE))
}

/// As [`number_distinct`], but keys that rarely repeat each get a number of their own.
pub fn find_repeats(len: usize, key_at: impl Fn(usize) -> u64) -> (Vec<u32>, Vec<u32>) {
    if rarely_repeat(len, &key_at) {
        ((0..len as u32).collect(), (0..len as u32).collect())
    } else {
        number_distinct((0..len).map(key_at))
    }
}
