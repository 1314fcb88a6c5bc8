//! Pages give back what they were given, and follow `docs/file-format.md`.

mod common;

use common::shapes::{self, Shape};
use common::*;
use proptest::prelude::*;
use proptest::sample::select as one_of;
use rxscale_engine::column::{Column, Kind, NA_INT, NA_REAL, Rows, is_na_real};
use rxscale_engine::pipeline::{Scan, Table};
use rxscale_engine::{Error, Result};

const HEADER_BYTES: usize = 80;

/// Offset, length and checksum.
type Extent = (u64, u64, u32);
type Chain = Option<Extent>;

fn read_page(file: &Scratch, rows: &Rows) -> Result<Column> {
    let mut source = file.open().scan(&Scan { columns: vec![0], ..Scan::default() })?;
    source.next_morsel()?.expect("the file has rows").column(0, rows)
}

/// The page that the store writes for `column`. It lies between the header and the first link of the index.
fn page_of(column: &Column, level: u8) -> Vec<u8> {
    let bytes = Scratch::holding(&table(&["x"], std::slice::from_ref(column)), level).bytes();
    let root = u64::from_le_bytes(bytes[24..32].try_into().unwrap()) as usize;
    type Entry = (String, Kind, Option<String>, Option<f64>, Option<f64>, [f64; 9], Chain, Chain, Chain);
    let root: (Chain, u64, u64, Chain, u8, Vec<Entry>) = postcard::from_bytes(&bytes[root..]).unwrap();
    bytes[HEADER_BYTES..root.5[0].6.unwrap().0 as usize].to_vec()
}

/// A file with right checksums around any page, built from the documented layout alone.
fn wrap_page(file: &Scratch, kind: &Kind, rows: usize, page: &[u8]) {
    let mut bytes = b"RXSCALE\x1a\x01".to_vec();
    bytes.resize(HEADER_BYTES, 0);
    let mut put = |part: &[u8]| -> Extent {
        bytes.extend(part);
        ((bytes.len() - part.len()) as u64, part.len() as u64, crc32fast::hash(part))
    };
    let (none, page) = (None::<Extent>, put(page));
    let pages = put(&postcard::to_stdvec(&(none, vec![(page, rows as u32, 0u64, 0u32, 0.0, 0.0)])).unwrap());
    let blocks = put(&postcard::to_stdvec(&(none, vec![(1u64, rows as u64)])).unwrap());
    let levels = kind.is_factor().then(|| put(&postcard::to_stdvec(&(none, vec!["a", "b"])).unwrap()));
    let column = ("x", kind, None::<String>, None::<f64>, None::<f64>, [0.0; 9], Some(pages), levels, none);
    let root = put(&postcard::to_stdvec(&(none, rows as u64, rows as u64, Some(blocks), 1u8, vec![column])).unwrap());
    let mut slot = [1, root.0, root.1].map(u64::to_le_bytes).concat();
    slot.extend(root.2.to_le_bytes());
    slot.extend(crc32fast::hash(&slot).to_le_bytes());
    bytes[16..HEADER_BYTES].copy_from_slice(&slot.repeat(2));
    file.set_bytes(&bytes);
}

fn lengths() -> impl Strategy<Value = usize> {
    prop_oneof![1..70usize, one_of(vec![63, 64, 65, 255, 256, 257, 512, 4096]), 70..5000usize]
}

fn shares() -> impl Strategy<Value = f64> {
    one_of(vec![0.0, 0.0, 0.0, 0.001, 0.02, 0.3, 0.97])
}

