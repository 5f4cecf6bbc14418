//! The folder that one dialogue works in.

use std::fs;
use std::io::{ErrorKind, Read};
use std::os::unix::fs::PermissionsExt;
use std::path::{Component, Path, PathBuf};
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::SystemTime;

use anyhow::{Context, Result, ensure};
use walkdir::WalkDir;

use super::{Machine, Protection};

/// Every file or folder counts as at least this many bytes, so that empty files also count towards
/// the disk limit.
pub const MIN_FILE_BYTES: u64 = 4096;

/// Makes numbered scratch folders in one parent folder.
pub struct Scratches {
    parent: PathBuf,
    count: AtomicUsize,
    /// Empty folders of finished dialogues, which later dialogues can use.
    spare: Mutex<Vec<Scratch>>,
}

impl Scratches {
    pub fn within(parent: PathBuf) -> Scratches {
        Scratches { parent, count: AtomicUsize::new(0), spare: Mutex::default() }
    }

    /// Returns an empty folder that no other process is using.
    pub fn take(&self) -> Result<Scratch> {
        let spare = self.spare.lock().expect("a list operation cannot panic").pop();
        let number = || self.count.fetch_add(1, Ordering::Relaxed);
        spare.map_or_else(|| Scratch::create(self.parent.join(number().to_string())), Ok)
    }

    /// Takes back the folder of a dialogue whose processes have all ended.
    ///
    /// Creating and removing a folder is a noticeable part of a short dialogue, so a folder that
    /// the program did not touch is used again. That is safe only if the sandbox prevents changes
    /// to the folder's permissions and times, and if no process can outlive its dialogue.
    pub fn put_back(&self, scratch: Scratch, machine: &Machine) {
        let needed = [Protection::Files, Protection::Cleanup];
        if needed.iter().all(|it| machine.protections().contains(it)) && scratch.is_untouched() {
            self.spare.lock().expect("a list operation cannot panic").push(scratch);
        }
    }
}

/// A temporary folder that is removed when this value is dropped.
pub struct Scratch {
    path: PathBuf,
    /// The folder's modification time when it was created.
    created: Option<SystemTime>,
}

impl Scratch {
    fn create(path: PathBuf) -> Result<Scratch> {
        fs::create_dir(&path).with_context(|| format!("cannot make {}", path.display()))?;
        Ok(Scratch { created: modification_time(&path), path })
    }

    /// Whether the folder is empty and has not been modified since it was created.
    fn is_untouched(&self) -> bool {
        self.created.is_some()
            && modification_time(&self.path) == self.created
            && fs::read_dir(&self.path).is_ok_and(|mut entries| entries.next().is_none())
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn put(&self, name: impl AsRef<Path>, bytes: &[u8]) -> Result<()> {
        let name = name.as_ref();
        let inside = name.components().all(|part| matches!(part, Component::Normal(_)));
        ensure!(inside, "`{}` is not a path within the program's folder", name.display());
        let path = self.path.join(name);
        fs::create_dir_all(path.parent().unwrap_or(&self.path))
            .and_then(|()| fs::write(&path, bytes))
            .with_context(|| format!("cannot write {}", path.display()))
    }

    /// Reads a file if it exists. Call it after the program has ended. viva may read more than the
    /// program may, so a link that leads outside the folder is treated as missing.
    pub fn read(&self, name: impl AsRef<Path>, max_bytes: u64) -> Option<Vec<u8>> {
        let path = self.path.join(name).canonicalize().ok()?;
        (path.starts_with(&self.path) && path.is_file()).then_some(())?;
        let mut bytes = Vec::new();
        fs::File::open(path).ok()?.take(max_bytes).read_to_end(&mut bytes).ok()?;
        Some(bytes)
    }
}

fn modification_time(path: &Path) -> Option<SystemTime> {
    fs::symlink_metadata(path).and_then(|metadata| metadata.modified()).ok()
}

impl Drop for Scratch {
    fn drop(&mut self) {
        remove(&self.path);
    }
}

/// The total size of a folder's contents. Counting stops at `max_bytes`, and a folder that cannot
/// be read counts as that size.
pub fn size(folder: &Path, max_bytes: u64) -> u64 {
    let mut total = 0;
    for entry in WalkDir::new(folder).min_depth(1) {
        total += match entry.and_then(|entry| entry.metadata()) {
            Ok(metadata) => metadata.len().max(MIN_FILE_BYTES),
            Err(error) if error.io_error().is_some_and(|e| e.kind() == ErrorKind::NotFound) => 0,
            Err(_) => max_bytes,
        };
        if total >= max_bytes {
            break;
        }
    }
    total
}

/// Removes a folder, even if the program took away the permissions of folders inside it.
pub fn remove(folder: &Path) {
    let is_gone = fs::remove_dir(folder).err().is_none_or(|e| e.kind() == ErrorKind::NotFound);
    if is_gone || fs::remove_dir_all(folder).is_ok() {
        return;
    }
    let mut locked = vec![folder.to_owned()];
    while let Some(folder) = locked.pop() {
        let _ = fs::set_permissions(&folder, fs::Permissions::from_mode(0o700));
        let entries = fs::read_dir(&folder).into_iter().flatten().flatten();
        let inner = entries.filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir()));
        locked.extend(inner.map(|entry| entry.path()));
    }
    let _ = fs::remove_dir_all(folder);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_folder_is_untouched_only_while_it_is_empty_and_unmodified() {
        let root = tempfile::tempdir().unwrap();
        let [with_file, modified] =
            ["a", "b"].map(|it| Scratch::create(root.path().join(it)).unwrap());
        assert!(with_file.is_untouched() && modified.is_untouched());
        let set_time = |scratch: &Scratch, time| {
            fs::File::open(scratch.path()).unwrap().set_modified(time).unwrap();
        };
        with_file.put("notes", b"").unwrap();
        set_time(&with_file, with_file.created.unwrap());
        assert!(!with_file.is_untouched());
        set_time(&modified, SystemTime::UNIX_EPOCH);
        assert!(!modified.is_untouched());
    }

    #[test]
    fn a_link_to_a_file_outside_is_not_collected() {
        let root = tempfile::tempdir().unwrap();
        let root = root.path().canonicalize().unwrap();
        fs::write(root.join("key"), "secret").unwrap();
        let scratch = Scratch::create(root.join("scratch")).unwrap();
        scratch.put("own/notes", b"mine").unwrap();
        std::os::unix::fs::symlink(root.join("key"), scratch.path().join("link")).unwrap();
        let files = ["link", "own/notes", "none"].map(|name| scratch.read(name, 100));
        assert_eq!(files, [None, Some(b"mine".to_vec()), None]);
        assert!(scratch.put("../escape", b"").is_err());
    }
}
