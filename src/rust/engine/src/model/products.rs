//! Weighted cross-products of a model matrix and its responses.
//!
//! They are held in blocks: one among the dense columns, one of each factor term with those, and one for each pair of
//! factor terms. A factor term's products with itself are a diagonal, so its levels cost memory only in proportion.

use std::ops::Range;
use std::sync::Arc;

use parking_lot::{Mutex, MutexGuard};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::design::Numbers;
use super::kernels::add_all;
use super::{Counts, Design, Matrix, Real, kernels};
use crate::cluster::{Share, decode, encode};
use crate::column::Batch;
use crate::pipeline::Sink;
use crate::{Error, Result, simd};

const MOST_BYTES: usize = 2 << 30;
/// A larger block would cost more to clear and merge for each batch than to add the rows to in their turn.
const MOST_SUMS_PER_BATCH: usize = 1 << 16;
/// The dense block is worth it at any size, so only memory limits that.
const MOST_DENSE_SUMS_PER_BATCH: usize = 1 << 22;

/// Sets the weights and responses of one pass, and returns further sums over the rows, such as a deviance.
pub trait Weighting: Send + Sync {
    fn apply(&self, design: &Design, matrix: &mut Matrix) -> Result<Vec<f64>>;
}

/// The rows as they are, with the offset taken from the responses. Its total is the sum of the log weights.
pub struct LeastSquares;

impl Weighting for LeastSquares {
    fn apply(&self, _: &Design, matrix: &mut Matrix) -> Result<Vec<f64>> {
        if let Some(offset) = &matrix.offset {
            matrix.responses.iter_mut().for_each(|values| *values = simd::zip(values, offset, |y, o| y - o).into());
        }
        let log_weights = match (&matrix.weights, &matrix.frequencies) {
            (Some(weights), None) => weights.iter().map(|weight| weight.ln()).sum(),
            (Some(weights), Some(counts)) if !Arc::ptr_eq(weights, counts) => {
                weights.iter().zip(counts.iter()).map(|(weight, count)| count * (weight / count).ln()).sum()
            }
            _ => 0.0,
        };
        Ok(vec![log_weights])
    }
}

/// Where the products of a term or a response are.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
enum Place {
    /// Its number among the dense columns.
    Dense(usize),
    /// Its number among the terms with factors.
    Sparse(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
enum Block {
    Dense,
    /// For each cell, its products with the dense columns and then with itself.
    Mixed(usize),
    /// The first term comes later in the model than the second.
    Pair(usize, usize),
}

/// The responses count as further terms of one column.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Layout {
    spans: Vec<Range<usize>>,
    places: Vec<Place>,
    /// What was subtracted from each term's values.
    origins: Vec<f64>,
    /// Whether each term holds only zeros and ones.
    indicators: Vec<bool>,
    responses: usize,
    dense: usize,
    sparse_sizes: Vec<usize>,
    blocks: Vec<Block>,
}

impl Layout {
    fn new(design: &Design, origins: Vec<f64>) -> Self {
        let (mut spans, responses) = (design.spans(), design.responses.len());
        let end = spans.last().map_or(0, |span| span.end);
        spans.extend((end..end + responses).map(|column| column..column + 1));
        let (mut dense, mut sparse_sizes, mut blocks) = (0, Vec::new(), vec![Block::Dense]);
        let mut places = Vec::new();
        for (at, span) in spans.iter().enumerate() {
            if design.terms.get(at).is_none_or(|term| term.factors.is_empty()) {
                places.push(Place::Dense(dense));
                dense += 1;
            } else {
                let sparse = sparse_sizes.len();
                places.push(Place::Sparse(sparse));
                blocks.extend((0..sparse).map(|earlier| Block::Pair(sparse, earlier)).chain([Block::Mixed(sparse)]));
                sparse_sizes.push(span.len());
            }
        }
        let indicators = (0..spans.len()).map(|at| design.terms.get(at).is_some_and(|term| term.numbers.is_empty()));
        Self { indicators: indicators.collect(), spans, places, origins, responses, dense, sparse_sizes, blocks }
    }

    fn len(&self, block: Block) -> usize {
        match block {
            Block::Dense => self.dense * self.dense,
            Block::Mixed(term) => self.sparse_sizes[term] * kernels::cell_width(self.dense + 1),
            Block::Pair(later, earlier) => self.sparse_sizes[later].saturating_mul(self.sparse_sizes[earlier]),
        }
    }

