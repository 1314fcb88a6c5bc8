//! Opens and writes composite sets.

use extendr_api::prelude::*;
use rxscale_engine::pipeline::Table;
use rxscale_engine::set::{CompositeSet, JoinedSet, SetWriter, excerpt};
use rxscale_engine::store::{Compression, WriteMode};

use crate::arguments::{self, Spec, elements, positions, texts};
use crate::job::with_job;
use crate::sinks::{add_file_sink, fields};
use crate::values::{moments_to_r, named_list, reals_to_r, texts_to_r};

fn file_name(path: &std::path::Path) -> &[u8] {
    path.file_name().unwrap_or_default().as_encoded_bytes()
}

/// The set's `table`, and the `facts` of its manifest: those of `rs_store_facts`, its number of `parts`, and
/// their names and rows.
#[extendr]
fn rs_open_set(job: i32, folder: &[u8]) -> Robj {
    with_job(job, |job| {
        let set = CompositeSet::open(&arguments::path(folder))?;
        let moments: Vec<_> = (0..set.fields().len()).map(|column| set.moments(column)).collect();
        let facts = named_list([
            ("blocks", (set.block_count() as f64).into()),
            ("compression", i32::from(set.compression().0).into()),
            ("moments", moments_to_r(&moments)),
            ("parts", (set.parts().len() as f64).into()),
            ("part_names", texts_to_r(set.parts().iter().map(|part| file_name(&part.path)))),
            ("part_rows", reals_to_r(set.parts().iter().filter_map(|part| Some(part.rows? as f64)))),
        ]);
        Ok(named_list([("table", job.add(set).into()), ("facts", facts)]))
    })
}

/// `append` is "none", "rows" or "cols". With "cols", the data will have the columns `names`.
pub fn write_mode(append: &str, names: &Robj) -> WriteMode {
    match append {
        "rows" => WriteMode::AppendRows,
        "cols" => WriteMode::SetColumns(texts(names)),
        _ => WriteMode::Create,
    }
}

/// As `rs_store_sink`. `set` has the `folder`, the `lock` on its manifest, and the `blocks` of each part.
#[extendr]
fn rs_set_sink(job: i32, stream: i32, set: Robj, append: &str, names: Robj, compression: i32) -> Robj {
    with_job(job, |job| {
        let set = Spec::new(&set);
        let number = |name| set.number(name).expect("R describes the set");
        let folder = arguments::path(set.get("folder").as_raw_slice().expect("a path comes as bytes"));
        let (target, blocks) = (job.take(number("lock") as i32), number("blocks") as usize);
        let (mode, compression) = (write_mode(append, &names), Compression(compression as u8));
        let sink = SetWriter::sink(&folder, target, mode, fields(job, stream), compression, blocks)?;
        Ok(add_file_sink(job, sink))
    })
}

/// The `manifest` of a set with only some `parts` of that in `folder`, and their `part_names`.
#[extendr]
fn rs_set_excerpt(job: i32, folder: &[u8], parts: Robj) -> Robj {
    with_job(job, |_| {
        let (manifest, names) = excerpt(&arguments::path(folder), &positions(&parts))?;
        Ok(named_list([("manifest", Raw::from_bytes(&manifest).into()), ("part_names", texts_to_r(names.iter()))]))
    })
}

/// The joined set's `id`. R is to move each part with one of `own_names` from one of the `sets` to one of `names`.
#[extendr]
fn rs_join_sets(job: i32, folder: &[u8], lock: i32, append: &str, manifests: Robj) -> Robj {
    with_job(job, |job| {
        let (manifests, mode) = (elements(&manifests), write_mode(append, &().into()));
        let manifests: Vec<&[u8]> = manifests.iter().filter_map(Robj::as_raw_slice).collect();
        let joined = JoinedSet::new(&arguments::path(folder), job.take(lock), &mode, &manifests)?;
        Ok(named_list([
            ("sets", reals_to_r(joined.moves.iter().map(|it| it.set as f64 + 1.0))),
            ("own_names", texts_to_r(joined.moves.iter().map(|it| &it.from))),
            ("names", texts_to_r(joined.moves.iter().map(|it| &it.to))),
            ("id", job.add(joined).into()),
        ]))
    })
}

/// Starts the task that makes a joined set what readers see.
#[extendr]
fn rs_publish_joined(job: i32, id: i32) -> Robj {
    with_job(job, |job| {
        let joined = job.take::<JoinedSet>(id);
        job.start(move |control, _| joined.publish(control).map(|()| None))
    })
}

extendr_module! {
    mod composite;
    fn rs_open_set;
    fn rs_set_sink;
    fn rs_set_excerpt;
    fn rs_join_sets;
    fn rs_publish_joined;
}
