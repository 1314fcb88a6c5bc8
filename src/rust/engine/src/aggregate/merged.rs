//! The groups of all batches so far.

use super::index::GroupIndex;
use super::{Groups, Measure};
use crate::column::{Column, Field, Kind, Rows, Schema, key_bits};
use crate::{Result, simd};

/// How many groups ahead of the one that is merged to ask for memory.
const AHEAD: usize = 24;

pub(super) struct Merged<M> {
    schema: Schema,
    index: GroupIndex,
    /// A factor is held as its level numbers.
    groups: Groups<M>,
}

/// The values as a column of type `kind` holds them, with the same bits wherever they are the same key.
fn held_as(kind: &Kind, column: &Column) -> Column {
    match kind.is_real() {
        true => Column::reals(kind.clone(), simd::map(&column.as_reals(), |value| f64::from_bits(key_bits(value)))),
        false => Column::ints(kind.clone(), column.as_ints().into_owned()),
    }
}

impl<M: Measure> Merged<M> {
    pub fn new(keys: Vec<Field>, measures: usize) -> Self {
        let none = Column::missing(Kind::Logical, 0);
        let groups = Groups {
            keys: keys.iter().map(|field| held_as(&field.kind, &none)).collect(),
            moments: vec![Vec::new(); measures],
        };
        Self { schema: Schema::new(keys), index: GroupIndex::default(), groups }
    }

    /// `part` may have a group more than once, and groups without rows.
    pub fn merge(&mut self, part: Groups<M>) -> Result<()> {
        let keys = part.keys.into_iter().enumerate().map(|(at, key)| self.admit(at, key)).collect::<Result<_>>()?;
        let Groups { keys, moments } = Groups { keys, moments: part.moments }.with_rows();
        let (numbers, firsts) = self.index.number(&keys, moments[0].len());
        for (held, key) in self.groups.keys.iter_mut().zip(&keys) {
            held.append(&key.select(&Rows::Picked(&firsts)));
        }
        for (totals, part) in self.groups.moments.iter_mut().zip(&moments) {
            totals.resize(self.index.groups(), M::default());
            for (at, (&group, part)) in numbers.iter().zip(part).enumerate() {
                if let Some(&later) = numbers.get(at + AHEAD) {
                    simd::prefetch(&totals[later as usize]);
                }
                totals[group as usize].merge(part);
            }
        }
        Ok(())
    }

    fn admit(&mut self, at: usize, key: Column) -> Result<Column> {
        if key.kind == Kind::Text {
            self.schema.widen(at, &Kind::Factor, key.is_blank())?;
        }
        let key = self.schema.admit(at, key)?;
        let kind = self.schema.kind(at);
        if self.groups.keys[at].kind != *kind {
            self.groups.keys[at] = held_as(kind, &self.groups.keys[at]);
            self.index = GroupIndex::default();
            self.index.number(&self.groups.keys, self.groups.len());
        }
        Ok(held_as(kind, &key))
    }

    /// Leaves no groups behind.
    pub fn finish(&mut self) -> Groups<M> {
        let fields = self.schema.fields();
        let Groups { keys, moments } =
            std::mem::replace(self, Self::new(fields.clone(), self.groups.moments.len())).groups;
        Groups { keys: keys.into_iter().zip(&fields).map(|(key, field)| key.conform(field)).collect(), moments }
    }
}
