//! A text file as a table: its layout, and the declared or guessed type of each column.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use encoding_rs::{Encoding, UTF_8};
use hashbrown::{HashMap, HashSet};

use super::cell::{Cell, Spelling};
use super::files::TextFile;
use super::guess::{Guess, Seen};
use super::input::{Input, Place};
use super::layout::{self, Record};
use super::notes::Obstacle;
use super::pieces::{Piece, Pieces, after_break};
use super::reader::check_text;
use super::source::{ColumnFindings, TextSource};
use super::time::TimeFormat;
use super::{Dialect, FixedColumn, TextOptions, fixed, notes};
use crate::column::{Field, Interner, Kind};
use crate::pipeline::{BATCH_BYTES, BATCH_ROWS, Blocking, Control, Note, Plan, Scan, Source, Stream, Table};
use crate::source::MemorySink;
use crate::{Error, Result};

const MOST_COLUMNS: usize = 100_000;
const SAMPLE_BYTES: usize = 1 << 16;
const MOST_SAMPLE_BYTES: usize = 32 << 20;
const SAMPLE_LINES: usize = 40;
/// Long text makes pieces of fewer rows, which stay in the CPU's cache.
const PIECE_BYTES_PER_COLUMN: usize = 16 * BATCH_ROWS;

/// What the user says about one column.
#[derive(Clone, Default)]
pub struct Declaration {
    /// Its name, description and range, and its levels if they are given.
    pub field: Field,
    /// `None` leaves the type to be guessed.
    pub kind: Option<Kind>,
    /// The labels in the file, and the level that each stands for.
    pub levels: Option<(Interner, Vec<i32>)>,
    /// Text is cut to this many characters.
    pub width: Option<usize>,
}

/// All that it takes to parse the rows.
pub(super) struct Format {
    pub path: PathBuf,
    pub options: TextOptions,
    pub dialect: Dialect,
    pub spelling: Spelling,
    /// The values of the user's missing codes that are numbers.
    pub missing_numbers: Vec<f64>,
    pub dates: TimeFormat,
    pub times: TimeFormat,
    pub data_start: Place,
    pub width: usize,
    pub row_bytes: usize,
    pub has_header: bool,
    /// The columns of fixed-width text. There are none for delimited text.
    pub fixed: Arc<[FixedColumn]>,
    /// That of fixed-width fields, which are decoded once they are cut.
    pub field_encoding: &'static Encoding,
    pub notes: Vec<Note>,
}

/// What rows that are added to a file must agree with.
pub struct Layout {
    /// `None` for a file of one column.
    pub delimiter: Option<u8>,
    pub decimal_mark: u8,
    pub has_header: bool,
}

impl Format {
    /// The caller sets what it knows of the rows.
    fn new(path: &Path, options: TextOptions, dialect: Dialect, spelling: Spelling, data_start: Place) -> Result<Self> {
        let value = |code: &Vec<u8>| Some(spelling.numbers.parse(code)?.value);
        Ok(Self {
            path: path.to_owned(),
            missing_numbers: spelling.missing.iter().filter_map(value).collect(),
            dates: TimeFormat::new(options.date_format.as_deref(), options.century_cutoff)?,
            times: TimeFormat::new(options.time_format.as_deref(), options.century_cutoff)?,
            width: 0,
            row_bytes: 1,
            has_header: false,
            fixed: Arc::default(),
            field_encoding: UTF_8,
            notes: Vec::new(),
            options,
            dialect,
            spelling,
            data_start,
        })
    }

    pub fn is_fixed(&self) -> bool {
        !self.fixed.is_empty()
    }

    pub fn kind_of(&self, guess: Guess) -> Kind {
        match guess {
            Guess::Blank | Guess::Logical => Kind::Logical,
            Guess::Integer => Kind::Integer,
            Guess::Double => self.options.decimal_kind.clone(),
            Guess::Text => self.options.text_kind.clone(),
        }
    }

    pub fn pieces(&self) -> Result<Pieces> {
        Pieces::new(Input::open(&self.path, &self.options.encoding)?, self.dialect, self.data_start)
    }

