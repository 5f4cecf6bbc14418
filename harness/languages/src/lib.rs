//! Finds, builds and reads programs in each language that students may use.
//!
//! Everything that is particular to one language is in its folder under `languages/`. The rest of
//! the crate is general, and asks a language through [`Language`] and the trait `LanguageModule`.
//!
//! This crate is internal to viva. Its public items may change in any release.

pub mod build;
pub mod calls;
mod combined;
pub mod edits;
pub mod hosts;
mod language;
mod languages;
pub mod memory;
mod module;
mod name;
mod pattern;
mod summary;
pub mod syntax;
pub mod toolchain;

pub use language::Language;
pub use name::LanguageName;
use pattern::Pattern;
use viva_model::submission::paths;

/// Used in place of a language's id for a program that was handed in ready to run.
pub const EXECUTABLE: &str = "executable";

/// A source file of the program being graded.
#[derive(Clone, Debug, PartialEq)]
pub struct Source {
    /// The path within the submission, as the student named it.
    pub path: String,
    /// The id of a [`Language`].
    pub language: String,
    pub text: String,
}

impl Source {
    /// Whether some of its letters were not valid in its encoding, and so could not be read.
    pub fn has_lost_letters(&self) -> bool {
        let lost = |text: &str| text.matches(char::REPLACEMENT_CHARACTER).count();
        let in_comments = || syntax::comments(self).iter().map(|it| lost(&it.text)).sum::<usize>();
        lost(&self.text) > 0 && lost(&self.text) > in_comments()
    }
}

/// A file's extension in lower case. It ignores the `.txt` that Notepad appends, and the number
/// that a browser appends to a repeated download.
pub fn source_extension(path: &str) -> String {
    let mut endings = paths::name(path).split('.').skip(1).collect::<Vec<_>>();
    endings.pop_if(|last| paths::stem(last).eq_ignore_ascii_case("txt"));
    let last = endings.last().unwrap_or(&"").split([' ', '(', '-']).next();
    last.unwrap_or_default().to_lowercase()
}
