//! Data sets of several files: composite sets of stores, and what the writers of all sets share.

mod composite;
mod split;
mod staging;

pub use composite::{CompositeSet, JoinedSet, SetWriter, excerpt};
pub use split::{Cut, Files, SplitSink};
pub use staging::Staging;
