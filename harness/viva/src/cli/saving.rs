//! Writes a file of a teacher's or a student's folder.

use std::path::Path;

use anyhow::{Context, Result};

/// Writes a draft and renames it, so that a full disk or Ctrl-C cannot damage the old file.
pub fn save(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    let draft = path.with_extension("draft~");
    std::fs::create_dir_all(path.with_file_name(""))
        .and_then(|()| std::fs::write(&draft, contents))
        .and_then(|()| std::fs::rename(&draft, path))
        .with_context(|| format!("cannot write {}", path.display()))
}
