//! Finds the delimiter, the title, the header and the decimal mark from the first lines of a file.

use super::cell::{Cell, Spelling, Value};
use super::guess::{Guess, Seen};
use super::number::NumberStyle;
use super::pieces::Piece;
use super::tokens::Tokens;
use super::{Dialect, TextOptions};

/// Where two fit equally well, the later is taken: it is the less likely to be part of a value.
const DELIMITERS: [u8; 4] = [b'|', b',', b';', b'\t'];
const MOST_RECORDS: usize = 200;
/// A header is looked for among this many records.
const MOST_TITLE_RECORDS: usize = 30;

/// A row of the sample that has some value.
pub struct Record<'a> {
    pub start: usize,
    pub end: usize,
    pub cells: Vec<Cell<'a>>,
    /// The number of cells up to the last that has a value.
    pub extent: usize,
    /// Whether an empty row comes before it.
    set_apart: bool,
}

pub fn records<'a>(sample: &'a Piece, dialect: &Dialect) -> Vec<Record<'a>> {
    let (text, mut tokens) = (sample.text(), Tokens::default());
    tokens.index(sample, dialect, 0, (usize::MAX, 0));
    let (mut records, mut set_apart) = (Vec::new(), false);
    for row in tokens.rows() {
        let (start, end) = (tokens.field(row.start).start, tokens.field(row.end - 1).end);
        let mut cells: Vec<Cell> = row.map(|field| Cell::new(&text[tokens.field(field)], dialect.quote)).collect();
        let has_value = |cell: &Cell| !cell.text.is_empty() || cell.quote.is_some();
        if dialect.combine_delimiters {
            cells.retain(has_value);
        }
        match cells.iter().rposition(has_value) {
            Some(last) => {
                records.push(Record { start, end, cells, extent: last + 1, set_apart: std::mem::take(&mut set_apart) })
            }
            None => set_apart |= !(start > 0 && text[start - 1..].starts_with(b"\r\n")),
        }
        if records.len() == MOST_RECORDS {
            break;
        }
    }
    records
}

/// The most frequent number and its count. Of two as frequent, the greater.
fn mode(numbers: impl Iterator<Item = usize>) -> (usize, usize) {
    let mut numbers: Vec<usize> = numbers.collect();
    numbers.sort_unstable();
    numbers.chunk_by(|a, b| a == b).map(|run| (run[0], run.len())).max_by_key(|&(_, count)| count).unwrap_or_default()
}

pub fn detect_dialect(sample: &Piece, options: &TextOptions, spelling: &Spelling, line_end: u8) -> Dialect {
    let dialect = |delimiter: u8| {
        let combine_delimiters = delimiter == b' ' || options.combine_delimiters && delimiter != b'\n';
        Dialect { delimiter, combine_delimiters, quote: options.quote, line_end }
    };
    if let Some(delimiter) = options.delimiter {
        return dialect(delimiter);
    }
    let is_number =
        |cell: &Cell, mark: u8| NumberStyle { decimal_mark: mark, thousands_mark: None }.parse(cell.text).is_some();
    let lines = records(sample, &dialect(b'\n'));
    let fit = |delimiter: u8| {
        let records = records(sample, &dialect(delimiter));
        // Nothing but empty rows, or a quote left open in the first: that is an error, unless another delimiter fits.
        let Some(first) = records.first() else { return Some((0, 0)) };
        let split = || records.iter().map(|record| record.cells.len()).filter(|&count| count > 1);
        let ((fields, agreeing), first_is_split) = (mode(split()), first.cells.len() > 1);
        let is_decimal = |cell: &Cell| spelling.is_missing(cell.text) || is_number(cell, delimiter);
        let one_column_of_decimals = !first_is_split && lines.iter().skip(1).all(|line| is_decimal(&line.cells[0]));
        let plausible =
            first_is_split && (records.len() == 1 || split().count() > 1) || 2 * split().count() > records.len();
        let weight = if delimiter == b'|' || delimiter == b',' { fields } else { usize::MAX };
        // A share, since the wrong delimiter misses quotes, and so takes the lines inside them for records.
        (plausible && !one_column_of_decimals).then_some(((agreeing << 16) / records.len(), weight))
    };
    let present = DELIMITERS.into_iter().filter(|&delimiter| Some(delimiter) != options.decimal_mark);
    let best = present.filter_map(|delimiter| Some((fit(delimiter)?, delimiter))).max_by_key(|&(fit, _)| fit);
    // Spaces are in most text, so they separate only a table that is regular and has numbers or quotes.
    let spaced = || {
        let records = records(sample, &dialect(b' '));
        let width = records.first()?.cells.len();
        let is_value = |cell: &Cell| cell.quote.is_some() || spelling.is_missing(cell.text) || is_number(cell, b'.');
        let typed = |column: usize| records.iter().skip(1).all(|record| is_value(&record.cells[column]));
        let regular = width > 1 && records.len() > 1 && records.iter().all(|record| record.cells.len() == width);
        (regular && (0..width).any(typed)).then_some(b' ')
    };
    dialect(best.map(|(_, delimiter)| delimiter).or_else(spaced).unwrap_or(b'\n'))
}

