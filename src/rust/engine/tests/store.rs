//! Files are created, extended and read without losing a value, whatever goes wrong on the way.

mod common;

use common::*;
use proptest::prelude::*;
use proptest::sample::select as one_of;
use rxscale_engine::column::{Batch, Column, Field, Kind, NA_INT, NA_REAL, Rows};
use rxscale_engine::expr::{Expr, Function};
use rxscale_engine::pipeline::{BATCH_ROWS, Blocking, Control, Plan, Scan, Sink, Stream, Table};
use rxscale_engine::store::WriteMode::{self, AppendRows, Create};
use rxscale_engine::store::{Store, StoreSink, Target};
use rxscale_engine::{Error, Result};

const NAMES: [&str; 5] = ["row", "int", "real", "text", "factor"];

fn mixed(seed: u64, rows: usize) -> Vec<Column> {
    let random = &mut Random(seed);
    let mut columns = vec![ints(0..rows as i32)];
    for shapes in [shapes::INTS, shapes::REALS, shapes::TEXT] {
        columns.push(random.pick(shapes).column(random, rows, 0.05, 0.001));
    }
    columns.push(factor(&["b", "unused", "a", ""], (0..rows).map(|_| random.pick(&[1, 3, 4, NA_INT]))));
    columns
}

fn holding(names: &[&str], columns: &[Column]) -> Scratch {
    Scratch::holding(&table(names, columns), 1)
}

fn set_columns(names: &[&str]) -> WriteMode {
    WriteMode::SetColumns(names.iter().map(|&name| name.into()).collect())
}

fn names(store: &Store) -> Vec<&str> {
    store.fields().iter().map(|field| &*field.name).collect()
}

fn levels(store: &Store, column: usize) -> Vec<String> {
    store.levels(column).unwrap().iter().map(|label| String::from_utf8_lossy(label).into()).collect()
}

fn contains(bytes: &[u8], part: &str) -> bool {
    bytes.windows(part.len()).any(|window| window == part.as_bytes())
}

fn files_beside(file: &Scratch) -> usize {
    std::fs::read_dir(file.folder()).unwrap().count() - usize::from(file.path.exists())
}

fn push(sink: &StoreSink, columns: Vec<Column>) -> Result<()> {
    sink.commit(sink.prepare(Batch { rows: columns[0].len(), columns }, None)?)
}

fn finish(sink: &StoreSink) -> Result<()> {
    sink.settle(&Control::default())?;
    sink.publish()
}

fn stream(table: &dyn Table, scan: Scan, condition: Option<Expr>, blocking: Blocking) -> Stream {
    let scan = Scan { columns: (0..table.fields().len()).collect(), ..scan };
    let fields = scan.columns.iter().map(|&column| table.field(column).unwrap()).collect();
    let filter = condition.as_ref().map(|_| scan.columns.len());
    let plan = Plan { steps: condition.into_iter().collect(), filter, ..Plan::unchanged(fields) };
    Stream::new(table, &scan, plan, blocking).unwrap()
}

