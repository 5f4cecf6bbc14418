//! A student's files, read out of a file, a folder or an archive. The originals are never changed.

mod archive;
mod clutter;
mod folder;
mod gathering;
pub mod paths;
#[cfg(test)]
mod tests;

use std::path::Path;

use anyhow::{Context, Result};

use gathering::{Gathering, Stop};

/// The files of one submission, sorted by path, with archives unpacked and clutter left out.
#[derive(Clone, Debug, Default)]
pub struct Submission {
    pub files: Vec<File>,
    /// Why the submission cannot be taken, such as an archive that reaches outside itself.
    pub refused: Option<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct File {
    /// Relative, with `/` between its parts.
    pub path: String,
    pub bytes: Vec<u8>,
}

impl Submission {
    /// `Err` means that the path cannot be read.
    pub fn open(path: &Path) -> Result<Submission> {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        Submission::join(&[(name.into_owned(), path)])
    }

    /// One submission out of several files, folders or archives, each under the name that
    /// the student gave it.
    pub fn join(parts: &[(String, &Path)]) -> Result<Submission> {
        let mut gathering = Gathering::default();
        for (name, path) in parts {
            match folder::read_part(&mut gathering, name, path, parts.len() == 1) {
                Ok(()) => {}
                Err(Stop::Refused(why)) => {
                    return Ok(Submission { files: Vec::new(), refused: Some(why) });
                }
                Err(Stop::Unreadable(error)) => {
                    return Err(error).with_context(|| format!("cannot read {}", path.display()));
                }
            }
        }
        Ok(Submission { files: clutter::without_build_products(gathering.files()), refused: None })
    }

    /// Changes whenever a name or a byte does.
    pub fn digest(&self) -> String {
        let mut hasher = blake3::Hasher::new();
        hasher.update(self.refused.as_deref().unwrap_or_default().as_bytes());
        for file in &self.files {
            hasher.update(blake3::hash(file.path.as_bytes()).as_bytes());
            hasher.update(blake3::hash(&file.bytes).as_bytes());
        }
        hasher.finalize().to_hex()[..32].to_owned()
    }
}

impl File {
    /// Those of `files` that are in a folder, by their paths within it.
    pub fn all_within(folder: &str, files: &[File]) -> Vec<File> {
        let moved = |file: &File| {
            let path = paths::within(folder, &file.path)?.to_owned();
            Some(File { path, bytes: file.bytes.clone() })
        };
        files.iter().filter_map(moved).collect()
    }

    pub fn text(&self) -> String {
        encoding_rs::UTF_8.decode(&self.bytes).0.into_owned()
    }

    /// The last part of the path.
    pub fn name(&self) -> &str {
        paths::name(&self.path)
    }

    /// The system that the file is machine code for, if it is any.
    pub fn machine_code_for(&self) -> Option<&'static str> {
        match self.bytes.as_slice() {
            [0x7f, b'E', b'L', b'F', ..] => Some("Linux"),
            [0xcf | 0xce, 0xfa, 0xed, 0xfe, ..] => Some("macOS"),
            // Java's classes start alike, but go on with a version of 45 or more.
            [0xca, 0xfe, 0xba, 0xbe, 0, 0, 0, 1..=8, ..] => Some("macOS"),
            [b'M', b'Z', rest @ ..] if rest.contains(&0) => Some("Windows"),
            _ => None,
        }
    }
}
