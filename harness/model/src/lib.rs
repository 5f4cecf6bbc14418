//! The values that all of viva's crates share: files, dialogues, verdicts and results.
//!
//! Nothing here reads a file, starts a process or prints.
//!
//! This crate is internal to viva. Its public items may change in any release.

pub mod call;
pub mod dialogue;
pub mod jobs;
pub mod memory;
pub mod plural;
pub mod progress;
pub mod result;
pub mod retry;
pub mod sampling;
pub mod submission;
