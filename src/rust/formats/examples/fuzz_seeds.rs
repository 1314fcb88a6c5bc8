//! Writes the variants of each format that only the tests' writers can make, as seeds for `tools/fuzz`.

#[path = "../tests/common/mod.rs"]
#[allow(dead_code, reason = "only the writers are used")]
mod common;

use std::path::PathBuf;

use common::{original, rows, sas, spss};

fn main() -> std::io::Result<()> {
    let (corpus, rows) = (PathBuf::from(std::env::args_os().nth(1).expect("the folder of the corpora")), rows(12));
    let sas = sas::styles().map(|style| ("sas", style.write(&rows)));
    let spss = spss::styles().map(|style| ("spss", style.write(&rows)));
    let original = ("original", original::write(&[&rows[..2], &[], &rows[2..]]));
    let mut files = sas.chain(spss).chain([original]).enumerate();
    files.try_for_each(|(number, (target, bytes))| {
        std::fs::write(corpus.join(format!("{target}/variant-{number}")), bytes)
    })
}
