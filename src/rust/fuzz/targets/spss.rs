//! SPSS system files.

#![no_main]

use rxscale_formats::spss;
use rxscale_fuzz::{accept, file_holding, read_data_set, use_one_thread};

libfuzzer_sys::fuzz_target!(init: use_one_thread(), |bytes: &[u8]| {
    if let Some(data) = accept(spss::open(&file_holding("data.sav", bytes), None)) {
        read_data_set(data);
    }
});
