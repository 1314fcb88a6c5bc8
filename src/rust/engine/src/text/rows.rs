//! Brings indexed rows to the table's width: skips empty ones, fills short ones and refuses long ones.

use std::path::Path;

use super::Dialect;
use super::cell::{Cell, trimmed};
use super::pieces::Piece;
use super::tokens::{MOST_ROW_FIELDS, Tokens};
use crate::error::LineFault;
use crate::{Error, Result};

/// A span's index stays in the CPU's cache while each of its columns is parsed.
const SPAN_BYTES: usize = 24 << 10;
const SPAN_ROWS: usize = 48;
/// In one piece. Each takes memory, but no bytes of the file.
const MOST_ABSENT_FIELDS: usize = 1 << 25;

#[derive(Clone, Debug, Default)]
pub struct Irregular {
    /// Rows of nothing but delimiters.
    pub empty_rows: u64,
    pub short_rows: u64,
    pub first_short_line: Option<u64>,
}

/// Walks through a piece a few rows at a time.
pub struct Spans<'a> {
    pub piece: &'a Piece,
    path: &'a Path,
    dialect: Dialect,
    width: usize,
    next: usize,
    absent_fields: usize,
    pub tokens: Tokens,
    /// For each row of the span, the element of `tokens.ends` that ends its first field.
    pub rows: Vec<u32>,
    pub irregular: Irregular,
}

impl<'a> Spans<'a> {
    pub fn new(piece: &'a Piece, path: &'a Path, dialect: Dialect, width: usize) -> Self {
        let (tokens, rows, irregular) = Default::default();
        Self { piece, path, dialect, width, next: 0, absent_fields: 0, tokens, rows, irregular }
    }

    /// Moves to the next span, and is false after the last. Nothing after `most` rows is examined.
    pub fn advance(&mut self, most: usize) -> Result<bool> {
        let text = self.piece.text();
        if self.next >= text.len() || most == 0 {
            return Ok(false);
        }
        self.tokens.index(self.piece, &self.dialect, self.next, (SPAN_BYTES, SPAN_ROWS));
        self.next = self.tokens.end();
        if self.tokens.row_ends.is_empty() && self.tokens.ends.len() > MOST_ROW_FIELDS {
            return Err(self.past_limit(self.next, "has more than a million fields, which is the limit"));
        } else if self.tokens.row_ends.is_empty() {
            return Err(self.piece.fault(self.path, self.next, LineFault::OpenQuote));
        }
        self.rows.clear();
        let (mut first, mut strays_seen) = (1, 0);
        for row in 0..self.tokens.row_ends.len() {
            let last = self.tokens.row_ends[row] as usize;
            let (fields, bytes) = (last + 1 - first, self.tokens.field(first).start..self.tokens.ends[last] as usize);
            while let Some(&stray) = self.tokens.strays.get(strays_seen).filter(|&&at| (at as usize) < bytes.end) {
                self.check_stray(stray)?;
                strays_seen += 1;
            }
            let is_value = |at: usize| (text[at] != b' ') & (text[at] != self.dialect.delimiter);
            if fields == self.width && !bytes.is_empty() && is_value(bytes.start) | is_value(bytes.end - 1) {
                self.rows.push(first as u32);
            } else if bytes.is_empty() {
                let ends_crlf = bytes.start > 0 && text[bytes.start - 1..].starts_with(b"\r\n");
                self.rows.extend((self.width == 1 && !ends_crlf).then_some(first as u32));
            } else {
                self.add_irregular(first, fields)?;
            }
            if self.rows.len() == most {
                break;
            }
            first = last + 1;
        }
        Ok(true)
    }

    fn past_limit(&self, at: usize, problem: &str) -> Error {
        Error::Limit(format!("Line {} of '{}' {problem}.", self.piece.line_at(at), self.path.display()))
    }

    /// Text after a closing quote is tolerated, unless the quotes span lines: then one was probably left open,
    /// and has swallowed rows up to the next quoted field.
    fn check_stray(&self, stray: u32) -> Result<()> {
        let text = self.piece.text();
        let indexed = &self.tokens.ends[1..=self.tokens.row_ends[self.tokens.row_ends.len() - 1] as usize];
        let field = self.tokens.field(1 + indexed.partition_point(|&end| end < stray));
        let (quoted, after) = text[field.clone()].split_at(stray as usize - field.start);
        if !trimmed(after).is_empty() && memchr::memchr2(b'\n', b'\r', quoted).is_some() {
            return Err(self.piece.fault(self.path, field.start, LineFault::OpenQuote));
        }
        Ok(())
    }

    fn add_irregular(&mut self, first: usize, fields: usize) -> Result<()> {
        let is_empty = |field: usize| {
            let cell = Cell::new(&self.piece.text()[self.tokens.field(first + field)], self.dialect.quote);
            cell.text.is_empty() && (cell.quote.is_none() || field >= self.width)
        };
        let start = self.tokens.field(first).start;
        match (0..fields).rposition(|field| !is_empty(field)) {
            None if self.width > 1 => self.irregular.empty_rows += u64::from(fields > 1),
            Some(last) if last >= self.width => {
                let fault = LineFault::ExtraField { expected: self.width, found: last + 1 };
                return Err(self.piece.fault(self.path, start, fault));
            }
            _ if fields >= self.width => self.rows.push(first as u32),
            _ => {
                self.absent_fields += self.width - fields;
                if self.absent_fields > MOST_ABSENT_FIELDS {
                    return Err(self.past_limit(start, "and those before it lack too many fields to be filled with NA"));
                }
                self.irregular.short_rows += 1;
                self.irregular.first_short_line.get_or_insert_with(|| self.piece.line_at(start));
                let ends = &mut self.tokens.ends;
                self.rows.push(ends.len() as u32 + 1);
                let indexed = ends.len();
                ends.extend_from_within(first - 1..first + fields);
                ends.resize(indexed + 1 + self.width, ends[first + fields - 1]);
            }
        }
        Ok(())
    }
}
