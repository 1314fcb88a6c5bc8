//! Opens files as tables, and describes tables to R.

use extendr_api::prelude::*;
use rxscale_engine::Result;
use rxscale_engine::column::Interner;
use rxscale_engine::pipeline::Table;
use rxscale_engine::set::CompositeSet;
use rxscale_engine::source::MemoryTable;
use rxscale_engine::store::Store;
use rxscale_engine::text::{Declaration, TextTable};

use crate::arguments::{self, Spec, elements, numbers, positions, texts};
use crate::job::{Job, with_job};
use crate::streams::{SharedStream, scan_from_r};
use crate::values::{field_from_r, fields_to_r, moments_to_r, named_list, reals_to_r, texts_to_r};

/// A table of which R needs nothing but what all tables have.
pub type AnyTable = std::sync::Arc<dyn Table>;

pub fn table(job: &Job, id: i32) -> &dyn Table {
    let stored = job.find::<AnyTable>(id).map(|table| &**table).or(job.find::<Store>(id).map(|table| table as _));
    let stored = stored.or(job.find::<CompositeSet>(id).map(|table| table as _));
    stored.or(job.find::<TextTable>(id).map(|table| table as _)).unwrap_or_else(|| job.get::<MemoryTable>(id))
}

/// Takes a table from the job, for another table to hold.
pub fn take_table(job: &mut Job, id: i32) -> AnyTable {
    fn shared<T: Table + 'static>(job: &mut Job, id: i32) -> Option<AnyTable> {
        job.find::<T>(id).is_some().then(|| std::sync::Arc::new(job.take::<T>(id)) as _)
    }
    let kinds = [shared::<Store>, shared::<CompositeSet>, shared::<TextTable>, shared::<MemoryTable>];
    kinds.iter().find_map(|take| take(job, id)).unwrap_or_else(|| job.take(id))
}

#[extendr]
fn rs_is_store(path: &[u8]) -> bool {
    Store::is_store(&arguments::path(path))
}

#[extendr]
fn rs_open_store(job: i32, path: &[u8]) -> Robj {
    with_job(job, |job| Ok(job.add(Store::open(&arguments::path(path))?)))
}

/// Each with its column.
pub fn declarations_from_r(declarations: &Robj) -> Vec<(usize, Declaration)> {
    let declaration = |spec: Spec| {
        let labels = texts(&spec.get("labels"));
        let levels = (!labels.is_empty()).then(|| {
            let numbers = numbers(&spec.get("level_numbers")).iter().map(|&number| number as i32).collect();
            (Interner::from(&labels.iter().collect()), numbers)
        });
        let width = spec.number("width").map(|width| width as usize);
        Some((
            spec.position("position")?,
            Declaration { field: field_from_r(&spec), kind: spec.kind("type"), levels, width },
        ))
    };
    elements(declarations).iter().map(Spec::new).filter_map(declaration).collect()
}

/// The text table with some columns named, typed or described by the user.
#[extendr]
fn rs_declare(job: i32, table: i32, declarations: Robj) -> Robj {
    with_job(job, |job| Ok(job.add(job.get::<TextTable>(table).declaring(declarations_from_r(&declarations)))))
}

/// Starts the task whose result is the text table with types that hold for all of `scan`.
#[extendr]
fn rs_settle_types(job: i32, table: i32, scan: Robj) -> Robj {
    with_job(job, |job| {
        let (table, scan) = (job.get::<TextTable>(table).clone(), scan_from_r(&Spec::new(&scan)));
        job.start(move |control, _| Ok(Some(Box::new(table.settled(&scan, control)?))))
    })
}

/// The fields and the number of rows of a table or a stream.
#[extendr]
fn rs_describe(job: i32, id: i32) -> Robj {
    with_job(job, |job| {
        Ok(match job.find::<SharedStream>(id) {
            Some(stream) => fields_to_r(&stream.fields, stream.rows),
            None => fields_to_r(table(job, id).fields(), table(job, id).rows()),
        })
    })
}

/// The levels of some columns of a table or a stream.
#[extendr]
fn rs_levels(job: i32, id: i32, columns: Robj) -> Robj {
    with_job(job, |job| {
        let levels = |column: usize| match job.find::<SharedStream>(id) {
            Some(stream) => Ok(stream.fields[column].levels.clone()),
            None => table(job, id).levels(column),
        };
        let levels = positions(&columns).into_iter().map(levels).collect::<Result<Vec<_>>>()?;
        Ok(List::from_values(levels.iter().map(|levels| job.levels.vector_of(levels))))
    })
}

/// For each column of a table or a stream, its `codes` and their `labels`, or `NULL`.
#[extendr]
fn rs_value_labels(job: i32, id: i32) -> Robj {
    with_job(job, |job| {
        let fields = job.find::<SharedStream>(id).map_or_else(|| table(job, id).fields(), |stream| &stream.fields);
        Ok(List::from_values(fields.iter().map(|field| match &*field.value_labels {
            [] => ().into(),
            pairs => named_list([
                ("codes", texts_to_r(pairs.iter().map(|pair| &pair.0))),
                ("labels", texts_to_r(pairs.iter().map(|pair| &pair.1))),
            ]),
        })))
    })
}

/// What the root of a store says, besides its fields.
#[extendr]
fn rs_store_facts(job: i32, store: i32) -> Robj {
    with_job(job, |job| {
        let store = job.get::<Store>(store);
        let moments: Vec<_> = (0..store.fields().len()).map(|column| store.moments(column)).collect();
        Ok(named_list([
            ("blocks", (store.block_count() as f64).into()),
            ("compression", i32::from(store.compression().0).into()),
            ("moments", moments_to_r(&moments)),
        ]))
    })
}

#[extendr]
fn rs_block_sizes(job: i32, store: i32) -> Robj {
    with_job(job, |job| Ok(reals_to_r(table(job, store).block_sizes()?.into_iter().flatten().map(|rows| rows as f64))))
}

#[extendr]
fn rs_level_counts(job: i32, store: i32, column: i32) -> Robj {
    with_job(job, |job| {
        let column = column as usize - 1;
        let counts = match job.find::<CompositeSet>(store) {
            Some(set) => set.level_counts(column).collect(),
            None => job.get::<Store>(store).level_counts(column)?,
        };
        Ok(reals_to_r(counts.into_iter().map(|rows| rows as f64)))
    })
}

extendr_module! {
    mod tables;
    fn rs_is_store;
    fn rs_open_store;
    fn rs_declare;
    fn rs_settle_types;
    fn rs_describe;
    fn rs_levels;
    fn rs_value_labels;
    fn rs_store_facts;
    fn rs_block_sizes;
    fn rs_level_counts;
}
