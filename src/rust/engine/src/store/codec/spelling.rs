//! Strings that are numbers in disguise: ISO dates and times, and keys such as `CUST-004711`.

use super::{Input, put_counted};
use crate::calendar::{IsoReader, SECONDS_PER_DAY, iso_stamp};
use crate::column::Strings;
use crate::simd;

/// Doubles hold all whole numbers of this many digits, and the decimal codec packs them.
const MOST_DIGITS: usize = 14;

#[derive(Clone, Debug, PartialEq)]
enum Core {
    Date,
    /// With the byte between date and time.
    Stamp(u8),
    /// Padded with zeros to at least this width.
    Digits(u8),
}

const DATE_BYTES: usize = 10;
const STAMP_BYTES: usize = 19;
/// Copies of this fixed size are much faster than exact ones. What they write too much is written over, or cut off.
const WORD: usize = 16;

static FOUR_DIGITS: [u32; 10_000] = {
    let (mut table, mut number) = ([0; 10_000], 0);
    while number < 10_000 {
        let digits = [number / 1000, number / 100 % 10, number / 10 % 10, number % 10];
        table[number as usize] = 0x3030_3030 | digits[0] | digits[1] << 8 | digits[2] << 16 | digits[3] << 24;
        number += 1;
    }
    table
};

/// The last `len` of the eight digits of a number, and then zero bytes.
#[inline(always)]
fn last_digits(number: u64, len: usize) -> [u8; 8] {
    let four = |part: u32| u64::from(FOUR_DIGITS[part as usize]);
    ((four(number as u32 / 10_000) | four(number as u32 % 10_000) << 32) >> (8 * (8 - len))).to_le_bytes()
}

impl Core {
    /// The length of each number's text, with `fixed` more bytes.
    fn lengths(&self, numbers: &[f64], fixed: usize) -> Vec<i32> {
        let (least, can_grow) = match *self {
            Self::Date => (DATE_BYTES, false),
            Self::Stamp(_) => (STAMP_BYTES, false),
            Self::Digits(width) => (usize::from(width).max(1), true),
        };
        let mut lengths = vec![(fixed + least) as i32; numbers.len()];
        let bounds = (least..MOST_DIGITS).map(|digits| 10u64.pow(digits as u32) as f64);
        for bound in bounds.take_while(|&bound| can_grow && simd::any(numbers, |number| number.abs() >= bound)) {
            lengths = simd::zip(&lengths, numbers, |length, number| length + i32::from(number.abs() >= bound));
        }
        lengths
    }

    #[inline(always)]
    fn put(&self, number: i64, len: usize, out: &mut [u8]) {
        match *self {
            Self::Date => out[..DATE_BYTES].copy_from_slice(&iso_stamp(number * SECONDS_PER_DAY, b' ')[..DATE_BYTES]),
            Self::Stamp(separator) => out[..STAMP_BYTES].copy_from_slice(&iso_stamp(number, separator)),
            Self::Digits(_) if len <= 8 => out[..8].copy_from_slice(&last_digits(number.unsigned_abs(), len)),
            Self::Digits(_) => {
                out[..8].copy_from_slice(&last_digits(number.unsigned_abs() / 100_000_000, len - 8));
                out[len - 8..len].copy_from_slice(&last_digits(number.unsigned_abs() % 100_000_000, 8));
            }
        }
    }
}

/// Text to be copied many times.
struct Padded<'a> {
    text: &'a [u8],
    start: [u8; WORD],
}

impl<'a> Padded<'a> {
    fn new(text: &'a [u8]) -> Self {
        Self { text, start: std::array::from_fn(|at| text.get(at).copied().unwrap_or(0)) }
    }

    #[inline(always)]
    fn put(&self, out: &mut [u8]) {
        out[..WORD].copy_from_slice(&self.start);
        if self.text.len() > WORD {
            out[..self.text.len()].copy_from_slice(self.text);
        }
    }
}

/// A fixed prefix, a number spelt in one way, and a fixed suffix.
#[derive(Clone, Debug, PartialEq)]
pub struct Spelling {
    prefix: Vec<u8>,
    core: Core,
    suffix: Vec<u8>,
}

