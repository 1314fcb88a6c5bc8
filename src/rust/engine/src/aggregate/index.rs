//! Gives each combination of keys the number of its group, which holds for all batches.

use crate::column::{Column, Numbering, Values};
use crate::simd;

#[derive(Default)]
pub(super) struct GroupIndex {
    groups: u32,
    /// For a factor alone: one more than the group of each level, or 0 while it has none.
    of_level: Vec<u32>,
    /// Otherwise keys are cut into 32-bit words. Each stage numbers the pairs of its word and all words before.
    stages: Vec<Numbering>,
}

fn words(key: &Column) -> Vec<Vec<u32>> {
    match &key.values {
        Values::Real(values) => {
            [32, 0].into_iter().map(|shift| simd::map(values, move |value| (value.to_bits() >> shift) as u32)).collect()
        }
        _ => vec![simd::map(&key.as_ints(), |value| value as u32)],
    }
}

impl GroupIndex {
    pub fn groups(&self) -> usize {
        self.groups as usize
    }

    /// The group of each row, and the rows that start new groups. The keys have the same types in every call, and
    /// equal keys have equal bits.
    pub fn number(&mut self, keys: &[Column], rows: usize) -> (Vec<u32>, Vec<u32>) {
        let (numbers, firsts) = match keys {
            [] => self.number_levels(&vec![0; rows]),
            [key] if key.kind.is_factor() => self.number_levels(&key.as_ints()),
            _ => self.number_words(keys.iter().flat_map(words).collect()),
        };
        self.groups += firsts.len() as u32;
        (numbers, firsts)
    }

    fn number_levels(&mut self, levels: &[i32]) -> (Vec<u32>, Vec<u32>) {
        let count = simd::fold(levels, 0, i32::max) as usize + 1;
        self.of_level.resize(count.max(self.of_level.len()), 0);
        let mut firsts = Vec::new();
        let number = |(row, &level): (usize, &i32)| {
            let group = &mut self.of_level[level.max(0) as usize];
            if *group == 0 {
                firsts.push(row as u32);
                *group = self.groups + firsts.len() as u32;
            }
            *group - 1
        };
        (levels.iter().enumerate().map(number).collect(), firsts)
    }

    fn number_words(&mut self, mut words: Vec<Vec<u32>>) -> (Vec<u32>, Vec<u32>) {
        let first = if words.len() > 1 { words.remove(0) } else { vec![0; words[0].len()] };
        self.stages.resize_with(words.len(), Numbering::default);
        self.stages.iter_mut().zip(&words).fold((first, Vec::new()), |(before, _), (stage, word)| {
            stage.number(before.iter().zip(word).map(|(&before, &word)| u64::from(before) << 32 | u64::from(word)))
        })
    }
}