fn compare(slot: usize, operator: &str, value: i32) -> Expr {
    Expr::Call(Function::from_name(operator).unwrap(), vec![Expr::Slot(slot), Expr::Constant(ints([value]))])
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn skip_limit_and_filter_give_the_rows_asked_for(
        seed: u64, page_rows in one_of(vec![100, 5000, 17_000]), level in 0..3u8,
        skip in prop_oneof![Just(0), 0..45_000usize], limit in prop::option::of(0..45_000usize),
        least in prop::option::of(0..41_000i32), slot in 0..2usize,
    ) {
        let columns = mixed(seed, 40_000);
        let file = Scratch::holding(&paged_table(&NAMES, &columns, page_rows), level);
        let scan = Scan { skip: skip as u64, limit: limit.map(|limit| limit as u64), ..Scan::default() };
        let condition = least.map(|least| compare(slot, ">=", least));
        let found = collect(stream(&file.open(), scan, condition, Blocking::Every(999))).unwrap();
        let tested = columns[slot].as_ints();
        let rows = (0..40_000).skip(skip).take(limit.unwrap_or(usize::MAX));
        let rows: Vec<u32> = rows.filter(|&row| least.is_none_or(|least| tested[row as usize] >= least)).collect();
        assert_same(&found, &select(&columns, &Rows::Picked(&rows)));
    }

    #[test]
    fn appends_of_any_size_add_up_to_the_whole(
        seed: u64, sizes in prop_oneof![
            8 => prop::collection::vec(prop_oneof![0..3usize, 3..9000usize], 1..6),
            1 => prop::collection::vec(prop_oneof![30 => 0..70usize, 1 => 900..1200usize], 60..110),
        ],
    ) {
        let (columns, file, mut start) = (mixed(seed, sizes.iter().sum()), Scratch::empty(), 0);
        for (turn, size) in sizes.iter().enumerate() {
            let part = table(&NAMES, &select(&columns, &Rows::Span(start..start + size)));
            let mode = if turn == 0 { Create } else { AppendRows };
            file.write_stream(Stream::whole(&part).unwrap(), mode, turn as u8 % 3).unwrap();
            start += size;
        }
        assert_same(&file.read().unwrap(), &columns);
        let store = file.open();
        let blocks: Vec<u64> = sizes.iter().filter(|&&size| size > 0).map(|&size| size as u64).collect();
        prop_assert_eq!(store.block_count(), blocks.len() as u64);
        prop_assert_eq!(store.block_sizes().unwrap(), Some(blocks));
        for (at, column) in columns.iter().enumerate() {
            let missing = column.as_reals().iter().filter(|value| value.is_nan()).count();
            let moments = store.moments(at);
            prop_assert_eq!((moments.count, moments.missing), ((start - missing) as f64, missing as f64));
        }
        let count = |level| columns[4].as_ints().iter().filter(|&&code| code == level).count() as u64;
        prop_assert_eq!(store.level_counts(4).unwrap(), (1..=4).map(count).collect::<Vec<_>>());
    }
}

#[test]
fn a_file_has_the_same_bytes_on_any_number_of_threads() {
    let table = paged_table(&NAMES, &mixed(5, 150_000), 20_000);
    let [one, four] = [1, 4].map(|threads| on_threads(threads, || Scratch::holding(&table, 1).bytes()));
    assert!(one == four);
}

#[test]
fn types_descriptions_and_ranges_are_kept() {
    let real_kinds = [Kind::Float32, Kind::Date, Kind::Time("Asia/Tokyo".into()), Kind::Duration("mins".into())];
    let mut columns = real_kinds.map(|kind| Column::reals(kind, vec![1.5, NA_REAL])).to_vec();
    columns.extend([Kind::Logical, Kind::Int16, Kind::UInt16].map(|kind| Column::ints(kind, vec![1, NA_INT])));
    columns.push(Column { kind: Kind::Ordered, ..factor(&["low", "high"], [2, 1]) });
    let field = |(at, column): (usize, &Column)| Field {
        description: Some("é".into()),
        low: Some(-1.0),
        ..Field::like(&format!("v{at}"), column)
    };
    let (file, fields) = (Scratch::empty(), columns.iter().enumerate().map(field).collect::<Vec<_>>());
    let sink = file.sink(Create, fields.clone(), 1).unwrap();
    push(&sink, columns.clone()).and_then(|()| finish(&sink)).unwrap();
    assert_same(&file.read().unwrap(), &columns);
    for (at, field) in fields.iter().enumerate() {
        assert_eq!(format!("{:?}", file.open().field(at).unwrap()), format!("{field:?}"));
    }
}

#[test]
fn blocks_count_the_rows_that_a_selection_keeps() {
    let (columns, file) = (mixed(2, 100_000), Scratch::empty());
    let rare = ints((0..100_000).map(|row| i32::from(row % 100 == 0 && !(30_000..60_000).contains(&row))));
    let source = paged_table(&["rare", "text"], &[rare.clone(), columns[3].clone()], 20_000);
    let selected = stream(&source, Scan::default(), Some(compare(0, "==", 1)), Blocking::Every(30_000));
    file.write_stream(selected, Create, 1).unwrap();
    assert_eq!(file.open().block_sizes().unwrap(), Some(vec![300, 300, 100]));
    let rows: Vec<u32> = (0..).zip(rare.as_ints().iter()).filter(|(_, flag)| **flag == 1).map(|(row, _)| row).collect();
    assert_same(&file.read().unwrap()[1..], &select(&columns[3..4], &Rows::Picked(&rows)));
}

#[test]
fn rows_that_no_block_claims_form_a_last_block() {
    let file = Scratch::empty();
    let sink = file.sink(Create, vec![Field::new("x", Kind::Integer)], 1).unwrap();
    push(&sink, vec![ints(0..10)]).and_then(|()| finish(&sink)).unwrap();
    assert_eq!(file.open().block_sizes().unwrap(), Some(vec![10]));
}

