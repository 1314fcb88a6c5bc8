//! Grows one tree, level by level.

use std::sync::Arc;

use rayon::prelude::*;

use super::bins::Feature;
use super::criterion::{Classes, Criterion, Purity, Squares};
use super::draws::{Bag, derived, subset};
use super::histogram::{Cell, Histogram};
use super::measure::{Totals, measure};
use super::node::{Fork, MissingRule, Node, Side, Split, Tree};
use super::placement::Values;
use super::prune::set_complexities;
use super::sample::{Scales, Target, scale_for};
use super::search::{Candidate, Search, TIE};
use super::store::BinStore;
use super::surrogate::{SIDES, SurrogateSearch};
use super::sweep::{Sweeper, Task};
use crate::pipeline::Control;
use crate::{Error, Result};

/// One node's histogram may not be larger.
const MOST_HISTOGRAM_BYTES: usize = 512 << 20;

#[derive(Clone, Debug)]
pub struct Settings {
    /// The least observations of a node that is split, and of a child.
    pub least_to_split: f64,
    pub least_in_leaf: f64,
    /// At most 30.
    pub depth: usize,
    /// A split must lower the risk by this share of the root's.
    pub complexity: f64,
    pub competitors: usize,
    pub surrogates: usize,
    pub missing: MissingRule,
    /// Surrogates are judged only on the rows that have them.
    pub forgives_gaps: bool,
    /// A feature's gains are divided by its cost.
    pub costs: Vec<f64>,
    /// The number of features that are tried at each node.
    pub tries: usize,
    /// The memory for the histograms of one pass, and again for those that are kept for the next level.
    pub histogram_budget: usize,
}

pub struct Learner<'a> {
    pub store: BinStore,
    pub totals: Totals,
    pub settings: Settings,
    /// `None` for regression trees, which boosted ones are.
    pub classes: Option<Classes>,
    pub control: &'a Control,
}

/// What is particular to one tree.
#[derive(Clone, Copy)]
pub(super) struct Request<'a> {
    pub bag: Bag<'a>,
    pub target: Target,
    /// The weighted sum of the targets' magnitudes, or more.
    pub magnitude: f64,
    /// For the choice of features.
    pub key: u64,
    /// The loss's second derivative for a target. With it, a node's value is Newton's step and not the mean.
    pub curvature: Option<fn(f64) -> f64>,
}

/// A tree that is not yet pruned, with its rows still at hand.
pub(super) struct Grown<'a> {
    pub tree: Tree,
    pub sweeper: Sweeper<'a>,
}

impl Learner<'_> {
    /// For a tree that predicts the response.
    pub(super) fn request<'a>(&self, bag: Bag<'a>, key: u64) -> Request<'a> {
        let target = if self.classes.is_some() { Target::Class } else { Target::Response(self.totals.mean) };
        Request { bag, target, magnitude: self.totals.absolute_deviations, key, curvature: None }
    }

    pub(super) fn grow<'a>(&'a mut self, request: Request<'a>) -> Result<Grown<'a>> {
        let (totals, settings, features) = (&self.totals, &self.settings, self.store.features.clone());
        let scale = |bound: f64| scale_for(bound * request.bag.most_draws() as f64);
        let scales = Scales {
            count: if totals.has_frequencies { scale(totals.count) } else { 1.0 },
            weight: if totals.has_weights { scale(totals.weight) } else { 1.0 },
            target: scale(request.magnitude),
        };
        let task = Task { bag: request.bag, target: request.target, scales, missing: settings.missing };
        let mut sweeper = Sweeper::new(&mut self.store, self.control, task);
        let context = Context { features, settings, scales, key: request.key };
        let mut tree = match &self.classes {
            Some(classes) => Grower::new(context, Purity { classes, scales })?.grow(&mut sweeper),
            None if totals.has_weights => Grower::new(context, Squares::<2>::new(scales))?.grow(&mut sweeper),
            None => Grower::new(context, Squares::<1>::new(scales))?.grow(&mut sweeper),
        }?;
        sweeper.agree_on(&tree.nodes)?;
        measure(&mut tree, &mut sweeper, self.classes.as_ref(), request.curvature)?;
        set_complexities(&mut tree);
        Ok(Grown { tree, sweeper })
    }
}

struct Context<'a> {
    features: Arc<[Feature]>,
    settings: &'a Settings,
    scales: Scales,
    key: u64,
}

