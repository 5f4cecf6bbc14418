//! The languages that students write in.

pub mod syntax;

/// A source file of the program being graded.
#[derive(Clone, Debug, PartialEq)]
pub struct Source {
    /// The path within the submission, as the student named it.
    pub path: String,
    /// `java`, `python`, `c`, `cpp`, `rust` or `javascript`.
    pub language: String,
    pub text: String,
}
