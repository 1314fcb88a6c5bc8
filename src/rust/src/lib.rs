//! Moves values between R and the engine, and nothing else.
//!
//! R refers to engine objects by number, within a [`job::Job`] that it closes when the user's call ends. Long work
//! runs on the job's threads while R polls for it, so R itself sees interrupts and draws progress. Errors and
//! panics come back as values, which R raises.

mod allocator;
mod amend;
mod arguments;
mod classes;
mod cluster;
mod columnar;
mod composite;
mod designs;
mod export;
mod feeds;
mod fill;
mod formats;
mod frame;
mod job;
mod regression;
mod reshape;
mod sinks;
mod streams;
mod tables;
mod text;
mod tree_scoring;
mod tree_values;
mod trees;
mod values;

use extendr_api::prelude::*;

extendr_module! {
    mod rxscale;
    use classes;
    use cluster;
    use columnar;
    use amend;
    use feeds;
    use composite;
    use export;
    use fill;
    use formats;
    use frame;
    use job;
    use regression;
    use reshape;
    use sinks;
    use streams;
    use tables;
    use tree_scoring;
    use trees;
    use text;
}
