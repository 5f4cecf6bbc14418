//! Notices that files have changed since they were read.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

#[derive(Debug)]
pub struct Stamp(Vec<(PathBuf, Option<SystemTime>)>);

impl Stamp {
    pub fn of(paths: impl IntoIterator<Item = PathBuf>) -> Stamp {
        Stamp(paths.into_iter().map(|path| (path.clone(), modified(&path))).collect())
    }

    pub fn has_changed(&self) -> bool {
        self.0.iter().any(|(path, time)| modified(path) != *time)
    }
}

fn modified(path: &Path) -> Option<SystemTime> {
    path.metadata().ok()?.modified().ok()
}
