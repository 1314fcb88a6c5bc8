//! Makes an append to a file of any format all or nothing, at a cost that does not depend on the file's size.
//!
//! The new bytes first go to a journal beside the file, after a header with the file's length. Only when they are
//! complete are they copied to its end. If that is cut short, the journal shows which bytes have to go again.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};

const MAGIC: &[u8; 8] = b"RXSCADD\x1a";
pub const HEADER_BYTES: usize = 16;

/// Copies the new bytes to `file`, which has `kept_bytes` of its own. Until now, the header was blank.
pub fn apply(mut journal: &File, mut file: &File, kept_bytes: u64) -> io::Result<()> {
    journal.rewind()?;
    journal.write_all([*MAGIC, kept_bytes.to_le_bytes()].as_flattened())?;
    journal.sync_data()?;
    file.seek(SeekFrom::Start(kept_bytes))?;
    io::copy(&mut journal, &mut file)?;
    file.sync_data()
}

/// The commit. It is synced, or a power cut could bring the journal back and undo the append.
pub fn retire(journal: &File) -> io::Result<()> {
    journal.set_len(0)?;
    journal.sync_data()
}

/// Cuts off what a killed [`apply`] wrote. A file that anything else has changed since then is left as it is.
pub fn undo(mut journal: &File, mut file: &File) -> io::Result<()> {
    let mut header = [[0; 8]; 2];
    if journal.read_exact(header.as_flattened_mut()).is_err() || header[0] != *MAGIC {
        return Ok(());
    }
    let kept_bytes = u64::from_le_bytes(header[1]);
    file.seek(SeekFrom::Start(kept_bytes))?;
    if file.metadata()?.len() > kept_bytes && starts_with(journal, BufReader::new(file))? {
        file.set_len(kept_bytes)?;
        file.sync_data()?;
    }
    Ok(())
}

fn starts_with(mut whole: impl Read, mut start: impl BufRead) -> io::Result<bool> {
    let mut found = Vec::new();
    loop {
        let expected = start.fill_buf()?;
        found.clear();
        whole.by_ref().take(expected.len() as u64).read_to_end(&mut found)?;
        if expected.is_empty() || found != expected {
            return Ok(expected.is_empty());
        }
        start.consume(found.len());
    }
}
