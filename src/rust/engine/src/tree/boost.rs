//! Friedman's stochastic gradient boosting: each tree is fitted to the gradient of the loss that the others leave.

use super::draws::{Bag, Sampling, derived, tree_key};
use super::forest::OutOfBag;
use super::grow::{Grown, Learner, Request};
use super::measure::Totals;
use super::node::Tree;
use super::placement::add_to_rows;
use super::sample::Target;
use super::store::{Access, Block, prefetch};
use super::sweep::Bagged;
use crate::{Error, Result, simd};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Loss {
    Gaussian,
    Bernoulli,
    /// With this many classes.
    Multinomial(usize),
}

/// The score of a class that the data lack, which makes its probability negligible and keeps sums finite.
const LEAST_SCORE: f64 = -50.0;

impl Loss {
    /// The scores of a row, and so the trees of an iteration.
    fn scores(self) -> usize {
        if let Self::Multinomial(classes) = self { classes } else { 1 }
    }

    /// Each row keeps its negative gradients and then its scores. A residual serves as both.
    pub fn state_columns(self) -> usize {
        if self == Self::Gaussian { 1 } else { 2 * self.scores() }
    }

    fn initial_scores(self, totals: &Totals) -> Vec<f64> {
        match self {
            Self::Gaussian => vec![totals.mean],
            Self::Bernoulli => vec![(totals.mean / (1.0 - totals.mean)).ln().clamp(LEAST_SCORE, -LEAST_SCORE)],
            Self::Multinomial(_) => {
                totals.class_weights.iter().map(|w| (w / totals.weight).ln().max(LEAST_SCORE)).collect()
            }
        }
    }

    fn start(self, block: &mut Block, scores: &[f64]) {
        if self == Self::Gaussian {
            block.state[0] = simd::map(&block.response, |value| value - scores[0]);
        } else {
            block.state[scores.len()..].iter_mut().zip(scores).for_each(|(column, &score)| column.fill(score));
        }
    }

    /// Raises one score of the rows in each of some nodes by the node's step.
    fn add<'a>(self, block: &mut Block, score: usize, steps: impl Iterator<Item = (f64, &'a [u16])>) {
        let (column, sign) = if self == Self::Gaussian { (0, -1.0) } else { (self.scores() + score, 1.0) };
        let column = &mut block.state[column][..];
        prefetch(column);
        steps.for_each(|(step, rows)| add_to_rows(column, rows, sign * step));
    }

    /// Brings the gradients up to date with the scores, and gives the weighted sum of their magnitudes.
    fn refresh(self, block: &mut Block) -> f64 {
        let (gradients, scores) = block.state.split_at_mut(self.scores());
        match self {
            Self::Gaussian => {}
            Self::Bernoulli => gradients[0] = simd::zip(&block.response, &scores[0], |y, score| y - logistic(score)),
            Self::Multinomial(_) => {
                gradients.clone_from_slice(scores);
                softmax(gradients);
                for (class, column) in gradients.iter_mut().enumerate() {
                    *column = simd::zip(&block.response, column, |y, chance| f64::from(y == class as f64) - chance);
                }
            }
        }
        let magnitude = |column: &Vec<f64>| match &block.weights[..] {
            [] => absolute_sum(column),
            weights => absolute_sum(&simd::zip(column, weights, |gradient, weight| gradient * weight)),
        };
        gradients.iter().map(magnitude).sum()
    }

    /// As in gbm: the squared error, twice the negative log-likelihood, or for several classes once that.
    fn deviance(self, block: &Block, row: usize) -> f64 {
        let (actual, scores) = (block.response[row], &block.state[self.scores()..]);
        match self {
            Self::Gaussian => block.state[0][row].powi(2),
            Self::Bernoulli => {
                let score = scores[0][row];
                2.0 * (score.max(0.0) + (-score.abs()).exp().ln_1p() - actual * score)
            }
            Self::Multinomial(_) => {
                let top = scores.iter().map(|scores| scores[row]).fold(f64::NEG_INFINITY, f64::max);
                top - scores[actual as usize][row]
                    + scores.iter().map(|scores| (scores[row] - top).exp()).sum::<f64>().ln()
            }
        }
    }

    fn error(self, block: &Block, rows: &[u16]) -> OutOfBag {
        let cells = if let Self::Multinomial(classes) = self { 2 * classes } else { 0 };
        let mut error = OutOfBag { by_class: vec![0.0; cells], ..OutOfBag::default() };
        for row in rows.iter().map(|&row| usize::from(row)) {
            let (weight, loss) = (block.weight(row), block.weight(row) * self.deviance(block, row));
            error.count += block.frequency(row);
            error.weight += weight;
            error.loss += loss;
            if cells > 0 {
                error.by_class[2 * block.response[row] as usize] += weight;
                error.by_class[2 * block.response[row] as usize + 1] += loss;
            }
        }
        error
    }
}

fn logistic(score: f64) -> f64 {
    1.0 / (1.0 + (-score).exp())
}

