//! A course system's download: which system made it, and whose each file is.

mod blackboard;
mod brightspace;
mod canvas;
mod gradescope;
mod moodle;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use super::{Entry, Moment, is_output_folder, safe_id};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum System {
    Canvas,
    Moodle,
    Blackboard,
    Brightspace,
    Gradescope,
}

/// What a download says of an entry, beyond its files.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Origin {
    pub system: System,
    /// Oldest first, and at least one.
    pub attempts: Vec<Attempt>,
    /// The index of the attempt whose files are the entry's.
    pub taken: usize,
    /// Canvas marked it late.
    #[serde(default)]
    pub late: bool,
    /// For each student who handed it in, all that Gradescope knows them by, the name last.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub submitters: Vec<Vec<String>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Attempt {
    pub time: Option<Moment>,
    /// How a file's name must start for the system to take it back as feedback.
    pub prefix: String,
    #[serde(skip)]
    pub parts: Parts,
}

/// Files and folders, each with the name that the student gave it.
type Parts = Vec<(String, PathBuf)>;

/// A file or folder at the top of a download.
struct Item {
    name: String,
    path: PathBuf,
}

/// What one item's name says.
#[derive(Default)]
struct Upload {
    id: String,
    student: Option<String>,
    time: Option<Moment>,
    prefix: String,
    late: bool,
    submitters: Vec<Vec<String>>,
    parts: Parts,
}

/// Reads each item as one system's; `None` stands for an item that does not fit.
type Reader = fn(&[Item]) -> Result<Vec<Option<Upload>>>;

/// The most telling patterns come first.
const READERS: [(System, Reader); 5] = [
    (System::Gradescope, gradescope::read),
    (System::Moodle, moodle::read),
    (System::Blackboard, blackboard::read),
    (System::Brightspace, brightspace::read),
    (System::Canvas, canvas::read),
];

/// What the systems, and the programs that unpack their downloads, add of their own.
const ADDED: [&str; 5] =
    ["__MACOSX", "Thumbs.db", "desktop.ini", "index.html", gradescope::METADATA];

/// The entries of an unpacked download. `None` for any other folder.
pub fn list(folder: &Path, notices: &mut Vec<String>) -> Result<Option<Vec<Entry>>> {
    let mut items = items(folder)?;
    items.retain(|item| !item.name.starts_with('.') && !ADDED.contains(&item.name.as_str()));
    items.retain(|item| !is_output_folder(&item.path));
    for (system, read) in READERS {
        let uploads = read(&items)?;
        let fitting = uploads.iter().flatten().count();
        if fitting == 0 || fitting * 2 < items.len() {
            continue;
        }
        let strays = items.iter().zip(&uploads).filter(|(_, upload)| upload.is_none());
        notices.extend(strays.map(|(item, _)| {
            format!(
                "`{}` was not graded: its name is nobody's in a {system:?} download.",
                item.name
            )
        }));
        return Ok(Some(join(system, uploads.into_iter().flatten())));
    }
    match &items[..] {
        // Unpacking often wraps a download in a folder of its own.
        [only] if only.path.is_dir() && !only.path.is_symlink() => list(&only.path, notices),
        _ => Ok(None),
    }
}

impl Entry {
    /// Makes one of a download's attempts the one to grade.
    pub fn take_attempt(&mut self, index: usize) {
        if let Some(origin) = &mut self.origin {
            origin.taken = index;
            self.parts = origin.attempts[index].parts.clone();
        }
    }
}

/// One entry for each student, with the last attempt taken.
fn join(system: System, uploads: impl Iterator<Item = Upload>) -> Vec<Entry> {
    let mut by_student: BTreeMap<String, Vec<Upload>> = BTreeMap::new();
    for upload in uploads {
        by_student.entry(safe_id(&upload.id)).or_default().push(upload);
    }
    by_student.into_iter().map(|(id, uploads)| entry(system, id, uploads)).collect()
}

fn entry(system: System, id: String, mut uploads: Vec<Upload>) -> Entry {
    uploads.sort_by_key(|upload| upload.time);
    let attempt = |uploads: &[Upload]| {
        let mut parts: Parts = uploads.iter().flat_map(|upload| upload.parts.clone()).collect();
        if system == System::Canvas {
            canvas::undo_renaming(&mut parts);
        }
        let prefix = uploads.iter().map(|upload| upload.prefix.clone()).max().unwrap_or_default();
        Attempt { time: uploads[0].time, prefix, parts }
    };
    let attempts: Vec<Attempt> = uploads.chunk_by(|a, b| a.time == b.time).map(attempt).collect();
    let taken = attempts.len() - 1;
    Entry {
        id,
        name: uploads.iter().find_map(|upload| upload.student.clone()),
        parts: attempts[taken].parts.clone(),
        origin: Some(Origin {
            system,
            attempts,
            taken,
            late: uploads.iter().any(|upload| upload.late),
            submitters: uploads.pop().map(|last| last.submitters).unwrap_or_default(),
        }),
    }
}

/// A folder's contents, sorted by name.
fn items(folder: &Path) -> Result<Vec<Item>> {
    let listing = std::fs::read_dir(folder).and_then(Iterator::collect::<std::io::Result<Vec<_>>>);
    let listing = listing.with_context(|| format!("cannot read {}", folder.display()))?;
    let item = |found: &std::fs::DirEntry| Item {
        name: found.file_name().to_string_lossy().into_owned(),
        path: found.path(),
    };
    let mut items: Vec<Item> = listing.iter().map(item).collect();
    items.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(items)
}

impl Item {
    /// The item as a part with the name `file`, or a folder's contents if there is no such name.
    fn parts(&self, file: Option<&str>) -> Result<Parts> {
        if file.is_none() && self.path.is_dir() && !self.path.is_symlink() {
            let inside = items(&self.path)?.into_iter().filter(|item| !item.path.is_symlink());
            return Ok(inside.map(|item| (item.name, item.path)).collect());
        }
        Ok(vec![(file.unwrap_or(&self.name).to_owned(), self.path.clone())])
    }
}

/// The text of a file that is small enough to be source or a receipt.
fn small_text(path: &Path) -> Option<String> {
    let small = path.symlink_metadata().is_ok_and(|file| file.is_file() && file.len() < 1 << 20);
    let bytes = small.then(|| std::fs::read(path).ok())??;
    Some(String::from_utf8_lossy(&bytes).into_owned())
}
