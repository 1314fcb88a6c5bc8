//! The search for ranks agrees with sorting.

mod common;

use common::*;
use proptest::prelude::*;
use rxscale_engine::aggregate::RankSink;
use rxscale_engine::cluster::Share;
use rxscale_engine::column::NA_REAL;
use rxscale_engine::pipeline::{Control, Stream, Table};

/// The values at `targets`, and the number of passes that it took. One worker is the driver itself.
fn search(values: &[f64], weights: Option<&[f64]>, targets: &[f64], workers: usize) -> (Vec<f64>, usize) {
    let size = values.len().div_ceil(workers);
    let table = |(values, weights): (&[f64], &[f64])| {
        paged_table(&["x", "w"], &[reals(values.iter().copied()), reals(weights.iter().copied())], 20_000)
    };
    let tables: Vec<_> = values.chunks(size).zip(weights.unwrap_or(values).chunks(size)).map(table).collect();
    let new_sink = || RankSink::new(tables[0].fields().to_vec(), 0, weights.map(|_| 1));
    let drain = |table, sink: &RankSink| Stream::whole(table).unwrap().drain(sink, &Control::default()).unwrap();
    let driver = new_sink();
    (1..)
        .find_map(|pass| {
            for table in &tables {
                if workers == 1 {
                    drain(table, &driver);
                } else {
                    let worker = new_sink();
                    worker.follow(&driver.brief()).unwrap();
                    drain(table, &worker);
                    driver.absorb(&worker.state()).unwrap();
                }
            }
            driver.narrow(targets).map(|found| (found, pass))
        })
        .unwrap()
}

fn awkward_values(shape: usize, rows: usize, random: &mut Random) -> Vec<f64> {
    let mut value = |row: usize| match shape {
        0 => random.unit() - 0.5,
        1 => random.below(5) as f64 - 2.0,
        2 => 1.4e9 + row as f64 / 8.0,
        3 => f64::from_bits(random.bits()),
        4 => 1.0 + random.below(1000) as f64 * f64::EPSILON,
        _ => -(row as f64).powi(3),
    };
    let mut values: Vec<f64> = (0..rows).map(&mut value).collect();
    random.sprinkle(&mut values, 0.01, &[NA_REAL, -f64::NAN, f64::INFINITY, f64::NEG_INFINITY, 0.0, -0.0]);
    values
}

proptest! {
    #![proptest_config(seeded(36))]

    #[test]
    fn ranks_are_those_of_the_sorted_values(
        seed: u64, shape in 0..6usize, is_weighted: bool, workers in prop_oneof![Just(1), 2..5usize],
        rows in prop_oneof![10..300usize, 300_000..400_000usize], count in prop_oneof![1..6usize, 2000..3000usize],
    ) {
        let random = &mut Random(seed);
        let values = awkward_values(shape, rows, random);
        let weights: Vec<f64> = (0..rows).map(|_| if is_weighted { random.below(4) as f64 } else { 1.0 }).collect();
        let repeated = values.iter().zip(&weights).flat_map(|(&value, &weight)| vec![value; weight as usize]);
        let mut sorted: Vec<f64> = repeated.filter(|value| !value.is_nan()).collect();
        sorted.sort_by(f64::total_cmp);
        let ranks: Vec<usize> = (0..count).map(|_| random.below(sorted.len())).chain([0, sorted.len() - 1]).collect();
        let targets: Vec<f64> = ranks.iter().map(|&rank| rank as f64 + 1.0).collect();
        let (found, passes) = search(&values, is_weighted.then_some(&weights), &targets, workers);
        prop_assert_eq!(found, ranks.iter().map(|&rank| sorted[rank]).collect::<Vec<_>>());
        prop_assert!(passes == 1 || rows > 1000 && passes <= 5 || workers > 1 && passes <= 16);
    }
}

#[test]
fn targets_beyond_the_ends_give_the_ends_and_no_values_give_none() {
    assert_eq!(search(&[3.0, -1.0, 2.0], None, &[0.0, f64::INFINITY], 1).0, [-1.0, 3.0]);
    assert!(search(&[NA_REAL], None, &[1.0], 1).0[0].is_nan());
}
