//! The languages that students write in, as `languages.toml` describes them.
//!
//! This crate is internal to viva. Its public items may change in any release.

pub mod build;
pub mod outline;
mod pattern;
pub mod syntax;
pub mod toolchain;

use std::collections::BTreeMap;
use std::sync::LazyLock;

pub use pattern::Pattern;
use serde::Deserialize;
use toolchain::Tool;
use viva_model::submission::{File, paths};
use viva_sandbox::Runtime;

/// What stands for the language of a program that was handed in ready to run.
pub const EXECUTABLE: &str = "executable";

/// A source file of the program being graded.
#[derive(Clone, Debug, PartialEq)]
pub struct Source {
    /// The path within the submission, as the student named it.
    pub path: String,
    /// `java`, `python`, `c`, `cpp`, `rust` or `javascript`.
    pub language: String,
    pub text: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Table {
    #[serde(rename = "format")]
    _format: u32,
    tool: BTreeMap<String, Tool>,
    language: Vec<Language>,
}

static TABLE: LazyLock<Table> = LazyLock::new(|| {
    toml::from_str(include_str!("languages.toml")).expect("languages.toml is valid")
});

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Language {
    pub id: String,
    /// What people call it.
    pub name: String,
    /// In lower case, the usual one first.
    pub extensions: Vec<String>,
    /// The extensions of files that are only ever included.
    pub headers: Vec<String>,
    /// A `.c` file with this text in it is really in this language.
    sign: Option<String>,
    /// What a `#!` line may name.
    interpreters: Vec<String>,
    /// The file that stands for its folder, when the folder is imported.
    pub packages: Vec<String>,
    /// The key of its compiler or interpreter among the tools.
    tool: String,
    /// The runtime of `run`, if it is one that can be kept warm.
    pub warm: Option<Runtime>,
    /// Flags that choose a version of the language. Each is tried until one compiles.
    pub standards: Vec<Vec<String>>,
    /// Builds the program, or only checks its syntax. With `{source}` it runs once a file.
    pub compile: Vec<String>,
    pub options: Vec<String>,
    pub run: Vec<String>,
    pub env: BTreeMap<String, String>,
    /// The environment variable that lists folders of libraries.
    pub library_path: Option<String>,
    /// A compiler's complaint: `file`, `line`, and in the other named groups what is wrong.
    pub error: Pattern,
    /// A runtime's last words, from their start. The named groups make the summary.
    pub crash: Pattern,
    /// A `file` and a `line` within those words.
    pub frame: Pattern,
    pub innermost_last: bool,
    /// The summary of a crash that is really the memory limit.
    pub out_of_memory: Pattern,
}

impl Language {
    pub fn all() -> &'static [Language] {
        &TABLE.language
    }

    /// By its id or its name, in any letter case.
    pub fn named(name: &str) -> Option<&'static Language> {
        let is_it = |known: &String| known.eq_ignore_ascii_case(name);
        Language::all().iter().find(|language| is_it(&language.id) || is_it(&language.name))
    }

    /// The language of a file, by its extension or else by its `#!` line. Headers have none.
    pub fn of(file: &File) -> Option<&'static Language> {
        let extension = source_extension(&file.path);
        if extension == "c" {
            let text = file.text();
            let has_sign =
                |it: &&Language| it.sign.as_ref().is_some_and(|sign| text.contains(sign));
            return Language::all().iter().find(has_sign).or(Language::named("c"));
        }
        let by_name = Language::all().iter().find(|it| it.extensions.contains(&extension));
        by_name.or_else(|| {
            let line = file.bytes.strip_prefix(b"#!")?.split(|&byte| byte == b'\n').next()?;
            let line = String::from_utf8_lossy(line);
            Language::all().iter().find(|it| it.interpreters.iter().any(|name| line.contains(name)))
        })
    }

    pub fn has_header(&self, file: &File) -> bool {
        self.headers.contains(&source_extension(&file.path))
    }

    pub fn tool(&self) -> &'static Tool {
        Tool::named(&self.tool)
    }

    /// A file as source in this language, with plain line ends.
    pub fn source(&self, file: &File) -> Source {
        let text = file.text().replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n");
        // Old editors end a file with Ctrl-Z.
        let text = text.trim_end_matches(['\x1a', '\0']).to_owned();
        Source { path: file.path.clone(), language: self.id.clone(), text }
    }
}

/// A file's extension, without the `.txt` that Notepad adds or the count that a download does.
pub fn source_extension(path: &str) -> String {
    let mut endings = paths::name(path).split('.').skip(1).collect::<Vec<_>>();
    endings.pop_if(|last| paths::stem(last).eq_ignore_ascii_case("txt"));
    let last = endings.last().unwrap_or(&"").split([' ', '(', '-']).next();
    last.unwrap_or_default().to_lowercase()
}