/// Turns a column of scores for each class into probabilities.
pub(super) fn softmax(columns: &mut [Vec<f64>]) {
    let across = |columns: &[Vec<f64>], f: fn(f64, f64) -> f64| {
        columns[1..].iter().fold(columns[0].clone(), |result, column| simd::zip(&result, column, f))
    };
    let tops = across(columns, f64::max);
    columns.iter_mut().for_each(|column| *column = simd::zip(column, &tops, |score, top| (score - top).exp()));
    let sums = across(columns, |sum, more| sum + more);
    columns.iter_mut().for_each(|column| *column = simd::zip(column, &sums, |part, sum| part / sum));
}

/// In a fixed number of running sums, which the CPU adds side by side.
fn absolute_sum(values: &[f64]) -> f64 {
    let (mut sums, (whole, rest)) = ([0.0; 8], values.as_chunks::<8>());
    whole.iter().for_each(|values| sums.iter_mut().zip(values).for_each(|(sum, value)| *sum += value.abs()));
    sums.iter().chain(rest).map(|value| value.abs()).sum()
}

/// A row's score is the initial one plus the learning rate times the values of its leaves.
pub struct Boosted {
    pub initial_scores: Vec<f64>,
    /// Iteration after iteration, each with a tree for each score.
    pub trees: Vec<Tree>,
    /// After each iteration, of the rows that it left out.
    pub errors: Vec<OutOfBag>,
}

pub fn boost(
    learner: &mut Learner,
    sampling: &Sampling,
    (iterations, seed): (usize, u64),
    loss: Loss,
    rate: f64,
) -> Result<Boosted> {
    let initial_scores = loss.initial_scores(&learner.totals);
    let start = |block: &mut Block| {
        loss.start(block, &initial_scores);
        loss.refresh(block)
    };
    let mut magnitude = 0.0;
    learner.store.fold(Access::WriteState, learner.control, start, |more| magnitude += more)?;
    learner.store.gang.pool(&mut magnitude, learner.control, |sum, more| *sum += more)?;
    let mut booster =
        Booster { loss, rate, magnitude, model: Boosted { initial_scores, trees: Vec::new(), errors: Vec::new() } };
    for iteration in 0..iterations {
        let key = learner.usable_key(sampling, tree_key(seed, iteration))?;
        for score in 0..loss.scores() {
            booster.add_tree(learner, sampling.bag(key), score, derived(key, 1 + score as u64))?;
        }
    }
    Ok(booster.model)
}

struct Booster {
    loss: Loss,
    rate: f64,
    /// Of the present gradients.
    magnitude: f64,
    model: Boosted,
}

impl Booster {
    /// The last tree of an iteration also renews the gradients and measures the error.
    fn add_tree(&mut self, learner: &mut Learner, bag: Bag, score: usize, key: u64) -> Result<()> {
        let Self { loss, rate, magnitude, .. } = *self;
        // For a probability p, the gradient is p or 1 - p, and the second derivative is their product.
        let curvature =
            (loss != Loss::Gaussian).then_some((|gradient| gradient.abs() * (1.0 - gradient.abs())) as fn(f64) -> f64);
        let complexity = learner.settings.complexity;
        let request = Request { bag, target: Target::State(score), magnitude, key, curvature };
        let Grown { mut tree, mut sweeper } = learner.grow(request)?;
        if let Loss::Multinomial(classes) = loss {
            // The trees of all classes move at once, and Friedman's factor keeps them from overshooting together.
            tree.nodes.iter_mut().for_each(|node| node.value *= (classes - 1) as f64 / classes as f64);
        }
        let price = complexity * tree.nodes[0].risk;
        let (values, is_last) = (tree.values_at(price), score + 1 == loss.scores());
        let of_block = |block: &mut Block, bagged: &Bagged| {
            let others = bagged.place_others(block, &tree.nodes);
            let stops = bagged.placement.stops().chain(others.stops());
            loss.add(block, score, stops.map(|(node, rows)| (rate * values[node], rows)));
            is_last.then(|| (loss.refresh(block), loss.error(block, &bagged.sample.rows(block, false))))
        };
        let merge = |(magnitude, error): &mut (f64, OutOfBag), (more_magnitude, more_error): (f64, OutOfBag)| {
            *magnitude += more_magnitude;
            error.merge(&more_error);
        };
        let mut all = Default::default();
        sweeper.fold(&tree.nodes, Access::WriteState, of_block, |found| merge(&mut all, found.unwrap_or_default()))?;
        sweeper.pool(&mut all, merge)?;
        let (magnitude, error) = all;
        if !(magnitude * magnitude).is_finite() {
            return Err(Error::Limit("The residuals grow without bound. Lower `learningRate`.".into()));
        }
        if is_last {
            self.magnitude = magnitude;
            self.model.errors.push(error);
        }
        self.model.trees.push(tree.pruned(price));
        Ok(())
    }
}
