//! The output folder: its lock, and how its files are read and written. Each kind of record has
//! a module of its own. `docs/output-folder.md` describes the layout.

mod copy;
mod findings;
mod manifest;
mod marks;
mod marks_log;
mod originals;
pub mod paths;
mod stamp;
mod upgrade;

use std::collections::HashSet;
use std::fs::{self, File, TryLockError};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::{Context, Result, ensure};
pub use copy::CopyRecord;
pub use findings::{ResultState, StoredFindings};
pub use manifest::{Manifest, Original};
pub use marks_log::{MarksLock, Position};
pub use originals::original_path;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
pub use stamp::Stamp;
use viva_course::class::is_output_folder;
use viva_report::Destination;
use walkdir::WalkDir;

use crate::session::fixable;
use crate::{ClassEvent, FixableError, Session};

/// The version of every record that this crate defines.
pub const FORMAT: u32 = 1;
const RESULTS: &str = "results";
const LOCK: &str = ".viva/lock";
/// Files are written here and then renamed, so that each appears complete or not at all.
const DRAFTS: &str = ".viva/drafts";

/// An output folder. No other viva can use it until this value is dropped.
pub struct OutputFolder<'a> {
    pub session: &'a Session<'a>,
    path: PathBuf,
    drafts: AtomicUsize,
    _lock: Option<File>,
}

/// Creates the file `name` in the folder, and waits until no other viva has locked it.
pub fn wait_for_lock(session: &Session, folder: &Path, name: &str) -> std::io::Result<File> {
    fs::create_dir_all(folder.join(name).with_file_name(""))?;
    let lock = File::options().create(true).append(true).open(folder.join(name))?;
    // Some clusters' file systems have no locks. viva works without one there.
    if let Err(TryLockError::WouldBlock) = lock.try_lock() {
        session.observer.notify_class(ClassEvent::Waiting { folder });
        lock.lock()?;
    }
    Ok(lock)
}

impl<'a> OutputFolder<'a> {
    /// Creates the folder if necessary, and waits until no other viva uses it.
    pub fn create(session: &'a Session, path: &Path) -> Result<Self> {
        let shown = path.display();
        // viva replaces and removes these, so they must be its own.
        for name in [RESULTS, "report", "grades.csv", "report.html"] {
            ensure!(
                !path.join(name).exists() || is_output_folder(path),
                "{shown} holds a `{name}` that viva did not write: give --out another folder"
            );
        }
        let lock = || -> std::io::Result<File> {
            let lock = wait_for_lock(session, path, LOCK)?;
            fs::create_dir_all(path.join(RESULTS))?;
            fs::create_dir_all(path.join(DRAFTS))?;
            Ok(lock)
        };
        let lock = lock().with_context(|| format!("cannot write in {shown}"))?;
        let output =
            OutputFolder { session, path: path.to_owned(), drafts: 0.into(), _lock: Some(lock) };
        output.keep_only(DRAFTS, Vec::new())?;
        Ok(output)
    }

    /// For reading only. Another viva may be writing to the folder.
    pub fn unlocked(session: &'a Session, path: &Path) -> Self {
        OutputFolder { session, path: path.to_owned(), drafts: 0.into(), _lock: None }
    }

    fn join(&self, relative: &str) -> PathBuf {
        self.path.join(relative)
    }

    /// `None` if the file does not exist.
    fn read(&self, relative: &str) -> Result<Option<Vec<u8>>> {
        let path = self.join(relative);
        match fs::read(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            read => read.map(Some).with_context(|| format!("cannot read {}", path.display())),
        }
    }

    /// Reads a record that has a `format`. `None` if the file does not exist.
    pub fn read_json<T: DeserializeOwned>(&self, relative: &str) -> Result<Option<T>> {
        let damaged = || format!("cannot read {}", self.join(relative).display());
        self.read(relative)?.map(|bytes| parse(&bytes).with_context(damaged)).transpose()
    }

    pub fn write_json(&self, relative: &str, value: &impl Serialize) -> Result<()> {
        self.write(relative, &to_json(value))
    }
}

impl Destination for OutputFolder<'_> {
    fn path(&self) -> &Path {
        &self.path
    }

    fn write(&self, relative: &str, bytes: &[u8]) -> Result<()> {
        let number = self.drafts.fetch_add(1, Ordering::Relaxed);
        let draft = self.join(DRAFTS).join(format!("{}-{number}", std::process::id()));
        write_whole(&self.join(relative), &draft, bytes)
    }

    fn keep_only(&self, relative: &str, names: Vec<String>) -> Result<()> {
        keep_only(&self.join(relative), names)
    }
}

/// Writes a draft and renames it. A file that already has these bytes is not touched.
pub fn write_whole(path: &Path, draft: &Path, bytes: &[u8]) -> Result<()> {
    if fs::read(path).is_ok_and(|old| old == bytes) {
        return Ok(());
    }
    let written = fs::create_dir_all(path.with_file_name(""))
        .and_then(|()| fs::write(draft, bytes))
        .and_then(|()| fs::rename(draft, path));
    if written.is_err() {
        // If the disk is full, the incomplete file would waste space.
        let _ = fs::remove_file(draft);
    }
    written.with_context(|| format!("cannot write {}", path.display()))
}

/// Removes the files in a folder that are not in `names`.
pub fn keep_only(folder: &Path, names: Vec<String>) -> Result<()> {
    if !folder.exists() {
        return Ok(());
    }
    let kept: HashSet<_> = names.into_iter().map(|name| folder.join(name)).collect();
    for found in WalkDir::new(folder).min_depth(1).contents_first(true) {
        let found = found?;
        let path = found.path();
        if found.file_type().is_dir() {
            // This removes the folder only if it is empty.
            let _ = fs::remove_dir(path);
        } else if !kept.contains(path) {
            fs::remove_file(path).with_context(|| format!("cannot remove {}", path.display()))?;
        }
    }
    Ok(())
}

pub fn to_json(value: &impl Serialize) -> Vec<u8> {
    (serde_json::to_string_pretty(value).expect("records are plain data") + "\n").into_bytes()
}

/// Parses a record, unless a later version of viva wrote it.
pub fn parse<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    #[derive(Deserialize)]
    struct Versioned {
        format: u32,
    }
    let Versioned { format } = serde_json::from_slice(bytes)?;
    if format != FORMAT {
        let problem = format!("it has format {format}, and this viva reads format {FORMAT}");
        return Err(fixable(problem, "upgrade viva"));
    }
    Ok(serde_json::from_slice(bytes)?)
}

/// Whether [`parse`] refused a record because of its format. Such a record is not damaged.
fn is_from_later_viva(error: &anyhow::Error) -> bool {
    error.is::<FixableError>()
}

/// A digest of several byte strings, which also depends on where each of them ends.
pub fn digest<'b>(parts: impl IntoIterator<Item = &'b [u8]>) -> String {
    let mut hasher = blake3::Hasher::new();
    for part in parts {
        hasher.update(&(part.len() as u64).to_le_bytes()).update(part);
    }
    hasher.finalize().to_hex()[..16].to_owned()
}
