//! Our own `.xdf` files and the manifests of composite sets, with their checksums ignored.

#![no_main]

use rxscale_engine::pipeline::Table;
use rxscale_engine::set::CompositeSet;
use rxscale_engine::store::Store;
use rxscale_fuzz::{accept, file_holding, folder, read_table, use_one_thread};

libfuzzer_sys::fuzz_target!(init: use_one_thread(), |bytes: &[u8]| {
    let path = file_holding("metadata/manifest.xdfm", bytes);
    if let Some(store) = accept(Store::open(&path)) {
        read_table(&store);
        for column in 0..store.fields().len() {
            accept(store.level_counts(column));
        }
    } else if let Some(set) = accept(CompositeSet::open(folder())) {
        set.rows();
        read_table(&set);
    }
});
