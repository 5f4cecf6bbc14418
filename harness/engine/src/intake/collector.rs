//! Collects a submission's files, and enforces the limits on their number and size.

use std::collections::BTreeMap;
use std::io::{self, Read};

use super::{File, archive, clutter, paths};

/// The limit on files that are kept.
pub const MAX_FILES: usize = 2_000;
/// The limit on files and folders that are examined, including clutter.
pub const MAX_ENTRIES: usize = 100_000;
/// The limits on the size of one kept file, and of all kept files together.
pub const MAX_FILE_MB: u64 = 32;
pub const MAX_TOTAL_MB: u64 = 64;
/// The limit on the size of an archive, and on everything that is unpacked, including clutter.
pub const MAX_ARCHIVE_MB: u64 = 512;
/// The limit on the depth of archives inside archives.
pub const MAX_NESTING: usize = 3;
/// The longest file name that file systems accept, in bytes.
const MAX_NAME: usize = 255;
const MAX_PATH: usize = 1_024;

/// Why a submission could not be read.
pub enum IntakeError {
    /// The submission is at fault. The text completes "It was refused: ...".
    Refused(String),
    Unreadable(io::Error),
}

impl From<io::Error> for IntakeError {
    fn from(error: io::Error) -> Self {
        IntakeError::Unreadable(error)
    }
}

pub type IntakeResult<T = ()> = Result<T, IntakeError>;

pub fn refuse<T>(why: impl Into<String>) -> IntakeResult<T> {
    Err(IntakeError::Refused(why.into()))
}

#[derive(Default)]
pub struct Collector {
    files: BTreeMap<String, Vec<u8>>,
    entries: usize,
    kept_bytes: u64,
    unpacked_bytes: u64,
    nesting: usize,
}

impl Collector {
    pub fn files(self) -> Vec<File> {
        self.files.into_iter().map(|(path, bytes)| File { path, bytes }).collect()
    }

    /// Counts a file or folder and validates its name. Returns its path, or `None` if it is
    /// clutter.
    pub fn check_entry(&mut self, folder: &str, name: &str) -> IntakeResult<Option<String>> {
        self.entries += 1;
        if self.entries > MAX_ENTRIES {
            return refuse(format!("it has more than {MAX_ENTRIES} files and folders"));
        }
        let parts = || name.split(['/', '\\']);
        if name.len() + folder.len() > MAX_PATH || parts().any(|part| part.len() > MAX_NAME) {
            let start: String = name.chars().take(40).collect();
            return refuse(format!("the path that starts with `{start}` is too long"));
        }
        let has_drive = matches!(name.as_bytes(), [_, b':', b'/' | b'\\', ..]);
        let is_safe = !has_drive && !name.contains('\0') && parts().all(|part| part != "..");
        match paths::join(folder, name).filter(|_| is_safe) {
            Some(path) => Ok((!clutter::is_clutter(&path)).then_some(path)),
            None => refuse(format!("the path `{name}` leads outside the submission")),
        }
    }

    /// Counts bytes that must be unpacked, whether or not they are kept.
    pub fn count_unpacked(&mut self, bytes: u64) -> IntakeResult {
        self.unpacked_bytes = self.unpacked_bytes.saturating_add(bytes);
        if self.unpacked_bytes > MAX_ARCHIVE_MB << 20 {
            return refuse(format!("it unpacks to more than {MAX_ARCHIVE_MB} MB"));
        }
        Ok(())
    }

    /// Keeps a file, or the files in it if it is an archive. `size` is the declared size, which may
    /// be false.
    pub fn add(&mut self, path: &str, size: u64, contents: &mut dyn Read) -> IntakeResult {
        let too_large = || refuse(format!("`{path}` is larger than {MAX_FILE_MB} MB"));
        if size > MAX_FILE_MB << 20 {
            return too_large();
        }
        let mut bytes = Vec::new();
        contents.take((MAX_FILE_MB << 20) + 1).read_to_end(&mut bytes)?;
        if bytes.len() as u64 > MAX_FILE_MB << 20 {
            return too_large();
        }
        self.count_unpacked(bytes.len() as u64)?;
        match archive::kind(path, &bytes) {
            Some(kind) => archive::read(self, kind, path, path, io::Cursor::new(bytes)),
            None => self.keep(path, bytes),
        }
    }

    fn keep(&mut self, path: &str, bytes: Vec<u8>) -> IntakeResult {
        self.kept_bytes += bytes.len() as u64;
        if self.kept_bytes > MAX_TOTAL_MB << 20 {
            return refuse(format!("its files add up to more than {MAX_TOTAL_MB} MB"));
        }
        if self.files.len() == MAX_FILES {
            return refuse(format!("it has more than {MAX_FILES} files"));
        }
        let below = format!("{path}/");
        let is_folder = self.files.range(below.clone()..).next();
        if path.is_empty()
            || is_folder.is_some_and(|(other, _)| other.starts_with(&below))
            || paths::ancestors(path).any(|above| self.files.contains_key(above))
        {
            return refuse(format!("`{path}` uses one name for a file and for a folder"));
        }
        // If two files have the same name, both are kept, because either may be the intended one.
        let alternatives = (2..).map(|count| format!("({count})/{path}"));
        let mut places = std::iter::once(path.to_owned()).chain(alternatives);
        let free = |place: &String| self.files.get(place).is_none_or(|other| *other == bytes);
        let place = places.find(free).expect("numbers never run out");
        self.files.insert(place, bytes);
        Ok(())
    }

    /// Calls `work` to read the archive `name`, and counts one more level of nesting while it runs.
    pub fn nested(
        &mut self,
        name: &str,
        work: impl FnOnce(&mut Self) -> IntakeResult,
    ) -> IntakeResult {
        if self.nesting == MAX_NESTING {
            return refuse(format!("`{name}` is nested in more than {MAX_NESTING} archives"));
        }
        self.nesting += 1;
        let result = work(self);
        self.nesting -= 1;
        result
    }
}

pub fn link_leads_outside<T>(path: &str) -> IntakeResult<T> {
    refuse(format!("`{path}` is a link that points outside the submission"))
}

pub fn not_a_file<T>(path: &str) -> IntakeResult<T> {
    refuse(format!("`{path}` is a device, a pipe or a socket, not a file"))
}
