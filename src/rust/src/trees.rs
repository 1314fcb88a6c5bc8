//! Fits trees, forests and boosted trees for R.

use std::sync::Arc;

use extendr_api::prelude::*;
use rxscale_engine::Result;
use rxscale_engine::cluster::{Gang, decode, encode};
use rxscale_engine::tree::{
    self, BinSink, BinStore, Classes, CpRow, Impurity, Learner, Loss, OutOfBag, Reader, Resolution, Settings,
    SurveySink, Totals, Tree, Validation,
};

use crate::arguments::{Spec, numbers, path};
use crate::designs::{counts_to_r, design_from_r};
use crate::job::with_job;
use crate::sinks::{add_shared_sink, add_sink, get_sink, take_sink};
use crate::tree_values::{missing_rule_from_r, predictors_from_r, rows_from_r, sampling_from_r, tree_to_r};
use crate::values::{named_list, reals_to_r};

fn whole(spec: &Spec, name: &str) -> usize {
    spec.number(name).unwrap_or_default() as usize
}

/// No bins means a bin for each whole number.
fn resolution(bins: f64) -> Resolution {
    if bins == 0.0 { Resolution::Units } else { Resolution::Bins(bins as usize) }
}

fn reader_from_r(rows: &Robj) -> Arc<Reader> {
    let spec = Spec::new(rows);
    Arc::new(Reader {
        predictors: predictors_from_r(&spec.get("predictors")),
        outcome: design_from_r(&spec.get("outcome")),
        outcome_columns: spec.positions("outcome_columns"),
        needs_all_predictors: spec.flag("complete") == Some(true),
    })
}

#[extendr]
fn rs_tree_survey(job: i32, rows: Robj, most_bins: f64) -> Robj {
    with_job(job, |job| Ok(add_shared_sink(job, SurveySink::new(reader_from_r(&rows), resolution(most_bins)))))
}

#[extendr]
fn rs_tree_counts(job: i32, survey: i32) -> Robj {
    with_job(job, |job| Ok(counts_to_r(get_sink::<SurveySink>(job, survey).counts())))
}

/// Starts the task that chooses the bins, and gives them as bytes.
#[extendr]
fn rs_tree_features(job: i32, survey: i32, bins: f64) -> Robj {
    with_job(job, |job| {
        let survey = take_sink::<SurveySink>(job, survey);
        job.start(move |_, _| Ok(Some(Box::new(encode(&survey.features(resolution(bins))?)))))
    })
}

/// `room` has the `budget` for rows in memory. In a `gang`, it also has the `rows_before` those of this process.
#[extendr]
fn rs_tree_bin_sink(job: i32, rows: Robj, features: &[u8], method: Robj, folder: &[u8], room: Robj) -> Robj {
    with_job(job, |job| {
        let (room, state_columns) = (Spec::new(&room), Method::new(&Spec::new(&method)).state_columns());
        let mut store = BinStore::new(decode(features)?, state_columns, path(folder), whole(&room, "budget"));
        store.gang = room.number("gang").map(|id| job.get::<Arc<Gang>>(id as i32).clone()).unwrap_or_default();
        Ok(add_sink(job, BinSink::new(reader_from_r(&rows), store, whole(&room, "rows_before") as u64)))
    })
}

/// Starts the task that ends the store and sums up its response.
#[extendr]
fn rs_finish_tree_bins(job: i32, sink: i32, classes: f64) -> Robj {
    with_job(job, |job| {
        let sink = take_sink::<BinSink>(job, sink);
        job.start(move |control, _| {
            let mut store = sink.finish()?;
            let totals = tree::totals(&mut store, classes as usize, control)?;
            Ok(Some(Box::new((store, totals))))
        })
    })
}

#[extendr]
fn rs_tree_totals(job: i32, store: i32) -> Robj {
    with_job(job, |job| {
        let (_, totals) = job.get::<(BinStore, Totals)>(store);
        Ok(named_list([
            ("mean", totals.mean.into()),
            ("is_binary", totals.is_binary.into()),
            ("class_weights", totals.class_weights.clone().into()),
        ]))
    })
}

enum Method {
    Single { folds: u32 },
    Forest { size: (usize, u64), sampling: tree::Sampling, validation: Validation, cutoffs: Vec<f64> },
    Boosting { size: (usize, u64), sampling: tree::Sampling, loss: Loss, rate: f64 },
}

/// What any method gives. Each fills the parts that it has.
#[derive(Default)]
struct Fit {
    trees: Vec<Tree>,
    table: Vec<CpRow>,
    errors: Vec<OutOfBag>,
    keys: Vec<u64>,
    initial_scores: Vec<f64>,
}

