//! An assignment: a folder with a rubric, a handout and starter files. The bundled ones are
//! carried by the binary and read like any teacher's.

mod rubric;
mod scoring;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use include_dir::{Dir, include_dir};

use crate::submission::File;
pub use rubric::{Rubric, Rule};

pub const RUBRIC_FILE: &str = "assignment.toml";
pub const HANDOUT_FILE: &str = "handout.md";
/// The folder with the teacher's own solution.
pub const REFERENCE: &str = "reference";
/// The folder with solutions that `viva verify` tries. No verdict depends on it.
pub const SAMPLES: &str = "samples";
/// The files in this folder replace the student's.
const SUPPLIED: &str = "supplied/";

static BUNDLED: Dir = include_dir!("$CARGO_MANIFEST_DIR/assignments");

#[derive(Debug)]
pub struct Assignment {
    pub name: String,
    pub rubric: Rubric,
    /// Every file of the folder but its samples, sorted by path.
    pub files: Vec<File>,
    /// Where it was read from, unless it is bundled.
    pub folder: Option<PathBuf>,
}

impl Assignment {
    /// Opens a bundled assignment by its name, or a folder by its path.
    pub fn open(name_or_path: &str) -> Result<Assignment> {
        if Assignment::bundled().any(|name| name == name_or_path) {
            let folder = BUNDLED.get_dir(name_or_path).expect("it is listed");
            return Assignment::from_files(name_or_path, bundled_files(folder, folder.path()));
        }
        let folder = Path::new(name_or_path);
        if !folder.join(RUBRIC_FILE).is_file() {
            bail!(
                "`{name_or_path}` is neither a bundled assignment ({}) nor a folder with an {RUBRIC_FILE}",
                Assignment::bundled().collect::<Vec<_>>().join(", ")
            );
        }
        let full = folder.canonicalize()?;
        let name = full.file_name().unwrap_or_default().to_string_lossy();
        let assignment = Assignment::from_files(&name, folder_files(folder)?)
            .with_context(|| folder.join(RUBRIC_FILE).display().to_string())?;
        Ok(Assignment { folder: Some(folder.to_owned()), ..assignment })
    }

    /// The names of the bundled assignments.
    pub fn bundled() -> impl Iterator<Item = &'static str> {
        BUNDLED.dirs().filter_map(|folder| folder.path().to_str())
    }

    pub fn from_files(name: &str, mut files: Vec<File>) -> Result<Assignment> {
        files.sort_by(|a, b| a.path.cmp(&b.path));
        let file = files.iter().find(|file| file.path == RUBRIC_FILE);
        let mut rubric = Rubric::parse(&file.context("there is no rubric")?.text())?;
        rubric.build.assignment = name.to_owned();
        rubric.build.memory_mb = Some(rubric.limits.memory_mb);
        rubric.build.supplied = files
            .iter()
            .filter_map(|file| {
                let path = file.path.strip_prefix(SUPPLIED)?.to_owned();
                Some(File { path, bytes: file.bytes.clone() })
            })
            .collect();
        Ok(Assignment { name: name.to_owned(), rubric, files, folder: None })
    }

    pub fn file(&self, path: &str) -> Option<&File> {
        self.files.iter().find(|file| file.path == path)
    }

    /// A digest of all that verdicts depend on. New weights or a new handout leave it alone.
    pub fn judging_digest(&self) -> String {
        let mut hasher = blake3::Hasher::new();
        hasher.update(self.rubric.without_points().digest().as_bytes());
        for file in &self.files {
            if ![RUBRIC_FILE, HANDOUT_FILE].contains(&file.path.as_str()) {
                hasher.update(blake3::hash(file.path.as_bytes()).as_bytes());
                hasher.update(blake3::hash(&file.bytes).as_bytes());
            }
        }
        hasher.finalize().to_hex()[..16].to_owned()
    }
}

fn bundled_files(folder: &Dir, root: &Path) -> Vec<File> {
    let here = folder
        .files()
        .map(|file| File { path: relative(file.path(), root), bytes: file.contents().to_vec() });
    let below = folder.dirs().flat_map(|inner| bundled_files(inner, root));
    here.chain(below).collect()
}

fn folder_files(folder: &Path) -> Result<Vec<File>> {
    let mut files = Vec::new();
    let samples = folder.join(SAMPLES);
    for entry in
        walkdir::WalkDir::new(folder).into_iter().filter_entry(|entry| entry.path() != samples)
    {
        let entry = entry?;
        if entry.file_type().is_file() {
            let bytes = std::fs::read(entry.path())
                .with_context(|| format!("cannot read {}", entry.path().display()))?;
            files.push(File { path: relative(entry.path(), folder), bytes });
        }
    }
    Ok(files)
}

fn relative(path: &Path, root: &Path) -> String {
    path.strip_prefix(root).unwrap_or(path).to_string_lossy().into_owned()
}