    /// Enough for a batch, or for `rows` if they are fewer.
    pub fn piece_bytes(&self, rows: u64) -> usize {
        // Rows that leave out their last fields take far more memory than their bytes suggest.
        let batch_rows = BATCH_ROWS.min(BATCH_BYTES / 4 / self.width.max(1));
        let rows = rows.saturating_add(rows / 8 + 16).min(batch_rows as u64) as usize;
        let most = (self.width * PIECE_BYTES_PER_COLUMN).clamp(1 << 20, BATCH_BYTES / 2);
        self.options.piece_bytes.unwrap_or((rows * self.row_bytes).clamp(1 << 12, most))
    }
}

#[derive(Clone, Default)]
pub(super) struct TextColumn {
    pub declared: Declaration,
    pub seen: Seen,
    pub obstacle: Option<Obstacle>,
}

impl TextColumn {
    fn new(name: &str, seen: Seen) -> Self {
        let declared = Declaration { field: Field::new(name, Kind::Logical), ..Declaration::default() };
        Self { declared, seen, obstacle: None }
    }
}

#[derive(Clone)]
pub struct TextTable {
    /// There is at least one.
    pub(super) files: Arc<[TextFile]>,
    pub(super) columns: Arc<[TextColumn]>,
    fields: Vec<Field>,
}

/// The first lines after those that the user skips, their offset in the text, and the byte that ends lines.
fn read_sample(path: &Path, options: &TextOptions) -> Result<(Piece, u64, u8)> {
    let (mut input, mut text) = (Input::open(path, &options.encoding)?, Vec::new());
    let line_end = loop {
        let (before, wanted) = (text.len(), SAMPLE_BYTES.max(4 * text.len()));
        text.resize(wanted, 0);
        let filled = before + input.fill(&mut text[before..])?;
        text.truncate(filled);
        let count = |byte: u8| memchr::memchr_iter(byte, &text).count();
        let first_break = memchr::memchr2(b'\n', b'\r', &text);
        let lone_return = first_break.is_some_and(|at| text[at] == b'\r' && text.get(at + 1) != Some(&b'\n'));
        let line_end = if lone_return && count(b'\r') > count(b'\n') { b'\r' } else { b'\n' };
        if filled < wanted || count(line_end) > SAMPLE_LINES || filled >= MOST_SAMPLE_BYTES {
            break line_end;
        }
    };
    let unquoted = Dialect { delimiter: b'\n', combine_delimiters: false, quote: None, line_end };
    let start = Input::open(path, &options.encoding)?.after_lines(options.skip_lines, line_end)?;
    let mut pieces = Pieces::new(Input::open(path, &options.encoding)?, unquoted, start)?;
    Ok((pieces.next(text.len() + 1)?.expect("there is always a first piece"), start.byte, line_end))
}

/// As R's `make.unique()`, after an empty name has become `V` and its position.
fn unique_names(names: Vec<String>) -> Vec<String> {
    let named = |(at, name): (usize, String)| if name.is_empty() { format!("V{}", at + 1) } else { name };
    let names: Vec<String> = names.into_iter().enumerate().map(named).collect();
    let (mut taken, mut repeats): (HashSet<String>, HashMap<&str, usize>) =
        (names.iter().cloned().collect(), HashMap::new());
    let mut unique = Vec::new();
    for name in &names {
        let count = repeats.entry(name).and_modify(|count| *count += 1).or_default();
        while *count > 0 && !taken.insert(format!("{name}.{count}")) {
            *count += 1;
        }
        unique.push(if *count == 0 { name.clone() } else { format!("{name}.{count}") });
    }
    unique
}

/// An empty last column without a name is only a trailing delimiter.
fn table_width(records: &[Record], has_header: bool) -> usize {
    let (first, has_text) = (&records[0], |cell: &Cell| !cell.text.is_empty());
    let is_used = |&at: &usize| !has_header || records.iter().any(|record| record.cells.get(at).is_some_and(has_text));
    (first.extent..first.cells.len()).rfind(is_used).map_or(first.extent, |last| last + 1)
}

impl TextTable {
    /// Reads the first rows, to find the layout and guess the types.
    pub fn open(path: &Path, options: TextOptions) -> Result<Self> {
        Self::open_delimited(path, options, None).map(Self::with_blanks_assumed)
    }

