//! The `.xdf` store. `docs/file-format.md` describes the bytes.

mod amend;
mod codec;
pub(crate) mod index;
mod journal;
mod lock;
mod output;
pub(crate) mod page;
mod reader;
mod target;
mod writer;

pub use amend::Amendment;
pub use output::OutputFile;
pub use page::Compression;
pub use reader::{Store, read_at};
pub use target::Target;
pub use writer::{StoreSink, WriteMode};
