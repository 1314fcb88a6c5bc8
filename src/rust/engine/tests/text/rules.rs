//! An example or two of each rule for awkward files.

use std::io::Write;
use std::sync::Arc;

use rxscale_engine::column::{Interner, NA_INT, NA_REAL, Strings};

use crate::*;

fn logicals(values: &[i32]) -> Column {
    Column::ints(Kind::Logical, values.to_vec())
}

fn gzip(content: &str) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(content.as_bytes()).unwrap();
    encoder.finish().unwrap()
}

#[test]
fn whole_numbers_widen_to_doubles_and_codes_stay_text() {
    file("a,b,c,d,e\n2147483647,-2147483648,9007199254740992,9007199254740993,08\n0,1,2,3,4\n").gives(&[
        ints([i32::MAX, 0]),
        reals([-2_147_483_648.0, 1.0]),
        reals([9_007_199_254_740_992.0, 2.0]),
        words(&["9007199254740993", "3"]),
        words(&["08", "4"]),
    ]);
    for code in ["0x1F", "1D5", "1_000", "2e", "-", ".", "1.2.3", "2001-02-03"] {
        file(format!("a,b\n1.5,1\n{code},2\n")).gives(&[words(&["1.5", code]), ints([1, 2])]);
    }
}

#[test]
fn only_whole_words_are_logical_unless_declared() {
    let import = file("a,b\ntRuE,T\nFALSE,F\nNA,\n");
    import.gives(&[logicals(&[1, 0, NA_INT]), words(&["T", "F", "<NA>"])]);
    import.declare(1, Kind::Logical).gives(&[logicals(&[1, 0, NA_INT]), logicals(&[1, 0, NA_INT])]);
}

#[test]
fn quoted_missing_values_are_text_only_in_text_columns() {
    for code in ["?", "-1"] {
        let import =
            file(format!("a,b\nx,-10\n,\"\"\nNA,\"NA\"\n{code},{code}\n\"\",\n\"NA\",NA\n\"{code}\",\"{code}\"\n"));
        import.with(|o| o.missing = vec![code.into()]).gives(&[
            words(&["x", "<NA>", "<NA>", "<NA>", "", "NA", code]),
            ints([-10].into_iter().chain([NA_INT; 6])),
        ]);
    }
}

#[test]
fn a_missing_code_may_be_a_valid_number_or_date() {
    let import = file("a,b\n0.5,1970-01-02\n9.9,1900-01-01\n9.90,\n").declare(1, Kind::Date);
    let expected = [reals([0.5, NA_REAL, 9.9]), Column::reals(Kind::Date, vec![1.0, NA_REAL, NA_REAL])];
    import.with(|o| o.missing = vec!["9.9".into(), "1900-01-01".into()]).gives(&expected);
}

#[test]
fn a_late_value_widens_the_whole_column() {
    let late = |early: &str, last: &str| file(format!("a\n{early}\n{early}\n{last}\n")).with(|o| o.rows_to_sniff = 1);
    assert!(!late("1", "0.5").gives(&[reals([1.0, 1.0, 0.5])]).restarted);
    assert!(!late("NA", "x").gives(&[words(&["<NA>", "<NA>", "x"])]).restarted);
    assert!(late("1.10", "x").gives(&[words(&["1.10", "1.10", "x"])]).noting(&["line 4"]).restarted);

    let mut relied_on = late("1", "0.5");
    relied_on.scan.fixed_types = vec![0];
    assert!(relied_on.gives(&[reals([1.0, 1.0, 0.5])]).restarted);
    let narrow = late("1", "0.1").with(|o| o.decimal_kind = Kind::Float32);
    narrow.gives(&[Column::reals(Kind::Float32, vec![1.0, 1.0, 0.1f32.into()])]);
}

