//! Delimited and fixed-width text. The rows must not depend on the pieces into which the file is cut.
//!
//! The first bytes of the input choose the options, and are all zero for the defaults. The rest is the file.

#![no_main]

use std::path::PathBuf;
use std::sync::Arc;

use rxscale_engine::column::{Column, Field, Kind, Rows, Values, key_bits};
use rxscale_engine::pipeline::{Blocking, Control, Plan, Scan, Stream, Table};
use rxscale_engine::source::MemorySink;
use rxscale_engine::text::{Declaration, FixedColumn, TextOptions, TextTable};
use rxscale_engine::{Error, Result};
use rxscale_fuzz::{MOST_ROWS, accept, check_column, file_holding, use_one_thread};

const CHOICE_BYTES: usize = 8;

/// A number from which each choice takes a digit.
struct Choices(u64);

impl Choices {
    fn below(&mut self, bound: usize) -> usize {
        let digit = self.0 % bound as u64;
        self.0 /= bound as u64;
        digit as usize
    }

    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())].clone()
    }

    /// The columns may overlap and leave gaps.
    fn fixed_columns(&mut self) -> Arc<[FixedColumn]> {
        let (count, stride, width) = (self.pick(&[0, 4]), self.pick(&[5, 1, 11, 20]), self.pick(&[5, 1, 10, 19]));
        let column = |at: usize| FixedColumn {
            name: format!("V{at}"),
            bytes: at * stride..at * stride + width,
            decimals: at % 3,
        };
        (0..count).map(column).collect()
    }

    fn options(&mut self) -> TextOptions {
        TextOptions {
            delimiter: self.pick(&[None, Some(b','), Some(b'\t'), Some(b' ')]),
            combine_delimiters: self.pick(&[false, true]),
            quote: self.pick(&[Some(b'"'), Some(b'\''), None, Some(b'"')]),
            decimal_mark: self.pick(&[None, Some(b',')]),
            thousands_mark: self.pick(&[None, Some("_")]).map(str::to_owned),
            missing: self.pick::<&[&str]>(&[&[], &["M", "-99"]]).iter().map(|&code| code.to_owned()).collect(),
            header: self.pick(&[None, Some(true), Some(false), None]),
            skip_lines: self.pick(&[0, 1]),
            rows_to_sniff: self.pick(&[10_000, 2]),
            encoding: self.pick(&["utf-8", "windows-1252", "utf-16le", "shift_jis"]).into(),
            date_format: self.pick(&[None, Some("%d %b %y")]).map(str::to_owned),
            time_format: self.pick(&[None, Some("%m/%d/%Y %I:%M:%S %p")]).map(str::to_owned),
            text_kind: self.pick(&[Kind::Text, Kind::Factor]),
            ..TextOptions::default()
        }
    }

    fn declarations(&mut self) -> Vec<(usize, Declaration)> {
        use Kind::*;
        let kinds = [Integer, Double, Logical, Date, Time("UTC".into()), Float32, Text].map(Some);
        let kinds = [&[None], &kinds[..]].concat();
        let declare = |at| {
            let kind = self.pick(&kinds)?;
            let (field, width) = (Field::new(&format!("declared{at}"), kind.clone()), (kind == Text).then_some(3));
            Some((at, Declaration { field, kind: Some(kind), width, ..Declaration::default() }))
        };
        (0..4).filter_map(declare).collect()
    }
}

/// A column's values, in a form that compares.
#[derive(Debug, PartialEq)]
enum Cells {
    Numbers(Vec<u64>),
    Texts(Vec<Option<Vec<u8>>>),
}

fn cells(column: &Column) -> Cells {
    match &column.values {
        Values::Coded(coded) => Cells::Texts(coded.iter().map(|text| text.map(Vec::from)).collect()),
        _ => Cells::Numbers(column.as_reals().iter().copied().map(key_bits).collect()),
    }
}

fn read(table: &TextTable, scan: &Scan) -> Result<Vec<Cells>> {
    let plan = Plan::unchanged(table.fields().to_vec());
    let mut stream = Stream::new(table, scan, plan, Blocking::Every(u64::MAX))?;
    let sink = MemorySink::new(stream.fields());
    stream.drain(&sink, &Control::default())?;
    let table = sink.finish();
    let mut columns: Vec<Column> = table.fields().iter().map(|field| Column::missing(field.kind.clone(), 0)).collect();
    let mut source = table.scan(&Scan { columns: scan.columns.clone(), ..Scan::default() })?;
    while let Some(mut morsel) = source.next_morsel()? {
        let rows = morsel.open()?;
        for (at, column) in columns.iter_mut().enumerate() {
            let more = morsel.column(at, &Rows::All)?;
            check_column(&more, rows);
            column.append(&more);
        }
    }
    Ok(columns.iter().map(cells).collect())
}

/// Gives no cells for a partial read: its types may depend on how much was sampled before a fault in later rows.
fn import(path: &[PathBuf], mut choices: Choices, piece_bytes: Option<usize>) -> Result<Vec<Cells>> {
    let (fixed, options) = (choices.fixed_columns(), TextOptions { piece_bytes, ..choices.options() });
    let table = TextTable::open_all(path, &options, &fixed, &Control::default())?;
    let width = table.fields().len();
    let table = table.declaring(choices.declarations().into_iter().filter(|&(at, _)| at < width).collect());
    let (skip, limit) = choices.pick(&[(0, MOST_ROWS), (2, 3)]);
    let scan = Scan { columns: (0..width).collect(), skip, limit: Some(limit), ..Scan::default() };
    let outcome = match read(&table, &scan) {
        Err(Error::Retype { .. }) => {
            table.settled(&scan, &Control::default()).and_then(|settled| read(&settled, &scan))
        }
        outcome => outcome,
    };
    if skip == 0 {
        return outcome;
    }
    accept(outcome);
    Ok(Vec::new())
}

libfuzzer_sys::fuzz_target!(init: use_one_thread(), |bytes: &[u8]| {
    let Some((choices, text)) = bytes.split_first_chunk::<CHOICE_BYTES>() else { return };
    let path = [file_holding("data.txt", text)];
    let import = |piece_bytes| accept(import(&path, Choices(u64::from_le_bytes(*choices)), piece_bytes));
    assert_eq!(import(None), import(Some(70)));
});
