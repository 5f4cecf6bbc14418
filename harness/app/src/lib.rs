//! The output folder, and the use cases that the command line and a web page can both call.
//!
//! This crate is internal to viva. Its public items may change in any release.

mod batch;
pub mod marks;
mod merge;
mod output;
pub mod slurm;

pub use batch::{Done, grade_all, rescore};
pub use merge::merge;
pub use output::{Manifest, Output};
