//! Reads an assignment's files, either from viva's binary or from a teacher's folder.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use include_dir::Dir;
use viva_model::submission::File;
use walkdir::{DirEntry, WalkDir};

use super::{SAMPLES, SCHEMA_FILE};

pub const MAX_MB: u64 = 512;
/// A folder with one of these files is the output of `viva grade`, of Cargo, or of `venv`.
const GENERATED_FOLDER_MARKERS: [&str; 3] = ["viva.json", "CACHEDIR.TAG", "pyvenv.cfg"];

pub fn bundled(folder: &Dir, root: &Path) -> Vec<File> {
    let here = folder
        .files()
        .map(|file| File { path: relative(file.path(), root), bytes: file.contents().to_vec() });
    here.chain(folder.dirs().flat_map(|inner| bundled(inner, root))).collect()
}

/// Reads every file that a verdict can depend on. Samples and files that tools generate are left
/// out.
pub fn read(folder: &Path) -> Result<Vec<File>> {
    let mut files = Vec::new();
    let mut size = 0;
    for entry in
        WalkDir::new(folder).follow_links(true).into_iter().filter_entry(is_part_of_assignment)
    {
        let entry = entry?;
        if entry.file_type().is_file() {
            let path = entry.path();
            size += entry.metadata()?.len();
            ensure!(
                size <= MAX_MB << 20,
                "{} contains more than {MAX_MB} MB: move out what the assignment does not need",
                folder.display()
            );
            let bytes =
                std::fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
            files.push(File { path: relative(path, folder), bytes });
        }
    }
    Ok(files)
}

fn is_part_of_assignment(entry: &DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy();
    let is_ignored = name.starts_with('.')
        || name.ends_with('~')
        || name.ends_with(".snap.new")
        || name == "__pycache__"
        || entry.depth() == 1 && [SAMPLES, SCHEMA_FILE].contains(&&*name)
        || GENERATED_FOLDER_MARKERS.iter().any(|marker| entry.path().join(marker).is_file());
    entry.depth() == 0 || !is_ignored
}

fn relative(path: &Path, root: &Path) -> String {
    path.strip_prefix(root).unwrap_or(path).to_string_lossy().into_owned()
}
