//! Plain loops, compiled a second time for AVX2 and chosen at run time.
//!
//! The closures are inlined into each version, so they should be small and free of branches.

use std::mem::MaybeUninit;

/// Compiles each function for the baseline CPU and for AVX2.
macro_rules! vectorised {
    ($($function:item)*) => {
        $(#[multiversion::multiversion(targets("x86_64+avx2+fma+bmi1+bmi2+lzcnt+popcnt"))] $function)*
    };
}
pub(crate) use vectorised;

/// A vector of `len` elements, all of which `write` must set.
#[inline(always)]
fn written<T>(len: usize, write: impl FnOnce(&mut [MaybeUninit<T>])) -> Vec<T> {
    let mut out = Vec::with_capacity(len);
    write(&mut out.spare_capacity_mut()[..len]);
    // SAFETY: each caller in this file zips the slots with inputs cut to the same length, so all are set.
    unsafe { out.set_len(len) };
    out
}

/// For each byte, the positions of its set bits.
static BIT_POSITIONS: [[u8; 8]; 256] = {
    let mut table = [[0; 8]; 256];
    let mut byte = 0;
    while byte < 256 {
        let (mut bit, mut found) = (0, 0);
        while bit < 8 {
            if byte >> bit & 1 == 1 {
                table[byte][found] = bit;
                found += 1;
            }
            bit += 1;
        }
        byte += 1;
    }
    table
};

vectorised! {
    pub fn map<A: Copy, T>(a: &[A], f: impl Fn(A) -> T) -> Vec<T> {
        written(a.len(), #[inline(always)] |out| {
            for (slot, &a) in out.iter_mut().zip(a) {
                slot.write(f(a));
            }
        })
    }

    pub fn zip<A: Copy, B: Copy, T>(a: &[A], b: &[B], f: impl Fn(A, B) -> T) -> Vec<T> {
        written(a.len(), #[inline(always)] |out| {
            for ((slot, &a), &b) in out.iter_mut().zip(a).zip(&b[..a.len()]) {
                slot.write(f(a, b));
            }
        })
    }

    pub fn zip3<A: Copy, B: Copy, C: Copy, T>(a: &[A], b: &[B], c: &[C], f: impl Fn(A, B, C) -> T) -> Vec<T> {
        written(a.len(), #[inline(always)] |out| {
            for (((slot, &a), &b), &c) in out.iter_mut().zip(a).zip(&b[..a.len()]).zip(&c[..a.len()]) {
                slot.write(f(a, b, c));
            }
        })
    }

    pub fn update<A: Copy>(a: &mut [A], f: impl Fn(A) -> A) {
        for value in a {
            *value = f(*value);
        }
    }

    /// For integer folds only: the compiler will not reorder floating-point ones.
    pub fn fold<A: Copy, T>(a: &[A], start: T, f: impl Fn(T, A) -> T) -> T {
        let mut total = start;
        for &value in a {
            total = f(total, value);
        }
        total
    }

    /// The positions at which `keep` holds, in order.
    pub fn positions<A: Copy>(a: &[A], keep: impl Fn(A) -> bool) -> Vec<u32> {
        const SPAN: usize = 256;
        let mut out = Vec::new();
        let mut found = [0u32; SPAN + 8];
        let mut is_rare = false;
        for (number, span) in a.chunks(SPAN).enumerate() {
            // After a span without any, the next is likely the same, and finding that out is far quicker.
            if is_rare && span.iter().fold(0u64, |count, &value| count + u64::from(keep(value))) == 0 {
                continue;
            }
            let mut flags = [0u8; SPAN];
            for (flag, &value) in flags.iter_mut().zip(span) {
                *flag = u8::from(keep(value));
            }
            is_rare = flags.iter().fold(0, |any, flag| any | flag) == 0;
            if is_rare {
                continue;
            }
            let mut count = 0;
            for (group, eight) in flags.as_chunks::<8>().0.iter().enumerate() {
                // The product gathers the low bit of each byte into its top byte.
                let mask = u64::from_le_bytes(*eight).wrapping_mul(0x0102_0408_1020_4080) >> 56;
                let first = (number * SPAN + group * 8) as u32;
                found[count..count + 8].copy_from_slice(&BIT_POSITIONS[mask as usize].map(|bit| first + u32::from(bit)));
                count += mask.count_ones() as usize;
            }
            out.extend_from_slice(&found[..count]);
        }
        out
    }
}

pub fn count<A: Copy>(a: &[A], test: impl Fn(A) -> bool) -> usize {
    a.chunks(1 << 30).map(|part| fold(part, 0u32, |count, value| count + u32::from(test(value))) as usize).sum()
}

pub fn any<A: Copy>(a: &[A], test: impl Fn(A) -> bool) -> bool {
    a.chunks(2048).any(|part| count(part, &test) > 0)
}

/// Asks for the memory at `address` to be brought into the cache. Any address will do.
#[inline(always)]
pub fn prefetch<T>(address: *const T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: the instruction is a hint, which reads nothing and can't fault.
    unsafe {
        std::arch::x86_64::_mm_prefetch(address.cast(), std::arch::x86_64::_MM_HINT_T0);
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = address;
}

pub fn take<A: Copy>(a: &[A], rows: &[u32]) -> Vec<A> {
    rows.iter().map(|&row| a[row as usize]).collect()
}
