//! Writes a composite set. No part is ever changed: a write adds new ones, and a rename of the manifest commits it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::manifest::{ColumnRecord, Manifest, PartRecord, free_number, part_name, parts_folder};
use super::open_part;
use crate::column::{Field, Interner};
use crate::pipeline::{Control, Table};
use crate::set::{Cut, Files, SplitSink, Staging};
use crate::store::{Amendment, Compression, OutputFile, Store, StoreSink, Target, WriteMode};
use crate::{Error, Result};

pub struct SetWriter {
    folder: PathBuf,
    mode: WriteMode,
    /// Those of the batches. Each part starts with the types and levels that the one before it ended with.
    fields: Vec<Field>,
    old: Manifest,
    new: Manifest,
    /// The number and the staged path of the part that was started last.
    latest: (u64, PathBuf),
    staging: Staging,
    /// It holds the lock, so it is dropped last.
    manifest_file: Option<OutputFile>,
}

impl SetWriter {
    /// `target` is the lock on the set's manifest.
    pub fn sink(
        folder: &Path,
        target: Target,
        mode: WriteMode,
        fields: Vec<Field>,
        compression: Compression,
        blocks_per_part: usize,
    ) -> Result<SplitSink<Self>> {
        let folder = std::path::absolute(folder).map_err(Error::writing(folder))?;
        let old = Manifest::held(&folder, &mode)?;
        let mut writer = Self::new(folder, target, mode, fields, compression, old)?;
        let cut = match writer.mode {
            WriteMode::Create => Cut::Blocks(blocks_per_part),
            WriteMode::AppendRows => writer.keep_old_rows().map(|()| Cut::Blocks(blocks_per_part))?,
            WriteMode::SetColumns(_) => {
                let mut sizes: Vec<u64> = writer.counterparts().map(PartRecord::rows).collect();
                sizes.pop();
                Cut::Sizes(sizes.into())
            }
        };
        SplitSink::new(writer, cut)
    }

    fn new(
        folder: PathBuf,
        target: Target,
        mode: WriteMode,
        fields: Vec<Field>,
        compression: Compression,
        old: Manifest,
    ) -> Result<Self> {
        Ok(Self {
            new: Manifest { compression: compression.0, ..Manifest::default() },
            latest: (old.last_number(), PathBuf::new()),
            staging: Staging::new(&parts_folder(&folder))?,
            manifest_file: Some(OutputFile::create(target)?),
            folder,
            mode,
            fields,
            old,
        })
    }

    /// Amends a copy of each part, so that the whole set changes in one step.
    pub fn amend(folder: &Path, target: Target, amendment: &Amendment, control: &Control) -> Result<()> {
        let folder = std::path::absolute(folder).map_err(Error::writing(folder))?;
        let old = Manifest::read(&folder)?;
        let (parts, compression) = (old.parts.clone(), Compression(old.compression));
        let mut writer = Self::new(folder, target, WriteMode::Create, Vec::new(), compression, old)?;
        let fields = writer.old.fields();
        for part in &parts {
            control.check()?;
            writer.stage_next_part();
            let held = writer.copy_to_latest(part)?;
            let positions = Field::appended_order(&fields, held.fields())?;
            let own_field = |&(column, ref new): &(usize, Field)| {
                Ok((positions[column], relabelled(new, &fields[column], &held.field(positions[column])?)))
            };
            let own_fields = amendment.fields.iter().map(own_field).collect::<Result<_>>()?;
            Amendment { fields: own_fields, ..amendment.clone() }.apply(Target::lock(&writer.latest.1)?)?;
            writer.list(&Store::open(&writer.latest.1)?)?;
        }
        writer.settle(control)?;
        writer.publish()
    }

    fn stage_next_part(&mut self) {
        let number = free_number(&self.folder, self.latest.0);
        self.latest = (number, self.staging.add(part_name(number)));
    }

    /// Returns the part that was copied.
    fn copy_to_latest(&self, old: &PartRecord) -> Result<Store> {
        let (from, to) = (old.path(&self.folder), &self.latest.1);
        let part = open_part(&from, old.checksum)?;
        std::fs::copy(&from, to).map_err(Error::writing(to))?;
        Ok(part)
    }

