//! Tallies agree with a plain row-by-row reference.

mod common;

use std::collections::HashMap;

use common::*;
use proptest::prelude::*;
use proptest::sample::{select as one_of, subsequence};
use rxscale_engine::aggregate::{Binning, Groups, Measure, Moments, Tally, TallySink, Total};
use rxscale_engine::column::{Batch, Column, Field, Kind, NA_INT, NA_REAL, Values};
use rxscale_engine::pipeline::{Control, Sink, Stream};
use rxscale_engine::{Error, Result};

const NAMES: [&str; 10] = ["few", "many", "sparse", "real", "text", "factor", "x", "far", "count", "weight"];
const KEYS: [usize; 6] = [0, 1, 2, 3, 4, 5];
const X: usize = 6;
const FAR: usize = 7;
const COUNT: usize = 8;
const WEIGHT: usize = 9;

fn data(seed: u64, rows: usize) -> Vec<Column> {
    let r = &mut Random(seed);
    let mut columns = vec![
        ints((0..rows).map(|_| r.below(4) as i32 - 2)),
        ints((0..rows).map(|_| r.below(700) as i32)),
        ints((0..rows).map(|_| r.pick(&[-i32::MAX, 0, 5, i32::MAX]))),
        reals((0..rows).map(|_| r.pick(&[0.0, -0.0, 0.5, -7.25, f64::INFINITY, f64::NAN]))),
        text((0..rows).map(|_| Some(r.pick(&["", "a", "é", "a string longer than sixteen bytes"])))),
        factor(&["z", "unused", "y"], (0..rows).map(|_| r.pick(&[1, 3]))),
        reals((0..rows).map(|_| r.unit() * 20.0 - 10.0)),
        reals((0..rows).map(|_| 1e9 + r.unit())),
        ints((0..rows).map(|_| r.below(9) as i32)),
        reals((0..rows).map(|_| r.pick(&[0.0, 0.25, 1.0, 3.0]))),
    ];
    for column in &mut columns {
        match &mut column.values {
            Values::Int(values) => r.sprinkle(values, 0.1, &[NA_INT]),
            Values::Real(values) => r.sprinkle(values, 0.1, &[NA_REAL]),
            Values::Coded(coded) => r.sprinkle(&mut coded.codes, 0.1, &[NA_INT]),
        }
    }
    columns
}

fn by(keys: &[usize], measures: &[&[usize]]) -> Tally {
    let keys = keys.iter().map(|&key| (key, Binning::Value)).collect();
    Tally { keys, measures: measures.iter().map(|measure| measure.to_vec()).collect(), ..Tally::default() }
}

fn run(columns: &[Column], page_rows: usize, tally: &Tally) -> Result<Groups> {
    let mut stream = Stream::whole(&paged_table(&NAMES, columns, page_rows))?;
    let sink = TallySink::new(stream.fields(), vec![tally.clone()]);
    stream.drain(&sink, &Control::default())?;
    Ok(sink.finish().remove(0))
}

/// A stream joins small pages, so small batches are given to the sink directly.
fn run_in_batches<M: Measure>(columns: &[Column], batch_rows: usize, tally: &Tally) -> Groups<M> {
    let fields = NAMES.iter().zip(columns).map(|(name, column)| Field::like(name, column)).collect();
    let sink = TallySink::new(fields, vec![tally.clone()]);
    let all = Batch { rows: columns[0].len(), columns: columns.to_vec() };
    for start in (0..all.rows).step_by(batch_rows) {
        sink.commit(sink.prepare(all.select(start..all.rows.min(start + batch_rows)), None).unwrap()).unwrap();
    }
    sink.finish().remove(0)
}

