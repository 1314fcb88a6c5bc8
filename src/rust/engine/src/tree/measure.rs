//! Sums in doubles, of all rows and of each node's. Histograms only choose the splits; values come from here.

use serde::{Deserialize, Serialize};

use super::criterion::Classes;
use super::node::{MissingRule, Node, Side, Tree};
use super::store::{Access, BinStore, Block, prefetch};
use super::sweep::{Bagged, Sweeper, columns_of};
use crate::aggregate::Moments;
use crate::pipeline::Control;
use crate::{Error, Result};

/// Newton's step is only a guess where the loss is nearly flat, so it may not be longer.
const LONGEST_STEP: f64 = 10.0;

/// Facts of the response over all usable rows.
#[derive(Clone, Debug, Default)]
pub struct Totals {
    pub count: f64,
    pub weight: f64,
    pub mean: f64,
    /// The weighted sum of the distances from the mean.
    pub absolute_deviations: f64,
    pub class_weights: Vec<f64>,
    /// Whether all are 0 or 1.
    pub is_binary: bool,
    pub has_weights: bool,
    pub has_frequencies: bool,
}

/// `classes` is 0 for a response of numbers.
pub fn totals(store: &mut BinStore, classes: usize, control: &Control) -> Result<Totals> {
    let of_block = |block: &mut Block| {
        let rows = (0..block.rows()).map(|row| (block.response[row], block.frequency(row), block.weight(row)));
        Responses {
            sums: Sums::of(rows, classes, None),
            has_others: block.response.iter().any(|&value| value != 0.0 && value != 1.0),
            has_weights: !block.weights.is_empty(),
            has_frequencies: !block.frequencies.is_empty(),
        }
    };
    let mut responses = Responses::default();
    store.fold(Access::Read, control, of_block, |more| responses.merge(more))?;
    store.gang.pool(&mut responses, control, Responses::merge)?;
    let Responses { sums: all, has_others, has_weights, has_frequencies } = responses;
    let Moments { count, weight, mean, deviations, .. } = all.moments;
    if !(deviations + weight + count).is_finite() {
        return Err(Error::Limit("The response or the weights are too large: their squares overflow.".into()));
    }
    let distances = |block: &mut Block| -> f64 {
        block.response.iter().enumerate().map(|(row, value)| block.weight(row) * (value - mean).abs()).sum()
    };
    let mut absolute_deviations = 0.0;
    store.fold(Access::Read, control, distances, |sum| absolute_deviations += sum)?;
    store.gang.pool(&mut absolute_deviations, control, |sum, more| *sum += more)?;
    let (class_weights, is_binary) = (all.class_weights, !has_others);
    Ok(Totals { count, weight, mean, absolute_deviations, class_weights, is_binary, has_weights, has_frequencies })
}

#[derive(Default, Serialize, Deserialize)]
struct Responses {
    sums: Sums,
    /// Whether any is neither 0 nor 1.
    has_others: bool,
    has_weights: bool,
    has_frequencies: bool,
}