fn check_round_trip(shape: Shape, seed: u64, len: usize, missing: f64, odd: f64) {
    let random = &mut Random(seed);
    let column = shape.column(random, len, missing, odd);
    let picked: Vec<u32> = (0..len as u32).filter(|_| random.below(3) == 0).collect();
    let start = random.below(len);
    let parts = [Rows::All, Rows::Picked(&picked), Rows::Span(start..start + 1 + random.below(len - start))];
    for level in [0, 1, 9] {
        let file = Scratch::holding(&table(&["x"], std::slice::from_ref(&column)), level);
        for rows in &parts {
            assert_same(&[read_page(&file, rows).unwrap()], &[column.select(rows)]);
        }
    }
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn integers_come_back_exactly(
        shape in one_of(shapes::INTS), seed: u64, len in lengths(), missing in shares(), odd in shares(),
    ) {
        check_round_trip(shape, seed, len, missing, odd);
    }

    #[test]
    fn doubles_come_back_bit_for_bit(
        shape in one_of(shapes::REALS), seed: u64, len in lengths(), missing in shares(), odd in shares(),
    ) {
        check_round_trip(shape, seed, len, missing, odd);
    }

    #[test]
    fn text_comes_back_byte_for_byte(
        shape in one_of(shapes::TEXT), seed: u64, len in lengths(), missing in shares(), odd in shares(),
    ) {
        check_round_trip(shape, seed, len, missing, odd);
    }

    #[test]
    fn any_bytes_in_a_page_are_values_or_damage(
        shape in one_of(shapes::all()), seed: u64, len in 1..600usize, level in one_of(vec![0, 1, 1, 1, 9]),
    ) {
        let (random, file) = (&mut Random(seed), Scratch::empty());
        let column = shape.column(random, len, 0.02, 0.002);
        let page = page_of(&column, level);
        for _ in 0..25 {
            let mut bytes = page.clone();
            // Tags and counts come first, so that is where most edits go.
            let reach = random.pick(&[4, 16, 48, usize::MAX]).min(bytes.len());
            let at = random.below(reach);
            match random.below(5) {
                0 => bytes.truncate(at),
                1 => bytes[at..].fill_with(|| random.bits() as u8),
                2 => bytes[at..].fill_with(|| random.pick(&[0, 0, 0, 1, 1, 2, 3, 4, 255])),
                3 => bytes[at] = random.pick(&[0, 1, 2, 3, 4, 32, 127, 128, 255]),
                _ => bytes[at] ^= 1 << random.below(8),
            }
            let kind = if random.below(8) == 0 { Kind::Factor } else { column.kind.clone() };
            let rows = random.pick(&[len, len, len, 1, len + 1]);
            wrap_page(&file, &kind, rows, &bytes);
            for (part, count) in [(Rows::All, rows), (Rows::Picked(&[0]), 1), (Rows::Span(1..rows), rows - 1)] {
                match read_page(&file, &part) {
                    Ok(column) => prop_assert_eq!(cells(&column).len(), count),
                    Err(error) => prop_assert!(matches!(error, Error::Damaged { .. }), "{error}"),
                }
            }
        }
    }
}

