//! Finds where fields and rows end, 64 bytes at a time.

use std::ops::Range;

use super::Dialect;
use super::pieces::Piece;

/// Far more than a table may have columns. The index of a row takes several times the room of its text.
pub const MOST_ROW_FIELDS: usize = 1_000_000;

/// Bit `i` of each says what byte `i` is.
#[derive(Clone, Copy)]
struct Masks {
    delimiters: u64,
    breaks: u64,
    quotes: u64,
}

#[inline(always)]
fn masks(dialect: &Dialect, equal_to: impl Fn(u8) -> u64) -> Masks {
    let quotes = if let Some(quote) = dialect.quote { equal_to(quote) } else { 0 };
    Masks { delimiters: equal_to(dialect.delimiter), breaks: equal_to(b'\n') | equal_to(b'\r'), quotes }
}

/// Eight bytes at a time, for any CPU.
#[inline(always)]
fn equal_in_words(block: &[u8; 64], byte: u8) -> u64 {
    const LOW: u64 = 0x7f7f_7f7f_7f7f_7f7f;
    block.as_chunks::<8>().0.iter().rfold(0, |mask, word| {
        let differences = u64::from_le_bytes(*word) ^ u64::from_le_bytes([byte; 8]);
        let zeros = !(((differences & LOW) + LOW) | differences | LOW);
        mask << 8 | (zeros >> 7).wrapping_mul(0x0102_0408_1020_4080) >> 56
    })
}

/// Some rows of a piece. Positions count from the piece's start.
#[derive(Default)]
pub struct Tokens {
    /// The byte after each field. The first element is the byte before the first field, and may wrap around.
    pub ends: Vec<u32>,
    /// For each row, the element of `ends` that ends its last field.
    pub row_ends: Vec<u32>,
    /// Bytes right after a closing quote that don't end the field.
    pub strays: Vec<u32>,
    pub has_quotes: bool,
}

/// What one block passes on to the next.
#[derive(Default)]
struct Carry {
    /// All ones inside quotes.
    inside: u64,
    /// 1 if the last byte ended a field, and likewise if it closed quotes.
    after_end: u64,
    after_closing: u64,
}

impl Carry {
    /// The bytes that are inside quotes, and those that follow a closing quote for no reason.
    #[inline(always)]
    fn quoted(&mut self, masks: Masks, starts_field: impl Fn(usize) -> bool) -> (u64, u64) {
        let ends = masks.delimiters | masks.breaks;
        let mut toggles = masks.quotes;
        loop {
            let inside = (0..6).fold(toggles, |parity, step| parity ^ parity << (1 << step)) ^ self.inside;
            let after_closing = (toggles & !inside) << 1 | self.after_closing;
            let mut unusual = toggles & inside & !(ends << 1 | self.after_end | after_closing);
            while unusual != 0 && starts_field(unusual.trailing_zeros() as usize) {
                unusual &= unusual - 1;
            }
            if unusual == 0 {
                self.inside = (inside as i64 >> 63) as u64;
                self.after_closing = (toggles & !inside) >> 63;
                return (inside, after_closing & !(ends | masks.quotes));
            }
            // That quote is plain text, which changes the meaning of all after it.
            toggles &= !(1 << unusual.trailing_zeros());
        }
    }
}