impl Spelling {
    /// The spelling that a few strings suggest. The others still have to be tried with [`Spelling::number`].
    pub fn guess(sample: &[&[u8]]) -> Option<Self> {
        let first = *sample.first()?;
        let mut reader = IsoReader::default();
        let (core, span) = if first.get(..STAMP_BYTES).and_then(|stamp| reader.seconds(stamp)).is_some() {
            (Core::Stamp(first[10]), 0..STAMP_BYTES)
        } else if first.get(..DATE_BYTES).and_then(|date| reader.days(date)).is_some() {
            (Core::Date, 0..DATE_BYTES)
        } else {
            let end = first.iter().rposition(u8::is_ascii_digit)? + 1;
            let start = first[..end].iter().rposition(|byte| !byte.is_ascii_digit()).map_or(0, |before| before + 1);
            let start = start.max(end.saturating_sub(MOST_DIGITS));
            let shortest = sample.iter().map(|text| text.len()).min()?.checked_sub(first.len() - (end - start))?;
            let padded = sample.iter().all(|text| text.len() == first.len() || text.get(start) != Some(&b'0'))
                && sample.iter().any(|text| text.get(start) == Some(&b'0'));
            (Core::Digits(if padded { shortest as u8 } else { 1 }), start..end)
        };
        let spelling = Self { prefix: first[..span.start].to_vec(), core, suffix: first[span.end..].to_vec() };
        sample.iter().all(|text| spelling.number(text, &mut reader).is_some()).then_some(spelling)
    }

    /// The number that is spelt exactly as `text`.
    #[inline(always)]
    pub fn number(&self, text: &[u8], reader: &mut IsoReader) -> Option<i64> {
        let (prefix, rest) = text.split_at_checked(self.prefix.len())?;
        let (core, suffix) = rest.split_at_checked(rest.len().checked_sub(self.suffix.len())?)?;
        // A loop beats a call to `memcmp` on parts this short.
        if !prefix.iter().eq(&self.prefix) || !suffix.iter().eq(&self.suffix) {
            return None;
        }
        match self.core {
            Core::Date => reader.days(core),
            Core::Stamp(separator) => reader.seconds(core).filter(|_| core[10] == separator),
            Core::Digits(width) => {
                let width = usize::from(width).max(1);
                let exact = core.len() == width || core.len() > width && core.len() <= MOST_DIGITS && core[0] != b'0';
                let add = |number: i64, byte: &u8| byte.is_ascii_digit().then(|| number * 10 + i64::from(byte - b'0'));
                core.iter().take(MOST_DIGITS).try_fold(0, add).filter(|_| exact)
            }
        }
    }

    pub fn fixed_bytes(&self) -> usize {
        self.prefix.len() + self.suffix.len()
    }

    /// The text of each of some whole numbers, which have at most [`MOST_DIGITS`] digits.
    pub fn spell(&self, numbers: &[f64]) -> Strings {
        let fixed = self.fixed_bytes();
        let lengths = self.core.lengths(numbers, fixed);
        let total = lengths.iter().map(|&length| length as usize).sum();
        let (prefix, suffix) = (Padded::new(&self.prefix), Padded::new(&self.suffix));
        let (mut bytes, mut start) = (vec![0; total + WORD], 0);
        for (&number, &length) in numbers.iter().zip(&lengths) {
            let (out, core_len) = (&mut bytes[start..], length as usize - fixed);
            prefix.put(out);
            self.core.put(number as i64, core_len, &mut out[self.prefix.len()..]);
            suffix.put(&mut out[self.prefix.len() + core_len..]);
            start += length as usize;
        }
        bytes.truncate(total);
        Strings::from_lengths(bytes, &lengths).expect("the lengths are those of the text")
    }

    pub fn write(&self, out: &mut Vec<u8>) {
        out.extend(match self.core {
            Core::Date => [0, 0],
            Core::Stamp(separator) => [1, separator],
            Core::Digits(width) => [2, width],
        });
        put_counted(out, &self.prefix);
        put_counted(out, &self.suffix);
    }

    pub fn read(input: &mut Input) -> Option<Self> {
        let core = match input.array()? {
            [0, _] => Core::Date,
            [1, separator] => Core::Stamp(separator),
            [2, width] if usize::from(width) <= MOST_DIGITS => Core::Digits(width),
            _ => return None,
        };
        Some(Self { core, prefix: input.counted()?.to_vec(), suffix: input.counted()?.to_vec() })
    }
}
