//! What processes send each other when each has a share of the rows: the state of accumulators.

mod gang;
mod lifeline;
mod tallies;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Serialize;
use serde::de::DeserializeOwned;

pub use gang::{Gang, Hub, Token};
pub use lifeline::watch_driver;

use crate::{Error, Result};

/// A sink whose pass can be split among processes. Each drains its rows into a sink that was made as the driver's was,
/// and the driver absorbs their states in the order of the data.
pub trait Share: Send + Sync {
    /// Ends a worker's pass.
    fn state(&self) -> Vec<u8>;

    fn absorb(&self, state: &[u8]) -> Result<()>;

    /// What the driver's sink has learnt in earlier passes, for the workers to [`follow`](Self::follow).
    fn brief(&self) -> Vec<u8> {
        Vec::new()
    }

    fn follow(&self, _brief: &[u8]) -> Result<()> {
        Ok(())
    }

    /// `Some` for a sink whose result depends on the rows' numbers: how many it has numbered.
    fn rows_numbered(&self) -> Option<u64> {
        None
    }

    /// Tells such a sink that the earlier shares have `before` of all `total` rows.
    fn number_from(&self, _before: u64, _total: u64) {}
}

pub fn encode(value: &impl Serialize) -> Vec<u8> {
    postcard::to_stdvec(value).expect("plain data serialises")
}

pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    postcard::from_bytes(bytes).map_err(|error| Error::Internal(format!("a worker's state can't be read ({error})")))
}

/// Spark passes lines of text to and from its tasks.
pub fn to_base64(bytes: &[u8]) -> String {
    BASE64_STANDARD.encode(bytes)
}

pub fn from_base64(text: &str) -> Option<Vec<u8>> {
    BASE64_STANDARD.decode(text).ok()
}