#[test]
fn a_batch_may_have_no_rows_or_more_than_a_page_holds() {
    for rows in [0, (1 << 20) + 1] {
        let columns = vec![ints(0..rows), factor(&["a", "b"], (0..rows).map(|row| row % 2 + 1))];
        let (file, fields) = (Scratch::empty(), table(&["x", "f"], &columns).fields().to_vec());
        let sink = file.sink(Create, fields, 1).unwrap();
        push(&sink, columns.clone()).and_then(|()| finish(&sink)).unwrap();
        assert_same(&file.read().unwrap(), &columns);
    }
}

#[test]
fn a_column_may_have_more_pages_than_one_link_of_the_index_lists() {
    let (file, rows) = (Scratch::empty(), BATCH_ROWS / 8);
    let sink = file.sink(Create, vec![Field::new("x", Kind::Integer)], 1).unwrap();
    (0..1100).try_for_each(|page| push(&sink, vec![ints(vec![page; rows])])).and_then(|()| finish(&sink)).unwrap();
    let scan = Scan { skip: 1024 * rows as u64 - 1, limit: Some(2), ..Scan::default() };
    assert_same(&collect(stream(&file.open(), scan, None, Blocking::Every(9))).unwrap(), &[ints([1023, 1024])]);
}

#[test]
fn many_small_appends_are_joined_into_longer_pages_whatever_types_they_had() {
    let file = holding(&["x"], &[Column::missing(Kind::Logical, 10)]);
    let mut expected = vec![NA_REAL; 10];
    for turn in 1..70 {
        let part = if turn < 20 { ints([turn; 100]) } else { Column::reals(Kind::Double, vec![0.5; 100]) };
        expected.extend(part.as_reals().iter());
        file.write_stream(Stream::whole(&table(&["x"], &[part])).unwrap(), AppendRows, 1).unwrap();
    }
    assert_same(&file.read().unwrap(), &[Column::reals(Kind::Double, expected)]);
    // The page that follows the header is no longer read.
    let mut bytes = std::fs::read(&file.path).unwrap();
    bytes[80] ^= 1;
    std::fs::write(&file.path, bytes).unwrap();
    assert!(file.read().is_ok());
}

#[test]
fn appended_values_widen_a_column() {
    for copies in [1, 5000] {
        let file = holding(&["x"], &[Column::missing(Kind::Logical, copies)]);
        for column in [Column::ints(Kind::Logical, vec![1]), ints([7]), reals([0.5]), ints([NA_INT]), ints([-2])] {
            file.write(AppendRows, &["x"], &[column.repeat(copies)]).unwrap();
        }
        let expected = [NA_REAL, 1.0, 7.0, 0.5, NA_REAL, -2.0].into_iter().flat_map(|value| vec![value; copies]);
        assert_same(&file.read().unwrap(), &[reals(expected)]);
        assert_eq!((file.open().moments(0).min, file.open().moments(0).sum), (-2.0, 6.5 * copies as f64));
    }
}

#[test]
fn a_blank_column_takes_any_type_and_any_column_takes_blanks() {
    for copies in [1, 5000] {
        for value in [text([Some("a")]), factor(&["a"], [1]), Column::reals(Kind::Date, vec![3.0])] {
            let file = holding(&["x"], &[Column::missing(Kind::Logical, copies)]);
            file.write(AppendRows, &["x"], &[value.repeat(copies)]).unwrap();
            let mut expected = Column::missing(value.kind.clone(), copies);
            expected.append(&value.repeat(copies));
            for kind in [Kind::Logical, Kind::Double, Kind::Text, Kind::Factor] {
                file.write(AppendRows, &["x"], &[Column::missing(kind, copies)]).unwrap();
                expected.append(&Column::missing(value.kind.clone(), copies));
            }
            assert_same(&file.read().unwrap(), &[expected]);
        }
    }
}

