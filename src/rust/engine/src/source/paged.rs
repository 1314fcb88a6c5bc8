//! Scans columns that are each cut into pages of their own.

use std::ops::Range;
use std::sync::Arc;

use crate::Result;
use crate::column::{Column, Field, Rows};
use crate::pipeline::{BATCH_BYTES, BATCH_ROWS, Morsel, Scan, Source};

/// One column. A page may have a narrower type than its column, and holds a factor as plain level numbers.
pub trait Pages: Send + Sync {
    /// The number of rows up to the end of each page.
    fn ends(&self) -> &[u64];

    fn read(&self, page: usize, rows: &Rows) -> Result<Column>;

    /// Roughly the memory that the page takes once read.
    fn bytes(&self, page: usize) -> usize;

    /// The least and greatest number of a page, where known.
    fn bounds(&self, _page: usize) -> Option<(f64, f64)> {
        None
    }
}

type Columns = Arc<[(Field, Arc<dyn Pages>)]>;

/// `columns` are those of `scan`, from a table of `rows` rows.
pub fn scan_pages(columns: Vec<(Field, Arc<dyn Pages>)>, rows: u64, scan: &Scan) -> Box<dyn Source> {
    let start = scan.skip.min(rows);
    let span = start..scan.limit.map_or(rows, |limit| rows.min(start.saturating_add(limit)));
    let finest = columns.iter().map(|(_, pages)| pages).max_by_key(|pages| pages.ends().len()).cloned();
    Box::new(PagedSource { columns: columns.into(), finest, next: start, span })
}

struct PagedSource {
    columns: Columns,
    /// The column with the most pages. Morsels end where its pages do.
    finest: Option<Arc<dyn Pages>>,
    span: Range<u64>,
    next: u64,
}

/// Each page that overlaps `span`, with its own span.
fn overlapping<'a>(pages: &'a dyn Pages, span: &'a Range<u64>) -> impl Iterator<Item = (usize, Range<u64>)> + 'a {
    let ends = pages.ends();
    let spans = (ends.partition_point(|&end| end <= span.start)..ends.len())
        .map(move |page| (page, page.checked_sub(1).map_or(0, |before| ends[before])..ends[page]));
    spans.take_while(|(_, rows)| rows.start < span.end)
}

impl PagedSource {
    /// Joins small pages, such as those of many small appends, into a morsel of useful size.
    fn morsel_end(&self) -> u64 {
        let Some(finest) = &self.finest else { return self.next + BATCH_ROWS as u64 };
        let most_bytes = (self.columns.len() * 8 * BATCH_ROWS).clamp(1 << 20, BATCH_BYTES / 2);
        let (mut end, mut bytes) = (self.span.end, 0);
        for (_, rows) in overlapping(&**finest, &(self.next..self.span.end)) {
            if bytes > 0 && (rows.end - self.next > BATCH_ROWS as u64 || bytes > most_bytes) {
                break;
            }
            let first_bytes = |pages: &dyn Pages| overlapping(pages, &rows).next().map_or(0, |(at, _)| pages.bytes(at));
            bytes += 1 + self.columns.iter().map(|(_, pages)| first_bytes(&**pages)).sum::<usize>();
            end = rows.end;
        }
        end
    }
}

impl Source for PagedSource {
    fn next_morsel(&mut self) -> Result<Option<Box<dyn Morsel>>> {
        if self.next >= self.span.end {
            return Ok(None);
        }
        let span = self.next..self.morsel_end().min(self.span.end);
        self.next = span.end;
        Ok(Some(Box::new(PagedMorsel { columns: self.columns.clone(), offset: span.start - self.span.start, span })))
    }

    fn share_done(&self) -> f64 {
        (self.next - self.span.start) as f64 / (self.span.end - self.span.start).max(1) as f64
    }
}

struct PagedMorsel {
    columns: Columns,
    span: Range<u64>,
    offset: u64,
}

impl Morsel for PagedMorsel {
    fn open(&mut self) -> Result<usize> {
        Ok((self.span.end - self.span.start) as usize)
    }

    fn column(&mut self, index: usize, rows: &Rows) -> Result<Column> {
        let (field, pages) = &self.columns[index];
        let mut joined: Option<Column> = None;
        for (page, held) in overlapping(&**pages, &self.span) {
            if held == self.span {
                return Ok(pages.read(page, rows)?.conform(field));
            }
            let wanted = held.start.max(self.span.start)..held.end.min(self.span.end);
            let in_page = (wanted.start - held.start) as usize..(wanted.end - held.start) as usize;
            let part = pages.read(page, &if wanted == held { Rows::All } else { Rows::Span(in_page) })?.conform(field);
            match &mut joined {
                Some(joined) => joined.append(&part),
                None => joined = Some(part),
            }
        }
        Ok(joined.expect("the pages of a column cover all rows").keep(rows))
    }

    fn bounds(&self, index: usize) -> Option<(f64, f64)> {
        let pages = &*self.columns.get(index)?.1;
        overlapping(pages, &self.span).try_fold((f64::INFINITY, f64::NEG_INFINITY), |(low, high), (page, _)| {
            pages.bounds(page).map(|bounds| (low.min(bounds.0), high.max(bounds.1)))
        })
    }

    fn offset(&self) -> Option<u64> {
        Some(self.offset)
    }
}