/// `rows` are values and their weights.
fn plain_moments(rows: &[(f64, f64)]) -> Moments {
    let (missing, present): (Vec<_>, Vec<_>) = rows.iter().copied().partition(|row| row.0.is_nan());
    let total = |term: &dyn Fn(f64, f64) -> f64| present.iter().map(|&(x, w)| term(x, w)).sum::<f64>();
    let (weight, origin) = (total(&|_, w| w), present.first().map_or(0.0, |row| row.0));
    let centre = if present.is_empty() { 0.0 } else { total(&|x, w| w * (x - origin)) / weight };
    Moments {
        count: present.len() as f64,
        weight,
        squared_weight: total(&|_, w| w * w),
        missing: missing.iter().map(|row| row.1).sum(),
        sum: total(&|x, w| w * x),
        mean: origin + centre,
        deviations: total(&|x, w| w * (x - origin - centre).powi(2)),
        min: present.iter().map(|row| row.0).fold(f64::INFINITY, f64::min),
        max: present.iter().map(|row| row.0).fold(f64::NEG_INFINITY, f64::max),
    }
}

/// Both zeros are one key.
fn key_cells(column: &Column) -> Vec<Cell> {
    match &column.values {
        Values::Real(values) => cells(&reals(values.iter().map(|&v| if v == 0.0 { 0.0 } else { v }))),
        _ => cells(column),
    }
}

fn check_against_reference(columns: &[Column], tally: &Tally, found: &Groups) {
    let numbers: Vec<_> = columns.iter().map(Column::as_reals).collect();
    let keys: Vec<_> = tally.keys.iter().map(|key| key_cells(&columns[key.0])).collect();
    let key_at = |keys: &[Vec<Cell>], row: usize| keys.iter().map(|key| key[row].clone()).collect::<Vec<_>>();
    let weight = |row: usize| tally.weights.map_or(1.0, |at| numbers[at][row]);
    // Without keys there is one group, whatever the weights.
    let mut order = if keys.is_empty() { vec![Vec::new()] } else { Vec::new() };
    let mut members: HashMap<_, Vec<usize>> = order.iter().map(|key| (key.clone(), Vec::new())).collect();
    for row in (0..columns[0].len()).filter(|&row| weight(row) > 0.0) {
        let new = |key: &Vec<Cell>| {
            order.push(key.clone());
            Vec::new()
        };
        members.entry(key_at(&keys, row)).or_insert_with_key(new).push(row);
    }
    let found_keys: Vec<_> = found.keys.iter().map(cells).collect();
    assert_eq!(found.moments[0].len(), order.len());
    for (group, key) in order.iter().enumerate() {
        assert_eq!(&key_at(&found_keys, group), key, "group {group}");
        for (measure, found) in tally.measures.iter().zip(&found.moments) {
            let value = |row: usize| {
                let complete = tally.required.iter().all(|&at| !numbers[at][row].is_nan());
                if complete { measure.iter().map(|&at| numbers[at][row]).product() } else { f64::NAN }
            };
            let rows: Vec<_> = members[key].iter().map(|&row| (value(row), weight(row))).collect();
            let (found, expected) = (found[group], plain_moments(&rows));
            let counts = |m: Moments| [m.count, m.weight, m.squared_weight, m.missing];
            let near = |of: fn(Moments) -> f64, tolerance: f64| {
                (of(found) - of(expected)).abs() <= tolerance * (1.0 + of(expected).abs())
            };
            // Means near 1e9 are rounded to 1e-7, and merging them carries that into the spread.
            let far = measure.contains(&FAR);
            let agree = (found.min, found.max) == (expected.min, expected.max)
                && near(|m| m.sum, 1e-10)
                && near(|m| m.mean, if far { 1e-14 } else { 1e-10 })
                && near(|m| m.deviations, if far { 1e-5 } else { 1e-11 });
            assert!(counts(found) == counts(expected) && (agree || measure.is_empty()), "{found:?}\n{expected:?}");
        }
    }
}

