//! A worker's groups reach the driver's tallies as those of one more batch.

use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{Share, decode, encode};
use crate::Result;
use crate::aggregate::{Groups, Measure, TallySink};
use crate::column::{Column, Kind, Values};
use crate::pipeline::Sink;

#[derive(Serialize, Deserialize)]
enum Keys {
    Int(Kind, Vec<i32>),
    Real(Kind, Vec<f64>),
    Coded(Kind, Vec<i32>, Vec<Vec<u8>>),
}

impl From<Column> for Keys {
    fn from(Column { kind, values }: Column) -> Self {
        match values {
            Values::Int(values) => Self::Int(kind, values),
            Values::Real(values) => Self::Real(kind, values),
            Values::Coded(coded) => Self::Coded(kind, coded.codes, coded.pool.iter().map(<[u8]>::to_vec).collect()),
        }
    }
}

impl From<Keys> for Column {
    fn from(keys: Keys) -> Self {
        match keys {
            Keys::Int(kind, values) => Self::ints(kind, values),
            Keys::Real(kind, values) => Self::reals(kind, values),
            Keys::Coded(kind, codes, pool) => Self::coded(kind, codes, Arc::new(pool.iter().collect())),
        }
    }
}

type Sent<M> = (Vec<Keys>, Vec<Vec<M>>);

impl<M: Measure + Serialize + DeserializeOwned> Share for TallySink<M> {
    fn state(&self) -> Vec<u8> {
        let sent = |groups: Groups<M>| (groups.keys.into_iter().map(Keys::from).collect(), groups.moments);
        encode(&self.finish().into_iter().map(sent).collect::<Vec<Sent<M>>>())
    }

    fn absorb(&self, state: &[u8]) -> Result<()> {
        let groups = |(keys, moments): Sent<M>| Groups { keys: keys.into_iter().map(Column::from).collect(), moments };
        self.commit(decode::<Vec<Sent<M>>>(state)?.into_iter().map(groups).collect())
    }
}
