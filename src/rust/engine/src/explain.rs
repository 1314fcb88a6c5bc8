//! The system's errors in words that say what to mend.

use std::io;
use std::path::Path;

/// Why `path` could not be used, as a clause that follows a colon.
pub fn file_error(error: &io::Error, path: &Path) -> String {
    if error.kind() == io::ErrorKind::NotFound {
        return absence(path);
    }
    let text = error.to_string();
    text.split(" (os error").next().unwrap_or_default().to_owned()
}

fn absence(path: &Path) -> String {
    let whole = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let folder = whole.parent().unwrap_or(&whole);
    if !cfg!(windows) && is_for_windows(path) {
        "this is a path for Windows".to_owned()
    } else if !folder.is_dir() {
        format!("there is no folder '{}'", folder.display())
    } else if let Some(name) = name_in_other_case(&whole) {
        format!("there is no such file, but there is '{name}'. The case of names matters here")
    } else if path.is_relative() {
        format!("there is no such file in '{}'", folder.display())
    } else {
        "there is no such file".to_owned()
    }
}

/// A drive letter may be anywhere, as such a path passes for a relative one and gets a folder put before it.
fn is_for_windows(path: &Path) -> bool {
    path.iter().any(|part| match part.as_encoded_bytes() {
        [drive, b':'] | [drive, b':', b'\\', ..] => drive.is_ascii_alphabetic(),
        _ => false,
    })
}

fn name_in_other_case(path: &Path) -> Option<String> {
    let wanted = path.file_name()?;
    let mut names = path.parent()?.read_dir().ok()?.flatten().map(|entry| entry.file_name());
    names.find(|name| name != wanted && name.eq_ignore_ascii_case(wanted))?.into_string().ok()
}
