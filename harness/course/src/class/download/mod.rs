//! Recognises which course system made a download, and which student each file belongs to.

mod blackboard;
mod brightspace;
mod canvas;
mod canvas_names;
mod gradescope;
mod host;
mod moodle;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
pub use host::{HandInList, TeamHandIns};
use serde::{Deserialize, Serialize};

pub(crate) use self::canvas_names::EITHER;
use super::{Entry, Moment, is_output_folder, safe_id};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum System {
    Canvas,
    Moodle,
    Blackboard,
    Brightspace,
    Gradescope,
    /// `viva host`.
    Viva,
}

/// What a download records about a submission, apart from its files.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Origin {
    pub system: System,
    /// The attempts, oldest first. There is always at least one.
    pub attempts: Vec<Attempt>,
    /// The index of the attempt that is graded.
    pub taken: usize,
    /// Whether Canvas marked the submission as late.
    #[serde(default)]
    pub late: bool,
    /// For each student who handed it in: the email address, student number and name that
    /// Gradescope has, in that order. Missing values are left out.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub submitters: Vec<Vec<String>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Attempt {
    pub time: Option<Moment>,
    /// The prefix that a feedback file's name needs for the course system to accept it.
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

/// The information in the name of one item.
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

/// Parses the items by one course system's conventions. An item that does not follow them gives
/// `None`.
type Reader = fn(&[Item]) -> Result<Vec<Option<Upload>>>;

/// The systems with the most distinctive names are tried first.
const READERS: [(System, Reader); 5] = [
    (System::Gradescope, gradescope::read),
    (System::Moodle, moodle::read),
    (System::Blackboard, blackboard::read),
    (System::Brightspace, brightspace::read),
    (System::Canvas, canvas::read),
];

/// Files that course systems and unzip programs add to a download.
const IGNORED_NAMES: [&str; 5] =
    ["__MACOSX", "Thumbs.db", "desktop.ini", "index.html", gradescope::METADATA];

/// Lists the entries of an unpacked download. Returns `None` if the folder is not a download.
pub fn list(folder: &Path, notices: &mut Vec<String>) -> Result<Option<Vec<Entry>>> {
    if let Some(list) = HandInList::read(folder)? {
        return Ok(Some(list.entries(folder)));
    }
    let mut items = items(folder)?;
    items
        .retain(|item| !item.name.starts_with('.') && !IGNORED_NAMES.contains(&item.name.as_str()));
    items.retain(|item| !is_output_folder(&item.path));
    for (system, read) in READERS {
        let uploads = read(&items)?;
        let matching = uploads.iter().flatten().count();
        if matching == 0 || matching * 2 < items.len() {
            continue;
        }
        let unmatched = items.iter().zip(&uploads).filter(|(_, upload)| upload.is_none());
        notices.extend(unmatched.map(|(item, _)| {
            format!(
                "`{}` was not graded: its name does not identify a student in this {system:?} download.",
                item.name
            )
        }));
        let mut entries = group_by_student(system, uploads.into_iter().flatten());
        if system == System::Canvas {
            canvas::check_owners(&mut entries, notices);
        }
        return Ok(Some(entries));
    }
    match &items[..] {
        // Unpacking often puts the whole download inside one extra folder.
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

/// Makes one entry for each student, and selects the last attempt.
fn group_by_student(system: System, uploads: impl Iterator<Item = Upload>) -> Vec<Entry> {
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
    /// Returns the item under the name `file`. If there is no such name and the item is a folder,
    /// returns its contents.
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
