//! A scan and a plan together, drained into a sink.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use super::blocks::BlockCounter;
use super::{Blocking, Control, Morsel, Note, Plan, Progress, Scan, Scoring, Sink, Source, Table, pump};
use crate::Result;
use crate::column::Field;
use crate::expr::Warnings;

pub struct Stream {
    source: Box<dyn Source>,
    inputs: usize,
    plan: Plan,
    scoring: Option<Scoring>,
    blocks: BlockCounter,
    warnings: Warnings,
    progress: Arc<Progress>,
    rows: Option<u64>,
    ended: bool,
}

impl Stream {
    pub fn new(table: &dyn Table, scan: &Scan, plan: Plan, blocking: Blocking) -> Result<Self> {
        let rows = table.rows().map(|rows| rows.saturating_sub(scan.skip).min(scan.limit.unwrap_or(u64::MAX)));
        let rows = rows.filter(|_| plan.filter.is_none());
        Ok(Self { rows, ..Self::from_source(table.scan(scan)?, scan.columns.len(), plan, blocking) })
    }

    /// `inputs` is the number of columns of the source.
    pub fn from_source(source: Box<dyn Source>, inputs: usize, plan: Plan, blocking: Blocking) -> Self {
        let (blocks, warnings, progress) = (BlockCounter::new(blocking), Warnings::default(), Arc::default());
        Self { source, inputs, plan, scoring: None, blocks, warnings, progress, rows: None, ended: false }
    }

    /// All of a table, as one block.
    pub fn whole(table: &dyn Table) -> Result<Self> {
        let scan = Scan { columns: (0..table.fields().len()).collect(), ..Scan::default() };
        let fields = scan.columns.iter().map(|&column| table.field(column)).collect::<Result<_>>()?;
        Self::new(table, &scan, Plan::unchanged(fields), Blocking::Every(u64::MAX))
    }

    /// The output as it is known before reading. Batches may widen these types and bring more levels.
    pub fn fields(&self) -> Vec<Field> {
        let planned: Vec<Field> = self.plan.outputs.iter().map(|(_, field)| field.clone()).collect();
        self.scoring.as_ref().map(|scoring| scoring.fields(&planned)).unwrap_or(planned)
    }

    pub fn end_with(&mut self, scoring: Scoring) {
        self.scoring = Some(scoring);
    }

    /// The number of output rows, where it is known before reading.
    pub fn rows(&self) -> Option<u64> {
        self.rows
    }

    pub fn progress(&self) -> Arc<Progress> {
        self.progress.clone()
    }

    pub fn notes(&self) -> Vec<Note> {
        let mut notes = self.source.notes();
        notes.extend(self.warnings.texts().map(|text| Note::Warning(text.into())));
        notes
    }

    /// Feeds `sink`, on the threads of the current pool, until the rows end or the sink is full.
    pub fn drain(&mut self, sink: &impl Sink, control: &Control) -> Result<()> {
        let Self { source, inputs, plan, scoring, blocks, warnings, progress, ended, .. } = self;
        let next = || {
            control.check()?;
            if *ended || sink.is_full() {
                return Ok(None);
            }
            let morsel = source.next_morsel()?;
            *ended = morsel.is_none();
            progress.share_done.store(source.share_done().to_bits(), Relaxed);
            Ok(morsel)
        };
        let work = |mut morsel: Box<dyn Morsel>| {
            let selected = plan.run(&mut *morsel, *inputs, warnings)?;
            let offset = morsel.offset().filter(|_| plan.filter.is_none());
            drop(morsel);
            let part = match &*scoring {
                _ if selected.batch.rows == 0 => None,
                Some(scoring) => Some(sink.prepare(scoring.apply(selected.batch)?, offset)?),
                None => Some(sink.prepare(selected.batch, offset)?),
            };
            Ok((part, selected.rows_read, selected.kept))
        };
        pump::in_order(next, work, |(part, rows_read, kept)| {
            control.check()?;
            part.map_or(Ok(()), |part| sink.commit(part))?;
            blocks.advance(rows_read, kept.as_deref(), |block| sink.end_block(block));
            progress.rows_read.fetch_add(rows_read as u64, Relaxed);
            progress.rows_kept.fetch_add(kept.map_or(rows_read, |kept| kept.len()) as u64, Relaxed);
            Ok(())
        })?;
        if *ended {
            blocks.close(|block| sink.end_block(block));
        }
        Ok(())
    }
}
