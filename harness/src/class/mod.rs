//! A class: who handed in what, grading all of it, and the folder that keeps the results.

mod batch;
pub mod download;
mod ids;
mod listing;
mod merge;
mod moment;
mod output;
mod shard;
pub mod slurm;
mod unzip;

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

pub use batch::{Done, grade_all, rescore};
pub use ids::{distinct, safe_id};
pub use listing::Class;
pub use merge::merge;
pub use moment::{DateOrder, Moment};
pub use output::{Manifest, Output};
pub use shard::{Cut, Shard};

/// What one student, or one group, handed in.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    /// Unique in the class, and fit to be a file's name.
    pub id: String,
    /// The student's name, where the download gives one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// Files, folders and archives, each with the name that the student gave it.
    /// The manifest does not keep them.
    #[serde(skip)]
    pub parts: Vec<(String, PathBuf)>,
    /// Present if it came in a course system's download.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub origin: Option<download::Origin>,
}