#[test]
fn each_shape_gets_the_encoding_that_suits_it() {
    let wrong = |shape: &Shape| {
        let page = page_of(&shape.column(&mut Random(7), 8000, 0.0, 0.0), 1);
        (!page.starts_with(shape.tags)).then(|| format!("{shape:?}: {:?}", &page[..page.len().min(8)]))
    };
    assert_eq!(shapes::all().iter().filter_map(wrong).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn steps_outliers_and_missing_values_cost_few_bits() {
    let mut values: Vec<i32> = (0..8192).map(|row| Random(row).below(200) as i32 * 60).collect();
    (values[5], values[4000], values[8191]) = (NA_INT, i32::MAX, -7);
    assert!(page_of(&ints(values), 1).len() < 8192 + 100);
}

#[test]
fn a_higher_level_costs_no_more_than_its_tags() {
    for shape in shapes::all() {
        let column = shape.column(&mut Random(3), 3000, 0.02, 0.0);
        let [plain, light, deflated] = [0, 1, 9].map(|level| page_of(&column, level).len());
        assert!(plain + 2 >= light && light >= deflated, "{shape:?}: {plain}, {light}, {deflated}");
    }
}

#[test]
fn a_level_above_nine_acts_as_nine() {
    let column = reals((0..3000).map(|row| f64::from(row % 100).sqrt()));
    assert_eq!(page_of(&column, 200), page_of(&column, 9));
}

#[test]
fn an_na_that_arithmetic_has_touched_stays_na() {
    let quiet = f64::from_bits(NA_REAL.to_bits() | 1 << 51);
    for shape in shapes::REALS {
        let mut values = shape.column(&mut Random(1), 1000, 0.0, 0.0).as_reals().into_owned();
        (values[10], values[11]) = (quiet, f64::NAN);
        let found = Scratch::holding(&table(&["x"], &[reals(values)]), 1).read().unwrap();
        let found = found[0].as_reals();
        assert!(is_na_real(found[10]) && found[11].to_bits() == f64::NAN.to_bits(), "{shape:?}");
    }
}

#[test]
fn pages_written_from_the_documented_format_are_read() {
    let words = |words: &[i32]| words.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<u8>>();
    let list = |values: &[i32]| [vec![0], words(values)].concat();
    let codes: Vec<usize> = (0..256).map(|row| row * 7 % 31).collect();
    let mut block = [0u8; 5 * 32];
    for (row, bit) in (0..256).flat_map(|row| (0..5).map(move |bit| (row, bit))) {
        let at = row / 8 * 5 + bit;
        block[at / 32 * 32 + row % 8 * 4 + at % 32 / 8] |= (codes[row] as u8 >> bit & 1) << (at % 8);
    }
    let turned = (-2.5f64).to_bits().rotate_left(1).wrapping_add(0x8020 << 48);
    let halves = [list(&[(turned >> 32) as i32]), list(&[turned as i32])].concat();
    let no_exceptions = [words(&[0]), list(&[])].concat();
    let decimal = |flags: [u8; 3], base: f64| [&[1], &flags[..], &base.to_le_bytes()].concat();
    let cases = [
        (
            vec![vec![1, 1], words(&[-3, 10]), vec![5, 1], block.to_vec(), words(&[1]), list(&[0]), list(&[99])],
            ints([99].into_iter().chain(codes[1..].iter().map(|&code| code as i32 * 10 - 3))),
        ),
        (vec![vec![1, 2], words(&[5]), list(&[1, -2])], ints([5, 6, 4])),
        (vec![vec![1, 3], words(&[2]), list(&[7, 8]), list(&[2, 1])], ints([7, 7, 8])),
        (vec![vec![1, 4], words(&[2]), list(&[7, 8]), list(&[1, 0, 1])], ints([8, 7, 8])),
        (
            vec![vec![2], decimal([1, 1, 1], 3.0), list(&[1, 0]), list(&[1, 0]), list(&[0, 1]), no_exceptions.clone()],
            reals([6554.0, 0.1 + 0.2]),
        ),
        (vec![vec![2, 2], list(&[0x3fc0_0000, NA_INT]), no_exceptions.clone()], reals([1.5, NA_REAL])),
        (vec![vec![2, 3], words(&[1]), halves, list(&[0, 0])], reals([-2.5, -2.5])),
        (
            vec![vec![3, 3], words(&[1]), vec![0], list(&[2]), b"ab".into(), list(&[1, NA_INT])],
            text([Some("ab"), None]),
        ),
        (
            vec![
                vec![3, 2, 2, 3],
                words(&[1]),
                b"k".into(),
                words(&[0]),
                decimal([0; 3], 0.0),
                list(&[7]),
                no_exceptions,
            ],
            text([Some("k007")]),
        ),
    ];
    let file = Scratch::empty();
    for (parts, expected) in cases {
        wrap_page(&file, &expected.kind, expected.len(), &parts.concat());
        assert_same(&file.read().unwrap(), &[expected]);
    }
}

#[test]
fn a_small_page_cannot_ask_for_more_text_than_the_limit() {
    let rows = 1 << 20;
    // Keys 0, 1, 2... as deltas of one, each after a prefix of 64 kB.
    let mut page = [&[3, 2, 2, 1, 0, 0, 1, 0][..], &[b'k'; 1 << 16], &[0; 4], &[1, 0, 0, 0], &[0; 8]].concat();
    page.extend([2, 0, 0, 0, 0, 1, 1, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]);
    let file = Scratch::empty();
    wrap_page(&file, &Kind::Text, rows, &page);
    assert_eq!(read_page(&file, &Rows::Picked(&[0, 1])).unwrap().len(), 2);
    assert!(matches!(read_page(&file, &Rows::All), Err(Error::Damaged { .. })));
}

#[test]
fn a_small_index_cannot_ask_for_a_list_of_countless_blocks() {
    let file = Scratch::empty();
    wrap_page(&file, &Kind::Logical, 1 << 40, &[0]);
    assert!(matches!(file.open().block_sizes(), Err(Error::Limit(_))));
}