    fn keep_old_rows(&mut self) -> Result<()> {
        let held = self.old.fields();
        for (at, field) in Field::appended_order(&held, &self.fields)?.into_iter().zip(held) {
            self.fields[at] = field;
        }
        self.new = Manifest { compression: self.new.compression, ..self.old.clone() };
        Ok(())
    }

    /// The parts that get new columns. One without rows would never get its turn, so it goes, unless it is the only one.
    fn counterparts(&self) -> impl Iterator<Item = &PartRecord> {
        let is_empty = self.old.rows() == 0;
        self.old.parts.iter().filter(move |part| is_empty || part.rows() > 0).take(if is_empty {
            1
        } else {
            usize::MAX
        })
    }

    /// The part whose columns the latest one sets.
    fn counterpart(&self) -> Option<&PartRecord> {
        matches!(self.mode, WriteMode::SetColumns(_)).then(|| self.counterparts().nth(self.new.parts.len()))?
    }

    fn row_mismatch(&self, unlisted: u64) -> Error {
        Error::RowMismatch { path: self.folder.clone(), held: self.old.rows(), offered: self.new.rows() + unlisted }
    }

    fn list(&mut self, part: &Store) -> Result<()> {
        let record = |at| Ok(ColumnRecord::new(&part.field(at)?, part.moments(at), part.level_counts(at)?));
        self.new.absorb((0..part.fields().len()).map(record).collect::<Result<_>>()?)?;
        for field in &mut self.fields {
            if let Some(column) = part.fields().iter().position(|held| held.name == field.name) {
                *field = part.field(column)?;
            }
        }
        let blocks = part.block_sizes()?.unwrap_or_default();
        self.new.parts.push(PartRecord { number: self.latest.0, checksum: part.checksum(), blocks });
        Ok(())
    }
}

/// `new` with a label for each level of `own`, which is one part's share of the set's column `old`.
fn relabelled(new: &Field, old: &Field, own: &Field) -> Field {
    if new.levels.is_empty() {
        return new.clone();
    }
    let (numbers, labels) = (Interner::from(&*old.levels), new.levels.iter().collect::<Vec<_>>());
    let levels = own.levels.iter().filter_map(|label| Some(labels[numbers.find(label)? as usize - 1]));
    Field { levels: Arc::new(levels.collect()), ..new.clone() }
}

impl Files for SetWriter {
    type Sink = StoreSink;

    fn start(&mut self) -> Result<StoreSink> {
        self.stage_next_part();
        let (path, mut mode) = (&self.latest.1, WriteMode::Create);
        if let Some(old) = self.counterpart() {
            self.copy_to_latest(old)?;
            mode = self.mode.clone();
        }
        StoreSink::new(Target::lock(path)?, mode, self.fields.clone(), Compression(self.new.compression))
    }

    fn finish(&mut self, sink: &StoreSink, rows: u64) -> Result<()> {
        if self.counterpart().is_some_and(|old| old.rows() != rows) {
            return Err(self.row_mismatch(rows));
        }
        sink.settle(&Control::default())?;
        sink.publish()?;
        self.list(&Store::open(&self.latest.1)?)
    }

    fn settle(&mut self, control: &Control) -> Result<()> {
        if self.counterpart().is_some() {
            return Err(self.row_mismatch(0));
        }
        if !self.old.parts.is_empty() {
            self.staging.sync(control)?;
        }
        let file = self.manifest_file.as_mut().ok_or(Error::Cancelled)?;
        file.put(&self.new.to_bytes())?;
        file.settle()
    }

    fn publish(&mut self) -> Result<()> {
        self.staging.move_in()?;
        self.manifest_file.take().ok_or(Error::Cancelled)?.publish()?;
        let replaced = if matches!(self.mode, WriteMode::AppendRows) { &[][..] } else { &self.old.parts };
        self.staging.delete_others(&replaced.iter().map(|part| part.path(&self.folder)).collect::<Vec<_>>())
    }
}
