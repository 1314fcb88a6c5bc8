//! Finds the pages of a column chunk, and reads each as plain bytes.

use std::ops::Range;

use bytes::Bytes;
use parquet::basic::Encoding;

use super::thrift::{Cursor, Type};
use crate::codec::Codec;
use crate::fault::{Decoded, Fault, damaged, ensure};
use crate::file::OpenFile;
use crate::part::MOST_PIECE_ROWS;

/// Most headers are far shorter, but they may hold statistics of any length.
const USUAL_HEADER_BYTES: u64 = 256;
const MOST_HEADER_BYTES: u64 = 16 << 20;

#[derive(Clone, Copy, PartialEq)]
pub enum Layout {
    Dictionary,
    /// The marks of missing values are compressed with the values, and start with their length.
    Version1 {
        has_usual_marks: bool,
    },
    /// The marks come before the compressed values.
    Version2 {
        marks: usize,
        is_compressed: bool,
    },
}

pub struct Page {
    pub layout: Layout,
    /// Missing ones too.
    pub values: usize,
    pub encoding: Encoding,
    stored: Range<u64>,
    size: usize,
    checksum: Option<u32>,
}

/// A page's bytes, decompressed.
pub struct Contents {
    /// Which rows have a value.
    pub marks: Option<Bytes>,
    pub values: Bytes,
}

/// The whole numbers of a header by field number, and those of the header of the page's type inside it.
#[derive(Default)]
struct Header {
    outer: [Option<i64>; 5],
    inner: [Option<i64>; 8],
}

impl Header {
    fn parse(cursor: &mut Cursor) -> Decoded<Self> {
        let mut header = Self::default();
        cursor.fields(|cursor, number, field| match field {
            Type::STRUCT => cursor.fields(|cursor, number, field| note(&mut header.inner, cursor, number, field)),
            _ => note(&mut header.outer, cursor, number, field),
        })?;
        Ok(header)
    }

    /// Returns the header and where it ends.
    fn read(file: &OpenFile, within: Range<u64>) -> Decoded<(Self, u64)> {
        let (mut len, most) = (USUAL_HEADER_BYTES, MOST_HEADER_BYTES.min(within.end - within.start));
        loop {
            let bytes = file.read_shared(within.start, len.min(most))?;
            let mut cursor = Cursor(&bytes);
            match Self::parse(&mut cursor) {
                Err(_) if len < most => len *= 16,
                header => return Ok((header?, within.start + (bytes.len() - cursor.0.len()) as u64)),
            }
        }
    }

    /// `None` for a page that holds no values.
    fn page(&self, stored: Range<u64>) -> Decoded<Option<Page>> {
        const RLE: i64 = 3;
        let (layout, encoding) = match required(self.outer[1])? {
            0 => (Layout::Version1 { has_usual_marks: self.inner[3] == Some(RLE) }, self.inner[2]),
            1 => return Ok(None),
            2 => (Layout::Dictionary, self.inner[2]),
            3 => {
                ensure(required(self.inner[6])? == 0, "a flat column has repetition levels")?;
                let is_compressed = self.inner[7] != Some(0);
                (Layout::Version2 { marks: required(self.inner[5])?, is_compressed }, self.inner[4])
            }
            _ => return Err(damaged("a page is of no known type")),
        };
        let (values, size) = (required(self.inner[1])?, required(self.outer[2])?);
        if values > MOST_PIECE_ROWS {
            return Err(Fault::Refused(format!("has a page of {values} values, and the limit is {MOST_PIECE_ROWS}")));
        }
        let (encoding, checksum) = (encoding_of(required(encoding)?)?, self.outer[4].map(|sum| sum as u32));
        Ok(Some(Page { layout, values, encoding, stored, size, checksum }))
    }
}

fn note(numbers: &mut [Option<i64>], cursor: &mut Cursor, number: i64, field: Type) -> Decoded<()> {
    let value =
        if field == Type::I32 { cursor.int()? } else { cursor.skip(field).map(|()| (field == Type::TRUE).into())? };
    if let Some(slot) = numbers.get_mut(number as usize) {
        *slot = Some(value);
    }
    Ok(())
}

fn required(number: Option<i64>) -> Decoded<usize> {
    let number = number.filter(|number| (0..=i32::MAX.into()).contains(number));
    number.map(|number| number as usize).ok_or_else(|| damaged("a page has an invalid header"))
}

fn encoding_of(number: usize) -> Decoded<Encoding> {
    Ok(match number {
        0 => Encoding::PLAIN,
        2 | 8 => Encoding::RLE_DICTIONARY,
        3 => Encoding::RLE,
        5 => Encoding::DELTA_BINARY_PACKED,
        6 => Encoding::DELTA_LENGTH_BYTE_ARRAY,
        7 => Encoding::DELTA_BYTE_ARRAY,
        9 => Encoding::BYTE_STREAM_SPLIT,
        _ => return Err(Fault::Refused(format!("has encoding number {number}, which is not supported"))),
    })
}

/// The pages that hold the `rows` rows of a column chunk, and its dictionary page.
pub fn find_pages(file: &OpenFile, mut chunk: Range<u64>, mut rows: usize) -> Decoded<Vec<Page>> {
    let mut pages = Vec::new();
    // A chunk with no rows may still have the levels of a factor.
    while rows > 0 || pages.is_empty() && !chunk.is_empty() {
        ensure(!chunk.is_empty(), "it has too few values")?;
        let (header, start) = Header::read(file, chunk.clone())?;
        chunk.start = start + required(header.outer[3])? as u64;
        let Some(page) = header.page(start..chunk.start)? else { continue };
        if page.layout != Layout::Dictionary {
            rows = rows.checked_sub(page.values).ok_or_else(|| damaged("it has too many values"))?;
        }
        pages.push(page);
    }
    Ok(pages)
}

impl Page {
    /// Only the data pages of a column that `is_optional` have marks.
    pub fn read(&self, file: &OpenFile, codec: Option<Codec>, is_optional: bool) -> Decoded<Contents> {
        let mut stored = file.read_shared(self.stored.start, self.stored.end - self.stored.start)?;
        ensure(self.checksum.is_none_or(|sum| sum == crc32fast::hash(&stored)), "a page fails its checksum")?;
        let unpack = |stored: Bytes, codec: Option<Codec>, size: usize| match codec {
            Some(codec) => codec.exactly(&stored, size).map(Bytes::from),
            None => Ok(stored),
        };
        match self.layout {
            Layout::Version2 { marks: len, is_compressed } => {
                ensure(len <= stored.len().min(self.size), "a page has an invalid header")?;
                let marks = Some(stored.split_to(len)).filter(|_| is_optional);
                Ok(Contents { marks, values: unpack(stored, codec.filter(|_| is_compressed), self.size - len)? })
            }
            Layout::Version1 { has_usual_marks: false } if is_optional => {
                Err(Fault::Refused("marks missing values in an obsolete way, which is not supported".into()))
            }
            Layout::Version1 { .. } if is_optional => {
                let mut values = unpack(stored, codec, self.size)?;
                let len = values.first_chunk().map_or(0, |len| u32::from_le_bytes(*len)) as usize + 4;
                ensure(len <= values.len(), "a page ends too soon")?;
                Ok(Contents { marks: Some(values.split_to(len).slice(4..)), values })
            }
            _ => Ok(Contents { marks: None, values: unpack(stored, codec, self.size)? }),
        }
    }
}
