//! Lloyd's algorithm for k-means: one pass assigns each row to its nearest centre and sums the clusters.

use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

use super::{Counts, Design, Matrix, kernels};
use crate::Result;
use crate::cluster::{Share, decode, encode};
use crate::column::{Batch, Column, Field, Kind, NA_INT};
use crate::pipeline::{Note, Scorer, Sink};

/// Rows whose distances are worked out side by side, in registers.
const LANES: usize = 16;

/// The coordinates of each centre in turn. The design has a term for each coordinate, and no others.
#[derive(Clone, Debug)]
pub struct Centres(pub Vec<f64>);

/// The number of each point's nearest centre, the first of equals, and the squared distance to it.
#[multiversion::multiversion(targets("x86_64+avx512f+avx512dq+avx512vl", "x86_64+avx2"))]
fn nearest(columns: &[&[f64]], centres: &[f64]) -> (Vec<u32>, Vec<f64>) {
    let rows = columns[0].len();
    let (mut numbers, mut distances) = (Vec::with_capacity(rows + LANES), Vec::with_capacity(rows + LANES));
    let mut points = vec![[0.0; LANES]; columns.len()];
    for start in (0..rows).step_by(LANES) {
        for (lanes, column) in points.iter_mut().zip(columns) {
            match column[start..].first_chunk() {
                Some(full) => *lanes = *full,
                None => lanes[..rows - start].copy_from_slice(&column[start..]),
            }
        }
        let (mut best, mut least) = ([0u64; LANES], [f64::INFINITY; LANES]);
        for (number, centre) in centres.chunks_exact(columns.len()).enumerate() {
            let mut squares = [0.0; LANES];
            for (lanes, &coordinate) in points.iter().zip(centre) {
                for lane in 0..LANES {
                    squares[lane] += (lanes[lane] - coordinate) * (lanes[lane] - coordinate);
                }
            }
            for lane in 0..LANES {
                let is_nearer = squares[lane] < least[lane];
                best[lane] = if is_nearer { number as u64 } else { best[lane] };
                least[lane] = if is_nearer { squares[lane] } else { least[lane] };
            }
        }
        numbers.extend(best.iter().map(|&number| number as u32));
        distances.extend(least);
    }
    numbers.truncate(rows);
    distances.truncate(rows);
    (numbers, distances)
}

fn coordinates(matrix: &Matrix) -> Vec<&[f64]> {
    matrix.terms.iter().map(|term| &term.values[..]).collect()
}

/// Plain data, so that another process can send its share.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Clusters {
    /// For each set of centres and each of its clusters: the sums of the coordinates, the sum of the squared distances
    /// to the centre, and the number of rows.
    pub sums: Vec<Vec<f64>>,
    pub counts: Counts,
}

impl Clusters {
    pub fn merge(&mut self, other: &Self) {
        self.sums.resize(other.sums.len().max(self.sums.len()), Vec::new());
        self.sums.iter_mut().zip(&other.sums).for_each(|(sums, more)| kernels::add_all(sums, more));
        self.counts.merge(other.counts);
    }
}

/// Takes a step from several sets of centres at once, so that more starts need no more reading.
pub struct LloydSink {
    design: Design,
    starts: Vec<Centres>,
    clusters: Mutex<Clusters>,
}

impl LloydSink {
    pub fn new(design: Design, starts: Vec<Centres>) -> Self {
        Self { design, starts, clusters: Mutex::default() }
    }

    pub fn finish(&self) -> Clusters {
        self.clusters.lock().clone()
    }
}

impl Sink for LloydSink {
    type Part = Clusters;

    fn prepare(&self, batch: Batch, _: Option<u64>) -> Result<Clusters> {
        let matrix = self.design.matrix(batch)?;
        let (points, ones) = (coordinates(&matrix), vec![1.0; matrix.rows]);
        let step = |Centres(centres): &Centres| {
            let (clusters, distances) = nearest(&points, centres);
            let columns = [&points[..], &[&distances, &ones]].concat();
            let width = kernels::cell_width(columns.len());
            let mut sums = vec![0.0; centres.len() / points.len() * width];
            kernels::add_by_cell(&mut sums, &clusters, &ones, &columns);
            sums.chunks(width).flat_map(|cluster| &cluster[..columns.len()]).copied().collect()
        };
        Ok(Clusters { sums: self.starts.iter().map(step).collect(), counts: matrix.counts })
    }

    fn commit(&self, part: Clusters) -> Result<()> {
        self.clusters.lock().merge(&part);
        Ok(())
    }
}

impl Share for LloydSink {
    fn state(&self) -> Vec<u8> {
        encode(&self.finish())
    }

    fn absorb(&self, state: &[u8]) -> Result<()> {
        self.commit(decode(state)?)
    }
}

/// Gives each row the number of its cluster, from 1.
pub struct ClusterScorer {
    pub design: Design,
    pub centres: Centres,
}

impl Scorer for ClusterScorer {
    fn fields(&self) -> Vec<Field> {
        vec![Field::new("", Kind::Integer)]
    }

    fn score(&self, batch: Batch) -> Result<Vec<Column>> {
        let rows = batch.rows;
        let matrix = self.design.matrix(batch)?;
        let clusters = nearest(&coordinates(&matrix), &self.centres.0).0.into_iter().map(|number| number as i32 + 1);
        Ok(vec![Column::ints(Kind::Integer, matrix.spread(clusters.collect(), rows, NA_INT))])
    }

    fn notes(&self) -> Vec<Note> {
        self.design.notes()
    }
}
