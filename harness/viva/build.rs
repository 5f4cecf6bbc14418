//! Computes a digest of the code that decides verdicts, so that a viva whose judging has changed
//! grades again instead of reusing stored results.
//!
//! In a checkout, that code is under `harness/`. In a published package it is in other packages,
//! whose checksums are in `Cargo.lock`.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::Result;
use std::path::{Path, PathBuf};

/// The crates that cannot change a verdict. Any other crate counts, including a new one.
const NOT_JUDGING: [&str; 8] = ["app", "course", "draft", "host", "report", "store", "viva", "web"];

fn main() -> Result<()> {
    // The binary contains the bundled assignments.
    println!("cargo::rerun-if-changed=assignments");
    let mut inputs = entries(Path::new("harness"))?;
    inputs.retain(|path| !NOT_JUDGING.iter().any(|name| path.ends_with(name)));
    inputs.push("Cargo.lock".into());
    let mut hasher = DefaultHasher::new();
    for path in inputs.iter().filter(|path| path.exists()) {
        println!("cargo::rerun-if-changed={}", path.display());
        hash(path, &mut hasher)?;
    }
    println!("cargo::rustc-env=VIVA_JUDGING_DIGEST={:016x}", hasher.finish());
    Ok(())
}

fn hash(path: &Path, hasher: &mut DefaultHasher) -> Result<()> {
    if path.is_dir() {
        return entries(path)?.iter().try_for_each(|entry| hash(entry, hasher));
    }
    (path, std::fs::read(path)?).hash(hasher);
    Ok(())
}

/// The contents of a folder, sorted, without the files that editors and tools leave there.
fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    for entry in folder.read_dir()? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().into_owned();
        if !name.starts_with('.') && !name.ends_with('~') && name != "__pycache__" {
            paths.push(entry.path());
        }
    }
    paths.sort();
    Ok(paths)
}
