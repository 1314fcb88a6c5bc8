//! SAS data sets and format catalogs.

#![no_main]

use rxscale_formats::sas;
use rxscale_fuzz::{accept, file_holding, read_data_set, use_one_thread};

libfuzzer_sys::fuzz_target!(init: use_one_thread(), |bytes: &[u8]| {
    let path = file_holding("data.sas7bdat", bytes);
    // A catalog is read before its data set, so one file can stand for both.
    accept(sas::open(&path, Some(&path), None));
    if let Some(data) = accept(sas::open(&path, None, None)) {
        read_data_set(data);
    }
});
