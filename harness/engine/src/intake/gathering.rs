//! The files found so far, and the limits that bound the work of finding them.

use std::collections::BTreeMap;
use std::io::{self, Read};

use super::{File, archive, clutter, paths};

/// Files that are kept.
pub const MAX_FILES: usize = 2_000;
/// Files and folders that are looked at, clutter included.
pub const MAX_ENTRIES: usize = 100_000;
/// One file that is kept, and all of them together.
pub const MAX_FILE_MB: u64 = 32;
pub const MAX_TOTAL_MB: u64 = 64;
/// An archive as handed in, and all that is unpacked from archives, clutter included.
pub const MAX_ARCHIVE_MB: u64 = 512;
/// Archives within archives.
pub const MAX_NESTING: usize = 3;
/// In bytes. File systems take no longer name.
const MAX_NAME: usize = 255;
const MAX_PATH: usize = 1_024;

/// Why gathering ended early.
pub enum Stop {
    /// The submission is at fault. The text completes "It was refused: ...".
    Refused(String),
    Unreadable(io::Error),
}

impl From<io::Error> for Stop {
    fn from(error: io::Error) -> Self {
        Stop::Unreadable(error)
    }
}

pub type Outcome<T = ()> = Result<T, Stop>;

pub fn refuse<T>(why: impl Into<String>) -> Outcome<T> {
    Err(Stop::Refused(why.into()))
}

#[derive(Default)]
pub struct Gathering {
    files: BTreeMap<String, Vec<u8>>,
    entries: usize,
    kept_bytes: u64,
    unpacked_bytes: u64,
    nesting: usize,
}

impl Gathering {
    pub fn files(self) -> Vec<File> {
        self.files.into_iter().map(|(path, bytes)| File { path, bytes }).collect()
    }

    /// Counts an entry, and gives its path unless it is clutter.
    pub fn admit(&mut self, folder: &str, name: &str) -> Outcome<Option<String>> {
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
        let plain = !has_drive && !name.contains('\0') && parts().all(|part| part != "..");
        match paths::join(folder, name).filter(|_| plain) {
            Some(path) => Ok((!clutter::is_clutter(&path)).then_some(path)),
            None => refuse(format!("the path `{name}` leads outside the submission")),
        }
    }

    /// Counts bytes that must be unpacked, whether or not they are kept.
    pub fn unpack(&mut self, bytes: u64) -> Outcome {
        self.unpacked_bytes = self.unpacked_bytes.saturating_add(bytes);
        if self.unpacked_bytes > MAX_ARCHIVE_MB << 20 {
            return refuse(format!("it unpacks to more than {MAX_ARCHIVE_MB} MB"));
        }
        Ok(())
    }

    /// Keeps a file, or the files in it if it is an archive. `size` is only what it claims.
    pub fn add(&mut self, path: &str, size: u64, contents: &mut dyn Read) -> Outcome {
        let too_large = || refuse(format!("`{path}` is larger than {MAX_FILE_MB} MB"));
        if size > MAX_FILE_MB << 20 {
            return too_large();
        }
        let mut bytes = Vec::new();
        contents.take((MAX_FILE_MB << 20) + 1).read_to_end(&mut bytes)?;
        if bytes.len() as u64 > MAX_FILE_MB << 20 {
            return too_large();
        }
        self.unpack(bytes.len() as u64)?;
        match archive::kind(path, &bytes) {
            Some(kind) => archive::read(self, kind, path, path, io::Cursor::new(bytes)),
            None => self.keep(path, bytes),
        }
    }

    fn keep(&mut self, path: &str, bytes: Vec<u8>) -> Outcome {
        self.kept_bytes += bytes.len() as u64;
        if self.kept_bytes > MAX_TOTAL_MB << 20 {
            return refuse(format!("its files hold more than {MAX_TOTAL_MB} MB"));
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
        // Two files of one name are both kept, since either may be the one that was meant.
        let spare = (2..).map(|count| format!("({count})/{path}"));
        let mut places = std::iter::once(path.to_owned()).chain(spare);
        let free = |place: &String| self.files.get(place).is_none_or(|other| *other == bytes);
        let place = places.find(free).expect("there is no end of places");
        self.files.insert(place, bytes);
        Ok(())
    }

    /// Does the work of reading the archive `name`, one level deeper.
    pub fn nested(&mut self, name: &str, work: impl FnOnce(&mut Self) -> Outcome) -> Outcome {
        if self.nesting == MAX_NESTING {
            return refuse(format!("`{name}` is nested in more than {MAX_NESTING} archives"));
        }
        self.nesting += 1;
        let outcome = work(self);
        self.nesting -= 1;
        outcome
    }
}

pub fn link_leads_outside<T>(path: &str) -> Outcome<T> {
    refuse(format!("`{path}` is a link that points outside the submission"))
}

pub fn not_a_file<T>(path: &str) -> Outcome<T> {
    refuse(format!("`{path}` is a device, a pipe or a socket, not a file"))
}