#[test]
fn levels_are_in_order_of_appearance_or_as_given() {
    let import = file("a\nz\n\"y\"\nNA\ny\nx\n");
    let found =
        import.clone().with(|o| o.text_kind = Kind::Factor).gives(&[factor(&["z", "y", "x"], [1, 2, NA_INT, 2, 3])]);
    assert_eq!(*found.columns[0].as_ints(), [1, 2, NA_INT, 2, 3]);

    let mut given = import.declare(0, Kind::Factor);
    let declaration = &mut given.declared[0].1;
    declaration.field.levels = Arc::new(["why", "zed"].iter().collect());
    declaration.levels = Some((Interner::from(&["z", "y"].iter().collect::<Strings>()), vec![2, 1]));
    given.gives(&[factor(&["why", "zed"], [2, 1, NA_INT, 1, NA_INT])]).noting(&["Warning(\"1 value(s)"]);
    Import { bytes: b"a\nz\n\xe9\n".to_vec(), ..given }.fails(&["Line 3", "inputEncoding"]);
}

#[test]
fn a_first_row_with_numbers_is_data_if_it_fits_the_rows_below() {
    file("a,b\nc,d\n").gives(&[words(&["c"]), words(&["d"])]).named(&["a", "b"]).noting(&[]);
    file("a,1\nb,2\n").gives(&[words(&["a", "b"]), ints([1, 2])]).named(&["V1", "V2"]).noting(&["firstRowIsColNames"]);
    let years = file("town,1999\nb,2.5\n");
    years.gives(&[words(&["b"]), reals([2.5])]).named(&["town", "1999"]).noting(&["firstRowIsColNames"]);
    years.with(|o| o.header = Some(false)).gives(&[words(&["town", "b"]), reals([1999.0, 2.5])]).noting(&[]);
}

#[test]
fn names_are_kept_but_made_unique() {
    let names = ["a b", " c ", "V3", "a b.2", "a b.1", "d\n\"e\""];
    file(" a b ,\" c \",,a b,a b.1,\"d\n\"\"e\"\"\"\n1,1,1,1,1,1\n").gives(&vec![ints([1]); 6]).named(&names);
}

#[test]
fn delimiters_and_decimal_commas_are_detected() {
    for delimiter in [",", ";", "\t", "|", "   "] {
        file("a#b\nx#1.5\ny#2\n".replace('#', delimiter)).gives(&[words(&["x", "y"]), reals([1.5, 2.0])]);
    }
    file("1,5;2,25\n3,5;4\n").gives(&[reals([1.5, 3.5]), reals([2.25, 4.0])]);
    file("a\tb\n1,234\t1\n").gives(&[words(&["1,234"]), ints([1])]).noting(&["thousandsSeparator"]);
    file("a;b\n1.775;1\n950;2\n9.810;3\n4.000;4\n")
        .gives(&[words(&["1.775", "950", "9.810", "4.000"]), ints(1..=4)])
        .noting(&["thousandsSeparator"]);
    file("a;b\n1.775;1\n9.810;2\n4.000;3\n").gives(&[reals([1.775, 9.81, 4.0]), ints(1..=3)]);
    file("a;b\n1.234,5;1.000\n").with(|o| o.thousands_mark = Some(".".into())).gives(&[reals([1234.5]), ints([1000])]);
    file("sep=:\r\na:b\r\n1:2\r\n").gives(&[ints([1]), ints([2])]);
    file("a\nx\ny\nz;w\n").gives(&[words(&["x", "y", "z;w"])]);
}

#[test]
fn one_column_of_decimal_commas_may_have_gaps() {
    file("a\n1,5\nNA\n2,5\n3,5\n").gives(&[reals([1.5, NA_REAL, 2.5, 3.5])]);
}

#[test]
fn lines_inside_quotes_do_not_choose_the_delimiter() {
    let address = "a, b\nc, d\ne, f\ng, h";
    file(format!("n;to\n1;\"{address}\"\n2;\"{address}\"\n")).gives(&[ints([1, 2]), words(&[address; 2])]);
}