    /// The position of the block of two factor terms, or of one with the dense columns if they are the same.
    fn block_of(later: usize, earlier: usize) -> usize {
        1 + later * (later + 1) / 2 + earlier
    }
}

/// The rows of a batch, ready to be multiplied.
struct Centred<T> {
    weights: Numbers,
    dense: Vec<Numbers>,
    sparse: Vec<SparseTerm<T>>,
}

struct SparseTerm<T> {
    cells: Arc<Vec<u32>>,
    values: Numbers,
    weighted: Vec<T>,
}

impl<T: Real> Centred<T> {
    fn new(matrix: Matrix, origins: &[f64]) -> Self {
        let weights = matrix.weights.unwrap_or_else(|| vec![1.0; matrix.rows].into());
        let terms = matrix.terms.into_iter().map(|entries| (entries.cells, entries.values));
        let columns = terms.chain(matrix.responses.into_iter().map(|values| (None, values)));
        let (mut dense, mut sparse) = (Vec::new(), Vec::new());
        for ((cells, mut values), &origin) in columns.zip(origins) {
            if let Some(cells) = cells {
                let weighted = simd::zip(&weights, &values, |weight, value| T::from(weight).times(value));
                sparse.push(SparseTerm { cells, values, weighted });
                continue;
            }
            if origin != 0.0 {
                simd::update(Arc::make_mut(&mut values).as_mut_slice(), |value| value - origin);
            }
            dense.push(values);
        }
        Self { weights, dense, sparse }
    }

    fn add_to(&self, sums: &mut [T], block: Block, layout: &Layout) {
        let mut columns: Vec<&[f64]> = self.dense.iter().map(|column| &column[..]).collect();
        match block {
            Block::Dense => kernels::add_dense(sums, &columns, &self.weights),
            Block::Mixed(term) => {
                let term = &self.sparse[term];
                columns.push(&term.values);
                kernels::add_by_cell(sums, &term.cells, &term.weighted, &columns);
            }
            Block::Pair(later, earlier) => {
                let (a, b, stride) = (&self.sparse[later], &self.sparse[earlier], layout.sparse_sizes[earlier]);
                let products = a.weighted.iter().zip(b.values.iter()).map(|(weighted, &value)| weighted.times(value));
                for ((&a, &b), product) in a.cells.iter().zip(b.cells.iter()).zip(products) {
                    sums[a as usize * stride + b as usize] += product;
                }
            }
        }
    }
}

/// Plain data, so that another process can send its share. Columns are those of the terms, and then the responses.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Products<T> {
    layout: Layout,
    sums: Vec<Vec<T>>,
    pub counts: Counts,
    /// Those of the [`Weighting`].
    pub totals: Vec<f64>,
}

/// A column, found once for many look-ups.
#[derive(Clone, Copy)]
pub struct Address {
    place: Place,
    cell: usize,
    pub origin: f64,
    pub is_indicator: bool,
}

impl<T: Real> Products<T> {
    fn new(layout: Layout) -> Result<Self> {
        let sums = layout.blocks.iter().fold(0usize, |sums, &block| sums.saturating_add(layout.len(block)));
        if sums > MOST_BYTES / size_of::<T>() {
            return Err(Error::Limit(format!(
                "The model's cross-products would take more than {} GB, which is the limit. \
                 It has too many terms, or more than one with very many levels.",
                MOST_BYTES >> 30
            )));
        }
        let sums = layout.blocks.iter().map(|&block| vec![T::default(); layout.len(block)]).collect();
        Ok(Self { layout, sums, counts: Counts::default(), totals: Vec::new() })
    }

    /// Adds the products of later rows, which have the same design and origins.
    pub fn merge(&mut self, other: &Self) {
        assert_eq!(self.layout, other.layout, "only products of one design merge");
        self.sums.iter_mut().zip(&other.sums).for_each(|(sums, more)| add_all(sums, more));
        self.counts.merge(other.counts);
        add_all(&mut self.totals, &other.totals);
    }

    /// The columns of each term, and then of each response.
    pub fn spans(&self) -> &[Range<usize>] {
        &self.layout.spans
    }

    pub fn responses(&self) -> usize {
        self.layout.responses
    }

    pub fn addresses(&self) -> Vec<Address> {
        let Layout { spans, places, origins, indicators, .. } = &self.layout;
        let of_term = |at: usize| {
            let (place, origin, is_indicator) = (places[at], origins[at], indicators[at]);
            (0..spans[at].len()).map(move |cell| Address { place, cell, origin, is_indicator })
        };
        (0..spans.len()).flat_map(of_term).collect()
    }

