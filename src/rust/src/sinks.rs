//! Makes sinks, drains streams into them, and hands their results to R.

mod ranks;
mod tallies;

use std::any::Any;
use std::sync::Arc;

use extendr_api::prelude::*;
use rxscale_engine::Result;
use rxscale_engine::cluster::Share;
use rxscale_engine::column::Field;
use rxscale_engine::pipeline::{Commit, Control, Sink};
use rxscale_engine::source::{ChunkSink, MemorySink};
use rxscale_engine::store::{Compression, StoreSink, Target};

use crate::arguments;
use crate::composite::write_mode;
use crate::job::{Job, Outcome, with_job};
use crate::streams::SharedStream;
use crate::values::named_list;

/// A sink of any type, with the function that drains into that type.
#[derive(Clone)]
struct AnySink {
    sink: Arc<dyn Any + Send + Sync>,
    drain: fn(&SharedStream, &dyn Any, &Control) -> Result<Outcome>,
    /// The same sink, if it writes files.
    commit: Option<Arc<dyn Commit>>,
    /// The same sink, if processes can share its work.
    share: Option<Arc<dyn Share>>,
}

impl AnySink {
    fn new<S: Sink + 'static>(sink: Arc<S>) -> Self {
        Self {
            sink,
            drain: |stream, sink, control| {
                stream.drain(sink.downcast_ref::<S>().expect("it is the same sink"), control)
            },
            commit: None,
            share: None,
        }
    }
}

/// Hands a sink to the job, so that R can drain streams into it.
pub fn add_sink<S: Sink + 'static>(job: &mut Job, sink: S) -> i32 {
    job.add(AnySink::new(Arc::new(sink)))
}

/// As [`add_sink`], for a sink that R ends with `rs_settle_store` and `rs_publish_store`, whatever its format.
pub fn add_file_sink<S: Sink + Commit + 'static>(job: &mut Job, sink: S) -> i32 {
    let sink = Arc::new(sink);
    job.add(AnySink { commit: Some(sink.clone()), ..AnySink::new(sink) })
}

/// As [`add_sink`], for an accumulator whose state other processes can send.
pub fn add_shared_sink<S: Sink + Share + 'static>(job: &mut Job, sink: S) -> i32 {
    let sink = Arc::new(sink);
    job.add(AnySink { share: Some(sink.clone()), ..AnySink::new(sink) })
}

pub fn shared_sink(job: &Job, id: i32) -> &dyn Share {
    job.get::<AnySink>(id).share.as_deref().expect("the sink's work can be shared")
}

pub fn get_sink<S: Sink + 'static>(job: &Job, id: i32) -> Arc<S> {
    job.get::<AnySink>(id).sink.clone().downcast().expect("R refers to a sink of the right type")
}

pub fn take_sink<S: Sink + 'static>(job: &mut Job, id: i32) -> Arc<S> {
    let sink = get_sink(job, id);
    job.take::<AnySink>(id);
    sink
}

pub fn fields(job: &Job, stream: i32) -> Vec<Field> {
    job.get::<SharedStream>(stream).fields.to_vec()
}

/// Starts the task that drains a stream, until it ends or the sink is full.
#[extendr]
fn rs_drain(job: i32, stream: i32, sink: i32) -> Robj {
    with_job(job, |job| {
        let (AnySink { sink, drain, .. }, stream) =
            (job.get::<AnySink>(sink).clone(), job.get::<SharedStream>(stream).clone());
        job.start(move |control, _| drain(&stream, &*sink, control))
    })
}

#[extendr]
fn rs_lock(job: i32, path: &[u8]) -> Robj {
    with_job(job, |job| Ok(job.add(Target::lock(&arguments::path(path))?)))
}

/// `append` is "none", "rows" or "cols". With "cols", the file will have the columns `names`.
#[extendr]
fn rs_store_sink(job: i32, stream: i32, target: i32, append: &str, names: Robj, compression: i32) -> Robj {
    with_job(job, |job| {
        let mode = write_mode(append, &names);
        let sink = StoreSink::new(job.take(target), mode, fields(job, stream), Compression(compression as u8))?;
        Ok(add_file_sink(job, sink))
    })
}

/// Starts the task that does all of a commit but the last step.
#[extendr]
fn rs_settle_store(job: i32, sink: i32) -> Robj {
    with_job(job, |job| {
        let sink = job.get::<AnySink>(sink).commit.clone().expect("the sink writes files");
        job.start(move |control, _| sink.settle(control).map(|()| None))
    })
}

#[extendr]
fn rs_publish_store(job: i32, sink: i32) -> Robj {
    with_job(job, |job| job.take::<AnySink>(sink).commit.expect("the sink writes files").publish())
}

#[extendr]
fn rs_memory_sink(job: i32, stream: i32, most_rows: f64) -> Robj {
    with_job(job, |job| Ok(add_sink(job, MemorySink::with_limit(fields(job, stream), most_rows as usize))))
}

/// The rows gathered, as a table that can be read once.
#[extendr]
fn rs_finish_memory(job: i32, sink: i32) -> Robj {
    with_job(job, |job| {
        let table = take_sink::<MemorySink>(job, sink).finish();
        Ok(job.add(table))
    })
}

#[extendr]
fn rs_chunk_sink(job: i32, stream: i32) -> Robj {
    with_job(job, |job| Ok(add_sink(job, ChunkSink::new(fields(job, stream)))))
}

#[extendr]
fn rs_take_chunk(job: i32, sink: i32) -> Robj {
    with_job(job, |job| {
        let chunk = get_sink::<ChunkSink>(job, sink).take()?;
        Ok(named_list([("table", job.add(chunk.table).into()), ("offset", (chunk.offset as f64).into())]))
    })
}

extendr_module! {
    mod sinks;
    use ranks;
    use tallies;
    fn rs_drain;
    fn rs_lock;
    fn rs_store_sink;
    fn rs_settle_store;
    fn rs_publish_store;
    fn rs_memory_sink;
    fn rs_finish_memory;
    fn rs_chunk_sink;
    fn rs_take_chunk;
}
