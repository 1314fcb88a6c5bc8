//! Row-wise expressions with R's exact answers. Where only R knows the answer, they decline.
//!
//! A constant is a column of one row, which stands for every row.

mod arithmetic;
mod dates;
mod logic;
mod lookup;
mod maths;
mod prune;
mod text;

use std::borrow::Cow;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

pub use lookup::{Breaks, Index};

use crate::column::{Column, Kind};
use crate::{Error, Result, simd};

#[derive(Clone, Debug)]
pub enum Expr {
    Slot(usize),
    Constant(Column),
    Call(Function, Vec<Expr>),
    /// The same numbers as another type, as R gives them: `round()` of an integer, or a date plus days.
    Cast(Kind, Box<Expr>),
    Match(Box<Expr>, Box<Index>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Function {
    Arithmetic(arithmetic::Operator),
    Compare(logic::Comparison),
    Logic(logic::Operator),
    Maths(maths::Function),
    Lookup(lookup::Function),
    Text(text::Function),
    DatePart(dates::Part),
}

impl Function {
    /// By its name in R, where it has one.
    pub fn from_name(name: &str) -> Option<Self> {
        (name.parse().map(Self::Arithmetic))
            .or_else(|_| name.parse().map(Self::Compare))
            .or_else(|_| name.parse().map(Self::Logic))
            .or_else(|_| name.parse().map(Self::Maths))
            .or_else(|_| name.parse().map(Self::Lookup))
            .or_else(|_| name.parse().map(Self::Text))
            .or_else(|_| name.parse().map(Self::DatePart))
            .ok()
    }
}

/// The warnings that R would have given.
#[derive(Debug, Default)]
pub struct Warnings {
    overflow: AtomicBool,
    not_a_number: AtomicBool,
    out_of_range: AtomicBool,
}

impl Warnings {
    pub fn texts(&self) -> impl Iterator<Item = &'static str> {
        let all = [
            (&self.overflow, "NAs produced by integer overflow"),
            (&self.not_a_number, "NaNs produced"),
            (&self.out_of_range, "NAs introduced by coercion to integer range"),
        ];
        all.into_iter().filter(|(raised, _)| raised.load(Relaxed)).map(|(_, text)| text)
    }
}

fn raise(flag: &AtomicBool, happened: bool) {
    flag.fetch_or(happened, Relaxed);
}

impl Expr {
    /// The slots that the expression reads.
    pub fn slots(&self) -> Vec<usize> {
        match self {
            Self::Slot(slot) => vec![*slot],
            Self::Constant(_) => Vec::new(),
            Self::Call(_, arguments) => arguments.iter().flat_map(Self::slots).collect(),
            Self::Cast(_, inner) | Self::Match(inner, _) => inner.slots(),
        }
    }

    pub fn evaluate<'a>(&'a self, slots: &'a [Option<Column>], warnings: &Warnings) -> Result<Cow<'a, Column>> {
        match self {
            Self::Slot(slot) => Ok(Cow::Borrowed(slots[*slot].as_ref().expect("slots are loaded before use"))),
            Self::Constant(column) => Ok(Cow::Borrowed(column)),
            Self::Cast(kind, inner) => inner.evaluate(slots, warnings).map(|column| cast(column, kind, warnings)),
            Self::Match(x, table) => {
                table.positions(&*x.evaluate(slots, warnings)?).map(Cow::Owned).ok_or(Error::Declined)
            }
            Self::Call(function, arguments) => {
                let arguments = arguments.iter().map(|argument| argument.evaluate(slots, warnings));
                let arguments = arguments.collect::<Result<Vec<_>>>()?;
                let arguments: Vec<&Column> = arguments.iter().map(|argument| &**argument).collect();
                let result = match *function {
                    Function::Arithmetic(operator) => arithmetic::apply(operator, &arguments, warnings),
                    Function::Compare(comparison) => logic::compare(comparison, &arguments),
                    Function::Logic(operator) => logic::apply(operator, &arguments),
                    Function::Maths(function) => maths::apply(function, &arguments, warnings),
                    Function::Lookup(function) => lookup::apply(function, &arguments),
                    Function::Text(function) => text::apply(function, &arguments),
                    Function::DatePart(part) => dates::apply(part, &arguments),
                };
                result.map(Cow::Owned).ok_or(Error::Declined)
            }
        }
    }
}

fn cast<'a>(column: Cow<'a, Column>, kind: &Kind, warnings: &Warnings) -> Cow<'a, Column> {
    if column.kind == *kind {
        return column;
    }
    let kind = kind.clone();
    Cow::Owned(if column.kind.is_real() && kind.is_real() {
        Column { kind, ..column.into_owned() }
    } else if kind.is_real() {
        Column::reals(kind, column.as_reals().into_owned())
    } else if kind == Kind::Logical {
        Column::ints(kind, column.as_logicals().into_owned())
    } else if kind.is_int() {
        if column.kind.is_real() {
            raise(&warnings.out_of_range, simd::any(&column.as_reals(), |value| value.abs() >= 2_147_483_648.0));
        }
        Column::ints(kind, column.as_ints().into_owned())
    } else {
        Column::missing(kind, column.len())
    })
}

/// `f` of each pair, where either side may be a constant.
#[inline(always)]
fn pairwise<A: Copy, B: Copy, T>(a: &[A], b: &[B], f: impl Fn(A, B) -> T) -> Vec<T> {
    match (a, b) {
        (_, &[b]) => simd::map(a, move |a| f(a, b)),
        (&[a], _) => simd::map(b, move |b| f(a, b)),
        _ => simd::zip(a, b, f),
    }
}
