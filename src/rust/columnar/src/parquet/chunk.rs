//! One column of one row group. Each of its data pages is a piece.

use arrow::buffer::NullBuffer;
use parquet::basic::{Compression, Encoding};
use parquet::file::metadata::ColumnChunkMetaData;
use rxscale_engine::column::{Column, NA_INT, NA_REAL, Values};

use super::hybrid;
use super::page::{Layout, Page, find_pages};
use super::values::ValueDecoder;
use crate::codec::Codec;
use crate::fault::{Decoded, Fault, damaged};
use crate::file::OpenFile;
use crate::from_arrow::{look_up, with_missing};
use crate::part::{Chunk, Labels, Reading, running_ends};

/// A smaller chunk is read at once, with its page headers.
const SMALL_CHUNK_BYTES: u64 = 16 << 10;

pub struct ParquetChunk {
    file: OpenFile,
    codec: Option<Codec>,
    is_optional: bool,
    decoder: ValueDecoder,
    reading: Reading,
    dictionary: Column,
    pages: Vec<Page>,
    ends: Vec<usize>,
}

fn codec_of(compression: Compression) -> Decoded<Option<Codec>> {
    Ok(Some(match compression {
        Compression::UNCOMPRESSED => return Ok(None),
        Compression::SNAPPY => Codec::Snappy,
        Compression::GZIP(_) => Codec::Gzip,
        Compression::BROTLI(_) => Codec::Brotli,
        Compression::LZ4 => Codec::Lz4Hadoop,
        Compression::ZSTD(_) => Codec::Zstd,
        Compression::LZ4_RAW => Codec::Lz4Block,
        Compression::LZO => return Err(Fault::Refused("is compressed with LZO, which is not supported".into())),
    }))
}

/// Some writers put 0 for a page that they don't have.
fn extent(metadata: &ColumnChunkMetaData) -> Decoded<std::ops::Range<u64>> {
    let starts = metadata.dictionary_page_offset().into_iter().chain([metadata.data_page_offset()]);
    let start = u64::try_from(starts.filter(|&start| start != 0).min().unwrap_or(0))?;
    Ok(start..start + u64::try_from(metadata.compressed_size())?)
}

impl ParquetChunk {
    pub fn open(
        file: &OpenFile,
        metadata: &ColumnChunkMetaData,
        rows: usize,
        decoder: ValueDecoder,
        reading: &Reading,
    ) -> Decoded<Self> {
        if metadata.file_path().is_some_and(|path| !path.is_empty()) {
            return Err(Fault::Refused("is kept in another file. Read the folder that holds both".into()));
        }
        let codec = codec_of(metadata.compression())?;
        let extent = extent(metadata)?;
        let is_small = extent.end - extent.start <= SMALL_CHUNK_BYTES && extent.end <= file.size();
        let file = &if is_small { file.holding(extent.clone())? } else { file.clone() };
        let (dictionaries, pages): (Vec<Page>, Vec<Page>) =
            find_pages(file, extent, rows)?.into_iter().partition(|page| page.layout == Layout::Dictionary);
        let dictionary = match &dictionaries[..] {
            [] => Column::missing(reading.kind.clone(), 0),
            [page] => decoder.decode(page.read(file, codec, false)?.values, Encoding::PLAIN, page.values, reading)?,
            _ => return Err(damaged("it has two dictionaries")),
        };
        let pages: Vec<Page> = pages.into_iter().filter(|page| page.values > 0).collect();
        let ends = running_ends(pages.iter().map(|page| page.values));
        let is_optional = metadata.column_descr().max_def_level() > 0;
        Ok(Self { file: file.clone(), codec, is_optional, decoder, reading: reading.clone(), dictionary, pages, ends })
    }
}

impl Chunk for ParquetChunk {
    fn ends(&self) -> &[usize] {
        &self.ends
    }

    fn decode(&self, piece: usize, _: usize) -> Decoded<Column> {
        let page = &self.pages[piece];
        let contents = page.read(&self.file, self.codec, self.is_optional)?;
        let marks = contents.marks.map(|marks| hybrid::decode_marks(&marks, page.values)).transpose()?;
        let present = page.values - marks.as_ref().map_or(0, NullBuffer::null_count);
        let values = match (page.encoding, contents.values.split_first()) {
            (Encoding::RLE_DICTIONARY, Some((&width, positions))) => {
                look_up(&self.dictionary, &hybrid::decode(positions, width.into(), present)?)?
            }
            _ => self.decoder.decode(contents.values, page.encoding, present, &self.reading)?,
        };
        Ok(match marks {
            Some(marks) if present < page.values => with_gaps(values, &marks),
            _ => values,
        })
    }

    fn add_labels(&self, labels: &mut Labels) -> Decoded<()> {
        labels.add(&self.dictionary);
        let mut others = (0..self.pages.len()).filter(|&at| self.pages[at].encoding != Encoding::RLE_DICTIONARY);
        others.try_for_each(|piece| self.decode(piece, 0).map(|column| labels.add(&column)))
    }
}

/// Moves the values to the rows that are marked as having one.
fn with_gaps(Column { kind, values }: Column, marks: &NullBuffer) -> Column {
    match values {
        Values::Int(values) => Column::ints(kind, spread(&values, marks, NA_INT)),
        Values::Real(values) => Column::reals(kind, spread(&values, marks, NA_REAL)),
        Values::Coded(text) => Column::coded(kind, spread(&text.codes, marks, NA_INT), text.pool),
    }
}

/// For each byte and each of its bits, the number of set bits below that one.
static RANKS: [[u8; 8]; 256] = {
    let (mut ranks, mut at) = ([[0; 8]; 256], 0);
    while at < 256 * 8 {
        ranks[at / 8][at % 8] = ((at / 8) & ((1 << (at % 8)) - 1)).count_ones() as u8;
        at += 1;
    }
    ranks
};

/// Fills eight rows at a time without a branch on their marks, which can't be predicted, and then blanks the gaps.
fn spread<T: Copy>(values: &[T], marks: &NullBuffer, missing: T) -> Vec<T> {
    let mut rest = values;
    let fill_eight = |&byte: &u8| {
        let last_few;
        let window: &[T; 8] = match rest.first_chunk() {
            Some(window) => window,
            None => {
                last_few = std::array::from_fn(|at| rest.get(at).copied().unwrap_or(missing));
                &last_few
            }
        };
        let ranks = &RANKS[usize::from(byte)];
        rest = &rest[usize::from(ranks[7] + (byte >> 7))..];
        ranks.map(|rank| window[usize::from(rank & 7)])
    };
    let mut rows =
        marks.validity()[..marks.len().div_ceil(8)].iter().map(fill_eight).collect::<Vec<_>>().into_flattened();
    rows.truncate(marks.len());
    with_missing(rows, Some(marks), missing)
}
