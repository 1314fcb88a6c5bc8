//! The hash table that numbers distinct keys.
//!
//! A lookup in a large table mostly waits for memory. This table tells where a key lies before it looks, which those
//! of the usual crates do not, so that the memory for many keys can be on its way at once.

use std::hash::{BuildHasher, Hash};

use foldhash::quality::RandomState;

use crate::simd;

/// How many keys to announce with [`Slots::locate`] before looking up the first.
pub const AHEAD: usize = 64;

/// Up to this many slots, a table stays in the cache, and is kept so empty that few keys miss their own slot.
const FEW_SLOTS: usize = 1 << 13;

/// Keys are numbered from 1 in the order in which they come. A slot with number 0 is empty.
#[derive(Clone, Default)]
pub struct Slots<K> {
    slots: Vec<(K, u32)>,
    len: usize,
    hasher: RandomState,
}

impl<K: Copy + Default + Eq + Hash> Slots<K> {
    pub fn expecting(keys: usize) -> Self {
        let count = (4 * keys).min(2 * FEW_SLOTS).max(2 * keys).next_multiple_of(8);
        Self { slots: vec![(K::default(), 0); count], ..Self::default() }
    }

    #[inline(always)]
    pub fn hash(&self, key: impl Hash) -> u64 {
        self.hasher.hash_one(key)
    }

    /// The hash of `key`. Its slot will soon be in the cache.
    #[inline(always)]
    pub fn locate(&self, key: K) -> u64 {
        let hash = self.hash(key);
        let slot = self.slots.as_ptr().wrapping_add(self.home(hash));
        simd::prefetch(slot);
        simd::prefetch(slot.wrapping_add(2));
        hash
    }

    /// Homes rise with the hashes, so growing reads and writes the slots nearly in order.
    #[inline(always)]
    fn home(&self, hash: u64) -> usize {
        ((u128::from(hash) * self.slots.len() as u128) >> 64) as usize
    }

    #[inline(always)]
    fn after(&self, at: usize) -> usize {
        if at + 1 == self.slots.len() { 0 } else { at + 1 }
    }

    /// The number of an equal key that `confirm` accepts.
    #[inline(always)]
    pub fn find(&self, key: K, hash: u64, confirm: impl Fn(u32) -> bool) -> Option<u32> {
        let mut at = self.home(hash);
        loop {
            let &(held, number) = self.slots.get(at).filter(|slot| slot.1 != 0)?;
            if held == key && confirm(number) {
                return Some(number);
            }
            at = self.after(at);
        }
    }

    /// Gives the next number to a key that was not found.
    #[inline(always)]
    pub fn insert(&mut self, key: K, hash: u64) -> u32 {
        let eighths = if self.slots.len() <= FEW_SLOTS { 2 } else { 5 };
        if self.len >= self.slots.len() / 8 * eighths {
            self.grow();
        }
        self.len += 1;
        let number = i32::try_from(self.len).expect("there are no more distinct values than a factor can have") as u32;
        self.place(key, hash, number);
        number
    }

    #[inline(always)]
    fn place(&mut self, key: K, hash: u64, number: u32) {
        let mut at = self.home(hash);
        while self.slots[at].1 != 0 {
            at = self.after(at);
        }
        self.slots[at] = (key, number);
    }

    #[cold]
    fn grow(&mut self) {
        let larger = vec![(K::default(), 0); (2 * self.slots.len()).max(128)];
        for (key, number) in std::mem::replace(&mut self.slots, larger).into_iter().filter(|slot| slot.1 != 0) {
            self.place(key, self.hash(key), number);
        }
    }
}
