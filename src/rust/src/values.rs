//! Copies small values between R and the engine: constants, levels, fields and results.
//!
//! A column crosses as a list of `values`, `type`, `unit` and `levels`, which R makes into a vector of its class.

mod pages;
pub mod strings;

use std::sync::Arc;

use extendr_api::prelude::*;
use extendr_ffi::{REAL, Rf_allocVector, SEXPTYPE};
use rxscale_engine::aggregate::Moments;
use rxscale_engine::column::{Coded, Column, Field, NA_REAL, Strings, Values};

use crate::arguments::{Spec, texts};
pub use pages::{about_to_write, make_room};
pub use strings::texts_to_r;
use strings::{KnownLevels, coded_from_r, strings_of};

pub fn levels_from_r(levels: &Robj) -> Arc<Strings> {
    coded_from_r(strings_of(levels)).pool
}

/// Logicals and the codes of a factor are integers too.
pub fn ints_of(vector: &Robj) -> &[i32] {
    match vector.as_logical_slice() {
        // SAFETY: `Rbool` is a transparent wrapper of `i32`.
        Some(logicals) => unsafe { std::slice::from_raw_parts(logicals.as_ptr().cast(), logicals.len()) },
        None => vector.as_integer_slice().unwrap_or_default(),
    }
}

pub fn field_from_r(spec: &Spec) -> Field {
    let field = Field::new(&spec.text("name").unwrap_or_default(), spec.kind("type").unwrap_or_default());
    annotated(Field { levels: levels_from_r(&spec.get("levels")), ..field }, spec)
}

/// The field with the description, range and value labels that `spec` gives, if it does.
pub fn annotated(field: Field, spec: &Spec) -> Field {
    let (low, high) = (spec.number("low").or(field.low), spec.number("high").or(field.high));
    let labelled = Spec::new(&spec.get("value_labels"));
    let pairs: Vec<_> = texts(&labelled.get("codes")).into_iter().zip(texts(&labelled.get("labels"))).collect();
    let value_labels = if pairs.is_empty() { field.value_labels } else { pairs.into() };
    Field { description: spec.text("description").or(field.description), low, high, value_labels, ..field }
}

pub fn column_from_r(spec: &Spec) -> Column {
    let (Field { kind, levels, .. }, values) = (field_from_r(spec), spec.get("values"));
    let values = if kind.is_factor() {
        Values::Coded(Coded { codes: ints_of(&values).to_vec(), pool: levels })
    } else if kind.is_coded() {
        Values::Coded(coded_from_r(strings_of(&values)))
    } else if kind.is_real() {
        Values::Real(values.as_real_slice().unwrap_or_default().to_vec())
    } else {
        Values::Int(ints_of(&values).to_vec())
    };
    Column { kind, values }
}

pub fn reals_to_r(values: impl Iterator<Item = f64>) -> Robj {
    values.collect::<Vec<f64>>().into()
}

/// `part` of each of `items`, with no copy on the way.
pub fn parts_to_r<T>(items: &[T], part: impl Fn(&T) -> f64) -> Robj {
    // SAFETY: this is R's thread, and all elements of the new vector are set before R sees it.
    unsafe {
        let vector = Robj::from_sexp(Rf_allocVector(SEXPTYPE::REALSXP, items.len() as isize));
        let start = REAL(vector.get());
        about_to_write(start, items.len());
        items.iter().enumerate().for_each(|(at, item)| start.add(at).write(part(item)));
        vector
    }
}

/// The text of a character column comes as codes and levels too.
pub fn column_to_r(column: &Column, known: &mut KnownLevels) -> Robj {
    let (values, levels): (Robj, Robj) = match &column.values {
        Values::Int(values) => (values.into(), ().into()),
        Values::Real(values) => (values.into(), ().into()),
        Values::Coded(coded) => ((&coded.codes).into(), known.vector_of(&coded.pool)),
    };
    let names = ["values", "type", "unit", "levels"];
    named_list(names.into_iter().zip([values, column.kind.name().into(), column.kind.unit().into(), levels]))
}

pub fn named_list<'a>(elements: impl IntoIterator<Item = (&'a str, Robj)>) -> Robj {
    List::from_pairs(elements.into_iter().collect::<Vec<_>>()).into()
}

/// A vector for each property, with an element for each field. No description is an empty one.
pub fn fields_to_r(fields: &[Field], rows: Option<u64>) -> Robj {
    named_list([
        ("name", texts_to_r(fields.iter().map(|field| &field.name))),
        ("type", texts_to_r(fields.iter().map(|field| field.kind.name()))),
        ("unit", texts_to_r(fields.iter().map(|field| field.kind.unit()))),
        ("description", texts_to_r(fields.iter().map(|field| field.description.as_deref().unwrap_or_default()))),
        ("low", reals_to_r(fields.iter().map(|field| field.low.unwrap_or(NA_REAL)))),
        ("high", reals_to_r(fields.iter().map(|field| field.high.unwrap_or(NA_REAL)))),
        ("rows", rows.map_or(NA_REAL, |rows| rows as f64).into()),
    ])
}

pub fn moments_to_r(moments: &[Moments]) -> Robj {
    let each = |part: fn(&Moments) -> f64| parts_to_r(moments, part);
    named_list([
        ("count", each(|moments| moments.count)),
        ("weight", each(|moments| moments.weight)),
        ("squared_weight", each(|moments| moments.squared_weight)),
        ("missing", each(|moments| moments.missing)),
        ("sum", each(|moments| moments.sum)),
        ("mean", each(|moments| moments.mean)),
        ("deviations", each(|moments| moments.deviations)),
        ("min", each(|moments| moments.min)),
        ("max", each(|moments| moments.max)),
    ])
}
