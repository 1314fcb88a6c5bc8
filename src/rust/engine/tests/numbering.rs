//! Distinct values get their numbers in order of appearance, as a plain map gives them.

mod common;

use std::collections::HashMap;
use std::hash::Hash;

use common::*;
use proptest::prelude::*;
use proptest::sample::select as one_of;
use rxscale_engine::column::{Coded, Interner, NA_INT, Numbering, find_repeats, rarely_repeat};

fn plain_numbers<T: Eq + Hash>(values: impl Iterator<Item = T>) -> Vec<u32> {
    let mut known = HashMap::new();
    let number = |value| {
        let next = known.len() as u32;
        *known.entry(value).or_insert(next)
    };
    values.map(number).collect()
}

/// Of every length up to 40, and often alike but for their length or their middle.
fn some_text(number: usize) -> String {
    let padding = "a".repeat(number % 20);
    if number < 20 { padding } else { format!("{padding}{}{padding}", number / 20) }
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn integers_keep_their_numbers_between_calls(seed: u64, distinct in one_of(vec![1, 40, 3000, 90_000])) {
        let random = &mut Random(seed);
        let keys: Vec<u64> = (0..60_000).map(|_| (random.below(distinct) as u64) << (seed % 40)).collect();
        let (mut numbering, mut found, mut next) = (Numbering::default(), Vec::new(), 0);
        for part in keys.chunks(7001) {
            let (numbers, firsts) = numbering.number(part.iter().copied());
            for first in firsts {
                prop_assert_eq!(numbers[first as usize], next);
                next += 1;
            }
            found.extend(numbers);
        }
        prop_assert_eq!(found.iter().max(), Some(&(next - 1)));
        prop_assert_eq!(found, plain_numbers(keys.iter()));
    }

    #[test]
    fn strings_get_the_same_codes_together_as_one_by_one(seed: u64, distinct in one_of(vec![3, 40, 3000, 90_000])) {
        let random = &mut Random(seed);
        let texts: Vec<_> = (0..30_000).map(|_| random.below(distinct).checked_sub(1).map(some_text)).collect();
        let mut numbers = plain_numbers(texts.iter().flatten()).into_iter();
        let code = |text: &Option<String>| text.as_ref().map_or(NA_INT, |_| numbers.next().unwrap() as i32 + 1);
        let expected: Vec<i32> = texts.iter().map(code).collect();

        let (mut together, mut found) = (Interner::default(), Vec::new());
        for (number, part) in texts.chunks(4001).enumerate() {
            let coded: Coded = part.iter().map(Option::as_ref).collect();
            found.extend(if number % 2 == 0 { coded.distinct() } else { coded }.codes_in(&mut together));
        }
        prop_assert_eq!(&found, &expected);
        let mut singly = Interner::default();
        for (text, &code) in texts.iter().zip(&expected).filter_map(|(text, code)| Some((text.as_ref()?, code))) {
            prop_assert_eq!((singly.intern(text.as_bytes()), together.find(text.as_bytes())), (code, Some(code)));
        }
        prop_assert_eq!(together.find(b"absent"), None);
    }
}

#[test]
fn repeats_are_only_looked_for_where_there_are_many() {
    assert!(rarely_repeat(10_000, |row| row as u64));
    assert!(!rarely_repeat(10_000, |row| row as u64 / 2) && !rarely_repeat(10_000, |row| row as u64 % 1000));
    assert_eq!(find_repeats(10_000, |row| row as u64 % 3).1, [0, 1, 2]);
    assert_eq!(find_repeats(10_000, |row| row as u64 % 9999).1.len(), 10_000);
}