    /// The weighted sum of the products of two columns, each less its origin.
    pub fn get(&self, a: Address, b: Address) -> T {
        let (dense, width) = (self.layout.dense, kernels::cell_width(self.layout.dense + 1));
        match (a.place, b.place) {
            (Place::Dense(a), Place::Dense(b)) => self.sums[0][a.max(b) * dense + a.min(b)],
            (Place::Sparse(term), Place::Dense(b)) => self.sums[Layout::block_of(term, term)][a.cell * width + b],
            (Place::Sparse(term), Place::Sparse(other)) if term > other => {
                self.sums[Layout::block_of(term, other)][a.cell * self.layout.sparse_sizes[other] + b.cell]
            }
            (Place::Sparse(term), Place::Sparse(other)) if term == other => match a.cell == b.cell {
                true => self.sums[Layout::block_of(term, term)][a.cell * width + dense],
                false => T::default(),
            },
            _ => self.get(b, a),
        }
    }

    /// The weighted mean of a column. The first term must be the constant, here and in [`centred`](Self::centred).
    pub fn mean(&self, constant: Address, column: Address) -> f64 {
        (self.get(constant, column) / self.get(constant, constant) + T::from(column.origin)).value()
    }

    /// The weighted sum of the products of two columns, each less its mean.
    pub fn centred(&self, constant: Address, a: Address, b: Address) -> f64 {
        (self.get(a, b) - self.get(constant, a) * self.get(constant, b) / self.get(constant, constant)).value()
    }
}

pub struct ProductSink<T> {
    design: Design,
    weighting: Box<dyn Weighting>,
    layout: Layout,
    products: Mutex<Products<T>>,
}

pub struct Part<T> {
    /// `None` for a block that is too large, to which `rows` are added in their turn.
    sums: Vec<Option<Vec<T>>>,
    rows: Option<Centred<T>>,
    counts: Counts,
    totals: Vec<f64>,
}

impl<T: Real> ProductSink<T> {
    /// `origins` has one for each term and then each response, and is zero for terms with factors.
    pub fn new(design: Design, origins: Vec<f64>, weighting: Box<dyn Weighting>) -> Result<Self> {
        let layout = Layout::new(&design, origins);
        Ok(Self { products: Mutex::new(Products::new(layout.clone())?), design, weighting, layout })
    }

    pub fn products(&self) -> MutexGuard<'_, Products<T>> {
        self.products.lock()
    }
}

impl<T: Real> Sink for ProductSink<T> {
    type Part = Part<T>;

    fn prepare(&self, batch: Batch, _: Option<u64>) -> Result<Part<T>> {
        let mut matrix = self.design.matrix(batch)?;
        let (counts, totals) = (matrix.counts, self.weighting.apply(&self.design, &mut matrix)?);
        let rows = Centred::new(matrix, &self.layout.origins);
        let block_sums = |&block: &Block| {
            let len = self.layout.len(block);
            (len <= if block == Block::Dense { MOST_DENSE_SUMS_PER_BATCH } else { MOST_SUMS_PER_BATCH }).then(|| {
                let mut sums = vec![T::default(); len];
                rows.add_to(&mut sums, block, &self.layout);
                sums
            })
        };
        let sums: Vec<_> = self.layout.blocks.iter().map(block_sums).collect();
        Ok(Part { rows: sums.iter().any(Option::is_none).then_some(rows), sums, counts, totals })
    }

    fn commit(&self, part: Part<T>) -> Result<()> {
        let products = &mut *self.products.lock();
        for ((sums, more), &block) in products.sums.iter_mut().zip(part.sums).zip(&self.layout.blocks) {
            match (more, &part.rows) {
                (Some(more), _) => add_all(sums, &more),
                (None, Some(rows)) => rows.add_to(sums, block, &self.layout),
                (None, None) => unreachable!("a part keeps the rows that it has not summed"),
            }
        }
        products.counts.merge(part.counts);
        add_all(&mut products.totals, &part.totals);
        Ok(())
    }
}

impl<T: Real + Serialize + DeserializeOwned> Share for ProductSink<T> {
    fn state(&self) -> Vec<u8> {
        encode(&*self.products())
    }

    fn absorb(&self, state: &[u8]) -> Result<()> {
        decode(state).map(|other| self.products().merge(&other))
    }
}