fn check_totals(totals: &Groups<Total>, moments: &Groups) {
    let keys_of = |keys: &[Column]| {
        let keys: Vec<_> = keys.iter().map(cells).collect();
        (0..moments.moments[0].len()).map(move |group| keys.iter().map(|key| key[group].clone()).collect::<Vec<_>>())
    };
    assert_eq!(totals.moments[0].len(), moments.moments[0].len());
    let groups: HashMap<_, usize> = keys_of(&moments.keys).zip(0..).collect();
    for (at, key) in keys_of(&totals.keys).enumerate() {
        for (total, expected) in totals.moments.iter().zip(&moments.moments) {
            let (total, expected) = (total[at], expected[groups[&key]]);
            assert_eq!([total.count, total.weight, total.missing], [expected.count, expected.weight, expected.missing]);
            assert!((total.sum - expected.sum).abs() <= 1e-10 * (1.0 + expected.sum.abs()));
        }
    }
}

fn tallies() -> impl Strategy<Value = Tally> {
    let keys = subsequence(KEYS.to_vec(), 0..=4).prop_shuffle();
    let weights = one_of(vec![None, None, Some(WEIGHT), Some(COUNT)]);
    let measures = Just(vec![vec![], vec![X], vec![FAR], vec![X, COUNT]]).prop_shuffle();
    (keys, measures, subsequence(vec![X, 4, 5], 0..=2), weights).prop_map(|(keys, measures, required, weights)| Tally {
        measures,
        required,
        weights,
        ..by(&keys, &[])
    })
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn groups_match_the_reference_however_the_rows_are_batched(
        tally in tallies(), seed: u64, rows in prop_oneof![1..20usize, 20..3000usize],
        batch_rows in one_of(vec![1, 7, 500, 3000]),
    ) {
        let columns = data(seed, rows);
        let moments = run_in_batches(&columns, batch_rows, &tally);
        check_against_reference(&columns, &tally, &moments);
        check_totals(&run_in_batches(&columns, batch_rows, &tally), &moments);
    }
}

proptest! {
    #![proptest_config(seeded(6))]

    #[test]
    fn one_thread_and_four_give_the_same_bits(tally in tallies(), seed: u64) {
        let columns = data(seed, 100_000);
        let [one, four] = [1, 4].map(|threads| on_threads(threads, || run(&columns, 17_000, &tally).unwrap()));
        let bits = |groups: &Groups| postcard::to_stdvec(&groups.moments).unwrap();
        assert_same(&one.keys, &four.keys);
        prop_assert!(bits(&one) == bits(&four));
        check_against_reference(&columns, &tally, &four);
    }
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn keys_that_rarely_repeat_within_a_batch_give_the_same_groups(tally in tallies(), seed: u64, key in 0..3usize) {
        let (mut columns, r) = (data(seed, 12_000), &mut Random(!seed));
        // The first batches have few values, so that both ways of summing meet in one group.
        let numbers: Vec<_> = (0..12_000).map(|row| r.below(if row < 2000 { 9 } else { 9000 })).collect();
        let numbers = numbers.into_iter().map(|number| (number % 50 > 0).then_some(number));
        columns[1] = match key {
            0 => ints(numbers.map(|number| number.map_or(NA_INT, |number| number as i32))),
            1 => reals(numbers.map(|number| number.map_or(NA_REAL, |number| number as f64 / 8.0))),
            _ => text(numbers.map(|number| number.map(|number| format!("{number:0>0$}", number % 30)))),
        };
        let mut tally = tally;
        tally.keys.retain(|key| key.0 != 1);
        tally.keys.push((1, Binning::Value));
        let moments = run_in_batches(&columns, 1000, &tally);
        check_against_reference(&columns, &tally, &moments);
        check_totals(&run_in_batches(&columns, 1000, &tally), &moments);
        let levels = |groups: &Groups| match &groups.keys.last().unwrap().values {
            Values::Coded(coded) => Some(coded.pool.clone()),
            _ => None,
        };
        prop_assert!(levels(&moments) == levels(&run_in_batches(&columns, 100, &tally)));
    }
}