impl Method {
    fn new(spec: &Spec) -> Self {
        let Some(sampling) = sampling_from_r(spec) else { return Self::Single { folds: whole(spec, "folds") as u32 } };
        let size = (whole(spec, "size"), spec.number("seed").unwrap_or_default() as i64 as u64);
        let Some(rate) = spec.number("learning_rate") else {
            let validation = match spec.number("validation").unwrap_or_default() {
                ..0.0 => Validation::Never,
                0.0 => Validation::AtEnd,
                _ => Validation::AfterEachTree,
            };
            return Self::Forest { size, sampling, validation, cutoffs: numbers(&spec.get("cutoffs")) };
        };
        let loss = match spec.text("loss").as_deref() {
            Some("bernoulli") => Loss::Bernoulli,
            Some("multinomial") => Loss::Multinomial(whole(spec, "classes")),
            _ => Loss::Gaussian,
        };
        Self::Boosting { size, sampling, loss, rate }
    }

    fn state_columns(&self) -> usize {
        match self {
            Self::Single { .. } => 0,
            Self::Forest { validation, cutoffs, .. } => validation.state_columns(cutoffs.len()),
            Self::Boosting { loss, .. } => loss.state_columns(),
        }
    }

    fn fit(self, learner: &mut Learner) -> Result<Fit> {
        Ok(match self {
            Self::Single { folds } => {
                let (tree, table) = tree::grow_tree(learner, folds)?;
                Fit { trees: vec![tree], table, ..Fit::default() }
            }
            Self::Forest { size, sampling, validation, cutoffs } => {
                let tree::Forest { trees, keys, errors } =
                    tree::grow_forest(learner, &sampling, size, validation, &cutoffs)?;
                Fit { trees, keys, errors, ..Fit::default() }
            }
            Self::Boosting { size, sampling, loss, rate } => {
                let tree::Boosted { initial_scores, trees, errors } =
                    tree::boost(learner, &sampling, size, loss, rate)?;
                Fit { trees, errors, initial_scores, ..Fit::default() }
            }
        })
    }
}

fn settings_from_r(spec: &Spec) -> Settings {
    let number = |name| spec.number(name).expect("R gives all settings");
    Settings {
        least_to_split: number("minsplit"),
        least_in_leaf: number("minbucket"),
        depth: whole(spec, "maxdepth"),
        complexity: number("cp"),
        competitors: whole(spec, "maxcompete"),
        surrogates: whole(spec, "maxsurrogate"),
        missing: missing_rule_from_r(spec),
        forgives_gaps: number("surrogatestyle") == 1.0,
        costs: numbers(&spec.get("cost")),
        tries: whole(spec, "tries"),
        histogram_budget: whole(spec, "histogram_budget"),
    }
}

fn classes_from_r(parms: &Spec, weights: &[f64]) -> Option<Classes> {
    let impurity = if parms.number("split")? == 1.0 { Impurity::Gini } else { Impurity::Information };
    let losses = rows_from_r(&parms.get("loss"), weights.len());
    Some(Classes::new(weights, &numbers(&parms.get("prior")), losses, impurity))
}

/// Starts the task that grows the trees. Without `parms` they are regression trees.
#[extendr]
fn rs_grow_trees(job: i32, store: i32, method: Robj, settings: Robj, parms: Robj) -> Robj {
    with_job(job, |job| {
        let (store, totals) = job.take::<(BinStore, Totals)>(store);
        let (method, settings) = (Method::new(&Spec::new(&method)), settings_from_r(&Spec::new(&settings)));
        let classes = classes_from_r(&Spec::new(&parms), &totals.class_weights);
        job.start(move |control, _| {
            Ok(Some(Box::new(method.fit(&mut Learner { store, totals, settings, classes, control })?)))
        })
    })
}

#[extendr]
fn rs_grown_trees(job: i32, fit: i32) -> Robj {
    with_job(job, |job| {
        let fit = job.take::<Fit>(fit);
        let of_table = |part: fn(&CpRow) -> f64| reals_to_r(fit.table.iter().map(part));
        let of_errors = |part: fn(&OutOfBag) -> f64| reals_to_r(fit.errors.iter().map(part));
        let table = [
            ("price", of_table(|row| row.price)),
            ("splits", of_table(|row| row.splits as f64)),
            ("risk", of_table(|row| row.risk)),
            ("validated_risk", of_table(|row| row.validated_risk)),
            ("standard_error", of_table(|row| row.standard_error)),
        ];
        let errors = [
            ("count", of_errors(|error| error.count)),
            ("weight", of_errors(|error| error.weight)),
            ("loss", of_errors(|error| error.loss)),
            ("deviations", of_errors(|error| error.deviations)),
            ("by_class", reals_to_r(fit.errors.iter().flat_map(|error| error.by_class.iter().copied()))),
        ];
        Ok(named_list([
            ("table", named_list(table)),
            ("errors", named_list(errors)),
            ("keys", reals_to_r(fit.keys.iter().map(|&key| key as f64))),
            ("initial_scores", fit.initial_scores.into()),
            ("trees", List::from_values(fit.trees.into_iter().map(|tree| tree_to_r(&tree)).collect::<Vec<_>>()).into()),
        ]))
    })
}

extendr_module! {
    mod trees;
    fn rs_tree_survey;
    fn rs_tree_counts;
    fn rs_tree_features;
    fn rs_tree_bin_sink;
    fn rs_finish_tree_bins;
    fn rs_tree_totals;
    fn rs_grow_trees;
    fn rs_grown_trees;
}
