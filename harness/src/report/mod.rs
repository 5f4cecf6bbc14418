//! Results and grades, for people and for other systems. Nothing here decides anything.

mod cores;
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

use crate::assignment::Assignment;
use crate::class::{Output, safe_id};
use crate::course::{Grade, Grades};
use programs::Programs;

/// Writes `grades.csv` and the class report.
pub fn publish(output: &Output, assignment: &Assignment, grades: &Grades) -> Result<()> {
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
