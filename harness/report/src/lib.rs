//! Formats results and grades for people and for other systems. This crate never decides a score.
//!
//! This crate is internal to viva. Its public items may change in any release.

pub mod bugs;
pub mod csv;
pub mod feedback;
pub mod figures;
pub mod html;
mod programs;
mod repair;
mod screens;
mod similarity;
pub mod systems;
pub mod term;
pub mod terminal;

use anyhow::Result;
use bugs::Bug;
use programs::ClassPrograms;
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
    bugs: &[Bug],
    audience: Audience,
) -> Result<Similarity> {
    let programs = ClassPrograms::of(assignment, grades);
    programs.export(output)?;
    html::publish(output, assignment, grades, bugs, &programs, audience)
}

/// Returns the file name of a student's page, without the extension. If the id has to be changed to
/// be a safe file name, a hash is added so that the name stays unique.
fn file_stem(grade: &Grade) -> String {
    match safe_id(&grade.id) {
        same if same == grade.id => same,
        changed => format!("{changed}-{}", &blake3::hash(grade.id.as_bytes()).to_hex()[..8]),
    }
}