impl Responses {
    fn merge(&mut self, other: Self) {
        self.sums.merge(&other.sums);
        self.has_others |= other.has_others;
        self.has_weights |= other.has_weights;
        self.has_frequencies |= other.has_frequencies;
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct Sums {
    moments: Moments,
    curvature: f64,
    class_weights: Vec<f64>,
}

impl Sums {
    /// Each of `rows`, of which there is at least one, is a target, a count and a weight.
    #[inline(always)]
    fn of(
        rows: impl Iterator<Item = (f64, f64, f64)> + Clone,
        classes: usize,
        curvature: Option<fn(f64) -> f64>,
    ) -> Self {
        // Distances from one of the targets are small, and are exactly 0 if all are equal.
        let origin = rows.clone().next().map_or(0.0, |(target, ..)| target);
        let [count, weight, sum, squares] = power_sums(rows.clone(), origin);
        let mut class_weights = vec![0.0; classes];
        if classes > 0 {
            rows.clone().for_each(|(class, _, weight)| class_weights[class as usize] += weight);
        }
        let deviations = if squares.is_finite() { (squares - sum * (sum / weight)).max(0.0) } else { squares };
        Self {
            moments: Moments { count, weight, mean: origin + sum / weight, deviations, ..Moments::default() },
            curvature: curvature.map_or(0.0, |of| rows.map(|(target, _, weight)| weight * of(target)).sum()),
            class_weights,
        }
    }

    fn merge(&mut self, other: &Self) {
        self.moments.merge(&other.moments);
        self.curvature += other.curvature;
        self.class_weights.resize(self.class_weights.len().max(other.class_weights.len()), 0.0);
        self.class_weights.iter_mut().zip(&other.class_weights).for_each(|(sum, more)| *sum += more);
    }
}

/// The count, and the weighted sums of the distances from `origin` to the powers 0, 1 and 2. A function of its own
/// keeps the sums in registers.
#[inline(never)]
fn power_sums(rows: impl Iterator<Item = (f64, f64, f64)>, origin: f64) -> [f64; 4] {
    let (mut count, mut weight, mut sum, mut squares) = (0.0, 0.0, 0.0, 0.0);
    for (target, row_count, row_weight) in rows {
        let distance = target - origin;
        (count, weight) = (count + row_count, weight + row_weight);
        (sum, squares) = (sum + row_weight * distance, squares + row_weight * distance * distance);
    }
    [count, weight, sum, squares]
}

/// Sets the size, value and risk of each node, and the counts of the surrogates.
pub(super) fn measure(
    tree: &mut Tree,
    sweeper: &mut Sweeper,
    classes: Option<&Classes>,
    curvature: Option<fn(f64) -> f64>,
) -> Result<()> {
    let (target, class_count) = (sweeper.task.target, classes.map_or(0, Classes::count));
    let of_stops = |block: &mut Block, bagged: &Bagged| -> Vec<(usize, Sums)> {
        let targets = target.values(block);
        prefetch(targets);
        let sums = |rows: &[u16]| {
            let rows = rows.iter().map(|&row| usize::from(row));
            if block.weights.is_empty() && bagged.sample.draws.is_none() {
                return Sums::of(rows.map(|row| (targets[row], 1.0, 1.0)), class_count, curvature);
            }
            let drawn = |row| {
                let draws = f64::from(bagged.sample.times_drawn(row));
                (targets[row], draws * block.frequency(row), draws * block.weight(row))
            };
            Sums::of(rows.map(drawn), class_count, curvature)
        };
        bagged.placement.stops().map(|(node, rows)| (node, sums(rows))).collect()
    };
    let mut all = vec![Sums { class_weights: vec![0.0; class_count], ..Sums::default() }; tree.nodes.len()];
    sweeper
        .fold(&tree.nodes, Access::Read, of_stops, |stops| stops.iter().for_each(|(at, sums)| all[*at].merge(sums)))?;
    sweeper.pool(&mut all, |all, more| all.iter_mut().zip(&more).for_each(|(sums, more)| sums.merge(more)))?;
    for (at, node) in tree.nodes.iter_mut().enumerate().rev() {
        let mut sums = std::mem::take(&mut all[at]);
        node.children().into_iter().flatten().for_each(|child| sums.merge(&all[child]));
        describe(node, &sums, classes, curvature.is_some());
        all[at] = sums;
    }
    count_surrogate_uses(tree, sweeper)
}

fn describe(node: &mut Node, sums: &Sums, classes: Option<&Classes>, takes_step: bool) {
    let Moments { count, weight, mean, deviations, .. } = sums.moments;
    (node.count, node.weight, node.value, node.risk) = (count, weight, mean, deviations);
    if let Some(classes) = classes {
        let (class, risk) = classes.best(&sums.class_weights);
        (node.value, node.risk, node.class_weights) = (class as f64, risk, sums.class_weights.clone());
    } else if takes_step && mean != 0.0 {
        node.value = (mean * weight / sums.curvature).clamp(-LONGEST_STEP, LONGEST_STEP);
    }
}

fn count_surrogate_uses(tree: &mut Tree, sweeper: &mut Sweeper) -> Result<()> {
    let surrogates = |node: &Node| node.fork.as_ref().map_or(0, |fork| fork.surrogates.len());
    let mut uses: Vec<Vec<f64>> = tree.nodes.iter().map(|node| vec![0.0; surrogates(node)]).collect();
    if sweeper.task.missing == MissingRule::Stay || uses.iter().all(Vec::is_empty) {
        return Ok(());
    }
    let (nodes, parents) = (&tree.nodes, tree.parents());
    let of_block = |block: &mut Block, bagged: &Bagged| {
        let (columns, mut found) = (columns_of(block), Vec::new());
        for (stop, rows) in bagged.placement.stops() {
            for node in std::iter::successors(parents[stop], |&node| parents[node]) {
                let fork = nodes[node].fork.as_ref().expect("a parent is split");
                let mut counts = vec![0.0; 1 + fork.surrogates.len()];
                for row in rows.iter().map(|&row| usize::from(row)) {
                    let mut splits = fork.deciders(MissingRule::SurrogatesThenStay);
                    if let Some(rank) = splits.position(|it| columns[it.feature].side(&it.rule, row) != Side::Neither) {
                        counts[rank] += f64::from(bagged.sample.times_drawn(row)) * block.frequency(row);
                    }
                }
                found.push((node, counts));
            }
        }
        found
    };
    sweeper.fold(nodes, Access::Read, of_block, |found| {
        for (node, counts) in found {
            uses[node].iter_mut().zip(&counts[1..]).for_each(|(sum, more)| *sum += more);
        }
    })?;
    sweeper.pool(&mut uses, |uses, more| {
        uses.iter_mut().flatten().zip(more.iter().flatten()).for_each(|(sum, more)| *sum += more);
    })?;
    for (fork, uses) in tree.nodes.iter_mut().zip(uses).filter_map(|(node, uses)| Some((node.fork.as_mut()?, uses))) {
        fork.surrogates.iter_mut().zip(uses).for_each(|(split, count)| split.count = count);
    }
    Ok(())
}
