//! Makes one composite set of several that other processes wrote, from their manifests alone.

use std::fs::File;
use std::path::{Path, PathBuf};

use super::manifest::{Manifest, PartRecord, free_number, part_name};
use crate::pipeline::Control;
use crate::store::{OutputFile, Target, WriteMode};
use crate::{Error, Result};

/// A part that the caller must move into the set's folder.
pub struct Move {
    /// The position of the set that has it, and its name there.
    pub set: usize,
    pub from: String,
    pub to: String,
}

pub struct JoinedSet {
    pub moves: Vec<Move>,
    folder: PathBuf,
    manifest: Manifest,
    replaced: Vec<PartRecord>,
    /// Whether there is a set to lose.
    needs_sync: bool,
    file: OutputFile,
}

impl JoinedSet {
    /// The parts of `manifests` follow those of the set in `folder`, or replace them. `target` is the lock on it.
    pub fn new(folder: &Path, target: Target, mode: &WriteMode, manifests: &[&[u8]]) -> Result<Self> {
        let folder = std::path::absolute(folder).map_err(Error::writing(folder))?;
        let old = Manifest::held(&folder, mode)?;
        let (mut number, mut moves, needs_sync) = (old.last_number(), Vec::new(), !old.parts.is_empty());
        let (mut manifest, replaced) = match mode {
            WriteMode::AppendRows => (old, Vec::new()),
            _ => (Manifest::default(), old.parts),
        };
        for (set, bytes) in manifests.iter().enumerate() {
            let Manifest { compression, columns, parts } = Manifest::from_bytes(bytes, &folder)?;
            manifest.compression = compression;
            manifest.absorb(columns)?;
            for part in parts {
                number = free_number(&folder, number);
                moves.push(Move { set, from: part_name(part.number), to: part_name(number) });
                manifest.parts.push(PartRecord { number, ..part });
            }
        }
        Ok(Self { file: OutputFile::create(target)?, moves, folder, manifest, replaced, needs_sync })
    }

    /// Is due once the parts are in their place.
    pub fn publish(mut self, control: &Control) -> Result<()> {
        for part in self.manifest.parts.iter().rev().take(if self.needs_sync { self.moves.len() } else { 0 }) {
            control.check()?;
            let path = part.path(&self.folder);
            File::options().write(true).open(&path).and_then(|file| file.sync_data()).map_err(Error::writing(&path))?;
        }
        self.file.put(&self.manifest.to_bytes())?;
        self.file.settle()?;
        self.file.publish()?;
        // The set is whole without them, and the next writer passes over their numbers.
        self.replaced.iter().for_each(|part| _ = std::fs::remove_file(part.path(&self.folder)));
        Ok(())
    }
}

/// The manifest of a set with the columns of that in `folder` and only some of its parts, and the names of those.
/// It is to be appended to, which makes its statistics anew.
pub fn excerpt(folder: &Path, positions: &[usize]) -> Result<(Vec<u8>, Vec<String>)> {
    let mut manifest = Manifest::read(folder)?;
    manifest.parts = positions.iter().map(|&at| manifest.parts[at].clone()).collect();
    Ok((manifest.to_bytes(), manifest.parts.iter().map(|part| part_name(part.number)).collect()))
}
