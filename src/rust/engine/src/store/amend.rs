//! Changes what a store says about its data, without touching the data.

use hashbrown::HashSet;

use super::index::{Chain, ColumnEntry, ColumnFacts, Extent, Root};
use super::writer::{distinct_names, extend_chain, put_root};
use super::{Store, Target};
use crate::Result;
use crate::column::{Field, Kind};
use crate::pipeline::Table;

#[derive(Clone, Debug, Default)]
pub struct Amendment {
    /// New fields for some columns. A factor's field has a label for each level, or no levels to keep the old ones.
    pub fields: Vec<(usize, Field)>,
    /// A new description of the whole file.
    pub description: Option<String>,
}

impl Amendment {
    /// Commits a new root, and then erases the old ones and the labels that only they had.
    pub fn apply(&self, mut target: Target) -> Result<()> {
        let store = Store::open(target.path())?;
        let mut root = Root { previous: Some(store.slot().root), ..store.root.clone() };
        target.extend(store.slot())?;
        for (column, field) in &self.fields {
            let labels = new_labels(&mut target, &store, *column, field)?;
            let entry = &mut root.columns[*column];
            let changes_zone = matches!((&entry.facts.kind, &field.kind), (Kind::Time(_), Kind::Time(_)));
            let kind = if changes_zone { &field.kind } else { &entry.facts.kind };
            entry.facts = ColumnFacts { kind: kind.clone(), ..ColumnFacts::new(field, entry.facts.moments) };
            entry.labels = labels;
        }
        distinct_names(root.columns.iter().map(|column| &column.facts.name))?;
        root.description = self.description.clone().unwrap_or(root.description);
        let obsolete = obsolete_records(&store, &root);
        let root = put_root(&mut target, &root)?;
        let slot = target.settle(root)?;
        target.commit_and_erase(slot, &obsolete)
    }
}

/// A part of a composite set may have no values, and so a narrower type.
fn new_labels(target: &mut Target, store: &Store, column: usize, field: &Field) -> Result<Chain> {
    let (old, mut chain) = (&store.root.columns[column], None);
    if !old.facts.kind.is_factor() {
        extend_chain(target, &mut chain, field.value_labels.to_vec())?;
    } else if field.levels.is_empty() {
        chain = old.labels;
    } else {
        let count = store.levels(column)?.len();
        assert!(count <= field.levels.len(), "each level has a label");
        extend_chain(target, &mut chain, field.levels.iter().take(count).collect())?;
    }
    Ok(chain)
}

/// All earlier roots, and their links of labels that `current` does not use, in the order of the file.
///
/// A record that can't be read was erased before. Erasing in the order of the file takes a record after those that it
/// points to, so whatever an interrupted erasure left is found again here.
fn obsolete_records(store: &Store, current: &Root) -> Vec<Extent> {
    let mut seen = HashSet::new();
    let mut unseen_links = |columns: &[ColumnEntry]| {
        let mut links = Vec::new();
        for mut chain in columns.iter().map(|column| column.labels) {
            while let Some(extent) = chain.filter(|extent| seen.insert(extent.offset)) {
                let Ok(previous) = store.link_before(extent) else { break };
                links.push(extent);
                chain = previous;
            }
        }
        links
    };
    unseen_links(&current.columns);
    let (mut obsolete, mut previous) = (Vec::new(), current.previous);
    while let Some(extent) = previous
        && let Ok(root) = store.root_at(extent)
    {
        obsolete.push(extent);
        obsolete.extend(unseen_links(&root.columns));
        previous = root.previous.filter(|earlier| earlier.offset < extent.offset);
    }
    obsolete.sort_unstable_by_key(|extent| extent.offset);
    obsolete
}