/// A comma if some column needs one and none needs a point. `1,234` alone proves nothing, except between semicolons.
pub fn detect_decimal_mark(records: &[Record], dialect: &Dialect, spelling: &Spelling) -> u8 {
    let thousands = spelling.numbers.thousands_mark.as_deref();
    if thousands == Some(".") {
        return b',';
    } else if dialect.delimiter == b',' || thousands == Some(",") {
        return b'.';
    }
    let has_semicolons = dialect.delimiter == b';';
    let needs = |mark: u8, ambiguous_counts: bool| {
        let spelling =
            Spelling { numbers: NumberStyle { decimal_mark: mark, ..spelling.numbers.clone() }, ..spelling.clone() };
        (0..mode(records.iter().map(|record| record.cells.len())).0).any(|column| {
            let cells = || records.iter().filter_map(|record| record.cells.get(column));
            let proves = |cell: &&Cell| {
                let is_marked = cell.text.contains(&mark) && (ambiguous_counts || !could_group(cell, mark));
                is_marked && spelling.value(**cell) != Value::Text
            };
            let misfits = cells().filter(|cell| spelling.value(**cell) == Value::Text).count();
            cells().any(|cell| proves(&cell)) && misfits <= 1 + cells().count() / 2
        })
    };
    let suggests_comma = || needs(b',', has_semicolons) || has_semicolons && groups_with_points(records, spelling);
    if suggests_comma() && !needs(b'.', false) { b',' } else { b'.' }
}

fn could_group(cell: &Cell, mark: u8) -> bool {
    let at = cell.text.iter().position(|&byte| byte == mark);
    at.is_some_and(|at| at <= 4 && cell.text.len() == at + 4 && cell.text[0] != b'0')
}

/// Whether a column has `950` among several such as `1.775`, which read as decimals would be 1,000 times too small.
fn groups_with_points(records: &[Record], spelling: &Spelling) -> bool {
    const LEAST_GROUPED: usize = 3;
    (0..mode(records.iter().map(|record| record.cells.len())).0).any(|column| {
        let cells = records.iter().filter_map(|record| record.cells.get(column));
        let numbers = cells.filter(|cell| matches!(spelling.value(**cell), Value::Number(_)));
        let (grouped, others): (Vec<&Cell>, Vec<&Cell>) = numbers.partition(|cell| could_group(cell, b'.'));
        grouped.len() >= LEAST_GROUPED && others.iter().any(|cell| cell.text != b"0")
    })
}

fn is_all_text(record: &Record, spelling: &Spelling) -> bool {
    record.cells.iter().all(|&cell| matches!(spelling.value(cell), Value::Text | Value::Missing))
}

/// How many records stand above the table.
pub fn title_length(records: &[Record], spelling: &Spelling) -> usize {
    let width = mode(records.iter().map(|record| record.extent)).0;
    let top = &records[..records.len().min(MOST_TITLE_RECORDS)];
    let filled = |record: &Record| record.cells.iter().filter(|cell| !cell.text.is_empty()).count();
    let could_be_header = |record: &Record| record.extent >= width && is_all_text(record, spelling);
    // A header with an empty row above it and numbers below it is certain, whatever stands above.
    let has_numbers = |record: &Record| !is_all_text(record, spelling);
    let certain = (1..top.len()).find(|&at| top[at].set_apart).filter(|&at| {
        let below = &records[at + 1..];
        let continues_table = could_be_header(&top[0]) && top[1..at].iter().any(|record| record.extent >= width);
        let names_numbers = |(column, cell): (usize, &Cell)| {
            let values =
                || below.iter().filter_map(|record| record.cells.get(column)).map(|&cell| spelling.value(cell));
            spelling.value(*cell) == Value::Text
                && values().all(|v| v != Value::Text)
                && values().any(|v| v != Value::Missing)
        };
        width > 1
            && could_be_header(&top[at])
            && !continues_table
            && top[at].cells.iter().enumerate().any(names_numbers)
    });
    certain.unwrap_or_else(|| {
        let mut first = top.iter().position(|record| record.extent >= width).unwrap_or(0);
        let heads_numbers = could_be_header(&top[first]) && records.get(first + 1).is_some_and(has_numbers);
        // Otherwise a row just above may be the header, or data, with its last values left out.
        while first > 0
            && !heads_numbers
            && !top[first].set_apart
            && (filled(&top[first - 1]) > 1 || has_numbers(&top[first - 1]))
        {
            first -= 1;
        }
        first
    })
}

/// Whether the first record names the columns, and whether that took a judgement that the user should hear of.
pub fn detect_header(records: &[Record], spelling: &Spelling) -> (bool, bool) {
    let (first, below) = (&records[0], &records[1..]);
    if is_all_text(first, spelling) {
        return (true, false);
    }
    let (mut misfit, mut over_decimals, mut over_integers) = (false, Vec::new(), false);
    for (column, &cell) in first.cells.iter().enumerate() {
        let values =
            || below.iter().filter_map(|record| record.cells.get(column)).map(|&cell| Seen::of(spelling.value(cell)));
        let (value, under) = (spelling.value(cell), values().fold(Seen::default(), |all, seen| all | seen));
        match (value, under.guess()) {
            (_, Guess::Blank | Guess::Text) => {}
            _ if (Seen::of(value) | under).guess() == Guess::Text => {
                misfit |= !matches!(value, Value::Number(n) if n.code_like)
            }
            (Value::Number(number), Guess::Double) if number.whole => {
                let year = (1900.0..=2100.0).contains(&number.value);
                over_decimals.push(year || values().all(|seen| seen != Seen::INTEGER) && number.value != 0.0);
            }
            (Value::Missing, _) => {}
            _ => over_integers = true,
        }
    }
    (misfit || !over_integers && !over_decimals.is_empty() && !over_decimals.contains(&false), true)
}
