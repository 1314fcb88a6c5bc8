//! The tree learner, against exhaustive search and against itself under other threads, batches and budgets.

use std::sync::Arc;

use proptest::prelude::*;
use rxscale_engine::column::{Batch, Column, Kind};
use rxscale_engine::model::{Design, Variable};
use rxscale_engine::pipeline::{Control, Sink};
use rxscale_engine::tree::{
    self, BinSink, BinStore, Cell, Feature, Histogram, Learner, Loss, MissingRule, Predictor, Reader, Resolution,
    Sampling, Settings, SurveySink, Validation,
};

/// How the work is cut up, which must not change a model.
#[derive(Clone, Copy)]
struct Setup {
    threads: usize,
    batch_rows: usize,
    budget: usize,
}

const ROOMY: Setup = Setup { threads: 1, batch_rows: 1 << 15, budget: 1 << 30 };

fn feed(sink: &impl Sink, batch: &Batch, rows: usize) {
    for start in (0..batch.rows).step_by(rows) {
        sink.commit(sink.prepare(batch.select(start..batch.rows.min(start + rows)), None).unwrap()).unwrap();
    }
}

/// The last of `columns` is the response.
fn with_learner<T: Send>(
    columns: &[Vec<f64>],
    (depth, state_columns): (usize, usize),
    setup: Setup,
    fit: impl FnOnce(&mut Learner) -> T + Send,
) -> T {
    let (width, rows) = (columns.len() - 1, columns[0].len());
    let variable = |column| Variable { name: format!("v{column}"), column, coding: None };
    let reader = Arc::new(Reader {
        predictors: (0..width).map(|column| Predictor::new(variable(column), false)).collect(),
        outcome: Design { variables: vec![variable(0)], responses: vec![0], ..Design::default() },
        outcome_columns: vec![width],
        needs_all_predictors: false,
    });
    let batch = Batch { rows, columns: columns.iter().map(|it| Column::reals(Kind::Double, it.clone())).collect() };
    let settings = Settings {
        least_to_split: 2.0,
        least_in_leaf: 1.0,
        depth,
        complexity: 0.0,
        competitors: 1,
        surrogates: 1,
        missing: MissingRule::SurrogatesThenMajority,
        forgives_gaps: false,
        costs: vec![1.0; width],
        tries: width,
        histogram_budget: setup.budget / 16,
    };
    rayon::ThreadPoolBuilder::new().num_threads(setup.threads).build().unwrap().install(|| {
        let (survey, control) = (SurveySink::new(reader.clone(), Resolution::Bins(200)), &Control::default());
        feed(&survey, &batch, setup.batch_rows);
        let features = survey.features(Resolution::Bins(200)).unwrap();
        let sink = BinSink::new(reader, BinStore::new(features, state_columns, std::env::temp_dir(), setup.budget), 0);
        feed(&sink, &batch, setup.batch_rows);
        let mut store = sink.finish().unwrap();
        let totals = tree::totals(&mut store, 0, control).unwrap();
        fit(&mut Learner { store, totals, settings, classes: None, control })
    })
}

/// More rows than the sample for the bins takes, with missing values in the first predictor and in the response.
fn wavy_columns() -> Vec<Vec<f64>> {
    let wave = |pace: f64| (0..140_000).map(move |row| (f64::from(row) * pace).sin());
    let with_gaps = |(row, value): (usize, f64)| if row % 11 == 0 { f64::NAN } else { value };
    let response = wave(0.7)
        .zip(wave(1.3))
        .zip(wave(9.1))
        .map(|((a, b), noise)| if noise > 0.99 { f64::NAN } else { a * b + noise });
    let rough = wave(0.7).map(|value| (value * 3.0).round());
    vec![wave(0.7).enumerate().map(with_gaps).collect(), wave(1.3).collect(), rough.collect(), response.collect()]
}

#[test]
fn models_are_the_same_for_any_threads_batches_and_memory() {
    let (columns, sampling) = (wavy_columns(), Sampling::new(&[0.7], true));
    let models = |setup| {
        let single = with_learner(&columns, (4, 0), setup, |learner| tree::grow_tree(learner, 2).unwrap());
        let forest = with_learner(&columns, (4, 2), setup, |learner| {
            tree::grow_forest(learner, &sampling, (2, 7), Validation::AfterEachTree, &[]).unwrap()
        });
        let boosted = with_learner(&columns, (2, 1), setup, |learner| {
            tree::boost(learner, &sampling, (3, 7), Loss::Gaussian, 0.5).unwrap()
        });
        (single, forest.trees, forest.errors, boosted.trees, boosted.errors)
    };
    let expected = models(ROOMY);
    assert_eq!(expected.0.0.nodes.len(), 31);
    // With these budgets, some of the blocks and then all of them are on disk.
    for setup in
        [Setup { threads: 3, batch_rows: 999, budget: 4 << 20 }, Setup { threads: 2, batch_rows: 70_000, budget: 0 }]
    {
        assert!(models(setup) == expected);
    }
}

fn squares(values: &[f64]) -> f64 {
    let mean = values.iter().sum::<f64>() / values.len() as f64;
    values.iter().map(|value| (value - mean).powi(2)).sum()
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(64))]

    #[test]
    fn a_stump_is_as_good_as_the_best_of_all_cuts(rows in prop::collection::vec((0..9, -5..5, -1e3..1e3f64), 2..60)) {
        let columns: Vec<Vec<f64>> = vec![
            rows.iter().map(|row| f64::from(row.0)).collect(),
            rows.iter().map(|row| f64::from(row.1)).collect(),
            rows.iter().map(|row| row.2).collect(),
        ];
        let risk_of_cut = |values: &[f64], cut: f64| -> f64 {
            let side = |is_below| (0..rows.len()).filter(|&at| (values[at] < cut) == is_below).map(|at| rows[at].2).collect::<Vec<_>>();
            squares(&side(true)) + squares(&side(false))
        };
        let risks = columns[..2].iter().flat_map(|values| values.iter().map(|&cut| risk_of_cut(values, cut)));
        let (tree, _) = with_learner(&columns, (1, 0), ROOMY, |learner| tree::grow_tree(learner, 0).unwrap());
        let found: f64 = tree.nodes.iter().filter(|node| node.fork.is_none()).map(|node| node.risk).sum();
        prop_assert!((found - risks.fold(f64::INFINITY, f64::min)).abs() <= 1e-9 * squares(&columns[2]));
    }

    #[test]
    fn histograms_of_parts_merge_after_a_round_trip(bins in prop::collection::vec(0..5u16, 1..80), cut in 0..80usize) {
        let rows: Vec<u16> = (0..bins.len() as u16).collect();
        let (first, second) = rows.split_at(cut.min(rows.len()));
        let of = |rows: &[u16]| {
            let mut histogram = Histogram::new(&[Feature::Levels { count: 4, is_ordered: false }], &[0], 2);
            histogram.update(std::slice::from_ref(&bins), rows, |row| (row % 2, Cell { count: 1, amount: row as i64 - 9 }));
            histogram
        };
        let mut merged: Histogram = postcard::from_bytes(&postcard::to_stdvec(&of(second)).unwrap()).unwrap();
        merged.merge(&of(first));
        prop_assert_eq!(merged.cells(0).iter().map(|cell| cell.count).sum::<i64>(), bins.len() as i64);
        prop_assert_eq!(merged, of(&rows));
    }
}
