//! Finds the samples in a folder, each with the verdict that is filed for it.

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result};
use serde::Deserialize;
use viva_assignment::mistake::Mistake;
use viva_assignment::{REFERENCE, SAMPLES, TomlFile};

use super::filed::{Expectation, VERDICTS_FILE};

pub struct Sample {
    pub path: PathBuf,
    /// The `verdicts.toml` that lists this sample.
    pub filed_in: PathBuf,
    pub filed: Expectation,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct VerdictsFile {
    #[serde(rename = "format")]
    _format: u32,
    #[serde(default)]
    sample: BTreeMap<String, Expectation>,
}

/// The samples that have a verdict, and the paths of those that have none.
pub type Found = (Vec<Sample>, Vec<PathBuf>);

/// Finds the samples in an assignment's folder. The reference counts as a sample even if no
/// `verdicts.toml` lists it.
pub fn in_assignment_folder(folder: &Path) -> Result<Found> {
    let (mut samples, unfiled) = under(&normalise(&folder.join(SAMPLES)))?;
    let path = normalise(&folder.join(REFERENCE));
    if path.is_dir() && !samples.iter().any(|sample| sample.path == path) {
        samples.insert(0, Sample { filed_in: path.clone(), path, filed: Expectation::reference() });
    }
    Ok((samples, unfiled))
}

pub fn under(folder: &Path) -> Result<Found> {
    let mut found = Found::default();
    if folder.is_dir() {
        visit(folder, &mut found)?;
    }
    Ok(found)
}

fn visit(folder: &Path, found: &mut Found) -> Result<()> {
    let verdicts = folder.join(VERDICTS_FILE);
    if verdicts.is_file() {
        found.0.extend(read(&verdicts)?);
    }
    let entries =
        std::fs::read_dir(folder).with_context(|| format!("cannot read {}", folder.display()))?;
    let mut paths = entries.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    paths.sort();
    for path in paths {
        if is_ignored(&path) || found.0.iter().any(|sample| sample.path == path) {
            continue;
        }
        let contains_samples = found.0.iter().any(|sample| sample.path.starts_with(&path));
        if contains_samples || contains_verdicts_file(&path) {
            visit(&path, found)?;
        } else {
            found.1.push(path);
        }
    }
    Ok(())
}

fn is_ignored(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    name.starts_with('.')
        || name.ends_with('~')
        || [VERDICTS_FILE, "README.md", "__pycache__", "Thumbs.db"].contains(&&*name)
}

fn contains_verdicts_file(path: &Path) -> bool {
    let mut below = walkdir::WalkDir::new(path).into_iter().flatten();
    below.any(|entry| entry.file_name() == VERDICTS_FILE)
}

fn read(file: &Path) -> Result<Vec<Sample>> {
    let name = file.display();
    let bytes = std::fs::read(file).with_context(|| format!("cannot read {name}"))?;
    let text = encoding_rs::UTF_8.decode(&bytes).0;
    let file_name = name.to_string();
    let source = TomlFile::new(&file_name, &text);
    let verdicts: VerdictsFile = source.parse()?;
    let sample = |(key, filed): (String, Expectation)| {
        let path = normalise(&file.with_file_name(&key));
        if !path.exists() {
            let help = "name a file or a folder, relative to this file";
            let mistake = Mistake::new(format!("there is no {}", path.display()), help);
            return Err(source.mistake(&mistake.at(key).at("sample")));
        }
        Ok(Sample { path, filed_in: file.to_owned(), filed })
    };
    verdicts.sample.into_iter().map(sample).collect()
}

/// Removes `.` and resolves `..` where that is safe, so that two spellings of a path compare equal.
pub fn normalise(path: &Path) -> PathBuf {
    let mut normal = PathBuf::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if normal.file_name().is_some() && !normal.is_symlink() => {
                normal.pop();
            }
            part => normal.push(part),
        }
    }
    normal
}
