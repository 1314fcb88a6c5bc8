//! Forests: trees on random samples of the rows, with the error on the rows that each tree did not see.

use serde::{Deserialize, Serialize};

use super::draws::{Sampling, derived, tree_key};
use super::grow::{Grown, Learner};
use super::node::Tree;
use super::placement::add_to_rows;
use super::store::{Access, Block, prefetch};
use super::sweep::Bagged;
use crate::aggregate::Moments;
use crate::{Error, Result};

/// When the out-of-bag error is measured.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Validation {
    Never,
    AtEnd,
    AfterEachTree,
}

impl Validation {
    /// Each row keeps its votes for each class, or the sum and the number of its predictions.
    pub fn state_columns(self, classes: usize) -> usize {
        if self == Self::Never { 0 } else { classes.max(2) }
    }
}

/// Sums over rows that were out of the bag.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct OutOfBag {
    pub count: f64,
    pub weight: f64,
    /// Weighted: the squared errors, the wrong classes or the deviance.
    pub loss: f64,
    /// The weighted squares of the response about its mean, in a regression forest.
    pub deviations: f64,
    /// A classifying forest's confusion matrix, by true and then by predicted class. For multinomial boosting, the
    /// weight and the loss of each class in turn.
    pub by_class: Vec<f64>,
}

impl OutOfBag {
    pub(super) fn merge(&mut self, other: &Self) {
        self.count += other.count;
        self.weight += other.weight;
        self.loss += other.loss;
        self.by_class.resize(self.by_class.len().max(other.by_class.len()), 0.0);
        self.by_class.iter_mut().zip(&other.by_class).for_each(|(sum, more)| *sum += more);
    }
}

pub struct Forest {
    pub trees: Vec<Tree>,
    /// The key by which each tree's rows were drawn.
    pub keys: Vec<u64>,
    /// Of the trees so far, each time that it was measured. Only the last has a confusion matrix.
    pub errors: Vec<OutOfBag>,
}

/// A class wins by its votes over its cutoff. There are no `cutoffs` in regression.
pub fn grow_forest(
    learner: &mut Learner,
    sampling: &Sampling,
    (size, seed): (usize, u64),
    validation: Validation,
    cutoffs: &[f64],
) -> Result<Forest> {
    let mut forest = Forest { trees: Vec::new(), keys: Vec::new(), errors: Vec::new() };
    let (complexity, centre) = (learner.settings.complexity, learner.totals.mean);
    for number in 0..size {
        let key = learner.usable_key(sampling, tree_key(seed, number))?;
        let Grown { tree, mut sweeper } = learner.grow(learner.request(sampling.bag(key), derived(key, 1)))?;
        // A split that changes no vote still sharpens the probabilities, so it only goes if pruning is asked for.
        let price = if complexity == 0.0 && !cutoffs.is_empty() { -1.0 } else { complexity * tree.nodes[0].risk };
        if validation != Validation::Never {
            let (values, is_last) = (tree.values_at(price), number + 1 == size);
            let measures = is_last || validation == Validation::AfterEachTree;
            let of_block = |block: &mut Block, bagged: &Bagged| {
                let others = bagged.place_others(block, &tree.nodes);
                block.state.iter().for_each(|column| prefetch(column));
                for (node, rows) in others.stops() {
                    cast_votes(&mut block.state, rows, values[node], !cutoffs.is_empty());
                }
                measures.then(|| {
                    if cutoffs.is_empty() { squared_errors(block, centre) } else { mistakes(block, cutoffs, is_last) }
                })
            };
            let merge = |(error, response): &mut (OutOfBag, Moments), (more, moments)| {
                error.merge(&more);
                response.merge(&moments);
            };
            let mut all = Default::default();
            sweeper
                .fold(&tree.nodes, Access::WriteState, of_block, |found| merge(&mut all, found.unwrap_or_default()))?;
            sweeper.pool(&mut all, merge)?;
            let (error, response) = all;
            forest.errors.extend(measures.then_some(OutOfBag { deviations: response.deviations, ..error }));
        }
        forest.trees.push(tree.pruned(price));
        forest.keys.push(key);
    }
    Ok(forest)
}

impl Learner<'_> {
    /// `key`, or if its sample is empty, as may be with a handful of rows, the next whose sample is not.
    pub(super) fn usable_key(&mut self, sampling: &Sampling, key: u64) -> Result<u64> {
        for key in (key..).take(100) {
            let draws_any = |block: &Block| sampling.draws(key, &block.numbers, &block.strata).iter().any(|&n| n > 0);
            if self.store.any(self.control, draws_any)? {
                return Ok(key);
            }
        }
        Err(Error::Limit("`sampRate` is so low that the samples have no rows.".into()))
    }
}

fn cast_votes(state: &mut [Vec<f64>], rows: &[u16], value: f64, is_class: bool) {
    if is_class {
        add_to_rows(&mut state[value as usize], rows, 1.0);
    } else {
        add_to_rows(&mut state[0], rows, value);
        add_to_rows(&mut state[1], rows, 1.0);
    }
}

/// With the moments of the response, which is near `centre`.
fn squared_errors(block: &Block, centre: f64) -> (OutOfBag, Moments) {
    let (mut error, mut sum, mut squares) = (OutOfBag::default(), 0.0, 0.0);
    for (row, ((&actual, &total), &trees)) in
        block.response.iter().zip(&block.state[0]).zip(&block.state[1]).enumerate()
    {
        let presence = trees.min(1.0);
        let weight = presence * block.weight(row);
        error.count += presence * block.frequency(row);
        error.weight += weight;
        error.loss += weight * (actual - total / trees.max(1.0)).powi(2);
        sum += weight * (actual - centre);
        squares += weight * (actual - centre).powi(2);
    }
    let (weight, mean) = (error.weight, sum / error.weight);
    (error, Moments { weight, mean, deviations: (squares - sum * mean).max(0.0), ..Moments::default() })
}

/// The first class with the most votes for its cutoff.
#[inline(always)]
pub(super) fn winner(votes: &[Vec<f64>], row: usize, cutoffs: &[f64]) -> usize {
    let (mut winner, mut most) = (0, f64::NEG_INFINITY);
    for (class, (votes, cutoff)) in votes.iter().zip(cutoffs).enumerate() {
        let score = votes[row] / cutoff;
        (winner, most) = std::hint::select_unpredictable(score > most, (class, score), (winner, most));
    }
    winner
}

fn mistakes(block: &Block, cutoffs: &[f64], tabulates: bool) -> (OutOfBag, Moments) {
    let classes = cutoffs.len();
    let mut error =
        OutOfBag { by_class: vec![0.0; if tabulates { classes * classes } else { 0 }], ..OutOfBag::default() };
    for row in 0..block.rows() {
        let (actual, predicted) = (block.response[row] as usize, winner(&block.state, row, cutoffs));
        let presence = block.state[predicted][row].min(1.0);
        let weight = presence * block.weight(row);
        error.count += presence * block.frequency(row);
        error.weight += weight;
        error.loss += weight * f64::from(actual != predicted);
        if tabulates {
            error.by_class[actual * classes + predicted] += weight;
        }
    }
    (error, Moments::default())
}