impl Context<'_> {
    fn fixed_count(&self, observations: f64) -> i64 {
        (observations * self.scales.count).ceil() as i64
    }

    fn all_features(&self) -> Vec<usize> {
        (0..self.features.len()).collect()
    }

    fn tried_features(&self, node: &Node) -> Vec<usize> {
        subset(self.features.len(), self.settings.tries, derived(self.key, node.number.into()))
    }

    fn histogram_bytes(&self, width: usize) -> usize {
        self.features.iter().map(Feature::bin_count).sum::<usize>() * width * size_of::<Cell>()
    }

    fn histograms_in_budget(&self, width: usize) -> usize {
        (self.settings.histogram_budget / self.histogram_bytes(width)).max(1)
    }

    /// Whether the larger child's histogram is better got by taking the smaller one's from the parent's. That needs
    /// histograms of all features, which does not pay if few are tried.
    fn subtracts(&self) -> bool {
        3 * self.settings.tries > self.features.len()
    }
}

/// A node whose histogram is to be filled, and perhaps its sibling, with the histogram of their parent.
struct Pending {
    node: usize,
    sibling: Option<(usize, Histogram)>,
}

/// The split of a node.
struct Choice {
    node: usize,
    /// The best first.
    splits: Vec<Split>,
    /// Of the best: the observations that go left and right, and those that lack its feature.
    counts: [i64; 3],
    /// Kept while there is room, for the children's sake.
    histogram: Option<Histogram>,
}

struct Grower<'a, C> {
    context: Context<'a>,
    criterion: C,
    width: usize,
    nodes: Vec<Node>,
    /// The work for the next level.
    next: Vec<Pending>,
}

impl<'a, C: Criterion> Grower<'a, C> {
    fn new(context: Context<'a>, criterion: C) -> Result<Self> {
        let width = criterion.zero().as_ref().len();
        if context.histogram_bytes(width) > MOST_HISTOGRAM_BYTES {
            return Err(Error::Limit(format!(
                "The histogram of one node would take {} MB, and the limit is {} MB. Lower `maxNumBins`, or use \
                 fewer predictors, levels or classes.",
                context.histogram_bytes(width) >> 20,
                MOST_HISTOGRAM_BYTES >> 20
            )));
        }
        let (nodes, next) = (vec![Node { number: 1, ..Node::default() }], vec![Pending { node: 0, sibling: None }]);
        Ok(Self { context, criterion, width, nodes, next })
    }

    fn grow(mut self, sweeper: &mut Sweeper) -> Result<Tree> {
        let batch_size = self.context.histograms_in_budget(self.width);
        let most_kept = if self.context.subtracts() { batch_size } else { 0 };
        for depth in 0..self.context.settings.depth {
            let mut level = std::mem::take(&mut self.next).into_iter();
            let mut choices = Vec::new();
            while level.len() > 0 {
                choices.extend(self.choose(sweeper, depth, level.by_ref().take(batch_size).collect())?);
                choices.iter_mut().skip(most_kept).for_each(|choice| choice.histogram = None);
            }
            // A level's nodes are kept in the order of their numbers, by which placements find them.
            choices.sort_unstable_by_key(|choice| choice.node);
            let forked: Vec<usize> = choices.iter().map(|choice| choice.node).collect();
            choices.into_iter().for_each(|choice| self.fork(choice));
            self.add_surrogates(sweeper, depth, &forked)?;
        }
        Ok(Tree { nodes: self.nodes })
    }

    /// One pass for the histograms of some nodes, and the splits that they show.
    fn choose(&self, sweeper: &mut Sweeper, depth: usize, batch: Vec<Pending>) -> Result<Vec<Choice>> {
        let context = &self.context;
        let empty = |&Pending { node, .. }: &Pending| {
            let chosen =
                if context.subtracts() { context.all_features() } else { context.tried_features(&self.nodes[node]) };
            (node, Histogram::new(&context.features, &chosen, self.width))
        };
        let mut histograms: Vec<(usize, Histogram)> = batch.par_iter().map(empty).collect();
        sweeper.fill(&self.nodes, depth, &mut histograms, |histogram, _, part| {
            part.sample.add_to(histogram, part.block, part.rows);
        })?;
        let choices = batch.into_par_iter().zip(histograms).flat_map_iter(|(pending, (node, histogram))| {
            let of_sibling = pending.sibling.and_then(|(sibling, mut rest)| {
                rest.subtract(&histogram);
                self.choice(sibling, rest)
            });
            of_sibling.into_iter().chain(self.choice(node, histogram))
        });
        Ok(choices.collect())
    }

