//! Results and grades, for people and for other systems. Nothing here decides anything.
//!
//! This crate is internal to viva. Its public items may change in any release.

pub mod csv;
pub mod feedback;
pub mod figures;
pub mod html;
mod programs;
mod screens;
mod similarity;
pub mod systems;
pub mod terminal;

use anyhow::Result;
use programs::Programs;
use viva_assignment::Assignment;
use viva_course::class::safe_id;
use viva_course::{Grade, Grades};
use viva_model::result::Audience;

/// The folder that reports are written to.
pub trait Destination: Sync {
    fn path(&self) -> &std::path::Path;

    /// Writes one file, by its path within the folder.
    fn write(&self, relative: &str, bytes: &[u8]) -> Result<()>;

    /// Removes the files under the folder `relative` that are not in `names`.
    fn keep_only(&self, relative: &str, names: Vec<String>) -> Result<()>;
}

/// Whether the comparison of the class's programs had to be done for a report.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Similarity {
    Computed,
    /// No program has changed since the last report, so its page of similar programs was kept.
    Reused,
}

/// Writes the class report. `audience` says whose view of the results `grades` contains.
pub fn publish(
    output: &dyn Destination,
    assignment: &Assignment,
    grades: &Grades,
    audience: Audience,
) -> Result<Similarity> {
    let programs = Programs::of(assignment, grades);
    programs.export(output)?;
    html::publish(output, assignment, grades, &programs, audience)
}

/// An id from a roster may be unfit for a file's name, and must still get a page of its own.
fn file_stem(grade: &Grade) -> String {
    match safe_id(&grade.id) {
        same if same == grade.id => same,
        changed => format!("{changed}-{}", &blake3::hash(grade.id.as_bytes()).to_hex()[..8]),
    }
}
