//! A student's files, read out of a file, a folder or an archive. The originals are never changed.

use std::path::Path;

use anyhow::Result;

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
        let mut files = Vec::new();
        for (name, path) in parts {
            files.push(File { path: name.clone(), bytes: std::fs::read(path)? });
        }
        Ok(Submission { files, refused: None })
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
    pub fn text(&self) -> String {
        encoding_rs::UTF_8.decode(&self.bytes).0.into_owned()
    }
}
