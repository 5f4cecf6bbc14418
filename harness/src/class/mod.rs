//! A class: who handed in what, grading all of it, and the folder that keeps the results.

use std::path::PathBuf;

use jiff::Timestamp;

/// What one student, or one group, handed in.
#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    /// Unique in the class, and fit to be a file's name.
    pub id: String,
    /// The student's name, where the download gives one.
    pub name: Option<String>,
    /// Files, folders and archives, each with the name that the student gave it.
    pub parts: Vec<(String, PathBuf)>,
    /// Only a time that can be trusted.
    pub handed_in: Option<Timestamp>,
}
