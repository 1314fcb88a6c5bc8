//! Builds streams from R's description of a pass, and reports on them.

use std::sync::{Arc, Mutex};

use extendr_api::prelude::*;
use rxscale_engine::Result;
use rxscale_engine::column::Field;
use rxscale_engine::expr::{Expr, Function, Index};
use rxscale_engine::pipeline::{Blocking, Control, Note, Plan, Progress, Scan, Scorer, Scoring, Sink, Stream};

use crate::arguments::{Spec, positions, texts};
use crate::job::{Job, Outcome, with_job};
use crate::tables::table;
use crate::values::{annotated, column_from_r, field_from_r, named_list, texts_to_r};

/// A stream, and what R may ask about it while a task holds it.
#[derive(Clone)]
pub struct SharedStream {
    stream: Arc<Mutex<Stream>>,
    pub fields: Arc<[Field]>,
    pub rows: Option<u64>,
    progress: Arc<Progress>,
}

impl SharedStream {
    fn score_with(&mut self, scorer: Arc<dyn Scorer>, names: Vec<String>, passed: Vec<usize>) {
        let mut stream = self.stream.lock().expect("no task has panicked");
        stream.end_with(Scoring { scorer, names, passed });
        self.fields = stream.fields().into();
    }

    pub fn drain(&self, sink: &impl Sink, control: &Control) -> Result<Outcome> {
        self.stream.lock().expect("no task has panicked").drain(sink, control).map(|()| None)
    }
}

fn expr_from_r(spec: &Spec) -> Expr {
    if let Some(slot) = spec.position("slot") {
        return Expr::Slot(slot);
    }
    let mut arguments: Vec<Expr> = spec.specs("arguments").iter().map(expr_from_r).collect();
    match spec.text("call").as_deref() {
        None => Expr::Constant(column_from_r(spec)),
        Some("cast") => Expr::Cast(spec.kind("type").expect("a cast has a type"), Box::new(arguments.remove(0))),
        Some("match") => match arguments.pop() {
            Some(Expr::Constant(table)) => Expr::Match(Box::new(arguments.remove(0)), Box::new(Index::new(&table))),
            _ => unreachable!("R matches against constants"),
        },
        Some(name) => Expr::Call(Function::from_name(name).expect("R asks for known functions"), arguments),
    }
}

pub fn scan_from_r(spec: &Spec) -> Scan {
    Scan {
        columns: spec.positions("columns"),
        skip: spec.number("skip").map_or(0, |rows| rows as u64),
        limit: spec.number("limit").filter(|rows| rows.is_finite()).map(|rows| rows as u64),
        fixed_types: spec.positions("fixed_types"),
    }
}

#[extendr]
fn rs_stream(job: i32, source: i32, pass: Robj) -> Robj {
    with_job(job, |job| {
        let (spec, table) = (Spec::new(&pass), table(job, source));
        let (scan, steps) = (scan_from_r(&spec), spec.specs("steps"));
        let annotations = spec.get("annotations").as_list().unwrap_or_default();
        let annotations: std::collections::HashMap<_, _> = annotations.iter().collect();
        let output = |(slot, name): (usize, String)| {
            let field = match scan.columns.get(slot) {
                Some(&column) => table.field(column)?,
                None => field_from_r(&Spec::new(&steps[slot - scan.columns.len()].get("field"))),
            };
            Ok(match annotations.get(name.as_str()) {
                Some(annotation) => (slot, annotated(Field { name, ..field }, &Spec::new(annotation))),
                None => (slot, Field { name, ..field }),
            })
        };
        let outputs = spec.positions("outputs").into_iter().zip(texts(&spec.get("names"))).map(output);
        let mut plan = Plan {
            outputs: outputs.collect::<Result<_>>()?,
            steps: steps.iter().map(|step| expr_from_r(&Spec::new(&step.get("code")))).collect(),
            filter: spec.position("filter"),
        };
        plan.require(&spec.positions("complete"), scan.columns.len());
        let blocking = match (spec.number("block_rows"), spec.number("blocks_merged")) {
            (None, Some(merged)) => {
                Blocking::from_sizes(&table.block_sizes()?.unwrap_or_default(), merged as usize, scan.skip)
            }
            (rows, _) => Blocking::Every(rows.map_or(u64::MAX, |rows| rows as u64)),
        };
        let stream = Stream::new(table, &scan, plan, blocking)?;
        let (fields, rows, progress) = (stream.fields().into(), stream.rows(), stream.progress());
        Ok(job.add(SharedStream { stream: Arc::new(Mutex::new(stream)), fields, rows, progress }))
    })
}

/// Rows read, rows kept, and the share of the work that is done.
#[extendr]
fn rs_progress(job: i32, stream: i32) -> Robj {
    with_job(job, |job| {
        let progress = &job.get::<SharedStream>(stream).progress;
        Ok(vec![progress.rows_read() as f64, progress.rows_kept() as f64, progress.share_done()])
    })
}

fn notes_to_r(notes: Vec<Note>) -> Robj {
    let (mut messages, mut warnings) = (Vec::new(), Vec::new());
    for note in notes {
        match note {
            Note::Message(text) => messages.push(text),
            Note::Warning(text) => warnings.push(text),
        }
    }
    named_list([("messages", texts_to_r(messages.iter())), ("warnings", texts_to_r(warnings.iter()))])
}

/// No task may be draining the stream.
#[extendr]
fn rs_notes(job: i32, stream: i32) -> Robj {
    with_job(job, |job| {
        Ok(notes_to_r(job.get::<SharedStream>(stream).stream.lock().expect("no task has panicked").notes()))
    })
}

type AnyScorer = Arc<dyn Scorer>;

/// Hands a scorer to the job, so that R can put it on streams.
pub fn add_scorer(job: &mut Job, scorer: impl Scorer + 'static) -> i32 {
    job.add(Arc::new(scorer) as AnyScorer)
}

/// From now on the stream gives the scorer's columns, under `names`, and then those of its own that are `passed`.
#[extendr]
fn rs_score(job: i32, stream: i32, scorer: i32, names: Robj, passed: Robj) -> Robj {
    with_job(job, |job| {
        let scorer = job.get::<AnyScorer>(scorer).clone();
        job.get_mut::<SharedStream>(stream).score_with(scorer, texts(&names), positions(&passed));
        Ok(())
    })
}

#[extendr]
fn rs_scorer_notes(job: i32, scorer: i32) -> Robj {
    with_job(job, |job| Ok(notes_to_r(job.get::<AnyScorer>(scorer).notes())))
}

extendr_module! {
    mod streams;
    fn rs_stream;
    fn rs_progress;
    fn rs_notes;
    fn rs_score;
    fn rs_scorer_notes;
}
