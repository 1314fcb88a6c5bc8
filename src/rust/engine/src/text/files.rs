//! Several text files as one table. Each has its own layout, and they share one guess at each column's type.

use std::path::PathBuf;
use std::sync::Arc;

use rayon::prelude::*;

use super::guess::{Guess, Seen};
use super::notes::Obstacle;
use super::table::Format;
use super::{FixedColumn, TextOptions, TextTable};
use crate::pipeline::{Control, Table};
use crate::source::match_columns;
use crate::store::Target;
use crate::{Error, Result};

pub(super) struct TextFile {
    pub format: Arc<Format>,
    /// For each column of the table, its position in this file.
    pub order: Vec<usize>,
}

impl TextTable {
    /// The first file gives the order of the columns, and says whether there is a header.
    /// Without `fixed` columns the text is delimited. It runs on the current pool.
    pub fn open_all(
        paths: &[PathBuf],
        options: &TextOptions,
        fixed: &Arc<[FixedColumn]>,
        control: &Control,
    ) -> Result<Self> {
        let open = |path: &PathBuf, header| {
            control.check()?;
            Target::recover(path);
            if fixed.is_empty() {
                Self::open_delimited(path, options.clone(), header)
            } else {
                Self::open_fixed(path, options.clone(), fixed)
            }
        };
        let (first, others) = paths.split_first().ok_or_else(|| Error::Internal("there is no file".into()))?;
        let first = open(first, None)?;
        let header = Some(first.format().has_header);
        let others: Vec<Result<Self>> = others.par_iter().map(|path| open(path, header)).collect();

        let (mut files, mut columns) = (Vec::new(), first.columns.to_vec());
        for (number, table) in std::iter::once(Ok(first.clone())).chain(others).enumerate() {
            let table = table?;
            let order = match_columns(first.fields(), table.fields(), &table.format().path)?;
            for (column, found) in columns.iter_mut().zip(order.iter().map(|&at| &table.columns[at])) {
                let seen = column.seen | found.seen;
                column.seen = if seen.guess() == Guess::Text { Seen::TEXT } else { seen };
                let obstacle = found.obstacle.clone().map(|obstacle| Obstacle { file: number, ..obstacle });
                column.obstacle = column.obstacle.take().or(obstacle);
            }
            files.push(TextFile { format: table.files[0].format.clone(), order });
        }
        Ok(Self::with_columns(files.into(), columns).with_blanks_assumed())
    }
}