impl Tokens {
    /// Indexes rows from `start`, until it has both enough bytes and enough rows, or the piece ends.
    /// No row at all means that a quote is never closed, or that the row has more than [`MOST_ROW_FIELDS`].
    pub fn index(&mut self, piece: &Piece, dialect: &Dialect, start: usize, enough: (usize, usize)) {
        #[cfg(target_arch = "x86_64")]
        if is_x86_feature_detected!("avx2") && is_x86_feature_detected!("bmi1") && is_x86_feature_detected!("popcnt") {
            // SAFETY: the CPU has the features that the function is compiled for.
            return unsafe { self.index_avx2(piece, dialect, start, enough) };
        }
        self.index_with(piece, dialect, start, enough, |block| masks(dialect, |byte| equal_in_words(block, byte)));
    }

    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "avx2,bmi1,popcnt")]
    fn index_avx2(&mut self, piece: &Piece, dialect: &Dialect, start: usize, enough: (usize, usize)) {
        use std::arch::x86_64::{__m256i, _mm256_cmpeq_epi8, _mm256_movemask_epi8, _mm256_set1_epi8};
        self.index_with(piece, dialect, start, enough, |block| {
            // SAFETY: both types are 64 bytes of plain data.
            let [low, high] = unsafe { std::mem::transmute::<[u8; 64], [__m256i; 2]>(*block) };
            masks(dialect, |byte| {
                let equal = |half| {
                    u64::from(_mm256_movemask_epi8(_mm256_cmpeq_epi8(half, _mm256_set1_epi8(byte as i8))) as u32)
                };
                equal(low) | equal(high) << 32
            })
        });
    }

    #[inline(always)]
    fn index_with(
        &mut self,
        piece: &Piece,
        dialect: &Dialect,
        start: usize,
        (enough_bytes, enough_rows): (usize, usize),
        classify: impl Fn(&[u8; 64]) -> Masks,
    ) {
        let (text, padded) = (piece.text(), piece.padded());
        self.row_ends.clear();
        self.strays.clear();
        self.has_quotes = false;
        self.ends.resize(self.ends.len().max(1024), 0);
        self.ends[0] = (start as u32).wrapping_sub(1);
        let (mut count, mut at) = (1, start);
        let mut carry = Carry { after_end: 1, ..Carry::default() };
        while at < text.len() && (at - start < enough_bytes || self.row_ends.len() < enough_rows) {
            let mut masks = classify(padded[at..].first_chunk().expect("a piece is padded"));
            // Most of a long quoted text has nothing to index.
            if carry.inside != 0 && masks.quotes == 0 {
                let next_quote = dialect.quote.and_then(|quote| memchr::memchr(quote, &text[at..]));
                at = next_quote.map_or(text.len(), |distance| at + distance);
                self.has_quotes = true;
                continue;
            }
            let mut ends = masks.delimiters | masks.breaks;
            if text.len() - at < 64 {
                let in_text = (1 << (text.len() - at)) - 1;
                (ends, masks.quotes) = (ends & in_text, masks.quotes & in_text);
            }
            if masks.quotes | carry.inside | carry.after_closing != 0 {
                let (inside, strays) = carry.quoted(masks, |bit| dialect.starts_field(text, at + bit));
                ends &= !inside;
                self.has_quotes = true;
                self.strays.extend(bits(strays).map(|bit| at as u32 + bit));
            }
            carry.after_end = ends >> 63;
            for bit in bits(masks.breaks & ends) {
                self.row_ends.push(count as u32 + (ends & ((1 << bit) - 1)).count_ones());
            }
            if self.ends.len() < count + 64 {
                if count > self.row_ends.last().map_or(0, |&last| last as usize) + MOST_ROW_FIELDS {
                    break;
                }
                self.ends.resize(2 * count + 64, 0);
            }
            // Writing positions by the dozen, needed or not, avoids a branch that is hard to predict.
            let found = ends.count_ones() as usize;
            let slots: &mut [u32; 64] = self.ends[count..].first_chunk_mut().expect("there is room");
            let mut write = |slots: &mut [u32]| {
                for slot in slots {
                    *slot = at as u32 + ends.trailing_zeros();
                    ends &= ends.wrapping_sub(1);
                }
            };
            write(&mut slots[..12]);
            if found > 12 {
                write(&mut slots[12..24]);
                if found > 24 {
                    write(&mut slots[24..found]);
                }
            }
            count += found;
            at += 64;
        }
        // After an open quote, the last element says where its field starts.
        self.ends.truncate(self.row_ends.last().map_or(count, |&last| last as usize + 1));
    }

    /// The byte after the last indexed row.
    pub fn end(&self) -> usize {
        self.ends.last().map_or(0, |end| end.wrapping_add(1) as usize)
    }

    /// For each row, the elements of `ends` that end its fields.
    pub fn rows(&self) -> impl Iterator<Item = Range<usize>> {
        let starts = std::iter::once(&0).chain(&self.row_ends);
        starts.zip(&self.row_ends).map(|(&before, &last)| before as usize + 1..last as usize + 1)
    }

    /// The bytes of the field that element `index` of `ends` ends.
    #[inline(always)]
    pub fn field(&self, index: usize) -> Range<usize> {
        let start = self.ends[index - 1].wrapping_add(1) as usize;
        start..start.max(self.ends[index] as usize)
    }
}

#[inline(always)]
fn bits(mut mask: u64) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let bit = (mask != 0).then(|| mask.trailing_zeros());
        mask &= mask.wrapping_sub(1);
        bit
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_portable_search_finds_exactly_the_equal_bytes() {
        for seed in 0..=255u8 {
            let block: [u8; 64] = std::array::from_fn(|at| (at as u8 % 7).wrapping_mul(seed) ^ (at as u8 & 1));
            for byte in [0, 1, b',', seed, seed ^ 0x80] {
                let expected = (0..64).filter(|&at| block[at] == byte).fold(0, |mask, at| mask | 1 << at);
                assert_eq!(equal_in_words(&block, byte), expected);
            }
        }
    }
}
