//! The models that put rows into classes: k-means and naive Bayes.

use extendr_api::prelude::*;
use rxscale_engine::model::{BayesScorer, Centres, ClusterScorer, Evidence, LloydSink, SampleSink};

use crate::arguments::{Spec, elements, numbers};
use crate::designs::{counts_to_r, design_from_r};
use crate::job::with_job;
use crate::sinks::{add_shared_sink, take_sink};
use crate::streams::add_scorer;
use crate::values::{levels_from_r, named_list};

/// Without a seed, the sample is the first rows.
#[extendr]
fn rs_sample_sink(job: i32, design: Robj, size: f64, seed: Robj) -> Robj {
    with_job(job, |job| {
        let seed = numbers(&seed).first().map(|&seed| seed as u64);
        Ok(add_shared_sink(job, SampleSink::new(design_from_r(&design), size as usize, seed)))
    })
}

#[extendr]
fn rs_finish_sample(job: i32, sink: i32) -> Robj {
    with_job(job, |job| Ok(take_sink::<SampleSink>(job, sink).finish()))
}

/// Each of `starts` is a matrix with a column for each centre.
#[extendr]
fn rs_lloyd_sink(job: i32, design: Robj, starts: Robj) -> Robj {
    with_job(job, |job| {
        let starts = elements(&starts).iter().map(numbers).map(Centres).collect();
        Ok(add_shared_sink(job, LloydSink::new(design_from_r(&design), starts)))
    })
}

#[extendr]
fn rs_finish_lloyd(job: i32, sink: i32) -> Robj {
    with_job(job, |job| {
        let clusters = take_sink::<LloydSink>(job, sink).finish();
        Ok(named_list([("sums", List::from_values(clusters.sums).into()), ("counts", counts_to_r(clusters.counts))]))
    })
}

#[extendr]
fn rs_cluster_scorer(job: i32, design: Robj, centres: Robj) -> Robj {
    with_job(job, |job| {
        Ok(add_scorer(job, ClusterScorer { design: design_from_r(&design), centres: Centres(numbers(&centres)) }))
    })
}

#[extendr]
fn rs_bayes_scorer(job: i32, model: Robj) -> Robj {
    with_job(job, |job| {
        let spec = Spec::new(&model);
        let evidence = |spec: &Spec| Evidence {
            column: spec.position("column").expect("a predictor has a column"),
            design: design_from_r(&spec.get("design")),
            parameters: elements(&spec.get("parameters")).iter().map(numbers).collect(),
        };
        let scorer = BayesScorer::new(
            levels_from_r(&spec.get("classes")),
            &numbers(&spec.get("priors")),
            spec.specs("predictors").iter().map(evidence).collect(),
            spec.flag("gives_probabilities") == Some(true),
        );
        Ok(add_scorer(job, scorer))
    })
}

extendr_module! {
    mod classes;
    fn rs_sample_sink;
    fn rs_finish_sample;
    fn rs_lloyd_sink;
    fn rs_finish_lloyd;
    fn rs_cluster_scorer;
    fn rs_bayes_scorer;
}
