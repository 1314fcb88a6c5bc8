//! Opens RevoScaleR's own files, and those of SAS and SPSS, as tables.

use std::sync::Arc;

use extendr_api::prelude::*;
use rxscale_engine::column::NA_REAL;
use rxscale_engine::pipeline::Table;
use rxscale_formats::original::OriginalXdf;
use rxscale_formats::stat::{DataSet, MissingCodes, Options, StatTable};
use rxscale_formats::{Charset, sas, spss};

use crate::arguments::{self, Spec};
use crate::job::with_job;
use crate::tables::{AnyTable, declarations_from_r};
use crate::values::{fields_to_r, named_list, reals_to_r};

fn flags_to_r(table: &dyn Table, flag: impl Fn(usize) -> bool) -> Robj {
    (0..table.fields().len()).map(flag).collect::<Vec<_>>().into()
}

/// On Windows, R's own `file.rename()` can't replace a file that is open, as a locked original is.
#[extendr]
fn rs_replace_file(from: &[u8], to: &[u8]) -> bool {
    std::fs::rename(arguments::path(from), arguments::path(to)).is_ok()
}

#[extendr]
fn rs_is_original(path: &[u8]) -> bool {
    OriginalXdf::is_original(&arguments::path(path))
}

/// The `table`, and for each column whether it `is_readable`, and its stored `min` and `max`.
#[extendr]
fn rs_open_original(job: i32, path: &[u8]) -> Robj {
    with_job(job, |job| {
        let table = OriginalXdf::open(&arguments::path(path))?;
        let ranges = (0..table.fields().len()).map(|column| table.stored_range(column).unwrap_or((NA_REAL, NA_REAL)));
        Ok(named_list([
            ("is_readable", flags_to_r(&table, |column| table.is_readable(column))),
            ("min", reals_to_r(ranges.clone().map(|range| range.0))),
            ("max", reals_to_r(ranges.map(|range| range.1))),
            ("table", job.add(Arc::new(table) as AnyTable).into()),
        ]))
    })
}

#[extendr]
fn rs_is_encoding(name: &str) -> bool {
    Charset::of_name(name).is_some()
}

/// The `data` set, and its `fields` apart from their labels. An empty `catalog` or `encoding` is none.
#[extendr]
fn rs_open_data_set(job: i32, product: &str, path: &[u8], catalog: &[u8], encoding: &str) -> Robj {
    with_job(job, |job| {
        let (path, charset) = (arguments::path(path), Charset::of_name(encoding));
        let catalog = (!catalog.is_empty()).then(|| arguments::path(catalog));
        let data =
            if product == "SAS" { sas::open(&path, catalog.as_deref(), charset) } else { spss::open(&path, charset) }?;
        Ok(named_list([("fields", fields_to_r(&data.plain_fields(), None)), ("data", job.add(Arc::new(data)).into())]))
    })
}

/// The `table` of a data set, and whether each column `has_levels` that are complete.
#[extendr]
fn rs_data_set_table(job: i32, data: i32, options: Robj) -> Robj {
    with_job(job, |job| {
        let spec = Spec::new(&options);
        let options = Options {
            labels_as_levels: spec.flag("labels_as_levels") == Some(true),
            labels_as_info: spec.flag("labels_as_info") == Some(true),
            missing_codes: match spec.text("missing_codes").as_deref() {
                Some("first") => MissingCodes::First,
                Some("none") => MissingCodes::None,
                _ => MissingCodes::All,
            },
            declarations: declarations_from_r(&spec.get("declarations")),
        };
        let table = StatTable::new(job.get::<Arc<DataSet>>(data).clone(), &options)?;
        let has_levels = flags_to_r(&table, |column| table.has_all_levels(column));
        Ok(named_list([("has_levels", has_levels), ("table", job.add(Arc::new(table) as AnyTable).into())]))
    })
}

extendr_module! {
    mod formats;
    fn rs_replace_file;
    fn rs_is_original;
    fn rs_open_original;
    fn rs_is_encoding;
    fn rs_open_data_set;
    fn rs_data_set_table;
}
