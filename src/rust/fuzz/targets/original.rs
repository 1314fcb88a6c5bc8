//! RevoScaleR's own `.xdf` files.

#![no_main]

use rxscale_formats::original::OriginalXdf;
use rxscale_fuzz::{accept, file_holding, read_table, use_one_thread};

libfuzzer_sys::fuzz_target!(init: use_one_thread(), |bytes: &[u8]| {
    if let Some(table) = accept(OriginalXdf::open(&file_holding("data.xdf", bytes))) {
        read_table(&table);
    }
});