#[test]
fn appended_levels_are_merged_by_label() {
    for copies in [1, 5000] {
        let file = holding(&["f"], &[factor(&["b", "a"], [1, 2])]);
        file.write(AppendRows, &["f"], &[factor(&["c", "unused", "b"], [3, 1].repeat(copies))]).unwrap();
        file.write(AppendRows, &["f"], &[text([Some("d"), None, Some("a")].repeat(copies))]).unwrap();
        let (all, n) = (["b", "a", "c", "unused", "d"], copies as u64);
        assert_eq!(levels(&file.open(), 0), all);
        assert_eq!(file.open().level_counts(0).unwrap(), [1 + n, 1 + n, n, 0, n]);
        let codes = [vec![1, 2], [1, 3].repeat(copies), [5, NA_INT, 2].repeat(copies)].concat();
        assert_same(&file.read().unwrap(), &[factor(&all, codes)]);
    }
}

#[test]
fn appended_columns_are_matched_by_name() {
    let file = holding(&["n", "t"], &[ints([1]), text([Some("a")])]);
    file.write(AppendRows, &["t", "n"], &[factor(&["b"], [1]), ints([2])]).unwrap();
    assert_same(&file.read().unwrap(), &[ints([1, 2]), text([Some("a"), Some("b")])]);
}

#[test]
fn a_write_that_does_not_fit_is_refused_and_changes_nothing() {
    let file = holding(&["a", "b"], &[ints([1]), ints([2])]);
    let (before, one) = (file.bytes(), || ints([3]));
    let cases = [
        (AppendRows, &["a"][..], vec![one()], "column"),
        (AppendRows, &["a", "b", "c"], vec![one(), one(), one()], "column"),
        (AppendRows, &["a", "b"], vec![one(), text([Some("x")])], "type"),
        (AppendRows, &["a", "b"], vec![one(), Column::reals(Kind::Date, vec![1.0])], "type"),
        (set_columns(&["a", "b", "c"]), &["c"], vec![ints([1, 2])], "column"),
        (set_columns(&["a", "c", "unknown"]), &["c"], vec![one()], "column"),
        (AppendRows, &["a", "b", "a"], vec![one(), one(), one()], "value"),
        (Create, &["a", "a"], vec![one(), one()], "value"),
        (set_columns(&["a", "b", "c", "a"]), &["c"], vec![one()], "value"),
    ];
    for (mode, names, columns, class) in cases {
        let outcome = file.write(mode.clone(), names, &columns);
        assert_eq!(outcome.map_err(|error| error.class()), Err(class), "{mode:?} of {names:?}");
        assert!(file.bytes() == before && files_beside(&file) == 0, "{mode:?} of {names:?}");
    }
}

#[test]
fn a_write_that_has_failed_cannot_be_published() {
    let file = holding(&["a", "b"], &[ints([1]), ints([2])]);
    let before = file.bytes();
    let sink = file.sink(AppendRows, file.open().fields().to_vec(), 1).unwrap();
    assert!(push(&sink, vec![ints([3]), text([Some("x")])]).is_err());
    assert!(finish(&sink).is_err());
    drop(sink);
    assert!(file.bytes() == before);
}

#[test]
fn settling_twice_is_the_same_as_once() {
    let file = holding(&["x"], &[ints([1])]);
    let sink = file.sink(AppendRows, file.open().fields().to_vec(), 1).unwrap();
    push(&sink, vec![ints([2])]).and_then(|()| sink.settle(&Control::default())).and_then(|()| finish(&sink)).unwrap();
    assert_same(&file.read().unwrap(), &[ints([1, 2])]);
}

#[test]
fn new_columns_extend_the_file_and_may_be_paged_differently() {
    let (columns, file) = (mixed(3, 50_000), Scratch::empty());
    let old = paged_table(&NAMES[..3], &columns[..3], 17_000);
    file.write_stream(stream(&old, Scan::default(), None, Blocking::Every(20_000)), Create, 1).unwrap();
    let before = file.bytes();
    let new = Stream::whole(&paged_table(&NAMES[3..], &columns[3..], 23_000)).unwrap();
    file.write_stream(new, set_columns(&["factor", "row", "int", "text", "real"]), 1).unwrap();
    assert!(file.bytes()[80..].starts_with(&before[80..]));
    assert_eq!(names(&file.open()), ["factor", "row", "int", "text", "real"]);
    assert_eq!(file.open().block_sizes().unwrap(), Some(vec![20_000, 20_000, 10_000]));
    assert_same(&file.read().unwrap(), &[4, 0, 1, 3, 2].map(|at| columns[at].clone()));
}