    /// `usual_header` is whether the other files of the table have a header.
    pub(super) fn open_delimited(path: &Path, mut options: TextOptions, usual_header: Option<bool>) -> Result<Self> {
        let (mut sample, mut offset, line_end) = read_sample(path, &options)?;
        if let [b's' | b'S', b'e' | b'E', b'p' | b'P', b'=', delimiter, b'\r' | b'\n', ..] = *sample.text() {
            // A spreadsheet's hint.
            options.delimiter.get_or_insert(delimiter);
            options.skip_lines += 1;
            (sample, offset, _) = read_sample(path, &options)?;
        }
        let mut spelling = Spelling::new(&options, b'.');
        let dialect = layout::detect_dialect(&sample, &options, &spelling, line_end);
        let records = layout::records(&sample, &dialect);
        if records.is_empty() {
            super::rows::Spans::new(&sample, path, dialect, usize::MAX).advance(1)?;
            return Err(Error::NotText { path: path.to_owned(), reason: "it is empty".into() });
        }
        spelling.numbers.decimal_mark =
            options.decimal_mark.unwrap_or_else(|| layout::detect_decimal_mark(&records, &dialect, &spelling));

        let says_where = options.skip_lines > 0 && options.header.is_some() || options.header == Some(false);
        let (title, records) = records.split_at(if says_where { 0 } else { layout::title_length(&records, &spelling) });
        let (has_header, judged) = options
            .header
            .or(usual_header)
            .map_or_else(|| layout::detect_header(records, &spelling), |said| (said, false));
        let (first, file) = (&records[0], path.display());
        let mut notes = Vec::new();
        if let Some(line) = title.first() {
            let text = Cell { text: &sample.text()[line.start..line.end], quote: None }.display();
            let lines = sample.line_at(first.start) - 1;
            notes.push(Note::Message(format!(
                "Skipped {lines} line(s) above the table in '{file}', starting with \"{text}\"."
            )));
        }
        if judged {
            let (role, other) = if has_header { ("the column names", "FALSE") } else { ("data", "TRUE") };
            notes.push(Note::Message(format!(
                "The first row of '{file}' has numbers, and is read as {role}. If that is wrong, set `firstRowIsColNames = {other}`."
            )));
        }
        let width = table_width(records, has_header);
        if width > MOST_COLUMNS {
            return Err(Error::Limit(format!("'{file}' has {width} columns, and the limit is {MOST_COLUMNS}.")));
        }
        let name = |cell: &Cell| {
            check_text(&cell.unescaped()).map(str::to_owned).map_err(|fault| sample.fault(path, first.start, fault))
        };
        let names = if has_header {
            first.cells[..width].iter().map(name).collect::<Result<_>>()?
        } else {
            vec![String::new(); width]
        };
        let data = &records[usize::from(has_header)..];
        let column = |(at, name): (usize, String)| TextColumn {
            obstacle: notes::obstacle(&sample, data, at, &spelling),
            ..TextColumn::new(&name, Seen::default())
        };
        let columns = unique_names(names).into_iter().enumerate().map(column).collect();
        let data_at = if has_header { after_break(sample.text(), first.end) } else { first.start };
        let data_start = Place { byte: offset + data_at as u64, line: sample.line_at(data_at) };
        let row_bytes = data.last().map_or(0, |last| (last.end - data[0].start) / data.len()) + 1;
        let format = Format::new(path, options, dialect, spelling, data_start)?;
        Self::of_file(Format { width, row_bytes, has_header, notes, ..format }, columns).sniffed()
    }

    /// Its columns are text until they are declared to be something else.
    pub(super) fn open_fixed(path: &Path, mut options: TextOptions, layout: &Arc<[FixedColumn]>) -> Result<Self> {
        let field_encoding = fixed::field_encoding(&std::mem::replace(&mut options.encoding, "utf-8".into()), path)?;
        let (sample, byte, line_end) = read_sample(path, &options)?;
        let columns: Vec<_> = layout.iter().map(|column| TextColumn::new(&column.name, Seen::TEXT)).collect();
        let line_bytes = sample.text().len() / fixed::count_rows(&sample).max(1) as usize + 1;
        let spelling = Spelling::new(&options, options.decimal_mark.unwrap_or(b'.'));
        let data_start = Place { byte, line: sample.line_at(0) };
        let format = Format::new(path, options, fixed::dialect(line_end), spelling, data_start)?;
        Ok(Self::of_file(
            Format { width: columns.len(), row_bytes: line_bytes, fixed: layout.clone(), field_encoding, ..format },
            columns,
        ))
    }

