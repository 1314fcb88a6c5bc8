//! Everything that can go wrong, with the facts that a user needs to mend it.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};

use crate::explain::file_error;

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("Can't read '{path}': {}.", file_error(.source, .path))]
    Read { path: PathBuf, source: std::io::Error },
    #[error("Can't write '{path}': {}.", file_error(.source, .path))]
    Write { path: PathBuf, source: std::io::Error },
    #[error("Another writer is using '{path}'.")]
    Busy { path: PathBuf },
    #[error("The names or labels in '{path}' were changed while it was being read. Try again.")]
    Changed { path: PathBuf },
    #[error("'{path}' is not an .xdf file written by rxscale.")]
    NotStore { path: PathBuf },
    #[error("'{path}' has format version {version}, which needs a newer rxscale.")]
    Version { path: PathBuf, version: u32 },
    #[error("'{path}' is truncated: it has {found} bytes and should have at least {expected}.")]
    Truncated { path: PathBuf, found: u64, expected: u64 },
    #[error("'{path}' is damaged, in {place}.")]
    Damaged { path: PathBuf, place: String },
    /// A file of another product that is of the wrong kind, or uses something that we can't read.
    #[error("Can't read '{path}' as {format}: {reason}.")]
    Foreign { path: PathBuf, format: &'static str, reason: String },
    #[error("Can't read '{path}' as text: {reason}.")]
    NotText { path: PathBuf, reason: String },
    #[error("Line {line} of '{path}' {fault}")]
    Line { path: PathBuf, line: u64, fault: LineFault },
    #[error("Can't use the date or time format \"{format}\": {reason}.")]
    TimeFormat { format: String, reason: &'static str },
    #[error("Column `{column}` has type {held}, so it can't take {offered} values.")]
    TypeClash { column: String, held: &'static str, offered: &'static str },
    #[error("The new rows don't have the columns of the earlier ones: `{column}` is {problem}.")]
    ColumnMismatch { column: String, problem: &'static str },
    #[error("'{path}' does not match the other files of its set: {problem}.")]
    PartMismatch { path: PathBuf, problem: String },
    #[error("Can't add columns of {offered} rows to '{path}', which has {held} rows.")]
    RowMismatch { path: PathBuf, held: u64, offered: u64 },
    #[error("The key `{column}` has {first} values in one data set and {second} values in the other.")]
    KeyClash { column: String, first: &'static str, second: &'static str },
    #[error("Can't pair the rows one to one: data set {shorter} has {rows} rows, and data set {longer} has more.")]
    UnequalRows { shorter: usize, rows: u64, longer: usize },
    #[error(
        "Can't keep sorted rows in '{folder}': {source}. \
         Free some space, name another folder in `options(rxscale.spillDir = )`, or raise `bufferLimit`."
    )]
    Spill { folder: PathBuf, source: std::io::Error },
    #[error("Column `{column}` {problem}.")]
    Value { column: String, problem: String },
    #[error("{0}")]
    Limit(String),
    /// A guessed type proved wrong. The caller settles the types and starts again.
    #[error(
        "Column `{column}` of '{path}' changes type at line {line}, after earlier rows were used. \
         Declare its type in `colClasses`."
    )]
    Retype { path: PathBuf, line: u64, column: String },
    /// A type that a file's metadata suggested proved too narrow. The caller settles the types and starts again.
    #[error(
        "Column `{column}` of '{path}' has the value {value}, whose digits its type in R can't keep. \
         In `colInfo`, give it the type \"character\" to keep them all, or \"numeric\" to round it."
    )]
    Inexact { path: PathBuf, column: String, value: String },
    /// Only R knows the exact answer for these values. The caller starts again, with the expression in R.
    #[error("An expression must be evaluated by R.")]
    Declined,
    /// The caller may start again.
    #[error("The driver and a worker lost touch: {0}.")]
    WorkerLost(String),
    #[error("The call was interrupted.")]
    Cancelled,
    #[error("Internal error: {0}. Please report this.")]
    Internal(String),
}

#[derive(Debug, thiserror::Error)]
pub enum LineFault {
    #[error(
        "has {found} fields, but the table has {expected} columns. \
         Quote values that hold the delimiter, or set `delimiter`."
    )]
    ExtraField { expected: usize, found: usize },
    #[error("opens a quote that is never closed. If quotes are plain text in this file, set `quoteMark = \"\"`.")]
    OpenQuote,
    #[error("starts a row of more than {0} MB, which is the limit. A quote may have been left open.")]
    LongRow(usize),
    #[error("is not valid UTF-8. Name the file's encoding, as in `inputEncoding = \"windows-1252\"`.")]
    Encoding,
    #[error("has a NUL byte inside a value, which R's strings can't hold. Check `inputEncoding`.")]
    Nul,
    #[error("has \"{value}\" in column `{column}`, which does not fit the type {kind}. {advice}")]
    Misfit { column: String, value: String, kind: &'static str, advice: &'static str },
}

impl Error {
    /// A stable word for the kind of failure, for callers that tell failures apart.
    pub fn class(&self) -> &'static str {
        match self {
            Self::Read { .. } | Self::Write { .. } | Self::Spill { .. } => "file",
            Self::Busy { .. } | Self::Changed { .. } => "busy",
            Self::NotStore { .. } | Self::Version { .. } | Self::Truncated { .. } | Self::Damaged { .. } => "format",
            Self::Foreign { .. } => "format",
            Self::NotText { .. } | Self::Line { .. } => "text",
            Self::TimeFormat { .. } => "argument",
            Self::TypeClash { .. } | Self::KeyClash { .. } => "type",
            Self::ColumnMismatch { .. } | Self::PartMismatch { .. } | Self::RowMismatch { .. } => "column",
            Self::Value { .. } | Self::UnequalRows { .. } => "value",
            Self::Limit(_) => "limit",
            Self::Retype { .. } | Self::Inexact { .. } => "retype",
            Self::Declined => "declined",
            Self::WorkerLost(_) => "lost",
            Self::Cancelled => "cancelled",
            Self::Internal(_) => "internal",
        }
    }

    pub fn reading(path: &Path) -> impl Fn(std::io::Error) -> Self {
        move |source| Self::Read { path: path.to_owned(), source }
    }

    pub fn writing(path: &Path) -> impl Fn(std::io::Error) -> Self {
        move |source| Self::Write { path: path.to_owned(), source }
    }
}

/// Runs `work`, and makes an error of a panic.
pub fn guarded<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|payload| {
        let owned = payload.downcast_ref::<String>().map(String::as_str);
        Err(Error::Internal(owned.or(payload.downcast_ref::<&str>().copied()).unwrap_or("a panic").to_owned()))
    })
}
