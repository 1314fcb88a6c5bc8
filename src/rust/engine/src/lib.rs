//! The engine of rxscale. It knows nothing of R, but holds values in R's layout, with R's missing values.
//!
//! Every job is one [`pipeline::Stream`] drained into one [`pipeline::Sink`]:
//!
//! ```text
//! table -> chosen columns -> expressions -> row selection -> sink
//! ```

pub mod aggregate;
pub mod calendar;
pub mod cluster;
pub mod column;
pub mod error;
mod explain;
pub mod export;
pub mod expr;
pub mod model;
pub mod pipeline;
mod random;
pub mod reshape;
pub mod set;
pub mod simd;
pub mod source;
pub mod store;
pub mod text;
pub mod tree;

pub use error::{Error, Result};
