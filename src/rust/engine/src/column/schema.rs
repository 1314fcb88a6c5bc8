//! Column descriptions, and how they grow as batches arrive: types widen and factor levels merge by label.

use std::sync::Arc;

use super::{Coded, Column, Interner, Kind, NA_INT, Strings, Values};
use crate::{Error, Result};

/// The levels of a factor are held in memory, where these take about a gigabyte.
const MOST_LEVELS: usize = 10_000_000;

#[derive(Clone, Debug, Default)]
pub struct Field {
    pub name: String,
    pub kind: Kind,
    /// Empty for a factor whose levels are only found by reading.
    pub levels: Arc<Strings>,
    pub description: Option<String>,
    /// A range that the user declared.
    pub low: Option<f64>,
    pub high: Option<f64>,
    /// Codes and their labels, which only inform. A factor has none.
    pub value_labels: Arc<[(String, String)]>,
}

impl Field {
    pub fn new(name: &str, kind: Kind) -> Self {
        Self { name: name.to_owned(), kind, ..Self::default() }
    }

    pub fn like(name: &str, column: &Column) -> Self {
        match &column.values {
            Values::Coded(coded) if column.kind.is_factor() => {
                Self { levels: coded.pool.clone(), ..Self::new(name, column.kind.clone()) }
            }
            _ => Self::new(name, column.kind.clone()),
        }
    }
}

struct Slot {
    field: Field,
    /// No value has been seen yet, so the type is still open.
    blank: bool,
    /// All levels, once they may be more than those of `field`.
    levels: Option<Interner>,
    /// The last pool admitted, and the level of each of its codes. Batches often share one pool.
    recoding: Option<(Arc<Strings>, Vec<i32>)>,
}

/// The fields of one output. Admitting batches in the data's order makes the levels independent of the threads.
pub struct Schema {
    slots: Vec<Slot>,
}

impl Schema {
    pub fn new(fields: impl IntoIterator<Item = Field>) -> Self {
        Self {
            slots: fields.into_iter().map(|field| Slot { field, blank: true, levels: None, recoding: None }).collect(),
        }
    }

    pub fn kind(&self, index: usize) -> &Kind {
        &self.slots[index].field.kind
    }

    /// Adds a field, and returns its index.
    pub fn push(&mut self, field: Field) -> usize {
        self.slots.append(&mut Self::new([field]).slots);
        self.slots.len() - 1
    }

    /// Records that a column already holds values of its type.
    pub fn mark_used(&mut self, index: usize) {
        self.slots[index].blank = false;
    }

    /// Widens a field so that it holds values of type `offered`.
    pub fn widen(&mut self, index: usize, offered: &Kind, blank: bool) -> Result<()> {
        let slot = &mut self.slots[index];
        let held = &slot.field.kind;
        slot.field.kind = match held.widened_by(offered) {
            Some(kind) => kind,
            None if slot.blank && *held == Kind::Logical => offered.clone(),
            None if blank => return Ok(()),
            None => {
                let column = slot.field.name.clone();
                return Err(match (held, offered) {
                    (Kind::Duration(held), Kind::Duration(offered)) => {
                        Error::Value { column, problem: format!("is in {held}, so it can't take values in {offered}") }
                    }
                    _ => Error::TypeClash { column, held: held.name(), offered: offered.name() },
                });
            }
        };
        slot.blank &= blank;
        Ok(())
    }

    /// Widens the field for `column` and returns the column as it is kept: a factor as plain level numbers.
    pub fn admit(&mut self, index: usize, column: Column) -> Result<Column> {
        self.widen(index, &column.kind, column.is_blank())?;
        let slot = &mut self.slots[index];
        Ok(match column.values {
            Values::Coded(coded) if slot.field.kind.is_factor() => {
                let is_text = column.kind == Kind::Text;
                let numbers = if is_text { coded.codes_in(slot.all_levels()) } else { slot.level_numbers(coded) };
                slot.check_level_count()?;
                Column::ints(slot.field.kind.clone(), numbers)
            }
            _ => column,
        })
    }

    /// The column as it will be kept, if that does not depend on the batches before it. Otherwise it comes back.
    /// The caller still has to [`widen`](Self::widen) the field.
    pub fn preview(&self, index: usize, column: Column) -> std::result::Result<Column, Column> {
        let slot = &self.slots[index];
        let kind = slot.field.kind.clone();
        let Values::Coded(coded) = &column.values else { return Ok(column) };
        if !kind.is_factor() {
            return if kind == Kind::Text { Ok(column) } else { Err(column) };
        }
        if Arc::ptr_eq(&coded.pool, &slot.field.levels) {
            return Ok(Column::ints(kind, coded.codes.clone()));
        }
        let numbers = match (&slot.recoding, &slot.levels) {
            (Some((pool, numbers)), _) if Arc::ptr_eq(pool, &coded.pool) => Some(recode(&coded.codes, numbers)),
            (_, Some(levels)) => {
                let found = coded.pool.iter().map(|label| levels.find(label));
                let numbers: Option<Vec<i32>> = std::iter::once(Some(NA_INT)).chain(found).collect();
                numbers.map(|numbers| recode(&coded.codes, &numbers))
            }
            _ => None,
        };
        numbers.map(|numbers| Column::ints(kind, numbers)).ok_or(column)
    }

    pub fn fields(&mut self) -> Vec<Field> {
        for slot in &mut self.slots {
            if let Some(levels) = slot.levels.as_ref().filter(|all| all.strings().len() > slot.field.levels.len()) {
                slot.field.levels = Arc::new(levels.strings().clone());
            }
        }
        self.slots.iter().map(|slot| slot.field.clone()).collect()
    }
}

impl Slot {
    fn check_level_count(&self) -> Result<()> {
        if self.levels.as_ref().is_some_and(|levels| levels.strings().len() > MOST_LEVELS) {
            return Err(Error::Limit(format!(
                "Column `{}` has more than {} million levels, which is the limit. Keep it as text.",
                self.field.name,
                MOST_LEVELS / 1_000_000
            )));
        }
        Ok(())
    }

    fn all_levels(&mut self) -> &mut Interner {
        self.levels.get_or_insert_with(|| Interner::from(&*self.field.levels))
    }

    fn level_numbers(&mut self, coded: Coded) -> Vec<i32> {
        if Arc::ptr_eq(&coded.pool, &self.field.levels) {
            return coded.codes;
        }
        let known = self.recoding.take().filter(|(pool, _)| Arc::ptr_eq(pool, &coded.pool));
        let recoding = known.unwrap_or_else(|| {
            let numbers = self.all_levels().intern_all(coded.pool.iter().map(Some));
            (coded.pool.clone(), [&[NA_INT], &numbers[..]].concat())
        });
        recode(&coded.codes, &self.recoding.insert(recoding).1)
    }
}

/// `numbers[0]` is for missing codes.
fn recode(codes: &[i32], numbers: &[i32]) -> Vec<i32> {
    codes.iter().map(|&code| numbers[code.max(0) as usize]).collect()
}
