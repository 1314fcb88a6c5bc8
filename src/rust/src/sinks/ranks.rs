//! The search for the values at given ranks.

use extendr_api::prelude::*;
use rxscale_engine::aggregate::RankSink;

use crate::arguments::Spec;
use crate::job::with_job;
use crate::sinks::{add_shared_sink, fields, get_sink};

/// `columns` has the positions of the `values`, and perhaps of `weights`.
#[extendr]
fn rs_rank_sink(job: i32, stream: i32, columns: Robj) -> Robj {
    with_job(job, |job| {
        let spec = Spec::new(&columns);
        let values = spec.position("values").expect("there are values to rank");
        Ok(add_shared_sink(job, RankSink::new(fields(job, stream), values, spec.position("weights"))))
    })
}

/// The number and the weight of all values, after the first pass.
#[extendr]
fn rs_rank_totals(job: i32, sink: i32) -> Robj {
    with_job(job, |job| {
        let (rows, weight) = get_sink::<RankSink>(job, sink).totals();
        Ok(vec![rows as f64, weight])
    })
}

/// Ends a pass. The values at which the cumulative weight reaches `targets`, or `NULL` if that takes another pass.
#[extendr]
fn rs_narrow_ranks(job: i32, sink: i32, targets: &[f64]) -> Robj {
    with_job(job, |job| Ok(get_sink::<RankSink>(job, sink).narrow(targets).map_or_else(|| ().into(), Robj::from)))
}

extendr_module! {
    mod ranks;
    fn rs_rank_sink;
    fn rs_rank_totals;
    fn rs_narrow_ranks;
}