#[test]
fn titles_and_empty_rows_are_skipped() {
    let expected = [ints([1, 3]), ints([2, 4])];
    file("Stock\n\na,b\n1,2\n3,4\n").gives(&expected).named(&["a", "b"]).noting(&["Stock"]);
    file("Stock,\nMay,\na,b\n1,2\n3,4\n").gives(&expected).noting(&["Skipped 2 line(s)"]);
    file("\"odd\n1,2,3\na,b\n1,2\n3,4\n").with(|o| o.skip_lines = 2).gives(&expected).noting(&[]);
    let gaps = file("a,b\n\n1,2\n,\n , \n, \n \n3,4\n,,,\n");
    gaps.gives(&expected).noting(&["Skipped 4 empty"]);
    gaps.rows(0, Some(9)).gives(&expected).noting(&["Skipped 4 empty"]);
}

#[test]
fn long_runs_of_blank_lines_are_skipped() {
    let blanks = "\n".repeat(1000);
    file(format!("{blanks}a,b,c,d\n1,1,1,1\n{blanks}")).gives(&vec![ints([1]); 4]);
}

#[test]
fn a_header_alone_is_a_table_without_rows() {
    for end in ["", "\n", "\r\n\r\n"] {
        file(format!("a,b,c,d,e{end}")).gives(&vec![logicals(&[]); 5]);
    }
    for nothing in ["", "\n\n", "\u{feff}"] {
        file(nothing).fails(&["it is empty"]);
    }
}

#[test]
fn a_blank_line_in_one_column_is_missing() {
    for end in ["\n", "\r\n", "\r"] {
        file("a\n\n1\n\n2\n".replace('\n', end)).gives(&[ints([NA_INT, 1, NA_INT, 2])]);
    }
}

#[test]
fn no_row_is_lost_after_a_header_with_another_line_end() {
    file("a,b\r1,2\n3,4\n").gives(&[ints([1, 3]), ints([2, 4])]);
    file("a,b\r1,\"x\n\n\n\ny\"\r2,z\r").gives(&[ints([1, 2]), words(&["x\n\n\n\ny", "z"])]);
}

#[test]
fn short_rows_are_filled_and_only_empty_extra_fields_are_ignored() {
    let uneven = file("a,b,\n1,x,,\"\"\n2\n3,y\n4\n").gives(&[ints([1, 2, 3, 4]), words(&["x", "<NA>", "y", "<NA>"])]);
    uneven.noting(&["Warning(\"Line 3"]);
    file("a,b\n1,2\n3,4,,5\n").fails(&["Line 3", "4 fields"]);
    file("a,b\n1,2\n3,4,\"\"\n").with(|o| o.quote = None).fails(&["Line 3", "3 fields"]);
}

#[test]
fn a_quote_matters_only_at_the_start_of_a_field() {
    file("a,b\n5\",\"x\"\n6\", \"y,z\"\n").gives(&[words(&["5\"", "6\""]), words(&["x", "y,z"])]);
    file("a,\"b\n1,2\n").fails(&["Line 1", "never closed"]);
    let open = file("a,b\n1,\"x\n2,\"y\"\n");
    open.fails(&["Line 2", "never closed"]);
    open.with(|o| o.quote = None).gives(&[ints([1, 2]), words(&["\"x", "\"y\""])]);
}

#[test]
fn encodings_are_declared_or_marked() {
    let (content, expected) = ("\u{feff}\"é\",n\r\n€𝄞,1\r\n列𝄞,2", [words(&["€𝄞", "列𝄞"]), ints([1, 2])]);
    let utf16 = |bytes: fn(u16) -> [u8; 2]| content.encode_utf16().flat_map(bytes).collect::<Vec<_>>();
    for bytes in [content.into(), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes), gzip(content)] {
        file(bytes).gives(&expected).named(&["é", "n"]);
    }
    let western = file(b"a\nx\n\x80\xe9\x80");
    western.fails(&["Line 3", "inputEncoding"]);
    for label in ["latin1", "windows-1252"] {
        western.clone().with(|o| o.encoding = label.into()).gives(&[words(&["x", "€é€"])]);
    }
    western.with(|o| o.encoding = "runes".into()).fails(&["runes"]);
    file(b"\xe9,b\n1,2\n").fails(&["Line 1", "inputEncoding"]);
}

