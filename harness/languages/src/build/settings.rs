//! The teacher's say in building: the `[build]` table of an assignment, and its supplied files.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use viva_model::submission::{File, paths};

use crate::{EXECUTABLE, Language, source_extension};

/// What the teacher says about building.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct BuildSettings {
    /// The languages allowed. All, if empty.
    pub languages: Vec<LanguageName>,
    /// Further flags for each language's compiler or interpreter, as in `c = ["-Wall"]`.
    pub flags: BTreeMap<LanguageName, Vec<String>>,
    /// For C, C++ and Rust, the names of installed libraries to link, as in `c = ["ncurses"]`.
    /// For Java, the full paths of jars. For Python and JavaScript, those of folders of modules.
    pub libraries: BTreeMap<LanguageName, Vec<String>>,
    /// The names of files that every submission must hold.
    pub required: Vec<String>,
    /// The teacher's files. They replace the student's of the same name, and are not judged.
    #[serde(skip)]
    pub supplied: Vec<File>,
    /// The assignment's name. Among many programs, those that bear it come first.
    #[serde(skip)]
    pub assignment: String,
    /// The memory limit of a dialogue, if not the default. A runtime's heap must fit in it.
    #[serde(skip)]
    pub memory_mb: Option<u64>,
    /// Only the teacher's tests call the student's code: all of it is built, and needs no `main`.
    #[serde(skip)]
    pub as_library: bool,
}

/// A language, as an assignment names it.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "lowercase")]
pub enum LanguageName {
    Java,
    Python,
    C,
    Cpp,
    Rust,
    Javascript,
    /// A program that is handed in ready to run.
    Executable,
}

impl LanguageName {
    /// The language's id in `languages.toml`.
    pub fn id(self) -> &'static str {
        match self {
            LanguageName::Java => "java",
            LanguageName::Python => "python",
            LanguageName::C => "c",
            LanguageName::Cpp => "cpp",
            LanguageName::Rust => "rust",
            LanguageName::Javascript => "javascript",
            LanguageName::Executable => EXECUTABLE,
        }
    }
}

impl BuildSettings {
    pub fn allows(&self, language: &str) -> bool {
        self.languages.is_empty() || self.languages.iter().any(|name| name.id() == language)
    }

    pub fn flags_for(&self, language: &Language) -> &[String] {
        entry(&self.flags, language)
    }

    pub fn libraries_for(&self, language: &Language) -> &[String] {
        entry(&self.libraries, language)
    }

    /// Whether a supplied file takes the place of this one of the student's.
    pub fn replaces(&self, file: &File) -> bool {
        self.supplied.iter().any(|supplied| same_name(&supplied.path, &file.path))
    }
}

fn entry<'a>(table: &'a BTreeMap<LanguageName, Vec<String>>, language: &Language) -> &'a [String] {
    table.iter().find(|(name, _)| name.id() == language.id).map_or(&[], |(_, words)| words)
}

/// Whether `path` is the file `wanted`, in any folder and letter case, and even if a download
/// made it `wanted-1` or `wanted (2)`.
pub fn same_name(wanted: &str, path: &str) -> bool {
    let (stem, found) = (paths::stem(wanted).to_lowercase(), paths::stem(path).to_lowercase());
    let is_count = |rest: &str| {
        let count = rest.trim_start().strip_prefix(['-', '(']).unwrap_or_default();
        rest.is_empty() || count.trim_end_matches(')').parse::<u8>().is_ok()
    };
    found.strip_prefix(&stem).is_some_and(is_count)
        && source_extension(wanted) == source_extension(path)
}