#[test]
fn dropped_and_replaced_columns_leave_no_trace() {
    let kept = factor(&["x", "y"], [2, 2]);
    let file =
        holding(&["f", "t", "kept"], &[factor(&["old label"], [1, 1]), text([Some("old text"); 2]), kept.clone()]);
    file.write(set_columns(&["f", "t", "kept"]), &["f"], &[ints([4, 5])]).unwrap();
    assert!(!contains(&file.bytes(), "old label") && contains(&file.bytes(), "old text"));
    let rows_only = Stream::new(&file.open(), &Scan::default(), Plan::default(), Blocking::Every(1)).unwrap();
    file.write_stream(rows_only, set_columns(&["kept", "f"]), 1).unwrap();
    assert!(!contains(&file.bytes(), "old text"));
    assert_same(&file.read().unwrap(), &[kept, ints([4, 5])]);
    assert_eq!(file.open().level_counts(0).unwrap(), [0, 2]);
    assert_eq!(file.open().block_sizes().unwrap(), Some(vec![2]));
}

#[test]
fn an_offered_column_that_is_not_wanted_never_reaches_the_file() {
    let file = holding(&["a"], &[ints([1])]);
    file.write(set_columns(&["a", "b"]), &["scratch", "b"], &[text([Some("unwanted")]), ints([2])]).unwrap();
    assert_same(&file.read().unwrap(), &[ints([1]), ints([2])]);
    assert!(!contains(&file.bytes(), "unwanted"));
}

#[test]
fn a_file_can_be_rewritten_from_itself_while_a_reader_keeps_its_view() {
    let file = holding(&["x"], &[ints(0..3)]);
    let first = file.open();
    file.write_stream(Stream::whole(&first).unwrap(), AppendRows, 1).unwrap();
    let selected = stream(&file.open(), Scan::default(), Some(compare(0, ">", 0)), Blocking::Every(9));
    file.write_stream(selected, Create, 1).unwrap();
    assert_same(&file.read().unwrap(), &[ints([1, 2, 1, 2])]);
    assert_same(&collect(Stream::whole(&first).unwrap()).unwrap(), &[ints(0..3)]);
}

#[test]
fn an_unpublished_write_leaves_the_file_as_it_was() {
    // More than the writer's buffer, so that bytes reach the file before the end.
    let noise = [reals((0..200_000).map(|row| Random(row).unit()))];
    let old = [ints(0..200_000)];
    let file = holding(&["x"], &old);
    let before = file.bytes();
    for (mode, name) in [(Create, "x"), (AppendRows, "x"), (set_columns(&["x", "y"]), "y"), (set_columns(&["x"]), "x")]
    {
        for settle in [false, true] {
            let mut stream = Stream::whole(&table(&[name], &noise)).unwrap();
            let sink = file.sink(mode.clone(), stream.fields(), 1).unwrap();
            stream.drain(&sink, &Control::default()).unwrap();
            if settle {
                sink.settle(&Control::default()).unwrap();
            }
            assert_same(&file.read().unwrap(), &old);
            drop(sink);
            assert!(file.bytes() == before && files_beside(&file) == 0, "{mode:?}");
        }
    }
    let new = Scratch::empty();
    new.sink(Create, Vec::new(), 1).unwrap().settle(&Control::default()).unwrap();
    assert!(!new.path.exists() && files_beside(&new) == 0);
}

#[test]
fn what_a_killed_writer_left_is_ignored_and_then_removed() {
    let [file, clean] = [0; 2].map(|_| holding(&["x"], &[ints([1])]));
    file.set_bytes(&[file.bytes(), vec![7; 5000]].concat());
    assert_same(&file.read().unwrap(), &[ints([1])]);
    for file in [&file, &clean] {
        file.write(AppendRows, &["x"], &[ints([2])]).unwrap();
    }
    assert!(file.bytes() == clean.bytes());
    std::fs::write(file.folder().join(".data.xdf.part"), "half a file").unwrap();
    file.write(Create, &["x"], &[ints([3])]).unwrap();
    assert_eq!(files_beside(&file), 0);
}

