//! What the fuzz targets share: a file that holds the input, and a reader that checks all that a table promises.

use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use rxscale_engine::column::{Column, Rows, Values, codes_fit};
use rxscale_engine::pipeline::{Scan, Table};
use rxscale_engine::{Error, Result};
use rxscale_formats::stat::{DataSet, MissingCodes, Options, StatTable};
use tempfile::TempDir;

/// A few bytes may rightly stand for any number of equal rows.
pub const MOST_ROWS: u64 = 100_000;
const MOST_COLUMNS: usize = 16;

static FOLDER: LazyLock<TempDir> = LazyLock::new(|| tempfile::tempdir().expect("there is a temporary folder"));

/// Keeps all work on the fuzzer's thread, so that an input always takes the same path.
pub fn use_one_thread() {
    rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global().expect("no pool is running");
}

pub fn folder() -> &'static Path {
    FOLDER.path()
}

/// `name` is a path within [`folder`].
pub fn file_holding(name: &str, bytes: &[u8]) -> PathBuf {
    let path = folder().join(name);
    std::fs::create_dir_all(path.parent().expect("it is in the folder")).expect("the folder takes folders");
    std::fs::write(&path, bytes).expect("the folder takes files");
    path
}

/// Any error will do for bad input, but for one that blames rxscale.
pub fn accept<T>(outcome: Result<T>) -> Option<T> {
    outcome.inspect_err(|error| assert!(!matches!(error, Error::Internal(_)), "{error}")).ok()
}

/// R is handed these columns with no further checks.
pub fn check_column(column: &Column, rows: usize) {
    assert_eq!(column.len(), rows);
    match &column.values {
        Values::Int(_) => assert!(column.kind.is_int()),
        Values::Real(_) => assert!(column.kind.is_real()),
        Values::Coded(coded) => assert!(column.kind.is_coded() && codes_fit(&coded.codes, coded.pool.len())),
    }
}

fn read_scan(table: &dyn Table, scan: &Scan, takes_all: bool) -> Result<()> {
    let mut source = table.scan(scan)?;
    while let Some(mut morsel) = source.next_morsel()? {
        let count = morsel.open()?;
        let thirds: Vec<u32> = (0..count as u32).step_by(3).collect();
        let (rows, kept) = if takes_all { (Rows::All, count) } else { (Rows::Picked(&thirds), thirds.len()) };
        for index in (0..scan.columns.len()).filter(|_| count > 0) {
            morsel.bounds(index);
            check_column(&morsel.column(index, &rows)?, kept);
        }
    }
    Ok(())
}

/// Reads each column alone, so that the error of one does not hide the others, and then some rows of all.
pub fn read_table(table: &dyn Table) {
    accept(table.block_sizes());
    let columns: Vec<usize> = (0..table.fields().len().min(MOST_COLUMNS)).collect();
    for &column in &columns {
        accept(table.field(column));
        accept(read_scan(table, &Scan { columns: vec![column], limit: Some(MOST_ROWS), ..Scan::default() }, true));
    }
    accept(read_scan(table, &Scan { columns, skip: 5, limit: Some(30), ..Scan::default() }, false));
}

/// Reads a SAS or SPSS file with its labels as levels, and with its bare codes.
pub fn read_data_set(data: DataSet) {
    let data = Arc::new(data);
    let labelled = Options { labels_as_levels: true, ..Options::default() };
    let bare = Options { labels_as_info: true, missing_codes: MissingCodes::First, ..Options::default() };
    for options in [labelled, bare] {
        if let Some(table) = accept(StatTable::new(data.clone(), &options)) {
            read_table(&table);
        }
    }
}