    fn choice(&self, node: usize, histogram: Histogram) -> Option<Choice> {
        let Context { features, settings, scales, .. } = &self.context;
        let mut ranked: Vec<(Split, [i64; 3])> = Vec::new();
        for feature in self.context.tried_features(&self.nodes[node]) {
            let least = self.context.fixed_count(settings.least_in_leaf);
            let search = Search::new(&self.criterion, histogram.cells(feature), least);
            if search.node_count() < self.context.fixed_count(settings.least_to_split) {
                return None;
            }
            let Some(Candidate { rule, gain, counts }) = search.best(&features[feature]) else { continue };
            let (count, merit) = ((counts[0] + counts[1]) as f64 / scales.count, gain / settings.costs[feature]);
            let place = ranked.partition_point(|(better, _)| better.merit * TIE >= merit);
            ranked.insert(place, (Split { feature, rule, count, merit, adjusted: 0.0 }, counts));
            ranked.truncate(1 + settings.competitors);
        }
        let counts = ranked.first()?.1;
        Some(Choice {
            node,
            splits: ranked.into_iter().map(|(split, _)| split).collect(),
            counts,
            histogram: Some(histogram),
        })
    }

    /// Gives a node its children, and plans their histograms.
    fn fork(&mut self, Choice { node, mut splits, counts: [left, right, missing], histogram }: Choice) {
        let settings = self.context.settings;
        let otherwise = match Side::of_majority(left, right) {
            _ if settings.missing != MissingRule::SurrogatesThenMajority => Side::Neither,
            // The rows that go left here make it the larger child, which is what later rows go by.
            Side::Neither if missing > 0 => Side::Left,
            side => side,
        };
        let (number, children) = (self.nodes[node].number, [self.nodes.len(), self.nodes.len() + 1]);
        self.nodes.extend([0, 1].map(|side| Node { number: 2 * number + side, ..Node::default() }));
        let (primary, surrogates) = (splits.remove(0), Vec::new());
        self.nodes[node].fork = Some(Box::new(Fork { primary, competitors: splits, surrogates, otherwise, children }));

        let least = self.context.fixed_count(settings.least_to_split.max(2.0 * settings.least_in_leaf));
        let mut by_size = [(left, children[0]), (right, children[1])];
        by_size.sort_unstable();
        let [(_, smaller), (_, larger)] = by_size;
        let mut splittable = by_size.into_iter().filter(|&(count, _)| count + missing >= least).peekable();
        let keeps_no_rows = missing == 0 || otherwise != Side::Neither;
        match histogram.filter(|_| keeps_no_rows && splittable.peek().is_some()) {
            Some(parent) => self.next.push(Pending { node: smaller, sibling: Some((larger, parent)) }),
            None => self.next.extend(splittable.map(|(_, node)| Pending { node, sibling: None })),
        }
    }

    fn add_surrogates(&mut self, sweeper: &mut Sweeper, depth: usize, forked: &[usize]) -> Result<()> {
        let Context { features, settings, .. } = &self.context;
        if settings.surrogates == 0 {
            return Ok(());
        }
        let (most, forgives_gaps, unit) = (settings.surrogates, settings.forgives_gaps, self.context.fixed_count(1.0));
        let search = SurrogateSearch { features, most, forgives_gaps, unit };
        for batch in forked.chunks(self.context.histograms_in_budget(SIDES)) {
            let empty = Histogram::new(features, &self.context.all_features(), SIDES);
            let mut histograms: Vec<(usize, Histogram)> = batch.iter().map(|&node| (node, empty.clone())).collect();
            let primary = |node: usize| &self.nodes[node].fork.as_ref().expect("the node is split").primary;
            sweeper.fill(&self.nodes, depth, &mut histograms, |histogram, node, part| {
                let Split { feature, rule, .. } = primary(node);
                let values = Values::Bins(&part.block.bins[*feature]);
                histogram.update(&part.block.bins, part.rows, |row| {
                    (values.side(rule, row) as usize, part.sample.size(row))
                });
            })?;
            let found = histograms.par_iter().map(|(node, sides)| search.surrogates(sides, primary(*node).feature));
            for (&node, surrogates) in batch.iter().zip(found.collect::<Vec<_>>()) {
                self.nodes[node].fork.as_mut().expect("the node is split").surrogates = surrogates;
            }
        }
        Ok(())
    }
}
