//! Grades one submission: prepares the assignment, builds the program, runs the checkers, and
//! tries again when the machine is at fault. It also makes kits and verifies assignments.
//!
//! This crate is internal to viva. Its public items may change in any release.

mod answer_cache;
mod builder;
mod calls;
mod documents;
mod exposure;
mod grader;
pub mod intake;
pub mod kit;
mod lost_letters;
mod memory;
mod observed;
mod prepared;
mod program;
pub mod repair;
mod replay;
mod running;
mod starters;
mod teacher;
mod teachers_program;
pub mod verify;
mod version;

pub use builder::Builder;
pub use exposure::first_readable_by_programs;
pub use grader::{Grader, error_findings, grade_once};
pub use prepared::PreparedAssignment;
pub use program::BuiltProgram;
pub use replay::ChosenProgram;
pub use version::is_current;
