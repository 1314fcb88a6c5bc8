//! Parquet, Arrow IPC and ORC files, and through them our LZ4 decoder.

#![no_main]

use rxscale_columnar::{Dataset, Format, Location};
use rxscale_engine::pipeline::Control;
use rxscale_fuzz::{accept, file_holding, read_table, use_one_thread};

/// The libraries panic on some damaged input, which the reader reports as damage. A panic of ours is a finding.
fn excuse_libraries() {
    let abort = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        if !panic.location().is_some_and(|place| place.file().contains("/registry/src/")) {
            abort(panic);
        }
    }));
}

libfuzzer_sys::fuzz_target!(init: { use_one_thread(); excuse_libraries() }, |bytes: &[u8]| {
    let format = match bytes.first() {
        Some(b'P') => Format::Parquet,
        Some(b'O') => Format::Orc,
        _ => Format::Arrow,
    };
    let location = Location { path: file_holding("data", bytes), partition: Vec::new() };
    if let Some(dataset) = accept(Dataset::open(&[location], format, &Control::default())) {
        read_table(&dataset);
    }
});
