//! The files that a student handed in.

pub mod paths;

/// The files of one submission, sorted by path, with archives unpacked and clutter left out.
#[derive(Clone, Debug, Default)]
pub struct Submission {
    pub files: Vec<File>,
    /// Why the submission cannot be taken, such as an archive that has a path that leads outside it.
    pub refused: Option<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct File {
    /// Relative, with `/` between its parts.
    pub path: String,
    pub bytes: Vec<u8>,
}

impl Submission {
    pub fn new(files: Vec<File>) -> Submission {
        Submission { files, refused: None }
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

    /// Whether this is the file with that path, or is inside the folder with that path.
    pub fn is_at(&self, path: &str) -> bool {
        self.path == path || paths::within(path, &self.path).is_some()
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
