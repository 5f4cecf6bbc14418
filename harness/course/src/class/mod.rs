//! Lists the submissions of a class, from a folder or from a course system's download.

pub mod download;
mod ids;
mod listing;
mod moment;
mod shard;
mod unzip;

use std::path::{Path, PathBuf};

pub use ids::{distinct, safe_id};
pub use listing::Class;
pub use moment::{DateOrder, Moment};
use serde::{Deserialize, Serialize};
pub use shard::{ClassShard, Shard};

/// What one student, or one group, handed in.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    /// Unique in the class, and safe to use as a file name.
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

/// Whether `viva grade` has written to this folder. Such a folder is never a submission.
pub fn is_output_folder(folder: &Path) -> bool {
    folder.join("viva.json").is_file() && folder.join("results").is_dir()
        || folder.join(".viva/lock").is_file()
}
