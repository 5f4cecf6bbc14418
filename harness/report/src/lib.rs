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

/// The folder that reports are written to.
pub trait Destination: Sync {
    fn path(&self) -> &std::path::Path;

    /// Writes one file, by its path within the folder.
    fn write(&self, relative: &str, bytes: &[u8]) -> Result<()>;

    /// Removes the files under the folder `relative` that are not in `names`.
    fn keep_only(&self, relative: &str, names: Vec<String>) -> Result<()>;
}

/// Writes `grades.csv` and the class report.
pub fn publish(output: &dyn Destination, assignment: &Assignment, grades: &Grades) -> Result<()> {
    output.write("grades.csv", csv::render(grades).as_bytes())?;
    let programs = Programs::of(assignment, grades);
    programs.export(output)?;
    html::publish(output, assignment, grades, &programs)
}

/// An id from a roster may be unfit for a file's name, and must still get a page of its own.
fn file_stem(grade: &Grade) -> String {
    match safe_id(&grade.id) {
        same if same == grade.id => same,
        changed => format!("{changed}-{}", &blake3::hash(grade.id.as_bytes()).to_hex()[..8]),
    }
}