#[test]
fn gzip_is_read_to_the_end_of_its_last_member() {
    file([gzip("a,b\n1,"), gzip(""), gzip("2\n3,4\n")].concat()).gives(&[ints([1, 3]), ints([2, 4])]);
    let short = gzip("a,b\n1,2\n");
    for len in 2..short.len() {
        file(&short[..len]).fails(&["truncated"]);
    }
    let long = gzip(&format!("a,b\n{}", "1,2\n".repeat(100_000)));
    assert!(file(&long[..long.len() - 4]).run(None, 2).unwrap_err().to_string().contains("truncated"));
    file(b"PK\x03\x04....").fails(&["zip archive"]);
}

#[test]
fn declared_types_take_every_value_that_fits() {
    let import = file("a,b\n007,1\n,2\n1e2,3\n");
    for kind in [Kind::Integer, Kind::Int16, Kind::UInt16] {
        import.clone().declare(0, kind.clone()).gives(&[Column::ints(kind, vec![7, NA_INT, 100]), ints([1, 2, 3])]);
    }
    for kind in [Kind::Double, Kind::Float32, Kind::Duration("secs".into())] {
        let expected = Column::reals(kind.clone(), vec![7.0, NA_REAL, 100.0]);
        import.clone().declare(0, kind).gives(&[expected, ints([1, 2, 3])]);
    }
    let mut cut = file("a\néèê\n1\n").declare(0, Kind::Text);
    cut.declared[0].1.width = Some(2);
    cut.gives(&[words(&["éè", "1"])]);
}

#[test]
fn a_value_that_does_not_fit_is_named_with_its_line_and_column() {
    for (kind, value) in [
        (Kind::Logical, "2"),
        (Kind::Integer, "0.5"),
        (Kind::Integer, "-2147483648"),
        (Kind::Int16, "32768"),
        (Kind::UInt16, "-1"),
        (Kind::Float32, "1e39"),
        (Kind::Double, "many"),
        (Kind::Date, "1900-02-29"),
        (Kind::Date, "2001-02-03 04:05:06"),
        (Kind::Date, "01/02/2003"),
        (Kind::Date, "44197"),
        (utc(), "2001-02-03 24:00:00"),
        (utc(), "2001-02-03 04:05:06 CET"),
    ] {
        file(format!("a,b\n1,NA\n2,{value}\n")).declare(1, kind).fails(&["Line 3", "declared1", value]);
    }
}

#[test]
fn dates_follow_a_given_format() {
    let dated = |format: &str| {
        file("a\n2/1/70\nNA\n1/3/00\n").declare(0, Kind::Date).with(|o| o.date_format = Some(format.into()))
    };
    dated("%d/%m/%y").gives(&[Column::reals(Kind::Date, vec![1.0, NA_REAL, 11_017.0])]);
    dated("%d/%q").fails(&["unknown `%` code"]);
    let timed =
        file("a,b\n09.09.2001 01h46,1\n").declare(0, utc()).with(|o| o.time_format = Some("%d.%m.%Y %Hh%M".into()));
    timed.gives(&[Column::reals(utc(), vec![999_999_960.0]), ints([1])]);
}

#[test]
fn a_limit_leaves_later_faults_unread() {
    let import = file("a,b\n1,2\n\n3,4\n5,6\n7,8,9\n");
    import.clone().rows(1, Some(2)).gives(&[ints([3, 5]), ints([4, 6])]);
    import.clone().rows(1, Some(3)).fails(&["Line 6"]);
    import.rows(2, None).fails(&["Line 6"]);
}