#[test]
fn a_table_without_rows_has_no_groups() {
    let groups = run(&data(1, 0), 1, &by(&KEYS, &[&[X]])).unwrap();
    assert!(
        groups.keys.len() == KEYS.len() && groups.keys.iter().all(Column::is_empty) && groups.moments[0].is_empty()
    );
}

#[test]
fn keys_widen_and_levels_merge_between_batches() {
    let fields = vec![Field::new("n", Kind::Logical), Field::new("t", Kind::Logical)];
    let sink = TallySink::<Moments>::new(fields, vec![by(&[0, 1], &[&[]])]);
    let batches = [
        vec![Column::ints(Kind::Logical, vec![1, NA_INT]), Column::missing(Kind::Logical, 2)],
        vec![ints([1, 2]), text([None, Some("b")])],
        vec![reals([2.0, 2.5]), factor(&["a", "b"], [2, 1])],
    ];
    for columns in batches {
        sink.commit(sink.prepare(Batch { rows: 2, columns }, None).unwrap()).unwrap();
    }
    let groups = sink.finish().remove(0);
    assert_same(&groups.keys, &[reals([1.0, NA_REAL, 2.0, 2.5]), factor(&["b", "a"], [NA_INT, NA_INT, 1, 2])]);
    assert_eq!(groups.moments[0].iter().map(|group| group.count).collect::<Vec<_>>(), [2.0, 1.0, 2.0, 1.0]);
}

#[test]
fn floors_gather_what_lies_outside_their_range() {
    let values = [reals([0.5, -0.5, -1e300, 2.9, 3.0, f64::INFINITY, f64::NAN])];
    let floors =
        |low, high| run(&values, 9, &Tally { keys: vec![(0, Binning::Floor { low, high })], ..by(&[], &[&[]]) });
    let groups = floors(0.0, 2.0).unwrap();
    assert_same(&groups.keys, &[ints([0, -1, 2, 3, NA_INT])]);
    assert_eq!(groups.moments[0].iter().map(|group| group.count).collect::<Vec<_>>(), [1.0, 2.0, 1.0, 2.0, 1.0]);
    for (low, high) in [(f64::NEG_INFINITY, f64::INFINITY), (9.0, 0.0), (f64::NAN, 1.0)] {
        assert!(matches!(floors(low, high), Err(Error::Value { .. })), "{low} to {high}");
    }
}

#[test]
fn extreme_values_give_the_mean_and_spread_that_r_does() {
    let (inf, nan) = (f64::INFINITY, f64::NAN);
    let cases = [
        (vec![0.1; 7], 0.1, 0.0),
        (vec![1e200; 3], 1e200, 0.0),
        (vec![1.0, inf, 2.0], inf, nan),
        (vec![inf, inf], inf, nan),
        (vec![-inf, 1.0, inf], nan, nan),
        (vec![-1e200, 1e200], 0.0, inf),
    ];
    for (values, mean, deviations) in cases {
        let columns = [reals(values.clone()), ints(vec![1; values.len()])];
        for (keys, weights, batch_rows) in [(&[][..], None, 9), (&[1], None, 9), (&[], Some(1), 9), (&[], None, 1)] {
            let found =
                run_in_batches::<Moments>(&columns, batch_rows, &Tally { weights, ..by(keys, &[&[0]]) }).moments[0][0];
            let same = |a: f64, b: f64| a == b || a.is_nan() && b.is_nan();
            assert!(same(found.mean, mean) && same(found.deviations, deviations), "{values:?}: {found:?}");
        }
    }
}

#[test]
fn bad_weights_and_text_measures_are_refused_by_name() {
    let refused = |column: Column, tally: Tally| matches!(run(&[column], 9, &tally), Err(Error::Value { column, .. }) if column == NAMES[0]);
    for column in [reals([1.0, -1.0]), reals([f64::INFINITY]), text([Some("1")])] {
        assert!(refused(column, Tally { weights: Some(0), ..by(&[], &[&[]]) }));
    }
    assert!(refused(text([Some("1")]), by(&[], &[&[0]])));
}
