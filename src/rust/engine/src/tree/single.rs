//! A single tree, with the table of its pruned versions and their cross-validated errors.

use serde::{Deserialize, Serialize};

use super::draws::Bag;
use super::grow::{Grown, Learner};
use super::node::Tree;
use super::store::{Access, Block};
use super::sweep::Bagged;
use crate::Result;

/// The tree as it is when pruned at `price`. All but `splits` are in units of risk.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct CpRow {
    pub price: f64,
    pub splits: usize,
    pub risk: f64,
    pub validated_risk: f64,
    pub standard_error: f64,
}

/// The table starts with the root alone. With fewer than 2 `folds`, it has no validated risks.
pub fn grow_tree(learner: &mut Learner, folds: u32) -> Result<(Tree, Vec<CpRow>)> {
    let tree = learner.grow(learner.request(Bag::All, 0))?.tree;
    let price = learner.settings.complexity * tree.nodes[0].risk;
    let tree = tree.pruned(price);
    let mut table = cp_table(&tree, price);
    if folds > 1 {
        cross_validate(learner, folds, &mut table)?;
    }
    Ok((tree, table))
}

fn cp_table(tree: &Tree, least_price: f64) -> Vec<CpRow> {
    let nodes = &tree.nodes;
    let saving =
        |at: usize| nodes[at].children().map(|[left, right]| nodes[at].risk - nodes[left].risk - nodes[right].risk);
    let mut splits: Vec<(f64, f64)> =
        (0..nodes.len()).filter_map(|at| Some((nodes[at].complexity, saving(at)?))).collect();
    splits.sort_by(|a, b| b.0.total_cmp(&a.0));
    let (mut row, mut table) = (CpRow { risk: nodes[0].risk, ..CpRow::default() }, Vec::new());
    for tied in splits.chunk_by(|a, b| a.0 == b.0) {
        table.push(CpRow { price: tied[0].0, ..row });
        row.splits += tied.len();
        row.risk = (row.risk - tied.iter().map(|(_, saving)| saving).sum::<f64>()).max(0.0);
    }
    table.push(CpRow { price: least_price, ..row });
    table
}

/// The weighted sums of some rows' losses and of their squares.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
struct Losses {
    sum: f64,
    squares: f64,
}

impl Losses {
    fn add(&mut self, other: Self, times: f64) {
        self.sum += times * other.sum;
        self.squares += times * other.squares;
    }
}

fn cross_validate(learner: &mut Learner, folds: u32, table: &mut [CpRow]) -> Result<()> {
    // A row of the table stands for a range of prices, and is judged at their geometric middle.
    let middles = table.windows(2).map(|pair| pair[0].price.sqrt() * pair[1].price.max(0.0).sqrt());
    let prices: Vec<f64> = std::iter::once(f64::INFINITY).chain(middles).collect();
    // How each row's losses differ from those of the row before.
    let mut changes = vec![Losses::default(); table.len() + 1];
    let total_weight = learner.totals.weight;
    for fold in 0..folds {
        let (tree, losses) = held_out_losses(learner, Bag::AllButFold { fold, folds })?;
        let share = tree.nodes[0].weight / total_weight;
        let first_row_split = |at: usize| match tree.nodes[at].fork {
            Some(_) => prices.partition_point(|price| price * share >= tree.nodes[at].complexity),
            None => prices.len(),
        };
        for (at, parent) in tree.parents().into_iter().enumerate() {
            let [passing, stopping] = losses[at];
            changes[parent.map_or(0, first_row_split)].add(passing, 1.0);
            changes[first_row_split(at)].add(passing, -1.0);
            changes[first_row_split(at)].add(stopping, 1.0);
        }
    }
    let mut losses = Losses::default();
    for (row, change) in table.iter_mut().zip(changes) {
        losses.add(change, 1.0);
        row.validated_risk = losses.sum.max(0.0);
        row.standard_error = (losses.squares - losses.sum * losses.sum / total_weight).max(0.0).sqrt();
    }
    Ok(())
}

/// Grows a tree. For each node it gives the losses, at the node's value, of the held-out rows that reach it and of
/// those that stop in it.
fn held_out_losses(learner: &mut Learner, bag: Bag) -> Result<(Tree, Vec<[Losses; 2]>)> {
    let classes = learner.classes.clone();
    let loss = |actual: f64, predicted: f64| match &classes {
        Some(classes) => classes.loss(actual as usize, predicted as usize),
        None => (actual - predicted).powi(2),
    };
    let Grown { tree, mut sweeper } = learner.grow(learner.request(bag, 0))?;
    let parents = tree.parents();
    let of_block = |block: &mut Block, bagged: &Bagged| {
        let mut found = Vec::new();
        for (stop, rows) in bagged.place_others(block, &tree.nodes).stops() {
            for node in std::iter::successors(Some(stop), |&node| parents[node]) {
                let mut losses = Losses::default();
                for row in rows.iter().map(|&row| usize::from(row)) {
                    let loss = loss(block.response[row], tree.nodes[node].value);
                    losses.add(Losses { sum: loss, squares: loss * loss }, block.weight(row));
                }
                found.push((node, node == stop, losses));
            }
        }
        found
    };
    let mut all = vec![[Losses::default(); 2]; tree.nodes.len()];
    sweeper.fold(&tree.nodes, Access::Read, of_block, |found| {
        for (node, stops, losses) in found {
            all[node][0].add(losses, 1.0);
            all[node][1].add(losses, f64::from(stops));
        }
    })?;
    sweeper.pool(&mut all, |all, more| {
        all.iter_mut().flatten().zip(more.into_iter().flatten()).for_each(|(sums, more)| sums.add(more, 1.0));
    })?;
    Ok((tree, all))
}
