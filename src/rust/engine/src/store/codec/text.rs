//! Lists of strings, some of them missing.

use std::hash::BuildHasher;
use std::sync::Arc;

use super::spelling::Spelling;
use super::{Input, estimate_distinct, ints, put_count, put_counted, reals, sample_positions};
use crate::calendar::IsoReader;
use crate::column::{Coded, NA_INT, NA_REAL, Rows, Strings, codes_fit, find_repeats};
use crate::simd;

const PLAIN: u8 = 0;
const ZSTD: u8 = 1;
const SPELT: u8 = 2;
const DICTIONARY: u8 = 3;

const ZSTD_LEVEL: i32 = 1;
/// Shorter text is not worth starting the compressor for.
const LEAST_TO_COMPRESS: usize = 512;
/// The most text in one page, which keeps its counts within 32 bits.
pub const MOST_BYTES: usize = i32::MAX as usize;

fn lengths_and_bytes(text: &Coded) -> (Vec<i32>, Vec<u8>) {
    let mut bytes = Vec::with_capacity(text.pool.bytes().len());
    let length = |text: Option<&[u8]>| {
        bytes.extend_from_slice(text.unwrap_or_default());
        text.map_or(NA_INT, |text| text.len() as i32)
    };
    (text.iter().map(length).collect(), bytes)
}

pub fn encode_plain(text: &Coded, out: &mut Vec<u8>) {
    let (lengths, bytes) = lengths_and_bytes(text);
    out.push(PLAIN);
    ints::encode_plain(&lengths, out);
    out.extend(bytes);
}

fn sample(text: &Coded, count: usize) -> impl Iterator<Item = &[u8]> {
    sample_positions(text.codes.len(), count).filter_map(|at| text.pool.by_code(text.codes[at]))
}

pub fn encode(text: &Coded, out: &mut Vec<u8>) {
    let len = text.codes.len();
    if try_spelt(text, out) {
        return;
    }
    let hasher = foldhash::fast::FixedState::default();
    let mut hashes: Vec<u64> = sample(text, 1024).map(|text| hasher.hash_one(text)).collect();
    hashes.sort_unstable();
    if estimate_distinct(&hashes, len).min(text.pool.len()) * 10 < len * 9 {
        let Coded { codes, pool } = text.distinct();
        if pool.len() * 10 < len * 9 {
            out.push(DICTIONARY);
            put_count(out, pool.len());
            encode_each(&Coded { codes: (1..=pool.len() as i32).collect(), pool }, out);
            return ints::encode(&codes, out);
        }
    }
    encode_each(text, out);
}

fn try_spelt(text: &Coded, out: &mut Vec<u8>) -> bool {
    let Some(spelling) = Spelling::guess(&sample(text, 32).collect::<Vec<_>>()) else { return false };
    let (mut reader, mut fits) = (IsoReader::default(), true);
    let numbers = text.map(NA_REAL, |text| {
        let number = spelling.number(text, &mut reader);
        fits &= number.is_some();
        number.unwrap_or(0) as f64
    });
    if fits {
        out.push(SPELT);
        spelling.write(out);
        reals::encode(&numbers, out);
    }
    fits
}

fn encode_each(text: &Coded, out: &mut Vec<u8>) {
    let (lengths, bytes) = lengths_and_bytes(text);
    let compressed =
        (bytes.len() >= LEAST_TO_COMPRESS).then(|| zstd::bulk::compress(&bytes, ZSTD_LEVEL).ok()).flatten();
    out.push(if compressed.is_some() { ZSTD } else { PLAIN });
    ints::encode(&lengths, out);
    match compressed {
        Some(compressed) => put_counted(out, &compressed),
        None => out.extend(bytes),
    }
}

/// Counts the values that are not missing from 1.
fn codes_of_present<T: Copy>(values: &[T], is_missing: impl Fn(T) -> bool) -> Vec<i32> {
    let mut present = 0;
    let code = |&value: &T| {
        present += i32::from(!is_missing(value));
        if is_missing(value) { NA_INT } else { present }
    };
    values.iter().map(code).collect()
}

fn decode_each(tag: u8, input: &mut Input, len: usize) -> Option<Coded> {
    let mut lengths = ints::decode(input, len)?;
    let codes = codes_of_present(&lengths, |length| length == NA_INT);
    lengths.retain(|&length| length != NA_INT);
    let total =
        Some(lengths.iter().map(|&length| length as u32 as usize).sum()).filter(|&total| total <= MOST_BYTES)?;
    let bytes = match tag {
        PLAIN => input.take(total)?.to_vec(),
        ZSTD => zstd::bulk::decompress(input.counted()?, total).ok()?,
        _ => return None,
    };
    Some(Coded { codes, pool: Arc::new(Strings::from_lengths(bytes, &lengths)?) })
}

fn decode_spelt(input: &mut Input, len: usize, rows: &Rows) -> Option<Coded> {
    let spelling = Spelling::read(input)?;
    let numbers = reals::decode(input, len, rows)?;
    // Finding a repeat costs less than spelling it, and far less than making it a string of R's.
    let (repeats, firsts) = find_repeats(numbers.len(), |row| numbers[row].to_bits());
    let mut present = simd::take(&numbers, &firsts);
    let codes = codes_of_present(&present, f64::is_nan);
    present.retain(|number| !number.is_nan());
    if spelling.fixed_bytes().saturating_mul(present.len()) > MOST_BYTES || simd::any(&present, |n| n.abs() >= 1e14) {
        return None;
    }
    let pool = spelling.spell(&present);
    Some(Coded { codes: simd::take(&codes, &repeats), pool: Arc::new(pool) })
}

pub fn decode(input: &mut Input, len: usize, rows: &Rows) -> Option<Coded> {
    let Coded { codes, pool } = match input.byte()? {
        SPELT => return decode_spelt(input, len, rows),
        DICTIONARY => {
            let count = input.count(len)?;
            let pool = decode_each(input.byte()?, input, count)?.pool;
            Coded { codes: ints::decode(input, len).filter(|codes| codes_fit(codes, pool.len()))?, pool }
        }
        tag => decode_each(tag, input, len)?,
    };
    Some(Coded { codes: rows.keep(codes), pool })
}