    fn of_file(format: Format, columns: Vec<TextColumn>) -> Self {
        let file = TextFile { format: Arc::new(format), order: (0..columns.len()).collect() };
        Self::with_columns(Arc::new([file]), columns)
    }

    pub(super) fn with_columns(files: Arc<[TextFile]>, columns: Vec<TextColumn>) -> Self {
        let field = |column: &TextColumn| {
            let kind = column.declared.kind.clone().unwrap_or_else(|| files[0].format.kind_of(column.seen.guess()));
            Field { kind, ..column.declared.field.clone() }
        };
        Self { fields: columns.iter().map(field).collect(), files, columns: columns.into() }
    }

    /// That of the first file.
    pub(super) fn format(&self) -> &Format {
        &self.files[0].format
    }

    pub fn layout(&self) -> Layout {
        let Format { dialect, spelling, has_header, .. } = self.format();
        let delimiter = Some(dialect.delimiter).filter(|&byte| byte != b'\n');
        Layout { delimiter, decimal_mark: spelling.numbers.decimal_mark, has_header: *has_header }
    }

    /// A fault in the sample is left for a scan to report, if it gets that far.
    fn sniffed(&self) -> Result<Self> {
        let format = self.format();
        let limit = Some(format.options.rows_to_sniff as u64);
        let mut source =
            TextSource::new(self, &Scan { columns: (0..format.width).collect(), limit, ..Scan::default() }, true)?;
        let mut bytes = 0;
        while let Ok(Some(mut morsel)) = source.next_morsel() {
            bytes += format.piece_bytes(u64::MAX);
            if morsel.open().is_err() || bytes >= BATCH_BYTES / 2 {
                break;
            }
        }
        Ok(self.informed_by(&source.findings()))
    }

    /// Gives the columns in which no value was seen the type that the user chose for those.
    pub(super) fn with_blanks_assumed(self) -> Self {
        let assumed = match self.format().options.blank_kind {
            Kind::Logical => return self,
            Kind::Text => Seen::TEXT,
            _ => Seen::DOUBLE,
        };
        let mut columns = self.columns.to_vec();
        columns
            .iter_mut()
            .filter(|column| column.seen.guess() == Guess::Blank)
            .for_each(|column| column.seen = assumed);
        Self::with_columns(self.files, columns)
    }

    fn informed_by(&self, findings: &[ColumnFindings]) -> Self {
        let inform = |(column, found): (&TextColumn, &ColumnFindings)| TextColumn {
            declared: column.declared.clone(),
            seen: if found.seen.guess() == Guess::Text { Seen::TEXT } else { found.seen },
            obstacle: column.obstacle.clone().or(found.obstacle.clone()),
        };
        Self::with_columns(self.files.clone(), self.columns.iter().zip(findings).map(inform).collect())
    }

    /// The table with types that hold for all of a scan, which it reads. It runs on the current pool.
    pub fn settled(&self, scan: &Scan, control: &Control) -> Result<Self> {
        let source = TextSource::new(self, scan, true)?;
        let findings = source.shared_findings();
        let mut stream = Stream::from_source(Box::new(source), 0, Plan::default(), Blocking::Every(u64::MAX));
        stream.drain(&MemorySink::new(Vec::new()), control)?;
        Ok(self.informed_by(&findings.lock()))
    }

    pub fn declaring(&self, declarations: Vec<(usize, Declaration)>) -> Self {
        let mut columns = self.columns.to_vec();
        for (at, declared) in declarations {
            let seen = if declared.kind.is_some() { Seen::default() } else { columns[at].seen };
            columns[at] = TextColumn { declared, seen, obstacle: columns[at].obstacle.take() };
        }
        Self::with_columns(self.files.clone(), columns)
    }
}

impl Table for TextTable {
    fn fields(&self) -> &[Field] {
        &self.fields
    }

    fn rows(&self) -> Option<u64> {
        None
    }

    fn scan(&self, scan: &Scan) -> Result<Box<dyn Source>> {
        Ok(Box::new(TextSource::new(self, scan, false)?))
    }
}
