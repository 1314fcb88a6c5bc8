//! Tallies by groups.

use extendr_api::prelude::*;
use rxscale_engine::aggregate::{Binning, Groups, Measure, Moments, Tally, TallySink, Total};
use rxscale_engine::expr::Breaks;

use super::{add_shared_sink, fields, take_sink};
use crate::arguments::{Spec, elements, numbers, positions};
use crate::job::{Job, with_job};
use crate::values::{column_to_r, make_room, moments_to_r, named_list, parts_to_r};

/// About the memory that R takes for a group while it makes a table, and the most groups to make room for.
const BYTES_IN_R: usize = 160;
const MOST_GROUPS: usize = 1 << 23;

fn key_from_r(spec: &Spec) -> Option<(usize, Binning)> {
    let points = numbers(&spec.get("breaks"));
    let binning = match (spec.number("low"), spec.number("high")) {
        (Some(low), Some(high)) => Binning::Floor { low, high },
        _ if !points.is_empty() => Binning::Intervals(Breaks { points, right: false, include_outer: true }),
        _ => Binning::Value,
    };
    Some((spec.position("column")?, binning))
}

fn tally_from_r(spec: Spec) -> Tally {
    Tally {
        keys: spec.specs("keys").iter().filter_map(key_from_r).collect(),
        measures: elements(&spec.get("measures")).iter().map(positions).collect(),
        required: spec.positions("required"),
        weights: spec.position("weights"),
    }
}

#[extendr]
fn rs_tally_sink(job: i32, stream: i32, tallies: Robj, only_sums: bool) -> Robj {
    with_job(job, |job| {
        let (fields, tallies) =
            (fields(job, stream), elements(&tallies).iter().map(Spec::new).map(tally_from_r).collect());
        Ok(match only_sums {
            true => add_shared_sink(job, TallySink::<Total>::new(fields, tallies)),
            false => add_shared_sink(job, TallySink::<Moments>::new(fields, tallies)),
        })
    })
}

fn totals_to_r(totals: &[Total]) -> Robj {
    let weights = parts_to_r(totals, |total| total.weight);
    let is_unweighted = totals.iter().all(|total| total.count == total.weight);
    let counts = if is_unweighted { weights.clone() } else { parts_to_r(totals, |total| total.count) };
    named_list([("count", counts), ("weight", weights), ("sum", parts_to_r(totals, |total| total.sum))])
}

fn finish<M: Measure + 'static>(job: &mut Job, sink: i32, measures_to_r: fn(&[M]) -> Robj) -> List {
    let groups = take_sink::<TallySink<M>>(job, sink).finish();
    make_room(groups.iter().map(|groups| groups.moments[0].len()).sum::<usize>().min(MOST_GROUPS) * BYTES_IN_R);
    let to_r = |groups: Groups<M>| {
        let keys = List::from_values(groups.keys.iter().map(|key| column_to_r(key, &mut job.levels)));
        let moments = List::from_values(groups.moments.into_iter().map(|measures| measures_to_r(&measures)));
        named_list([("keys", keys.into()), ("moments", moments.into())])
    };
    List::from_values(groups.into_iter().map(to_r))
}

#[extendr]
fn rs_finish_tallies(job: i32, sink: i32, only_sums: bool) -> Robj {
    with_job(job, |job| Ok(if only_sums { finish(job, sink, totals_to_r) } else { finish(job, sink, moments_to_r) }))
}

extendr_module! {
    mod tallies;
    fn rs_tally_sink;
    fn rs_finish_tallies;
}