#[test]
fn a_torn_slot_loses_no_commit_even_after_an_earlier_crash() {
    let file = holding(&["x"], &[ints([1])]);
    let first = file.bytes();
    file.write(AppendRows, &["x"], &[ints([2])]).unwrap();
    // A writer that is killed between the two slots leaves the second one behind.
    let mut bytes = file.bytes();
    bytes[48..80].copy_from_slice(&first[48..80]);
    file.set_bytes(&bytes);
    assert_same(&file.read().unwrap(), &[ints([1, 2])]);

    let sink = file.sink(AppendRows, file.open().fields().to_vec(), 1).unwrap();
    push(&sink, vec![ints([3])]).and_then(|()| sink.settle(&Control::default())).unwrap();
    let (mut torn, crashed) = (file.bytes(), Scratch::empty());
    torn[16..30].fill(9);
    crashed.set_bytes(&torn);
    assert_same(&crashed.read().unwrap(), &[ints([1, 2])]);
}

#[test]
fn a_second_writer_is_told_that_the_file_is_busy() {
    let busy = |file: &Scratch| matches!(Target::lock(&file.path), Err(Error::Busy { .. }));
    let file = Scratch::empty();
    for mode in [Create, AppendRows, Create] {
        let sink = file.sink(mode, vec![Field::new("x", Kind::Integer)], 1).unwrap();
        assert!(busy(&file));
        sink.settle(&Control::default()).unwrap();
        assert!(busy(&file));
        sink.publish().unwrap();
        assert!(!busy(&file));
    }
}

#[test]
fn a_target_does_not_move_with_the_working_directory() {
    let file = Scratch::empty();
    let up: std::path::PathBuf = std::env::current_dir().unwrap().components().skip(1).map(|_| "..").collect();
    let relative = up.join(file.path.components().skip(1).collect::<std::path::PathBuf>());
    assert!(cfg!(windows) || Target::lock(&relative).unwrap().path().is_absolute());
}

#[cfg(unix)]
#[test]
fn a_rewrite_keeps_permissions_and_links() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let (file, link) = (holding(&["x"], &[ints([1])]), Scratch::empty());
    std::fs::set_permissions(&file.path, PermissionsExt::from_mode(0o640)).unwrap();
    symlink(&file.path, &link.path).unwrap();
    link.write(Create, &["x"], &[ints([2])]).unwrap();
    assert_same(&file.read().unwrap(), &[ints([2])]);
    assert_eq!(file.path.metadata().unwrap().permissions().mode() & 0o777, 0o640);
}

#[test]
fn each_flipped_byte_gives_an_error_or_the_same_data() {
    let file = holding(&NAMES, &mixed(11, 20));
    file.write(AppendRows, &NAMES, &mixed(12, 20)).unwrap();
    let everything = || -> Result<_> {
        let store = Store::open(&file.path)?;
        let values: Vec<_> = file.read()?.iter().map(cells).collect();
        Ok((values, store.block_sizes()?, store.level_counts(4)?, format!("{:?}", (store.fields(), store.moments(2)))))
    };
    let (bytes, expected) = (file.bytes(), everything().unwrap());
    for at in 0..bytes.len() {
        let mut flipped = bytes.clone();
        flipped[at] ^= 1 << (at % 8);
        file.set_bytes(&flipped);
        match everything() {
            Ok(found) => assert!(found == expected, "byte {at}"),
            Err(error) => assert!(error.class() == "format" && !(16..80).contains(&at), "byte {at}: {error}"),
        }
    }
}

#[test]
fn each_truncation_is_reported() {
    let file = holding(&NAMES, &mixed(11, 20));
    file.write(AppendRows, &NAMES, &mixed(12, 20)).unwrap();
    let (bytes, opened) = (file.bytes(), file.open());
    let handle = std::fs::File::options().write(true).open(&file.path).unwrap();
    for len in (0..bytes.len()).rev() {
        handle.set_len(len as u64).unwrap();
        assert!(matches!(Store::open(&file.path), Err(Error::Truncated { .. })), "{len} bytes");
    }
    assert!(matches!(Stream::whole(&opened), Err(Error::Truncated { .. })));
}

#[test]
fn other_files_and_later_versions_are_told_apart() {
    let file = holding(&["x"], &[ints([1])]);
    let mut bytes = file.bytes();
    bytes[8] = 2;
    file.set_bytes(&bytes);
    assert!(Store::is_store(&file.path) && matches!(file.read(), Err(Error::Version { version: 2, .. })));
    file.set_bytes(b"x\n1\n");
    assert!(!Store::is_store(&file.path) && matches!(file.read(), Err(Error::NotStore { .. })));
    assert!(matches!(file.write(AppendRows, &["x"], &[ints([1])]), Err(Error::NotStore { .. })));
    assert_eq!(file.bytes(), b"x\n1\n");
}
